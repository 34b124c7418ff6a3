"""What seat 0 scores at least and at most, without a search.

`own` is what it has taken of what the game counts, and `takers` has a bit for each seat that has taken any.
"""

import numpy as np

from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.bits import ALL, SUIT, size
from kingas_domain.analysis.core.compiling import inner
from kingas_domain.analysis.core.search.tricks.planes import hand_of, tricks_after
from kingas_domain.games.penalties import SWEEP

EVERYONE = 15


def _ducks(own: int, others: int) -> bool:
    """Whether each card that the others can lead in a suit has a lower card of ours to meet it."""
    ours, theirs = sorted(at.members(own)), sorted(at.members(others))
    return all(card < led for card, led in zip(ours, theirs, strict=False))


DUCKS = np.array([[not own & others and _ducks(own, others) for others in range(256)] for own in range(256)])


@inner
def is_settled(number: int, takers: int) -> bool:
    """Whether the price is certain to be the single one."""
    return number > at.NO_QUEENS or takers == EVERYONE


@inner
def _left(number: int, cards: int) -> int:
    if number == at.NO_TRICKS:
        return tricks_after(cards)
    return 2 if number == at.NO_LAST_TWO else int(size(cards >> 32 & ALL))


@inner
def least_off_lead(number: int, last_price: int, cards: int, owners: int, own: int, takers: int) -> int:
    """For a game of penalties, once it is certain that another seat leads to the next trick."""
    hand, safe = hand_of(cards, owners, 0), True
    for shift in range(0, 32, 8):
        safe &= DUCKS[hand >> shift & SUIT, (cards ^ hand) >> shift & SUIT]
    price: int = at.PRICES[number] * (1 if is_settled(number, takers) else 2)
    return -price * own if safe else -price * (own + _left(number, cards)) - last_price


@inner
def between_tricks(number: int, last_price: int, cards: int, own: int, takers: int) -> tuple[int, int]:
    tricks, left, price = tricks_after(cards), _left(number, cards), at.PRICES[number]
    if number >= at.FIRST_TRUMPS:
        return -price * own, -price * (own + tricks)
    if is_settled(number, takers):
        return -price * (own + left) - last_price, -price * own
    if not left and size(takers) == 1:
        return (SWEEP, SWEEP) if own else (0, 0)
    if takers < 2:
        # No other seat has taken any, so taking all that is left would be a sweep.
        return -2 * price * (own + left - 1) - last_price, SWEEP
    everyone_can_take = 4 - size(takers) <= min(left, tricks)
    return -2 * price * (own + left) - last_price, -price * own * (1 if everyone_can_take else 2)
