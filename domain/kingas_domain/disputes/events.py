"""What can happen in a dispute. These events lie in the stream of the partija or the sheet that it is about."""

from typing import Literal

from kingas_domain.events import Act, Event
from kingas_domain.terms import DealNumber
from kingas_domain.values import BySeat, Seat

Outcome = Literal["dismissed", "adjusted", "void"]
# All four players have confirmed a correction of the sheet, or the sheet has lapsed.
ClosingCause = Literal["agreed", "lapsed"]


class DisputeOpened(Act, frozen=True):
    type = "dispute_opened"
    secret_members = ("reason",)
    dispute: str
    deal: DealNumber
    turn: int | None
    opened_by: str


class DisputeRuled(Act, frozen=True):
    type = "dispute_ruled"
    secret_members = ("reason",)
    dispute: str
    deal: DealNumber
    ruled_by: str
    outcome: Outcome
    scores: BySeat[int] | None


class DisputeWithdrawn(Act, frozen=True):
    """A dispute needs no ruling. Its opener has taken it back, unless there is another `cause`."""

    type = "dispute_withdrawn"
    dispute: str
    deal: DealNumber
    cause: ClosingCause | None = None


class ArbiterAccepted(Act, frozen=True):
    """A seat agrees that this arbiter may rule on the dispute, in place of any whom it accepted before."""

    type = "arbiter_accepted"
    dispute: str
    deal: DealNumber
    seat: Seat
    arbiter: str


class RemarkAdded(Event, frozen=True):
    """A seat's statement in a dispute, or its answer to one. Each dispute numbers its remarks from 1."""

    type = "remark_added"
    secret_members = ("reason",)
    dispute: str
    deal: DealNumber
    remark: int
    seat: Seat


class RemarkWithdrawn(Event, frozen=True):
    type = "remark_withdrawn"
    dispute: str
    deal: DealNumber
    remark: int


# What is said in a dispute changes no score and no money.
HearingEvent = RemarkAdded | RemarkWithdrawn | ArbiterAccepted
