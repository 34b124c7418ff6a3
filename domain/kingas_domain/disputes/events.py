"""What can happen in a dispute. These events lie in the stream of the partija or the sheet that it is about."""

from typing import Literal

from kingas_domain.events import Event
from kingas_domain.terms import DealNumber
from kingas_domain.values import BySeat, Seat

Outcome = Literal["dismissed", "adjusted", "void"]


class DisputeOpened(Event, frozen=True):
    type = "dispute_opened"
    secret_members = ("reason",)
    dispute: str
    deal: DealNumber
    turn: int | None
    opened_by: str


class DisputeRuled(Event, frozen=True):
    type = "dispute_ruled"
    secret_members = ("reason",)
    dispute: str
    deal: DealNumber
    ruled_by: str
    outcome: Outcome
    scores: BySeat[int] | None


class DisputeWithdrawn(Event, frozen=True):
    """Its opener takes a dispute back, and it needs no ruling."""

    type = "dispute_withdrawn"
    dispute: str
    deal: DealNumber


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
RemarkEvent = RemarkAdded | RemarkWithdrawn
