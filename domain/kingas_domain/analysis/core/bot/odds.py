"""Counting cards: what is still out, and who may hold it."""

import numpy as np

from kingas_domain.analysis.core.bits import above, below, size
from kingas_domain.analysis.core.compiling import Ints, inner
from kingas_domain.analysis.core.position import BEST, HAND, LAID, MOVER, TRUMPS, beats, is_void

# The bot divides small whole numbers all the time, and looking the answer up is quicker.
RATIO = np.array([part / whole if whole else 0.0 for part in range(9) for whole in range(32)])


@inner
def ratio(part: int, whole: int) -> float:
    return float(RATIO[32 * part + whole & 511])


@inner
def power(base: float, exponent: int) -> float:
    """For an exponent below 16. It has no loop, whose end a processor would guess wrongly."""
    square = base * base
    fourth = square * square
    low = (base if exponent & 1 else 1.0) * (square if exponent & 2 else 1.0)
    return low * (fourth if exponent & 4 else 1.0) * (fourth * fourth if exponent & 8 else 1.0)


@inner
def standing(card: int, unseen: int) -> float:
    """From 0 for a card below all that the others hold of its suit, to 1 for a card above them all."""
    lower = size(unseen & below(card))
    return ratio(lower, lower + size(unseen & above(card)))


@inner
def share(position: Ints, step: int, suit: int) -> float:
    """The chance that the seat so many steps to our left holds any one unseen card of a suit."""
    room = own = 0
    for other in range(1, 4):
        seat = position[MOVER] + other & 3
        cards = 0 if is_void(position, seat, suit) else size(position[HAND + seat])
        room += cards
        own += cards if other == step else 0
    return ratio(own, room)


@inner
def lacks(position: Ints, step: int, suit: int, unseen: int) -> float:
    """The chance that it cannot follow a suit."""
    return power(1 - share(position, step, suit), size(unseen >> 8 * suit & 0xFF))


@inner
def is_best_so_far(position: Ints, card: int) -> bool:
    return not position[LAID] or beats(card, position[BEST], position[TRUMPS])
