"""The turns of a deal at which the mover had a choice, as the core sees them."""

from collections.abc import Iterator
from typing import NamedTuple

from kingas_domain.analysis.core.compiling import Ints
from kingas_domain.analysis.core.position import MOVES, REQUESTS, legal, members, opening, play
from kingas_domain.analysis.transcript import Transcript, Turn
from kingas_domain.games import trumps

CODES = {move: code for code, move in enumerate(MOVES)}


class Choice(NamedTuple):
    """`position` is as before the move, and `options` are places in `MOVES`."""

    turn: Turn
    position: Ints
    options: list[int]

    @property
    def made(self) -> int | None:
        """The place among the options of the move that was made. A false pass has none."""
        code = CODES[self.turn.move]
        return self.options.index(code) if code in self.options else None


def options_in(position: Ints) -> list[int]:
    """The legal moves, in the order of a view's `legal_moves`."""
    moves = legal(position)
    return [CODES[request] for request in trumps.REQUESTS] if moves == REQUESTS else members(moves)


def choices(deal: Transcript) -> Iterator[Choice]:
    position = opening(deal.number, deal.dealer, deal.pack, deal.rules)
    for turn in deal.turns:
        if len(options := options_in(position)) > 1:
            yield Choice(turn, position.copy(), options)
        play(position, CODES[turn.move])
