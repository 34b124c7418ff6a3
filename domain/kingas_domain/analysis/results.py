"""What an analysis says."""

from kingas_domain.games.moves import Move, Mover
from kingas_domain.values import Seat, Value

# A server keeps its results under this number. Raise it with any change that alters a figure.
METHOD = 2


class MoveOption(Value, frozen=True):
    """The mover's final score for the deal after a legal move.

    `sure` is what it can force with all cards open, against the other three together. `expected` is the mean
    over the deals that fit what it knew, and `error` is the standard error of that.
    """

    move: Move
    sure: int
    expected: float
    error: float


class AnalysedMove(Value, frozen=True):
    """A turn with a choice. `cost` is the best `expected` less that of the move made."""

    deal: int
    turn: int
    seat: Seat
    move: Move
    by: Mover
    cost: float
    options: tuple[MoveOption, ...]


class Analysis(Value, frozen=True):
    """Every turn that had more than one legal move, in order. Cuts are left out."""

    moves: tuple[AnalysedMove, ...]
