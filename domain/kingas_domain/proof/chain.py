"""Envelopes: sealing an event's secret, and chaining the event to the one before."""

from collections.abc import Callable, Iterable
from functools import reduce
from hashlib import sha256
from operator import or_
from typing import TYPE_CHECKING, Any, get_args

from msgspec import defstruct
from msgspec.json import Decoder
from msgspec.structs import replace

from kingas_domain.partija.events import Event, PartijaEvent, Secret
from kingas_domain.proof.canonical import canonical
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Value

GENESIS = "0" * 64


class Fact(Value, frozen=True):
    """An event as `decide` gives it: not yet sealed or chained."""

    event: Event
    secret: Secret | None = None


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


class Envelope(Value, frozen=True, tag_field="type"):
    """A stored event of a partija. Each type of event has a subclass, so that `type` decodes `data`."""

    stream: str
    seq: int
    at: Timestamp
    data: PartijaEvent
    sealed: str | None
    prev: str
    hash: str


ENVELOPES: dict[type[Event], Any] = {
    event: defstruct(f"{event.__name__}Envelope", [("data", event)], bases=(Envelope,), tag=event.type)
    for event in get_args(PartijaEvent)
}
if TYPE_CHECKING:
    AnyEnvelope = Envelope
else:
    AnyEnvelope = reduce(or_, ENVELOPES.values())

decode_envelope: Callable[[Any], Envelope] = Decoder(AnyEnvelope).decode
decode_envelopes: Callable[[Any], list[Envelope]] = Decoder(list[AnyEnvelope]).decode
