"""What can be asked of a partija. Who may ask is the server's concern; `decide` holds the rest."""

from kingas_domain.disputes.commands import HearingCommand, OpenDispute, Rule
from kingas_domain.events import Signed
from kingas_domain.games.moves import Move, Mover
from kingas_domain.partija.events import AbandonCause
from kingas_domain.values import Value


class AssignClub(Value, frozen=True):
    club: str


class TakeSeat(Value, frozen=True):
    """No player means a bot, and no seat the lowest free one."""

    player: str | None
    seat: int | None = None
    entropy: str = ""
    via: str | None = None
    key_held_by: tuple[str, ...] = ()
    signed: Signed | None = None


class LeaveSeat(Value, frozen=True):
    seat: int
    # Who the asker believes sits there, so that a late request cannot unseat the next sitter.
    player: str | None


class Cancel(Value, frozen=True):
    """No canceller means that the table has expired."""

    cancelled_by: str | None


class MakeMove(Value, frozen=True):
    turn: int
    seat: int
    move: Move
    by: Mover = "player"
    via: str | None = None
    signed: Signed | None = None


class RestartClock(Value, frozen=True):
    turn: int


class MarkAway(Value, frozen=True):
    seat: int
    marked_by: int


class ComeBack(Value, frozen=True):
    seat: int


class VoteToEnd(Value, frozen=True):
    seat: int
    via: str | None = None
    signed: Signed | None = None


class WithdrawVote(Value, frozen=True):
    seat: int


class End(Value, frozen=True):
    """End without a vote. Nobody ends it when it has been idle for too long."""

    ended_by: str | None


class Safeguard(Value, frozen=True):
    pass


class Resume(Value, frozen=True):
    pass


class Abandon(Value, frozen=True):
    cause: AbandonCause


class OfferRematch(Value, frozen=True):
    seat: int
    partija: str


class ReserveSeats(Value, frozen=True):
    rematch_of: str
    players: tuple[str | None, ...]


Command = (
    AssignClub
    | TakeSeat
    | LeaveSeat
    | Cancel
    | MakeMove
    | RestartClock
    | OpenDispute
    | Rule
    | HearingCommand
    | MarkAway
    | ComeBack
    | VoteToEnd
    | WithdrawVote
    | End
    | Safeguard
    | Resume
    | Abandon
    | OfferRematch
    | ReserveSeats
)
