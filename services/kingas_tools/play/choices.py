"""Offering the legal moves, and reading the player's choice."""

from collections.abc import Sequence

from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text

from kingas_client.words.typed import read_move
from kingas_domain.games.moves import Cut, Move, Play
from kingas_tools.terminal.cards import coloured
from kingas_tools.terminal.text import WORDS

HELP = "Type a move's number, or a card such as KH or 10s. `scores` shows the sheet, and `quit` or Ctrl-C leaves."


def offer(legal: Sequence[Move]) -> RenderableType:
    # A cut's number is where it cuts, so they need no list.
    if isinstance(legal[0], Cut):
        return Text(f"Cut the pack: how many cards go to the bottom, 1 to {len(legal)}?")
    choices = [
        Text.assemble((f"{number}) ", "dim"), coloured(WORDS.move(move)))
        for number, move in enumerate(legal, 1)
    ]
    return Columns(choices, padding=(0, 3))


def read_choice(answer: str, legal: Sequence[Move]) -> Move | None:
    """Parse the answer. Any card is accepted, for the server to judge, but a pass only when it is legal."""
    choices = {str(number): move for number, move in enumerate(legal, 1)}
    if len(legal) == 1:
        choices[""] = legal[0]
    move = choices.get(answer) or read_move(answer)
    return move if isinstance(move, Play) or move in legal else None
