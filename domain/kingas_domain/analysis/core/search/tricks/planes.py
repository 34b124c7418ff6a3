"""The cards as the search holds them: four planes of 32 bits, in two words.

`cards` has those still held, and above them those that cost. `owners` has the low bit of each card's seat, and
above them the high bit.

Only the order of the cards in a suit matters, so a card that can no longer win is cut out and the higher ones
move down. Positions that differ only in such cards then have one key, and equivalent cards are neighbours.
"""

from kingas_domain.analysis.core.bits import ALL, SEVENS, size
from kingas_domain.analysis.core.compiling import inner

BOTH = 1 << 32 | 1


@inner
def cut_out(planes: int, card: int) -> int:
    moving = ((1 << (card | 7)) - (1 << card)) * BOTH
    return planes & ~(moving | BOTH << (card | 7)) | planes >> 1 & moving


@inner
def hand_of(cards: int, owners: int, seat: int) -> int:
    return cards & (owners ^ (seat & 1) - 1) & (owners >> 32 ^ (seat >> 1) - 1) & ALL


@inner
def tricks_after(cards: int) -> int:
    """How many tricks have yet to be led."""
    return int(size(cards & ALL) >> 2)


@inner
def distinct(moves: int, cards: int) -> int:
    """The moves, with only the highest of any neighbours that cost the same."""
    costly = cards >> 32
    return moves & ~(moves >> 1 & ~(costly ^ costly >> 1) & 0x7F * SEVENS)
