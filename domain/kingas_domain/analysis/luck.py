"""A player's luck: the cards that they were dealt beside a fair shuffle, and their result as cards and play."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import comb
from typing import Literal, NamedTuple

from kingas_domain.cards import PACK, Card, Cards, of_ranks, of_suit
from kingas_domain.values import Value

HAND = 8
# With a fair shuffle, at most one player in so many has any count outside its range.
ONE_IN = 20

Holding = Literal[
    "high_in_penalties", "low_in_penalties", "hearts", "king", "jacks_in_rows", "high_in_trumps"
]

# What is counted, and in which deals. The list is fixed, since the ranges allow for its length.
COUNTED: dict[Holding, tuple[frozenset[Card], Sequence[int]]] = {
    "high_in_penalties": (of_ranks("AK"), range(1, 7)),
    "low_in_penalties": (of_ranks("78"), range(1, 7)),
    "hearts": (frozenset(of_suit(PACK, "H")), [2]),
    "king": (frozenset({"KH"}), [6]),
    "jacks_in_rows": (of_ranks("J"), [8]),
    "high_in_trumps": (of_ranks("AK"), range(9, 13)),
}


class DealtHand(NamedTuple):
    deal: int
    cards: Cards


class DealtCount(Value, frozen=True):
    """How many such cards were dealt in so many hands. A fair shuffle gives `mean`, and by chance `low` to `high`."""

    holding: Holding
    hands: int
    count: int
    mean: float
    low: int
    high: int


class ResultSplit(Value, frozen=True):
    """`cards` and `play` add up to the `result` of these partijas, as played and before any ruling."""

    partijas: int
    result: int
    cards: float
    play: float


class CostedPartija(NamedTuple):
    """`totals` are as played, and `costs` are the sums of what each seat's moves cost."""

    seat: int
    totals: Sequence[int]
    costs: Sequence[float]


def dealt_counts(hands: Sequence[DealtHand]) -> list[DealtCount]:
    counts = []
    for holding, (cards, deals) in COUNTED.items():
        if held := [len(cards.intersection(hand.cards)) for hand in hands if hand.deal in deals]:
            mean = len(held) * len(cards) * HAND / len(PACK)
            counts.append(DealtCount(holding, len(held), sum(held), mean, *fair_range(len(cards), len(held))))
    return counts


@cache
def fair_range(cards: int, hands: int) -> tuple[int, int]:
    """The narrowest range that leaves each tail of each count no more than an equal share of the risk."""
    ways = ways_to_hold(cards, hands)
    tail = comb(len(PACK), HAND) ** hands // (2 * len(COUNTED) * ONE_IN)
    below, above = (sum(total <= tail for total in accumulate(side)) for side in (ways, ways[::-1]))
    return below, len(ways) - 1 - above


def ways_to_hold(cards: int, hands: int) -> list[int]:
    """For each total, in how many ways so many hands, each from a pack of its own, hold that many of `cards` cards.

    These are the coefficients of one hand's polynomial to the power of `hands`. J. C. P. Miller's recurrence gives
    each from the few before it, in whole numbers.
    """
    most = min(cards, HAND)
    one = [comb(cards, held) * comb(len(PACK) - cards, HAND - held) for held in range(most + 1)]
    ways = [one[0] ** hands]
    for total in range(1, most * hands + 1):
        steps = range(1, min(total, most) + 1)
        terms = ((step * (hands + 1) - total) * one[step] * ways[total - step] for step in steps)
        ways.append(sum(terms) // (total * one[0]))
    return ways


def split_result(partijas: Sequence[CostedPartija]) -> ResultSplit:
    """A deal's scores have a nearly fixed sum, so what a move costs is taken to go to the other three equally.

    A point that passes between two seats moves each one's result by four.
    """
    result, play = 0, 0.0
    for seat, totals, costs in partijas:
        result += 4 * totals[seat] - sum(totals)
        play += 4 * ((sum(costs) - costs[seat]) / 3 - costs[seat])
    # Adding zero turns -0.0 into 0.0.
    play = round(play, 1) + 0.0
    return ResultSplit(len(partijas), result, round(result - play, 1), play)
