"""The transposition table: bounds on the score of positions already searched.

An entry holds the whole of its key, so a collision loses an entry and never gives a wrong score.
"""

import numpy as np

from kingas_domain.analysis.core.compiling import Ints, inner

# No score is this far from 0.
UNBOUNDED = 32
# The table begins with a count of the positions searched, and with the search's settings.
NODES, PLAIN, EPOCH = 0, 1, 2
# An entry is two words of key, and one with the rest of the key above two bytes of bounds.
WORDS = 3
INDEX_BITS = 20


def new_table(*, plain: bool) -> Ints:
    table = np.zeros(WORDS * (2**INDEX_BITS + 1), np.int64)
    table[PLAIN], table[EPOCH] = plain, 1
    return table


@inner
def slot_of(first: int, second: int, rest: int) -> int:
    mixed = (np.uint64(first) ^ np.uint64(first) >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) + np.uint64(second) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(32) ^ np.uint64(rest)) * np.uint64(0x94D049BB133111EB)
    return WORDS * (1 + np.int64(mixed >> np.uint64(64 - INDEX_BITS)))  # type: ignore[return-value]


@inner
def recall(table: Ints, first: int, second: int, rest: int) -> tuple[int, int]:
    """The least and the most that a position is known to score. `rest` may have 24 bits."""
    slot = slot_of(first, second, rest)
    last: int = table[slot + 2]
    if table[slot] == first and table[slot + 1] == second and last >> 16 == table[EPOCH] << 24 | rest:
        return (last >> 8 & 0xFF) - 128, (last & 0xFF) - 128
    return -UNBOUNDED, UNBOUNDED


@inner
def remember(table: Ints, first: int, second: int, rest: int, least: int, most: int) -> None:
    slot = slot_of(first, second, rest)
    table[slot], table[slot + 1] = first, second
    table[slot + 2] = (table[EPOCH] << 24 | rest) << 16 | least + 128 << 8 | most + 128
