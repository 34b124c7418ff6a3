import json
from pathlib import Path

import pytest

from kingas_domain.analysis.choices import choices
from kingas_domain.analysis.core.position import MOVES
from kingas_domain.analysis.core.search.solver import Solver
from kingas_domain.analysis.transcript import transcripts
from kingas_domain.games.legality import legal_moves
from kingas_domain.terms import Rules
from tests.domain.analysis import brute_force
from tests.domain.analysis.played import choices_in, played
from tests.support.offline import OfflinePartija, move_of

CASES = json.loads((Path(__file__).parents[2] / "cases" / "sure.json").read_text())
SLOW = pytest.mark.slow


@pytest.mark.parametrize("case", CASES, ids=["usual rules", "last trick"])
def test_the_arranged_partijas_have_their_known_figures(case):
    rules = Rules(last_trick_penalty=case["last_trick_penalty"])
    packs = [pack.split() for pack in case["packs"]]
    partija = OfflinePartija(packs=packs, first_dealer=case["first_dealer"], rules=rules)
    for _, move in case["moves"]:
        partija.move(move)
    found = {}
    for deal in transcripts(partija.log, rules):
        solver = Solver()
        for turn, position, options in choices(deal):
            if str(turn.turn) in case["sure"]:
                moves = [MOVES[option] for option in options]
                found[str(turn.turn)] = dict(zip(moves, solver.sure(position, options), strict=True))
    assert found == {
        turn: {move_of(move): sure for move, sure in known.items()} for turn, known in case["sure"].items()
    }


@pytest.mark.parametrize("number", range(1, 13))
@pytest.mark.parametrize(("seeds", "cards"), [(range(4), 10), pytest.param(range(4, 12), 12, marks=SLOW)])
def test_endings_agree_with_a_brute_force(number, seeds, cards):
    checked = 0
    for choice, states in choices_in(number, seeds):
        state = states[-1]
        # Every card of the count is always legal, so its endings grow fastest.
        if state.deal.phase == "play" and sum(state.deal.cards_left) <= cards - 2 * (number == 7):
            wanted = [brute_force.sure(state, move) for move in legal_moves(state.deal)]
            assert Solver().sure(choice.position, choice.options) == wanted
            checked += 1
    assert checked >= 2


@pytest.mark.parametrize("number", range(1, 13))
@pytest.mark.parametrize(("seeds", "cards"), [(range(2), 20), pytest.param(range(2, 6), 26, marks=SLOW)])
def test_the_shortcuts_change_no_figure(number, seeds, cards):
    for seed in seeds:
        states, deals = played(seed)
        quick, plain = Solver(), Solver(plain=True)
        for turn, position, options in choices(deals[number - 1]):
            figures = quick.sure(position, options)
            if 3 < sum(states[turn.turn].deal.cards_left) <= cards:
                assert figures == plain.sure(position, options)
