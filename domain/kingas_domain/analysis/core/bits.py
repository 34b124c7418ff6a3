"""Sets of cards as bits. A card is its place in `PACK`: eight times its suit, and its height."""

from collections.abc import Iterable
from typing import Any

import numba
import numpy as np
from numba.core.cgutils import true_bit
from numba.extending import intrinsic

from kingas_domain.analysis.core.compiling import inner
from kingas_domain.cards import PACK, Card

ALL = 0xFFFF_FFFF
SUIT = 0xFF
SEVENS = 0x0101_0101


def bits_of(cards: Iterable[Card]) -> int:
    return sum([1 << PACK.index(card) for card in cards])


def _instruction(emit: Any) -> Any:
    def typed(context: Any, cards: Any) -> Any:
        return numba.int64(numba.int64), lambda context, builder, signature, args: emit(builder, args[0])

    return intrinsic(typed)


# Each is one instruction. The lowest and the highest of no cards are undefined.
size = _instruction(lambda builder, cards: builder.ctpop(cards))
lowest = _instruction(lambda builder, cards: builder.cttz(cards, true_bit))
highest = _instruction(lambda builder, cards: builder.xor(builder.ctlz(cards, true_bit), cards.type(63)))


@inner
def suit_with(card: int) -> int:
    return SUIT << (card & 24)


@inner
def below(card: int) -> int:
    """The lower cards of its suit."""
    return (1 << card) - (1 << (card & 24))


@inner
def above(card: int) -> int:
    """The higher cards of its suit."""
    return (256 << (card & 24)) - (2 << card)


@inner
def scramble(number: int) -> int:
    """62 random bits for each number, by SplitMix64. They are the same on every machine."""
    bits = (np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(2))  # type: ignore[return-value]


@inner
def any_of(cards: int, chance: int) -> int:
    """One card of a set, picked by a random number."""
    for _ in range(chance % size(cards)):
        cards &= cards - 1
    card: int = lowest(cards)
    return card
