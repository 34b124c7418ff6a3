"""JSON from a stranger: any layout or Unicode encoding, but only values that have one canonical form."""

import json
from collections import Counter
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, NoReturn

import msgspec

from kingas_domain.canonical import canonical

MAX_BYTES = 32 * 2**20
_MAX_DEPTH = 16
# As deep as a record is.
_USUAL_DEPTH = 8
_MAX_INTEGER = 2**53 - 1
_CONTAINERS = frozenset({dict, list})


class Unreadable(ValueError):
    """A file is not a record or a receipt that this release can read. The message gives the cause."""


def quote(value: object, width: int = 80) -> str:
    """A value from the file, short and in ASCII, to go in a message."""
    text = json.dumps(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def read_json(data: bytes | str) -> Any:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"It is larger than {MAX_BYTES // 2**20} MiB.")
    # A file just as the server wrote it is read four times as fast. If what was read gives the same bytes again,
    # no member was lost to another of its name. Anything else is for the reader below to take or to refuse.
    with suppress(ValueError):
        if msgspec.json.encode(document := _usual().decode(data)) == data:
            return document
    document = _parse(data.removeprefix("\ufeff") if isinstance(data, str) else data)
    _require_shallow(document)
    try:
        canonical(document)
    except UnicodeEncodeError:
        raise Unreadable("It holds a lone surrogate, which is not text.") from None
    return document


@cache
def _usual() -> msgspec.json.Decoder[Any]:
    """It takes no fraction, no integer beyond the limit, no lone surrogate and no deep nesting."""
    plain: Any = Annotated[int, msgspec.Meta(ge=-_MAX_INTEGER, le=_MAX_INTEGER)] | str | bool | None
    value = plain
    for _ in range(_USUAL_DEPTH):
        value = plain | list[value] | dict[str, value]  # type: ignore[valid-type]
    return msgspec.json.Decoder(value)


def _parse(data: bytes | str) -> Any:
    try:
        # Given bytes, this tells UTF-8, UTF-16 and UTF-32 apart, with or without a byte-order mark.
        return json.loads(
            data,
            object_pairs_hook=_object,
            parse_int=_Integers().__getitem__,
            parse_float=_float,
            parse_constant=_float,
        )
    except UnicodeDecodeError as error:
        raise Unreadable(f"It is not UTF-8 or UTF-16 text: {error.reason} at byte {error.start}.") from None
    except RecursionError:
        raise _too_deep() from None
    except json.JSONDecodeError as error:
        raise Unreadable(_not_json(error)) from None


def _not_json(error: json.JSONDecodeError) -> str:
    text = error.doc.strip()
    if not text:
        return "It is empty."
    if text.startswith("kingas/ledger"):
        return "It begins like a book's signed head. Only `kingas audit --receipt` reads one, if it is whole."
    where = f"line {error.lineno}, column {error.colno}"
    ran_out = error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip()
    if text[0] == "{" and error.msg != "Extra data" and (ran_out or text[-1] != "}"):
        return f"Its JSON breaks off at {where}: the file seems to be cut short."
    return f"It is not JSON: {error.msg.lower().removesuffix(' at')} at {where}."


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        # Two readers could each believe a different one of the two values.
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise Unreadable(f"The member {quote(name)} is given twice in one object.")
    return members


class _Integers(dict[str, int]):
    """A record has thousands of numbers but few different ones, so each is read and checked once."""

    def __missing__(self, digits: str) -> int:
        if len(digits) > 17 or abs(number := int(digits)) > _MAX_INTEGER:
            raise Unreadable(f"The number {quote(digits, 30)} is larger than 2^53 - 1.")
        self[digits] = number
        return number


def _float(digits: str) -> NoReturn:
    raise Unreadable(f"The number {quote(digits, 30)} is not written as an integer, as all must be.")


def _require_shallow(document: Any) -> None:
    level: list[Any] = [[document]]
    for _ in range(_MAX_DEPTH + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in _CONTAINERS
        ]
    if level:
        raise _too_deep()


def _too_deep() -> Unreadable:
    return Unreadable(f"It is nested more than {_MAX_DEPTH} levels deep.")
