"""A dispute as it stands, and what can be read from the disputes of a partija or a sheet."""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec.structs import replace

from kingas_domain.disputes.events import (
    ArbiterAccepted,
    ClosingCause,
    DisputeOpened,
    DisputeRuled,
    DisputeWithdrawn,
    HearingEvent,
    RemarkAdded,
)
from kingas_domain.settlement.events import PartijaSettled
from kingas_domain.settlement.results import settle
from kingas_domain.terms import Stake
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import ZEROS, Value, put

DisputeStatus = Literal["open", "ruled", "withdrawn"]


class Remark(Value, frozen=True):
    """Its text is in the secret of event `seq`."""

    seat: int
    seq: int
    at: Timestamp
    withdrawn_at: Timestamp | None = None


# Reasons are not here: they can be erased, and a cached state would keep them.
class Dispute(Value, frozen=True):
    opened: DisputeOpened
    opened_seq: int
    opened_at: Timestamp
    ruled: DisputeRuled | None = None
    ruled_seq: int = 0
    ruled_at: Timestamp = ""
    withdrawn_at: Timestamp | None = None
    remarks: tuple[Remark, ...] = ()
    cause: ClosingCause | None = None
    acceptances: tuple[ArbiterAccepted, ...] = ()

    @property
    def status(self) -> DisputeStatus:
        return "ruled" if self.ruled else "withdrawn" if self.withdrawn_at else "open"

    def seats_accepting(self, arbiter: str) -> list[int]:
        latest = {it.seat: it.arbiter for it in self.acceptances}
        return sorted(seat for seat, accepted in latest.items() if accepted == arbiter)

    def after(
        self, event: DisputeRuled | DisputeWithdrawn | HearingEvent, seq: int, at: Timestamp
    ) -> "Dispute":
        """An event of another dispute leaves this one as it is."""
        if event.dispute != self.opened.dispute:
            return self
        if isinstance(event, DisputeRuled):
            return replace(self, ruled=event, ruled_seq=seq, ruled_at=at)
        if isinstance(event, DisputeWithdrawn):
            return replace(self, withdrawn_at=at, cause=event.cause)
        if isinstance(event, ArbiterAccepted):
            return replace(self, acceptances=(*self.acceptances, event))
        if isinstance(event, RemarkAdded):
            return replace(self, remarks=(*self.remarks, Remark(event.seat, seq, at)))
        place = event.remark - 1
        return replace(self, remarks=put(self.remarks, place, replace(self.remarks[place], withdrawn_at=at)))


class Sitter(Protocol):
    """A bot's `player` is None."""

    @property
    def seat(self) -> int: ...
    @property
    def player(self) -> str | None: ...


class _Staked(Protocol):
    @property
    def stake(self) -> Stake | None: ...


class Disputable(Protocol):
    """A partija or a sheet."""

    @property
    def id(self) -> str: ...
    @property
    def terms(self) -> _Staked: ...
    @property
    def status(self) -> str: ...
    @property
    def began_at(self) -> Timestamp: ...
    @property
    def seats(self) -> Sequence[Sitter | None]: ...
    @property
    def players(self) -> list[str]: ...
    @property
    def totals(self) -> tuple[int, ...]: ...
    @property
    def settled(self) -> PartijaSettled | None: ...
    @property
    def disputes(self) -> tuple[Dispute, ...]: ...
    @property
    def open_disputes(self) -> int: ...


def partija_of(dispute: str) -> str:
    """A dispute's id holds its partija's, so that finding it never waits for a projection."""
    return dispute.partition("-")[0]


def find_dispute(state: Disputable, dispute: str) -> Dispute | None:
    return next((found for found in state.disputes if found.opened.dispute == dispute), None)


def replaced_by(state: Disputable, adjustment: Dispute) -> str | None:
    """The dispute whose ruling next adjusted the same deal, or voided the partija."""
    for later in in_order_ruled(state):
        ruled = later.ruled
        if ruled and later.ruled_seq > adjustment.ruled_seq:
            adjusts_it = ruled.outcome == "adjusted" and ruled.deal == adjustment.opened.deal
            if adjusts_it or ruled.outcome == "void":
                return ruled.dispute
    return None


def in_order_ruled(state: Disputable) -> list[Dispute]:
    return sorted(state.disputes, key=lambda dispute: dispute.ruled_seq)


def amount_changes(before: Disputable, after: Disputable) -> tuple[int, ...]:
    """What each seat gains by a ruling. An adjustment during play gains that much at the settlement."""
    if after.status in ("playing", "pending"):
        old, new = (settle(1, state.totals, state.terms.stake, "").amounts for state in (before, after))
    else:
        old, new = (state.settled.amounts if state.settled else ZEROS for state in (before, after))
    return tuple(now - was for was, now in zip(old, new, strict=True))
