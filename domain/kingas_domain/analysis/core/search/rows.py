"""Deal 8. A seat is either last or not, so every window is a null window."""

from kingas_domain.analysis.core.bits import ALL, lowest
from kingas_domain.analysis.core.compiling import Ints, compiled, inner
from kingas_domain.analysis.core.position import HAND, LAST_OUT, MOVER, fitting
from kingas_domain.analysis.core.search.table import NODES, recall, remember


@inner
def _search(table: Ints, near: int, far: int, mover: int) -> int:
    """The hands of seats 0 and 1 are the halves of `near`, and those of seats 2 and 3 the halves of `far`."""
    own, others = near & ALL, (near >> 32 | far | far >> 32) & ALL
    if not own:
        return 0
    if not others:
        return -LAST_OUT
    table[NODES] += 1
    shift = 32 * (mover & 1)
    cards = (far if mover & 2 else near) >> shift & fitting(ALL ^ own ^ others)
    if not cards:
        return _search(table, near, far, mover + 1 & 3)
    least, most = recall(table, near, far, mover)
    if least == most:
        return least
    wanted = -LAST_OUT if mover else 0
    value = -LAST_OUT - wanted
    while cards and value != wanted:
        bit = 1 << lowest(cards) + shift
        cards &= cards - 1
        nearer, farther = (near, far ^ bit) if mover & 2 else (near ^ bit, far)
        value = _search(table, nearer, farther, mover + 1 & 3)
    remember(table, near, far, mover, value, value)
    return value


@compiled
def search_rows(table: Ints, position: Ints, seat: int, alpha: int, beta: int) -> int:
    near = position[HAND + seat] | position[HAND + (seat + 1 & 3)] << 32
    far = position[HAND + (seat + 2 & 3)] | position[HAND + (seat + 3 & 3)] << 32
    return _search(table, near, far, position[MOVER] - seat & 3)
