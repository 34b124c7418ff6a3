"""Deal 7: the card that costs least now and on our next turn."""

from itertools import product

import numpy as np

from kingas_domain.analysis.core.bits import bits_of, highest, size
from kingas_domain.analysis.core.compiling import inner
from kingas_domain.analysis.core.position import PAID
from kingas_domain.bot.count import BLANK, CORNERED, PIP
from kingas_domain.bot.ties import TIE
from kingas_domain.games import count

# The kinds of card from the blanks up: their pips, and their cards.
KIND_PIPS = np.array(sorted(set(count.PIPS.values())))
KIND_CARDS = np.array(
    [bits_of(card for card in count.PIPS if count.PIPS[card] == pips) for pips in KIND_PIPS]
)
KINDS = len(KIND_PIPS)
MARKS, MARK_PRICES = np.array(list(count.MARKS)), np.array(list(count.MARKS.values()))
MOST_RISE = 3 * int(KIND_PIPS[-1])
# Each three kinds that the others may lay, in the order of their sum, and how many have each sum or less.
_THREES = sorted(
    (three for three in product(range(KINDS), repeat=3) if list(three) == sorted(three)),
    key=lambda three: KIND_PIPS[list(three)].sum(),
)
THREES = np.array([(*three, (1, 3, 6)[len(set(three)) - 1]) for three in _THREES])
UP_TO = np.searchsorted(KIND_PIPS[THREES[:, :3]].sum(axis=1), np.arange(MOST_RISE + 2))


@inner
def _ways_to_rise(unseen: int, least: int, most: int) -> int:
    """In how many ways three unseen cards, drawn with replacement, add from `least` to `most` pips."""
    ways = 0
    if most >= 0 and least <= MOST_RISE:
        for index in range(UP_TO[max(least, 0)], UP_TO[min(most, MOST_RISE) + 1]):
            orders = THREES[index, 3]
            for place in range(3):
                orders *= size(unseen & KIND_CARDS[THREES[index, place]])
            ways += orders
    return ways


@inner
def count_card(hand: int, unseen: int, total: int) -> int:
    best, least_cost = 0, np.inf
    for kind in range(KINDS):
        if hand & KIND_CARDS[kind]:
            card: int = highest(hand & KIND_CARDS[kind])
            after, least, later = total + KIND_PIPS[kind], 0, 0
            for other in range(KINDS - 1, -1, -1):
                if (hand ^ 1 << card) & KIND_CARDS[other]:
                    least = KIND_PIPS[other]
            if least:
                for mark in range(len(MARKS)):
                    gap = MARKS[mark] - after
                    later += MARK_PRICES[mark] * _ways_to_rise(unseen, gap - least, gap - 1)
            cost = PAID[after] - PAID[total] + CORNERED * later / max(1, size(unseen)) ** 3
            cost += (BLANK if kind == 0 else 0.0) - PIP * KIND_PIPS[kind]
            if cost < least_cost - TIE:
                best, least_cost = card, cost
    return best
