"""Cards, suits, games and moves in words."""

from collections.abc import Iterable

from rich.text import Text

from kingas_domain.cards import Card, Suit
from kingas_domain.games.deal import GameName
from kingas_domain.games.moves import Cut, Move, NameTrump, Pass, Play, TurnForHighest, TurnForSuit

_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_STYLES = {"S": "bold", "H": "bold red", "D": "bold red", "C": "bold"}

GAME_TITLES: dict[GameName, str] = {
    "no_tricks": "No tricks",
    "no_hearts": "No hearts",
    "no_kings_jacks": "No kings or jacks",
    "no_queens": "No queens",
    "no_last_two": "No last two tricks",
    "no_king": "No king of hearts",
    "count": "The count",
    "rows": "The rows",
    "trumps": "Trumps",
}


def show_suit(suit: Suit) -> Text:
    return Text(_SYMBOLS[suit], _STYLES[suit])


def show_card(card: Card) -> Text:
    return Text(card[0].replace("T", "10") + _SYMBOLS[card[1]], _STYLES[card[1]])


def show_cards(cards: Iterable[Card]) -> Text:
    return Text(" ").join(map(show_card, cards))


def show_move(move: Move) -> Text:
    """What follows a name: `plays K♥`, `cuts at 12`."""
    match move:
        case Play(card):
            return Text.assemble("plays ", show_card(card))
        case Pass():
            return Text("passes")
        case Cut(at):
            return Text(f"cuts at {at}")
        case NameTrump(suit):
            return Text.assemble("names ", show_suit(suit), " as trump")
        case TurnForSuit(suit):
            return Text.assemble("asks to turn for ", show_suit(suit))
        case TurnForHighest():
            return Text("asks to turn for the highest card")
