"""What a seat can do on its turn, as the API spells it."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from kingas_domain.cards import HEIGHT, Card, Suit, read_card, read_suit
from kingas_domain.values import Value

Mover = Literal["player", "clock", "bot"]


class _Move(Value, frozen=True, tag_field="type", forbid_unknown_fields=True):
    pass


class Cut(_Move, frozen=True, tag="cut"):
    """Move this many cards from the top of the pack to the bottom."""

    at: Annotated[int, Meta(ge=1, le=31)]


class Play(_Move, frozen=True, tag="play"):
    """Lay a card."""

    card: Card

    def __post_init__(self) -> None:
        if self.card not in HEIGHT:
            force_setattr(self, "card", read_card(self.card))


class Pass(_Move, frozen=True, tag="pass"):
    """Lay nothing, in the rows."""


class _ForSuit(_Move, frozen=True):
    suit: Suit

    def __post_init__(self) -> None:
        force_setattr(self, "suit", read_suit(self.suit))


class NameTrump(_ForSuit, frozen=True, tag="name_trump"):
    """Make this suit trump."""


class TurnForSuit(_ForSuit, frozen=True, tag="turn_for_suit"):
    """Turn up to three cards, hoping for this suit."""


class TurnForHighest(_Move, frozen=True, tag="turn_for_highest"):
    """Turn up to three cards; the highest gives the trump."""


TrumpRequest = NameTrump | TurnForSuit | TurnForHighest
Move = Cut | Play | Pass | NameTrump | TurnForSuit | TurnForHighest
