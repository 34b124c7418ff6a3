"""Deal 7. Cards of equal pips are one move, and a hand is how many it has of each kind."""

from kingas_domain.analysis.core.bits import size
from kingas_domain.analysis.core.bot.count import KIND_CARDS, KIND_PIPS, KINDS
from kingas_domain.analysis.core.compiling import Ints, compiled, inner
from kingas_domain.analysis.core.position import COUNT, HAND, LAST_MARK, MOVER, PAID, TAKEN
from kingas_domain.analysis.core.search.table import NODES, PLAIN, UNBOUNDED, recall, remember


@inner
def _search(table: Ints, near: int, far: int, mover: int, total: int, alpha: int, beta: int) -> int:
    """What seat 0 scores from here on. Seats 0 and 1 are in `near`, with four bits for each kind."""
    if total >= LAST_MARK:
        return 0
    table[NODES] += 1
    rest = total << 2 | mover
    least, most = recall(table, near, far, rest)
    least, most = max(least, PAID[total] - PAID[LAST_MARK]), min(most, 0)
    if least >= beta or least == most:
        return least
    if most <= alpha:
        return most
    best, low, high = UNBOUNDED if mover else -UNBOUNDED, alpha, beta
    for order in range(KINDS):
        kind = order if table[PLAIN] else KINDS - 1 - order
        shift = 32 * (mover & 1) + 4 * kind
        copies = (far if mover & 2 else near) >> shift & 15
        after = total + KIND_PIPS[kind]
        paid = 0 if mover else PAID[after] - PAID[total]
        for _ in range(copies if table[PLAIN] else min(copies, 1)):
            nearer, farther = (near, far - (1 << shift)) if mover & 2 else (near - (1 << shift), far)
            value = _search(table, nearer, farther, mover + 1 & 3, after, low + paid, high + paid) - paid
            if mover:
                best, high = min(best, value), min(high, value)
            else:
                best, low = max(best, value), max(low, value)
            if low >= high:
                break
        if low >= high:
            break
    remember(table, near, far, rest, best if best > alpha else least, best if best < beta else most)
    return best


@compiled
def search_count(table: Ints, position: Ints, seat: int, alpha: int, beta: int) -> int:
    near = far = 0
    for kind in range(KINDS):
        for step in range(2):
            near |= size(position[HAND + (seat + step & 3)] & KIND_CARDS[kind]) << 32 * step + 4 * kind
            far |= size(position[HAND + (seat + step + 2 & 3)] & KIND_CARDS[kind]) << 32 * step + 4 * kind
    paid: int = position[TAKEN + seat]
    return (
        _search(table, near, far, position[MOVER] - seat & 3, position[COUNT], alpha + paid, beta + paid)
        - paid
    )
