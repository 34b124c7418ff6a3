"""What the events of every kind of stream have in common."""

from typing import Annotated, ClassVar

from msgspec import Meta

from kingas_domain.cards import Cards
from kingas_domain.values import Value

Hex64 = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]


class Event(Value, frozen=True, forbid_unknown_fields=True):
    """The `data` of a stored event. Its shape is frozen once released: new meaning takes a new type."""

    type: ClassVar[str]
    # False for an event that only follows from the one before it, in the same transaction.
    begins_command: ClassVar[bool] = True
    # The members that its secret must have beside the salt, and those that it may have.
    secret_members: ClassVar[tuple[str, ...]] = ()
    optional_secret_members: ClassVar[tuple[str, ...]] = ()


class Act(Event, frozen=True, kw_only=True, omit_defaults=True):
    """An event that binds somebody. `via` is the frontend that it came through, and is absent for their own device."""

    via: str | None = None


class Signed(Value, frozen=True, forbid_unknown_fields=True):
    """A device's Ed25519 `signature` on an act. `seen` is the hash of the last event that the device had seen."""

    key: Hex64
    seen: Hex64
    signature: Annotated[str, Meta(pattern=r"^[0-9a-f]{128}\Z")]


class Signable(Act, frozen=True, kw_only=True, omit_defaults=True):
    """An act that its author's device signs, if it has a key and money depends on the act."""

    signed: Signed | None = None


class Secret(Value, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What lies beside an event because some reader may not see it. Sealing adds the salt."""

    salt: str = ""
    # A reader who lacks a seed or a pack has an empty one in its place.
    seeds: tuple[str, ...] = ()
    packs: tuple[Cards, ...] = ()
    first_dealer: int | None = None
    invite: str | None = None
    hands: tuple[Cards, ...] | None = None
    reason: str | None = None
    reference: str | None = None
    name: str | None = None

    def __repr__(self) -> str:
        return "Secret(…)"


class Fact(Value, frozen=True):
    """An event as `decide` gives it: not yet sealed or chained."""

    event: Event
    secret: Secret | None = None
