"""The score that a seat is sure of after each of its options."""

from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.compiling import Ints
from kingas_domain.analysis.core.search.count import search_count
from kingas_domain.analysis.core.search.rows import search_rows
from kingas_domain.analysis.core.search.table import EPOCH, NODES, PLAIN, UNBOUNDED, new_table
from kingas_domain.analysis.core.search.tricks.search import search_tricks


class Solver:
    """It serves one deal, whose searches share their bounds.

    `plain` turns off equivalent cards, null windows, move ordering and that sharing, to measure what they gain.
    """

    def __init__(self, *, plain: bool = False) -> None:
        self._table = new_table(plain=plain)
        self._guesses = [0, 0, 0, 0]

    @property
    def nodes(self) -> int:
        return int(self._table[NODES])

    def sure(self, position: Ints, options: list[int]) -> list[int]:
        moves = options if self._table[PLAIN] else [at.stand_in(position, option) for option in options]
        scores = {move: self._after(position, move) for move in dict.fromkeys(moves)}
        return [scores[move] for move in moves]

    def _after(self, before: Ints, move: int) -> int:
        table, seat, position = self._table, int(before[at.MOVER]), before.copy()
        at.play(position, move)
        if position[at.OVER]:
            return at.score(position, seat)
        search = {at.THE_COUNT: search_count, at.THE_ROWS: search_rows}.get(
            position[at.NUMBER], search_tricks
        )
        if table[PLAIN]:
            table[EPOCH] += 1
            return search(table, position, seat, -UNBOUNDED, UNBOUNDED)
        # MTD(f): each null window moves one of the bounds, starting from this seat's last score.
        least, most, value = -UNBOUNDED, UNBOUNDED, self._guesses[seat]
        while least < most:
            target = max(value, least + 1)
            value = search(table, position, seat, target - 1, target)
            least, most = (value, most) if value >= target else (least, value)
        self._guesses[seat] = value
        return value
