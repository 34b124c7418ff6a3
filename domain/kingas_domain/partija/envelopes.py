"""A partija's events as they are stored."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_args

from msgspec.json import Decoder

from kingas_domain.chain import Envelope, envelope_union
from kingas_domain.partija.events import PartijaEvent

EVENT_TYPES: dict[str, type[PartijaEvent]] = {event.type: event for event in get_args(PartijaEvent)}

# msgspec needs the union of tagged classes, which the type checker cannot follow.
if TYPE_CHECKING:
    PartijaEnvelope = Envelope[PartijaEvent]
else:
    PartijaEnvelope = envelope_union(PartijaEvent)

decode_envelope: Callable[[Any], PartijaEnvelope] = Decoder(PartijaEnvelope).decode
