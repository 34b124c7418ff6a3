"""Envelopes: sealing an event's secret, and chaining the event to the one before."""

from collections.abc import Callable, Iterable
from functools import cache, reduce
from hashlib import sha256
from operator import or_
from typing import Any, Generic, TypeVar, get_args

from msgspec import defstruct
from msgspec.structs import replace

from kingas_domain.canonical import canonical
from kingas_domain.events import Event, Fact
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Value

GENESIS = "0" * 64

E = TypeVar("E", bound=Event, covariant=True)


class Head(Value, frozen=True):
    """The newest event of a stream."""

    seq: int = 0
    hash: str = GENESIS


class Sealed(Value, frozen=True):
    """An event ready to store. `body` and `secret` are the exact bytes that were hashed."""

    seq: int
    hash: str
    body: bytes
    secret: bytes | None


class _Hashed(Value, frozen=True):
    at: Timestamp
    data: Event
    prev: str
    sealed: str | None
    seq: int
    stream: str
    type: str


def seal(
    stream: str, head: Head, at: Timestamp, facts: Iterable[Fact], salt: Callable[[], str]
) -> list[Sealed]:
    """Chain facts after a head. `salt` gives 128 fresh bits in hex each time."""
    seq, prev, chain = head.seq, head.hash, []
    for fact in facts:
        seq += 1
        secret = None if fact.secret is None else canonical(replace(fact.secret, salt=salt()))
        sealed = None if secret is None else sha256(secret).hexdigest()
        body = canonical(_Hashed(at, fact.event, prev, sealed, seq, stream, fact.event.type))
        prev = sha256(body).hexdigest()
        chain.append(Sealed(seq, prev, body, secret))
    return chain


class Envelope(Value, Generic[E], frozen=True, tag_field="type", forbid_unknown_fields=True):
    """A stored event. Each type of event has a subclass, so that `type` says how to decode `data`."""

    stream: str
    seq: int
    at: Timestamp
    data: E
    sealed: str | None
    prev: str
    hash: str


@cache
def envelope_class(event: type[Event]) -> Any:
    return defstruct(f"{event.__name__}Envelope", [("data", event)], bases=(Envelope,), tag=event.type)


def envelope_union(events: Any) -> Any:
    """The union of the envelopes of a union of events."""
    return reduce(or_, map(envelope_class, get_args(events)))
