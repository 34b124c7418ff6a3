"""The deals of the unseen cards that fit what the mover knows.

They are counted and numbered, so a random number gives each of them the same chance, however tight the voids.
"""

from kingas_domain.analysis.core.bits import ALL, any_of, highest, lowest, scramble, size
from kingas_domain.analysis.core.compiling import Ints, compiled
from kingas_domain.analysis.core.position import BARRED, FIRST_THREE, HAND, MOVER, PACKET, held

# `ways` is indexed by how many cards are still to be dealt, and how many of them go left and across.
CARD, LEFT, ACROSS = 100, 10, 1
WAYS = 26 * CARD
_START = CARD // 2 + LEFT + ACROSS


@compiled
def count_deals(position: Ints, ways: Ints) -> int:
    """Fill `ways`, which must be zeros, and say how many deals fit. It is not for the trump request."""
    mover = position[MOVER]
    left, across, right = mover + 1 & 3, mover + 2 & 3, mover + 3 & 3
    unseen = held(position) ^ position[HAND + mover]
    to_left, to_across = size(position[HAND + left]), size(position[HAND + across])
    ways[_START] = 1
    here = _START
    for cards in range(1, size(unseen) + 1):
        card = lowest(unseen)
        unseen &= unseen - 1
        for lefts in range(to_left + 1):
            for acrosses in range(to_across + 1):
                here = _START + CARD * cards + LEFT * lefts + ACROSS * acrosses
                ways[here] = (
                    ways[here - CARD - LEFT] * (~position[BARRED + left] >> card & 1)
                    + ways[here - CARD - ACROSS] * (~position[BARRED + across] >> card & 1)
                    + ways[here - CARD] * (~position[BARRED + right] >> card & 1)
                )
    return int(ways[here])


@compiled
def deal_unseen(position: Ints, ways: Ints, index: int) -> None:
    """Give the other three seats the deal with this number, in place."""
    mover = position[MOVER]
    left, across, right = mover + 1 & 3, mover + 2 & 3, mover + 3 & 3
    unseen = rest = held(position) ^ position[HAND + mover]
    here = _START + CARD * size(unseen)
    here += LEFT * size(position[HAND + left]) + ACROSS * size(position[HAND + across])
    lefts = acrosses = 0
    while rest:
        card = highest(rest)
        rest ^= 1 << card
        here -= CARD
        if_left = ways[here - LEFT] * (~position[BARRED + left] >> card & 1)
        if_across = ways[here - ACROSS] * (~position[BARRED + across] >> card & 1)
        # This is arithmetic because a branch on a random number is guessed wrongly half the time.
        goes_left = int(index < if_left)
        goes_across = int(index < if_left + if_across) - goes_left
        index -= if_left * (1 - goes_left) + if_across * (1 - goes_left - goes_across)
        here -= LEFT * goes_left + ACROSS * goes_across
        lefts |= goes_left << card
        acrosses |= goes_across << card
    position[HAND + left], position[HAND + across] = lefts, acrosses
    position[HAND + right] = unseen ^ lefts ^ acrosses


@compiled
def deal_after_three(position: Ints, chance: int) -> None:
    """Deal the 29 cards that the chooser has not seen, in place."""
    unseen = ALL ^ position[FIRST_THREE]
    for seat in range(4):
        position[HAND + seat] = position[FIRST_THREE] if seat == position[MOVER] else 0
    for place in range(3, 32):
        card = any_of(unseen, scramble(chance + place))
        unseen ^= 1 << card
        position[HAND + (position[MOVER] + place // 8 & 3)] |= 1 << card
        if place < 6:
            position[PACKET + place - 3] = card
