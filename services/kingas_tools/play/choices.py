"""Offering the legal moves, and reading the player's choice."""

from collections.abc import Sequence

from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text

from kingas_domain.games.deal import GameName
from kingas_domain.games.moves import Cut, Move, NameTrump, Pass, Play, TurnForHighest, TurnForSuit
from kingas_tools.terminal.cards import show_card, show_suit

HELP = "Type a move's number, or a card such as KH or 10s. `scores` shows the sheet, and `quit` or Ctrl-C leaves."

GOALS: dict[GameName, str] = {
    "no_tricks": "Take no tricks, or take all eight.",
    "no_hearts": "Take no hearts, or take all eight.",
    "no_kings_jacks": "Take no kings or jacks, or take all eight.",
    "no_queens": "Take no queens, or take all four.",
    "no_last_two": "Take neither the seventh trick nor the eighth.",
    "no_king": "Do not take the king of hearts.",
    "count": "Do not bring the count to 25, 50, 75 or 100. A 11, 10 10, K 4, Q 3, J 2.",
    "rows": "Lay all your cards. Each row grows both ways from its jack.",
    "trumps": "Take tricks: each is worth 3.",
}


def offer(legal: Sequence[Move]) -> RenderableType:
    # A cut's number is where it cuts, so they need no list.
    if isinstance(legal[0], Cut):
        return Text(f"Cut the pack: how many cards go to the bottom, 1 to {len(legal)}?")
    choices = [Text.assemble((f"{number}) ", "dim"), _label(move)) for number, move in enumerate(legal, 1)]
    return Columns(choices, padding=(0, 3))


def _label(move: Move) -> Text:
    match move:
        case Play(card):
            return show_card(card)
        case Pass():
            return Text("pass")
        case Cut(at):
            return Text(f"cut at {at}")
        case NameTrump(suit):
            return Text.assemble("name ", show_suit(suit))
        case TurnForSuit(suit):
            return Text.assemble("turn for ", show_suit(suit))
        case TurnForHighest():
            return Text("turn for the highest")


def read_choice(answer: str, legal: Sequence[Move]) -> Move | None:
    """Parse the answer. Any card is accepted, for the server to judge, but a pass only when it is legal."""
    choices = {str(number): move for number, move in enumerate(legal, 1)}
    if len(legal) == 1:
        choices[""] = legal[0]
    if Pass() in legal:
        choices["pass"] = Pass()
    try:
        return choices.get(answer) or Play(answer.translate(str.maketrans("♠♥♦♣", "SHDC")))
    except ValueError:
        return None
