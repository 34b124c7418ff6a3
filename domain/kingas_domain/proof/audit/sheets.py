"""One paper sheet: its commands decided again, and its events then held against its entries."""

from collections.abc import Sequence
from typing import Any

from msgspec import ValidationError, convert
from msgspec.structs import replace

from kingas_domain.chain import Envelope, envelope_union
from kingas_domain.disputes.commands import OpenDispute, Rule
from kingas_domain.disputes.events import (
    ArbiterAccepted,
    DisputeOpened,
    DisputeRuled,
    DisputeWithdrawn,
    RemarkAdded,
    RemarkWithdrawn,
)
from kingas_domain.disputes.hearing import command_of
from kingas_domain.errors import Refusal
from kingas_domain.events import Event, Secret
from kingas_domain.proof.audit.due import Json, due_for_sheet
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.audit.streams import Outcome, broken_link, hold, unreadable
from kingas_domain.proof.verifier.check_chain import is_time
from kingas_domain.proof.verifier.check_signatures import check_stored
from kingas_domain.sheet.commands import Amend, CloseDispute, Confirm, Lapse, Refuse, SheetCommand
from kingas_domain.sheet.decide import SHEET, enter_sheet
from kingas_domain.sheet.events import (
    SheetAmended,
    SheetConfirmed,
    SheetEntered,
    SheetEvent,
    SheetLapsed,
    SheetRefused,
)
from kingas_domain.sheet.state import Sheet


class _Wrong(Exception):
    pass


def audit_sheet(
    stream: str, source: Json | None, entries: Sequence[Json], events: Sequence[Json], club: str | None
) -> Outcome:
    if not events:
        return unreadable(stream, entries, "The event store has no events of it.")
    state: Sheet | None = None
    # What the last command calls for, and the log has yet to show.
    following: list[Event] = []
    log: list[Envelope[Any]] = []
    for seq, stored in enumerate(events, start=1):
        try:
            log.append(envelope := _read(stream, stored, events[: seq - 1]))
            following = following or _decide(state, envelope)
            if not following or following.pop(0) != _unsigned(envelope.data):
                raise _Wrong(f"This {stored['type']} event does not follow from those before it.")
            if following and seq == len(events):
                raise _Wrong(f"The {following[0].type} event that must follow is missing.")
            if state:
                check_stored(state, log, seq)
        except (_Wrong, Refusal) as wrong:
            return Outcome([Finding("sheet", f"At seq {seq}: {wrong}", stream, seq)])
        state = SHEET.advance(state, [envelope]) if state else SHEET.fold([envelope], Secret())
    return hold(source, entries, events, club, list(due_for_sheet(events)))


def _unsigned(event: Event) -> Event:
    return replace(event, signed=None) if isinstance(event, SheetConfirmed) else event


def _read(stream: str, stored: Json, earlier: Sequence[Json]) -> Envelope[Any]:
    if broken := broken_link(stream, stored, earlier):
        raise _Wrong(broken)
    try:
        public = {name: value for name, value in stored.items() if name != "secret"}
        envelope: Envelope[Any] = convert(public, envelope_union(SheetEvent))
    except ValidationError:
        raise _Wrong("The event is malformed.") from None
    if not is_time(envelope.at) or (earlier and envelope.at < earlier[-1]["at"]):
        raise _Wrong("The event's time is wrong.")
    return envelope


def _decide(state: Sheet | None, envelope: Envelope[Any]) -> list[Event]:
    """The events of the command that this one begins, or none if it can begin none."""
    command: SheetCommand
    match event := envelope.data:
        case _ if state is None:
            return [enter_sheet(event).event] if isinstance(event, SheetEntered) else []
        case SheetConfirmed():
            command = Confirm(event.player, event.by, via=event.via)
        case SheetRefused():
            command = Refuse(event.player, via=event.via)
        case SheetLapsed():
            command = Lapse()
        case DisputeWithdrawn() if event.cause:
            command = CloseDispute(event.dispute)
        case SheetAmended():
            command = Amend(event.by, event.rows, "", event.binding, event.via)
        case DisputeOpened():
            command = OpenDispute(event.opened_by, event.deal, event.turn, "", event.via)
        case DisputeRuled():
            command = Rule(event.dispute, event.ruled_by, event.outcome, event.scores, "", event.via)
        case DisputeWithdrawn() | RemarkAdded() | RemarkWithdrawn() | ArbiterAccepted():
            command = command_of(event)
        case _:
            return []
    return [fact.event for fact in SHEET.decide(state, command, envelope.seq - 1, envelope.at).facts]
