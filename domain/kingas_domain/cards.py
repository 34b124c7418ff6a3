"""The 32 cards. A card is its rank and its suit as text: `KH` is the king of hearts."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from kingas_domain.values import Seat, Value

RANKS = "789TJQKA"
SUITS = "CDHS"

Card = Annotated[
    str,
    Meta(
        description="Rank (A K Q J T 9 8 7), then suit. Read in any letter case, and a ten also as `10H`.",
        extra_json_schema={"pattern": "^([789TJQKAtjqka]|10)[SHDCshdc]$", "examples": ["KH"]},
    ),
]
Suit = Annotated[
    str,
    Meta(description="S, H, D or C. Read in any letter case.", extra_json_schema={"pattern": "^[SHDCshdc]$"}),
]
Cards = tuple[Card, ...]

PACK: Cards = tuple(rank + suit for suit in SUITS for rank in RANKS)
HEIGHT = {card: RANKS.index(card[0]) for card in PACK}
_PLACE = {card: place for place, card in enumerate(PACK)}


class Laid(Value, frozen=True, forbid_unknown_fields=True):
    """A card on the table, and the seat that laid it."""

    seat: Seat
    card: Card


def suit_of(card: Card) -> Suit:
    return card[1]


def of_suit(cards: Cards, suit: Suit | None) -> Cards:
    return tuple([card for card in cards if card[1] == suit])


def of_ranks(ranks: str) -> frozenset[Card]:
    return frozenset(card for card in PACK if card[0] in ranks)


def as_hand(cards: Iterable[Card]) -> Cards:
    """Spades, hearts, diamonds, clubs; each from the ace down."""
    return tuple(sorted(cards, key=_PLACE.__getitem__, reverse=True))


def read_card(text: str) -> Card:
    # Only ASCII, since some other letters have S or K as their capital.
    card = text.upper().replace("10", "T") if text.isascii() else ""
    if card not in HEIGHT:
        raise ValueError("Expected a card: a rank of A K Q J T 9 8 7, then a suit of S H D C")
    return card


def read_suit(text: str) -> Suit:
    if text not in tuple(SUITS + SUITS.lower()):
        raise ValueError("Expected a suit: S, H, D or C")
    return text.upper()
