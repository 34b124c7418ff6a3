"""The rows and totals that a paper sheet may have, held against play by the rules themselves."""

import random
from itertools import product

import pytest
from msgspec.structs import replace

from kingas_domain.cards import PACK, Laid
from kingas_domain.errors import AgainstTheRules
from kingas_domain.games import GAMES
from kingas_domain.games.deal import Deal, Trick, scores_of
from kingas_domain.games.tricks import winner
from kingas_domain.sheet.possible import check_row, check_totals, possible_rows
from kingas_domain.terms import Rules
from tests.support.offline import OfflinePartija


def why(check, *arguments):
    with pytest.raises(AgainstTheRules) as refused:
        check(*arguments)
    assert refused.value.code == "impossible_score"
    return refused.value.detail


@pytest.mark.parametrize("last_trick", [False, True])
def test_whatever_is_played_can_be_written_down(last_trick):
    for seed in range(25):
        state = OfflinePartija(seed, rules=Rules(last_trick)).play().state
        for deal, row in enumerate(state.scores, start=1):
            check_row(deal, row, last_trick)
        check_totals(state.totals, last_trick)


def played_out(number, chance):
    """One deal of random legal cards, without the partija around it."""
    game, pack, lead = GAMES[number], chance.sample(PACK, 32), chance.randrange(4)
    trump = "S" if game.has_trump else None
    deal = Deal(number, 0, 0, (), "play", 0, hands=[pack[seat::4] for seat in range(4)], trump=trump)
    if not game.has_tricks:
        return replace(deal, table=[Laid(seat=(lead + n) % 4, card=card) for n, card in enumerate(pack)])
    tricks, taken = [], [0] * 4
    for index in range(8):
        table = ()
        for seat in ((lead + n) % 4 for n in range(4)):
            card = chance.choice(game.playable(replace(deal, to_move=seat, table=table)))
            deal.hands[seat].remove(card)
            table += (Laid(seat=seat, card=card),)
        lead = winner(table, trump)
        tricks.append(Trick(table, lead))
        taken[lead] += len(game.counted(tricks[-1], index))
    return replace(deal, tricks=tricks, taken=taken)


@pytest.mark.slow
@pytest.mark.parametrize("number", [1, 2, 3, 4, 5, 6, 7, 9])
def test_every_row_that_passes_is_given_by_some_play_and_no_other_is(number):
    chance, seen = random.Random(number), {False: set(), True: set()}
    listed = {rule: possible_rows(number, rule) for rule in seen}
    for _ in range(50_000):
        deal = played_out(number, chance)
        for rule, rows in seen.items():
            row = scores_of(tuple(GAMES[number].charges(deal, Rules(rule), 0)))
            # A sheet does not say who dealt first, so the seats may be turned round.
            rows.update(row[seat:] + row[:seat] for seat in range(4))
        if all(len(seen[rule]) >= len(listed[rule]) for rule in seen):
            break
    assert seen == listed


def test_each_deal_has_as_many_rows_as_there_are_ways_to_share_what_it_counts():
    # In the count, 1 and 7 cost what 3 and 5 do, so six of the 256 ways give a row twice.
    assert [len(possible_rows(deal, False)) for deal in range(1, 13)] == [165] * 3 + [35, 10, 4, 250, 4] + [
        165
    ] * 4


@pytest.mark.parametrize(
    ("deal", "row", "last_trick"),
    [
        (1, (0, 8, 0, 0), True),
        (1, (0, -3, -14, 0), True),
        (2, (-1, -2, -14, 0), True),
        (4, (-3, -2, -2, -2), True),
        (5, (0, -8, 0, 0), True),
        (6, (0, -9, 0, 0), True),
        (6, (0, -8, 0, -1), True),
        (7, (-16, 0, 0, 0), False),
        (7, (-8, -8, 0, 0), False),
        (9, (24, 0, 0, 0), False),
    ],
)
def test_rare_rows_are_possible(deal, row, last_trick):
    assert row in possible_rows(deal, last_trick)


@pytest.mark.parametrize(
    ("deal", "row", "last_trick", "cause"),
    [
        (1, (-3, -3, -2, 0), False, "the price doubles and the penalties make -16"),
        (1, (-4, -4, -4, -4), False, "doubles only if somebody took none"),
        (1, (-2, -2, -2, -1), False, "add up to -7"),
        (1, (-1, -2, -14, 0), True, "goes to somebody who took a trick"),
        (2, (-16, 0, 0, 0), False, "has a sweep"),
        (2, (-8, 0, 0, 0), False, "has a sweep"),
        (2, (8, -1, 0, 0), True, "only a sweep gains"),
        (3, (-3, -2, -2, -2), False, "without `last_trick_penalty`"),
        (3, (-2, -2, -2, -2), True, "the last trick's point is missing"),
        (4, (-1, -3, -2, -2), False, "loses 2 or a multiple"),
        (4, (-6, -10, 0, 0), False, "a multiple of 4"),
        (5, (8, 0, 0, 0), False, "no sweep"),
        (5, (-4, -5, 0, 0), True, "4 at a time;"),
        (6, (-4, -4, 0, 0), False, "8 at a time"),
        (7, (-2, -2, -5, -7), False, "marks cost 1, 3, 5 and 7"),
        (8, (-8, -8, 0, 0), False, "false pass"),
        (9, (7, 5, 6, 6), False, "multiple of 3"),
        (12, (9, 6, 6, 6), False, "add up to 27"),
    ],
)
def test_an_impossible_row_is_refused_with_its_deal_and_its_cause(deal, row, last_trick, cause):
    detail = why(check_row, deal, row, last_trick)
    assert f"deal {deal} " in detail
    assert cause in detail


def test_totals_are_held_to_their_sum_and_their_range():
    check_totals((16, -10, -3, 5), False)
    check_totals((128, -40, 0, 0), False)
    assert "add up to 9" in why(check_totals, (16, -10, -3, 6), False)
    assert "add up to 80" in why(check_totals, (20, 20, 20, 20), False)
    assert "add up to 8" in why(check_totals, (16, -10, -3, 5), True)
    assert "between -40 and 128" in why(check_totals, (129, -40, -1, 0), False)


@pytest.mark.parametrize("last_trick", [False, True])
def test_the_totals_of_any_possible_rows_pass(last_trick):
    chance, rows = random.Random(1), [sorted(possible_rows(deal, last_trick)) for deal in range(1, 13)]
    extremes = [[each[0], each[-1]] for each in rows]
    for sheet in [*product(*extremes), *([chance.choice(each) for each in rows] for _ in range(2000))]:
        check_totals([sum(column) for column in zip(*sheet, strict=True)], last_trick)
