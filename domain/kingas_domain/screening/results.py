"""What a screening says."""

from typing import Annotated

from msgspec import Meta

from kingas_domain.games.moves import Move
from kingas_domain.values import Value


class WeighedMove(Value, frozen=True):
    """`points` is how far the move went in the direction that was flagged."""

    partija: str
    deal: int
    turn: int
    player: str
    move: Move
    points: float


class ScreenedPair(Value, frozen=True):
    """Do these two spare each other? `moves` are those that weigh most, and only a flag has any."""

    players: Annotated[tuple[str, ...], Meta(min_length=2, max_length=2)]
    p_value: float
    flagged: bool
    partijas: int
    moves: tuple[WeighedMove, ...]


class ScreenedPlayer(Value, frozen=True):
    """Does this player seem to see hidden cards? `moves` are those that weigh most, and only a flag has any."""

    player: str
    p_value: float
    flagged: bool
    partijas: int
    moves: tuple[WeighedMove, ...]


class VoidCauser(Value, frozen=True):
    """Of the staked `partijas` that a missed first move made void, this player was the one who missed it in `absent`.

    In `started`, they took the last seat and another missed it.
    """

    player: str
    absent: int
    started: int
    flagged: bool
    partijas: tuple[str, ...]


class Screening(Value, frozen=True):
    """The least likely come first. A `p_value` allows for the number of pairs and players that were tested.

    A flag means that the play is worth a look. It is no proof.
    """

    partijas: int
    pairs: tuple[ScreenedPair, ...]
    players: tuple[ScreenedPlayer, ...]
    voids: tuple[VoidCauser, ...] = ()
