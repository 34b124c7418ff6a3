"""Cards, suits and moves in the client's words, with colours."""

from collections.abc import Iterable

from rich.text import Text

from kingas_domain.cards import Card, Suit
from kingas_domain.games.moves import Move
from kingas_tools.terminal.text import WORDS


def coloured(words: str) -> Text:
    text = Text(words)
    text.highlight_regex(r"\w*[♠♣]", "bold")
    text.highlight_regex(r"\w*[♥♦]", "bold red")
    return text


def show_suit(suit: Suit) -> Text:
    return coloured(WORDS.suit(suit))


def show_card(card: Card) -> Text:
    return coloured(WORDS.card(card))


def show_cards(cards: Iterable[Card]) -> Text:
    return Text(" ").join(map(show_card, cards))


def show_move(move: Move) -> Text:
    """What follows a name: `plays K♥`, `cuts at 12`."""
    return coloured(WORDS.deed(move))
