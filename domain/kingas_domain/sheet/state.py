"""The state of a sheet, and how each event changes it."""

from typing import Literal, assert_never

from msgspec.structs import replace

from kingas_domain.disputes.events import (
    ArbiterAccepted,
    DisputeOpened,
    DisputeRuled,
    DisputeWithdrawn,
    RemarkAdded,
    RemarkWithdrawn,
)
from kingas_domain.disputes.state import Dispute
from kingas_domain.errors import UnknownEvent
from kingas_domain.events import Secret
from kingas_domain.settlement.events import PartijaSettled, PartijaVoided
from kingas_domain.settlement.results import totals_of
from kingas_domain.sheet.events import (
    Rows,
    SheetAmended,
    SheetConfirmed,
    SheetEntered,
    SheetEvent,
    SheetLapsed,
    SheetRefused,
)
from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import Timestamp, later
from kingas_domain.values import Value, put

SheetStatus = Literal["pending", "settled", "void"]
LAPSE_DAYS = 30


class Place(Value, frozen=True):
    seat: int
    player: str


class Confirmation(Value, frozen=True):
    """`by` is the player, or the treasurer who confirmed for a guest."""

    player: str
    by: str
    at: Timestamp


class Refused(Value, frozen=True):
    """Any reason is in the secret of event `seq`."""

    player: str
    seq: int
    at: Timestamp


class Change(Value, frozen=True):
    """An amendment or a ruling, whose reason is in the secret of event `seq`. `after` is None for a void."""

    seq: int
    at: Timestamp
    by: str
    before: Rows
    after: Rows | None
    dispute: str | None = None
    confirmations: tuple[Confirmation, ...] = ()


class Sheet(Value, frozen=True):
    id: str
    terms: SheetEntered
    entered_at: Timestamp
    rows: Rows
    status: SheetStatus = "pending"
    # The seq of the event that last changed what there is to confirm.
    version: int = 1
    confirmations: tuple[Confirmation, ...] = ()
    # An amendment of a settled sheet that waits for four confirmations of its own.
    proposal: Change | None = None
    changes: tuple[Change, ...] = ()
    settled: PartijaSettled | None = None
    disputes: tuple[Dispute, ...] = ()
    # Of the pending sheet as it stands, or of the last proposal.
    refusals: tuple[Refused, ...] = ()
    # Whoever has confirmed the pending sheet in any version, for themselves or for a guest.
    backers: tuple[str, ...] = ()
    lapsed: bool = False

    @property
    def began_at(self) -> Timestamp:
        return self.entered_at

    @property
    def lapses_at(self) -> Timestamp | None:
        """When the sheet, or the proposal to change it, will have waited too long."""
        since = self.entered_at if self.status == "pending" else self.proposal and self.proposal.at
        return later(since, 1000 * DAY_S * LAPSE_DAYS) if since else None

    @property
    def players(self) -> list[str]:
        return list(self.terms.players)

    @property
    def seats(self) -> list[Place]:
        return [Place(seat, player) for seat, player in enumerate(self.terms.players)]

    @property
    def totals(self) -> tuple[int, ...]:
        return totals_of(self.rows)

    @property
    def has_only_totals(self) -> bool:
        return len(self.rows) == 1

    @property
    def open_disputes(self) -> int:
        return sum(dispute.status == "open" for dispute in self.disputes)

    @property
    def awaited(self) -> list[str]:
        """The players who have yet to confirm the sheet, or the proposal to amend it."""
        if self.status == "void":
            return []
        given = {confirmation.player for confirmation in (self.proposal or self).confirmations}
        return [player for player in self.terms.players if player not in given]

    @property
    def unanswered(self) -> list[str]:
        """Those of the awaited who have not refused either."""
        refusing = {refusal.player for refusal in self.refusals}
        return [player for player in self.awaited if player not in refusing]

    def may_yet_bind(self, player: str) -> bool:
        """Whether money waits on the sheet for one of its players: they have confirmed it, or a change is proposed."""
        is_committed = self.status == "pending" and player not in self.awaited
        return self.terms.stake is not None and (is_committed or self.proposal is not None)

    def scores_before(self, adjustment: Dispute) -> tuple[int, ...]:
        """The deal's scores as they stood when an adjustment was made."""
        change = next(it for it in self.changes if it.seq == adjustment.ruled_seq)
        return change.before[adjustment.opened.deal - 1]


def begin(sheet: str, event: SheetEvent, secret: Secret, at: Timestamp) -> Sheet:
    if not isinstance(event, SheetEntered):
        raise UnknownEvent(f"Sheet {sheet} does not begin with sheet_entered.")
    return Sheet(sheet, event, at, event.rows)


def evolve(state: Sheet, event: SheetEvent, seq: int, at: Timestamp) -> Sheet:
    match event:
        case SheetConfirmed():
            return _confirmed(state, Confirmation(event.player, event.by, at))
        case SheetAmended():
            change = Change(seq, at, event.by, state.rows, event.rows)
            return _amended(replace(state, version=seq, refusals=()), event, change)
        case SheetRefused():
            return replace(state, proposal=None, refusals=(*state.refusals, Refused(event.player, seq, at)))
        case SheetLapsed():
            return replace(state, proposal=None, lapsed=state.status == "pending")
        case PartijaSettled():
            return replace(state, status="settled", settled=event)
        case PartijaVoided():
            return replace(state, status="void", settled=None, proposal=None)
        case DisputeOpened():
            return replace(state, disputes=(*state.disputes, Dispute(event, seq, at)))
        case DisputeRuled():
            return _ruled(state, event, seq, at)
        case DisputeWithdrawn() | RemarkAdded() | RemarkWithdrawn() | ArbiterAccepted():
            return replace(state, disputes=tuple(it.after(event, seq, at) for it in state.disputes))
        case SheetEntered():
            raise UnknownEvent(f"Event {seq} enters sheet {state.id} again.")
        case _:
            assert_never(event)


def _confirmed(state: Sheet, confirmation: Confirmation) -> Sheet:
    if state.proposal is None:
        return replace(
            state,
            confirmations=(*state.confirmations, confirmation),
            refusals=tuple(it for it in state.refusals if it.player != confirmation.player),
            backers=tuple(sorted({*state.backers, confirmation.by})),
        )
    proposal = replace(state.proposal, confirmations=(*state.proposal.confirmations, confirmation))
    return (
        _changed(state, proposal) if len(proposal.confirmations) == 4 else replace(state, proposal=proposal)
    )


def _amended(state: Sheet, event: SheetAmended, change: Change) -> Sheet:
    if change.after == state.rows:
        return replace(state, proposal=None)
    if state.status == "pending":
        return _changed(replace(state, confirmations=()), change)
    return _changed(state, change) if event.binding else replace(state, proposal=change)


def _ruled(state: Sheet, event: DisputeRuled, seq: int, at: Timestamp) -> Sheet:
    disputes = tuple(it.after(event, seq, at) for it in state.disputes)
    if event.outcome == "dismissed":
        return replace(state, disputes=disputes)
    after = put(state.rows, event.deal - 1, event.scores) if event.scores else None
    change = Change(seq, at, event.ruled_by, state.rows, after, event.dispute)
    return _changed(replace(state, disputes=disputes, version=seq, refusals=()), change)


def _changed(state: Sheet, change: Change) -> Sheet:
    """Any proposal lapses, since it was made of other rows."""
    return replace(state, rows=change.after or state.rows, proposal=None, changes=(*state.changes, change))
