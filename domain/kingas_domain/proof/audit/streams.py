"""One partija or payment: its events checked, and then held against its entries.

Read in this order, the three inputs can be compared while play goes on. First the source, which says how far
the ledger had come. Then the entries, which must reach that far. Last the events, which must reach as far as
the entries do.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, ValidationError, convert, field

from kingas_domain.books.payments import (
    ClubPaymentRecorded,
    PaymentConfirmed,
    PaymentRecorded,
    PaymentReversed,
    PaymentState,
    record_payment,
)
from kingas_domain.canonical import digest
from kingas_domain.chain import GENESIS
from kingas_domain.errors import Refusal
from kingas_domain.proof.audit.due import Json, due_for_partija, due_for_payment
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.signatures import check_signature
from kingas_domain.proof.verifier.record import HASHED, read_record
from kingas_domain.proof.verifier.strict_json import Unreadable
from kingas_domain.proof.verifier.verdict import Check
from kingas_domain.proof.verifier.verify import verify

_AFTER_A_RECORD = (
    [PaymentConfirmed.type],
    [PaymentReversed.type],
    [PaymentConfirmed.type, PaymentReversed.type],
)


class Outcome(Struct):
    """`checks` are the record's. `behind` counts the entries that are due, and that the ledger has yet to reach.

    `events` are there if they are sound, and `due` are the entries that they call for.
    """

    findings: list[Finding] = field(default_factory=list)
    checks: tuple[Check, ...] = ()
    behind: int = 0
    events: Sequence[Json] = ()
    due: Sequence[Json] = ()


def unreadable(stream: str, entries: Sequence[Json], why: str) -> Outcome:
    """For a stream whose events the server does not give."""
    orphans = [_about(entry, "has no event that can be read") for entry in entries]
    return Outcome([Finding("chain", why, stream), *orphans])


def audit_partija(
    stream: str,
    source: Json | None,
    entries: Sequence[Json],
    file: bytes,
    keys: Sequence[str],
    club: str | None,
) -> Outcome:
    try:
        record = read_record(file)
    except Unreadable as error:
        return unreadable(stream, entries, f"Its record cannot be read. {error}")
    verdict = verify(record, keys=keys)
    if failure := verdict.failure:
        return Outcome([Finding(failure.check, str(failure), stream, failure.seq)], verdict.checks)
    if verdict.partija != stream:
        return unreadable(stream, entries, f"Its record is that of another partija, {verdict.partija}.")
    if source is None and not entries:
        return Outcome(checks=verdict.checks, events=record.events)
    outcome = hold(source, entries, record.events, club, list(due_for_partija(record.events)))
    outcome.checks = verdict.checks
    return outcome


def audit_payment(
    stream: str, source: Json | None, entries: Sequence[Json], events: Sequence[Json], club: str | None
) -> Outcome:
    if not events:
        return unreadable(stream, entries, "The event store has no events of it.")
    for seq, event in enumerate(events, start=1):
        if wrong := _wrong_with_payment(stream, seq, event, events[: seq - 1]):
            return Outcome([Finding("payment", f"At seq {seq}: {wrong}", stream, seq)])
    return hold(source, entries, events, club, list(due_for_payment(events)))


def broken_link(stream: str, event: Json, earlier: Sequence[Json]) -> str | None:
    if event.get("hash") != digest({member: event.get(member) for member in HASHED}):
        return "The event does not match its hash: it has been changed."
    link = (stream, len(earlier) + 1, earlier[-1]["hash"] if earlier else GENESIS)
    if (event.get("stream"), event.get("seq"), event.get("prev")) != link:
        return "The event is not linked to the one before it."
    if "secret" in event and digest(event["secret"]) != event.get("sealed"):
        return "The secret is not the one that was sealed."
    return None


def _wrong_with_payment(stream: str, seq: int, event: Json, earlier: Sequence[Json]) -> str | None:
    if broken := broken_link(stream, event, earlier):
        return broken
    first = ClubPaymentRecorded if event.get("type") == ClubPaymentRecorded.type else PaymentRecorded
    types = [*(it["type"] for it in earlier), event.get("type")]
    if (types[1:] not in _AFTER_A_RECORD if earlier else types != [first.type]) or not set(
        HASHED
    ) <= event.keys():
        return "A payment is recorded once, and then confirmed and reversed at most once. This event does none of that."
    try:
        if event["type"] != PaymentConfirmed.type:
            record_payment(convert(event["data"], first), None)
        elif (confirmed := convert(event["data"], PaymentConfirmed)).by != earlier[0]["data"]["to"]:
            return "Only the payee can confirm a payment."
        elif signed := confirmed.signed:
            paid = convert(earlier[0]["data"], ClubPaymentRecorded if club_of(earlier) else PaymentRecorded)
            since = () if signed.seen == event["prev"] else None
            check_signature(PaymentState(stream, paid, earlier[0]["at"]), confirmed, signed, since)
    except ValidationError:
        return "The event is malformed."
    except Refusal as refusal:
        return refusal.detail
    return None


def club_of(events: Sequence[Json]) -> str | None:
    """A payment or a sheet names its club in its first event, and a partija in its second."""
    return next((event["data"]["club"] for event in events[:2] if "club" in event["data"]), None)


def hold(
    source: Json | None, entries: Sequence[Json], events: Sequence[Json], club: str | None, due: list[Json]
) -> Outcome:
    stream, outcome = events[0]["stream"], Outcome(events=events, due=due)
    if source and not (
        0 < source["seq"] <= len(events) and events[source["seq"] - 1]["hash"] == source["hash"]
    ):
        detail = f"The store's newest event was seq {source['seq']}, which has been cut off or rewritten."
        outcome.findings.append(Finding("chain", detail, stream, source["seq"]))
    if (own := club_of(events)) != club:
        detail = f"It belongs in the book of {f'club {own}' if own else 'the server'}, not in this one."
        outcome.findings.append(Finding("ledger", detail, stream))
    wanted = {_key(entry): entry for entry in due}
    posted: dict[tuple[int, str], int] = {}
    for entry in entries:
        key = _key(entry)
        if key in posted:
            outcome.findings.append(_about(entry, f"posts again what entry {posted[key]} has posted"))
        elif key not in wanted:
            outcome.findings.append(_about(entry, "has no event that calls for it"))
        else:
            posted[key] = entry["number"]
            outcome.findings += _differences(entry, wanted[key])
    outcome.findings += _misplaced(entries, [key for key in wanted if key in posted], posted)
    # Entries are made in the order of their events, so one proves that the ledger has come that far.
    covered = max([source["covered"] if source else 0, *(seq for seq, _ in posted)])
    for seq, kind in (key for key in wanted if key not in posted):
        if seq <= covered:
            detail = f"The {kind} that seq {seq} calls for is missing from the ledger."
            outcome.findings.append(Finding("ledger", detail, stream, seq))
        else:
            outcome.behind += 1
    return outcome


def _key(entry: Json) -> tuple[int, str]:
    return entry["source"]["seq"], entry["kind"]


def _differences(entry: Json, due: Json) -> Iterator[Finding]:
    for member, value in due.items():
        if entry[member] != value:
            yield _about(
                entry, f"has the {member} {_show(entry[member])}, but its events give {_show(value)}"
            )


def _misplaced(
    entries: Sequence[Json], in_order: list[tuple[int, str]], posted: dict[tuple[int, str], int]
) -> Iterator[Finding]:
    by_number = {entry["number"]: entry for entry in entries}
    previous, standing = 0, None
    for key in in_order:
        entry = by_number[posted[key]]
        if entry["number"] < previous:
            yield _about(entry, f"stands before entry {previous}, which it should follow")
        if entry["reverses"] != (standing if entry["kind"] == "reversal" else None):
            yield _about(entry, f"is wrong about the entry that it reverses: {_show(entry['reverses'])}")
        previous = entry["number"]
        if entry["kind"] in ("settlement", "payment"):
            standing = entry["number"]


def _show(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join('{account} {amount:+}'.format(**posting) for posting in value)}]"
    return json.dumps(value)


def _about(entry: Json, fault: str) -> Finding:
    number, source = entry["number"], entry["source"]
    detail = f"Entry {number}, a {entry['kind']} for seq {source['seq']}, {fault}."
    return Finding("ledger", detail, source["stream"], source["seq"], number)
