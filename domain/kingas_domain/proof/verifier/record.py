"""Reading record files and receipts. Whether they are true is for the checks to say."""

import re
from typing import Any, TypeVar

from msgspec import ValidationError, convert

from kingas_domain.disputes.events import DisputeOpened
from kingas_domain.partija.envelopes import EVENT_TYPES
from kingas_domain.partija.events import PartijaOpened
from kingas_domain.proof.verifier.strict_json import Unreadable, quote, read_json
from kingas_domain.receipt import Receipt
from kingas_domain.settlement.currencies import DECIMALS
from kingas_domain.terms import RULESET
from kingas_domain.values import Value

FORMAT = "kingas-record/1"
HASHED = ("stream", "seq", "at", "type", "data", "sealed", "prev")
# Deciding a dispute takes time in proportion to those before it.
MAX_DISPUTES = 2000

_MEMBERS = frozenset((*HASHED, "hash"))
_NEWER = "A newer release of Kingas may know it."

T = TypeVar("T")


class Record(Value, frozen=True):
    """A record as it was read: `events` are plain JSON objects, and nothing is verified yet."""

    events: tuple[dict[str, Any], ...]
    receipt: Receipt | None
    names: dict[str, str | None]
    # The names of its other members, which a later release may have added, or anybody else.
    others: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Record({len(self.events)} events)"


def read_record(data: bytes | str) -> Record:
    """Read the contents of a record file. Raises `Unreadable`."""
    return record_from(read_json(data))


def record_from(document: Any) -> Record:
    """`document` has come through `read_json`."""
    if not isinstance(document, dict) or "format" not in document:
        raise Unreadable(f"It is {_describe(document)}, not a Kingas record.")
    if document["format"] != FORMAT:
        raise Unreadable(f"Its format is {quote(document['format'])}, not {quote(FORMAT)}.")
    events = _shaped(document.get("events"), tuple[Any, ...], "events")
    if not events:
        raise Unreadable("It has no events.")
    for number, event in enumerate(events, start=1):
        _require_known(number, event)
    if sum(event["type"] == DisputeOpened.type for event in events) > MAX_DISPUTES:
        raise Unreadable(f"It has more than {MAX_DISPUTES:,} disputes.")
    receipt = document.get("receipt")
    return Record(
        events,
        None if receipt is None else _shaped(receipt, Receipt, "receipt"),
        _shaped(document.get("names") or {}, dict[str, str | None], "names"),
        tuple(name for name in document if name not in ("format", "events", "receipt", "names")),
    )


def read_receipt(data: bytes | str) -> Receipt:
    """Read a saved receipt or checkpoint, or take the receipt out of a saved record. Raises `Unreadable`."""
    document = read_json(data)
    if isinstance(document, dict) and document.get("format") == FORMAT:
        document = document.get("receipt")
    elif not isinstance(document, dict) or "signature" not in document:
        raise Unreadable(f"It is {_describe(document)}, not a Kingas receipt.")
    return _shaped(document, Receipt, "receipt")


def _describe(document: object) -> str:
    members = document if isinstance(document, dict) else {}
    if "signature" in members:
        return "a receipt"
    if "code" in members and "detail" in members:
        return f"the server's error {quote(members['code'])}"
    return "some other JSON"


def _shaped(value: object, shape: type[T], member: str) -> T:
    try:
        return convert(value, shape)
    except ValidationError as error:
        raise Unreadable(f"Its {member} cannot be read. {error}.") from None


def _require_known(number: int, event: object) -> None:
    if not isinstance(event, dict):
        raise Unreadable(f"Its events cannot be read. Event {number} is not an object.")
    if event.keys() != _MEMBERS and (odd := (event.keys() - {"secret"}) ^ _MEMBERS):
        name = min(odd)
        fault = "lacks the member" if name in _MEMBERS else "has the unknown member"
        raise Unreadable(f"Event {number} {fault} {quote(name)}.")
    kind, data = event["type"], event["data"]
    if not isinstance(kind, str) or kind not in EVENT_TYPES:
        raise Unreadable(f"Event {number} has the unknown type {quote(kind)}. {_NEWER}")
    if kind != PartijaOpened.type or not isinstance(data, dict):
        return
    if data.get("ruleset") != RULESET:
        raise Unreadable(f"It has the unknown ruleset {quote(data.get('ruleset'))}. {_NEWER}")
    match data.get("stake"):
        case {"currency": str(code)} if re.fullmatch("[A-Z]{3}", code) and code not in DECIMALS:
            raise Unreadable(f"Its stake is in the unknown currency {code}. {_NEWER}")
