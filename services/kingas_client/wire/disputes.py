"""Disputes and rulings."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kingas_client.wire.inputs import Counter, Input, Text, check_text
from kingas_domain.disputes.commands import RuledScore
from kingas_domain.disputes.events import ClosingCause, Outcome
from kingas_domain.disputes.state import DisputeStatus
from kingas_domain.partija.view import SeatView
from kingas_domain.settlement.results import Settlement
from kingas_domain.terms import DealNumber, Stake
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat, Seat


class NewDispute(Input, frozen=True):
    deal: DealNumber
    reason: Text
    turn: Counter | None = None

    def __post_init__(self) -> None:
        check_text("reason", self.reason)


class NewRuling(Input, frozen=True):
    """`adjusted` takes the deal's four new `scores`. `void` ends the whole partija for good.

    Give the deal's `previous_scores` as you read them, and the ruling is refused if they have changed since.
    """

    outcome: Outcome
    reason: Text
    scores: BySeat[RuledScore] | None = None
    previous_scores: BySeat[int] | None = None

    def __post_init__(self) -> None:
        check_text("reason", self.reason)
        if (self.outcome == "adjusted") != (self.scores is not None):
            raise ValueError("`scores` go with the outcome `adjusted`, and with no other")


class NewRemark(Input, frozen=True):
    text: Text

    def __post_init__(self) -> None:
        check_text("text", self.text)


class NewAcceptance(Input, frozen=True):
    arbiter: Annotated[str, Meta(min_length=1, max_length=64)]


class ClubArbiter(Struct):
    """One who `may_rule` held the role when the partija began, or is `accepted_by` the seats of all its players."""

    player: str
    name: str | None
    may_rule: bool
    accepted_by: list[Seat]


class RemarkView(Struct):
    """A seat's statement in a dispute, or its answer. `text` is null if it was erased, or is not open to the caller.

    It is open to its author and staff. Once play is over, and unless it was withdrawn, it is open to the other seats,
    and after a ruling to all readers.
    """

    number: int
    seat: Seat
    text: str | None
    added_at: Timestamp
    withdrawn_at: Timestamp | None


class Ruling(Struct):
    """An adjustment has the deal's `previous_scores`, and in `replaced_by` any dispute that has since overturned it."""

    outcome: Outcome
    scores: BySeat[int] | None
    reason: str | None
    ruled_by: str
    ruled_at: Timestamp
    previous_scores: BySeat[int] | None = None
    replaced_by: str | None = None


class DisputeView(Struct):
    """`reason` is null if it was erased, or is not open to the caller. It is open to its opener and staff.
    Once play is over it is open to the other seats, and after a ruling to all readers.

    `arbiters` are those of the club who did not play, while the dispute is open. One that was withdrawn
    without its opener has a `cause`: all four `agreed` on a correction, or the sheet `lapsed`.

    If `paper` is set, `partija` is a sheet's id. The one row of a sheet of `totals` counts as deal 1.
    """

    id: str
    partija: str
    deal: int
    turn: int | None
    reason: str | None
    opened_by: str
    opened_at: Timestamp
    status: DisputeStatus
    ruling: Ruling | None
    seats: BySeat[SeatView | None]
    stake: Stake | None
    paper: Literal["scores", "totals"] | None
    withdrawn_at: Timestamp | None = None
    remarks: tuple[RemarkView, ...] = ()
    cause: ClosingCause | None = None
    arbiters: tuple[ClubArbiter, ...] = ()


class RulingAnswer(Struct):
    """The settlement after the ruling, and what each seat gains or loses by it in minor units.

    During play there is no settlement, and `amount_changes` is what the ruling will come to in the first one.
    """

    dispute: DisputeView
    settlement: Settlement | None
    amount_changes: BySeat[int]
