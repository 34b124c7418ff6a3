import json
import random
import subprocess
import sys

import pytest

from kingas_domain import NotScored, analyse, frames, read_record
from kingas_domain.analysis.outlooks import outlooks
from kingas_domain.analysis.records import analyse_deal
from kingas_domain.analysis.transcript import transcripts
from kingas_domain.games.deal import dealt_hands
from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Pass
from tests.domain.analysis.simulation import bot, careless, play_partija
from tests.domain.proof.partijas import in_deal, left, shuffled, unfinished
from tests.support.cases import EXAMPLE_PACKS
from tests.support.offline import OfflinePartija


def read(record):
    return read_record(json.dumps(record))


def last_scored(partija):
    return analyse_deal(transcripts(partija.log, partija.state.terms.rules)[-1])


@pytest.mark.parametrize("deal", [2, 9, pytest.param(None, marks=pytest.mark.slow)])
def test_there_is_a_move_for_each_turn_with_a_choice(deal):
    record = read(shuffled())
    choices = [
        frame
        for frame in frames(record, deal=deal)
        if len(frame.view.legal_moves) > 1 and frame.view.deal.phase != "cut"
    ]
    for move, frame in zip(analyse(record, deal=deal, threads=2).moves, choices, strict=True):
        made, expected = frame.move, {option.move: option.expected for option in move.options}
        assert (move.deal, move.turn) == (frame.view.deal.number, frame.turn)
        assert (move.seat, move.move, move.by) == (made.seat, made.move, made.by)
        assert tuple(expected) == frame.view.legal_moves
        assert move.cost == pytest.approx(max(expected.values()) - expected[made.move])


def test_only_scored_deals_are_analysed():
    reports = []
    analysis = analyse(read(left()), threads=2, progress=lambda *report: reports.append(report))
    assert {move.deal for move in analysis.moves} == {1, 2}
    assert reports == [(0, 2), (1, 2), (2, 2)]
    with pytest.raises(NotScored, match="Deal 9"):
        analyse(read(unfinished()), deal=9)
    with pytest.raises(ValueError, match="1 to 12"):
        analyse(read(unfinished()), deal=0)


def test_two_partijas_that_looked_the_same_give_the_same_expected():
    # The seat that leads keeps its cards, and the others' are dealt in reverse.
    pack = EXAMPLE_PACKS[0]
    own = dealt_hands(tuple(pack), 0)[1]
    others = [card for card in pack if card not in own]
    swapped = [card if card in own else others.pop() for card in pack]
    one, other = (
        last_scored(OfflinePartija(seed, packs=[first, *EXAMPLE_PACKS[1:]]).play(in_deal(2))).moves[0].options
        for seed, first in enumerate([pack, swapped])
    )
    assert [(it.move, it.expected, it.error) for it in one] == [
        (it.move, it.expected, it.error) for it in other
    ]
    assert [it.sure for it in one] != [it.sure for it in other]


def test_a_false_pass_is_no_option_and_costs_what_it_lost():
    partija = OfflinePartija(4).play(
        lambda state: (
            (state.deal.number, state.deal.phase) == (8, "play") and len(legal_moves(state.deal)) > 1
        )
    )
    partija.move(Pass())
    last = last_scored(partija).moves[-1]
    assert last.move == Pass() not in [option.move for option in last.options]
    assert last.cost == pytest.approx(8 + max(option.expected for option in last.options))


def test_outlooks_have_all_four_seats_and_open_cards_average_out_to_what_was_seen():
    chance, surprises = random.Random(0), []
    for deal in play_partija([careless(chance)] * 4, chance):
        for choice, seen, lying in outlooks(deal):
            assert seen.shape == lying.shape == (len(choice.options), 4)
            if deal.number > 8:
                assert [*seen.sum(axis=1), *lying.sum(axis=1)] == pytest.approx([24] * 2 * len(seen))
            surprises.append((lying - seen)[choice.made, choice.turn.seat])
    assert abs(sum(surprises)) / len(surprises) < 0.3 < max(surprises)


def test_a_simulated_partija_is_one_that_the_domain_accepts_and_scores_alike():
    chance = random.Random(1)
    deals = play_partija([bot, careless(chance)] * 2, chance)
    partija = OfflinePartija(packs=[deal.pack for deal in deals], first_dealer=deals[0].dealer)
    for turn in (turn for deal in deals for turn in deal.turns):
        partija.move(turn.move)
    assert transcripts(partija.log, partija.state.terms.rules) == deals


def test_importing_the_domain_does_not_load_the_core():
    program = "import sys, kingas_domain; print(*{'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
