import random
from fractions import Fraction
from math import comb

import pytest

from kingas_domain.analysis.luck import (
    CostedPartija,
    DealtHand,
    dealt_counts,
    fair_range,
    split_result,
    ways_to_hold,
)
from kingas_domain.cards import PACK


@pytest.mark.parametrize("cards", [1, 4, 8])
def test_the_range_is_the_narrowest_that_the_plain_convolution_allows(cards):
    ways = [1]
    for _ in range(12):
        before, ways = ways, [0] * (len(ways) + cards)
        for total, count in enumerate(before):
            for held in range(cards + 1):
                ways[total + held] += count * comb(cards, held) * comb(32 - cards, 8 - held)
    assert ways_to_hold(cards, 12) == ways
    (low, high), tail = fair_range(cards, 12), Fraction(sum(ways), 240)
    assert sum(ways[:low]) <= tail < sum(ways[: low + 1])
    assert sum(ways[high + 1 :]) <= tail < sum(ways[high:])


def test_few_fairly_dealt_players_have_an_unusual_count_and_a_planted_king_shows():
    sample = random.Random(0).sample

    def unusual(hand):
        counts = dealt_counts([DealtHand(deal, hand(deal)) for deal in range(1, 13) for _ in range(8)])
        return [it.holding for it in counts if not it.low <= it.count <= it.high]

    assert 0 < sum(bool(unusual(lambda deal: sample(PACK, 8))) for _ in range(400)) <= 20
    assert "king" in unusual(lambda deal: ("KH", *sample(PACK[:16], 7)) if deal == 6 else sample(PACK, 8))


def test_cards_and_play_add_up_to_the_result_and_to_zero_over_the_table():
    splits = [split_result([CostedPartija(seat, (16, -10, -3, 5), (9, 3, 3, 3))]) for seat in range(4)]
    assert [(it.result, it.cards, it.play) for it in splits] == [
        (56, 80, -24),
        (-48, -56, 8),
        (-20, -28, 8),
        (12, 4, 8),
    ]
