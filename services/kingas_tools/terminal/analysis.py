"""An analysis: each choice with its options, and what each player's choices cost in all."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from kingas_domain.analysis.results import AnalysedMove, Analysis, MoveOption
from kingas_domain.games import GAMES
from kingas_domain.games.moves import NameTrump, Play, TurnForSuit
from kingas_tools.terminal.cards import show_card, show_move, show_suit
from kingas_tools.terminal.text import WORDS, signed

LEGEND = (
    "Each option has the mover's expected score for the deal, from what they could see, and in brackets the score "
    "that they were sure of with all cards open. The best comes first, and the cost is what the move fell short of it."
)


def show_analysis(analysis: Analysis, names: Sequence[str]) -> Iterator[RenderableType]:
    if not analysis.moves:
        yield Text("The record has no scored deal with a choice in it.")
        return
    yield Text(LEGEND, "dim")
    for deal, moves in groupby(analysis.moves, lambda move: move.deal):
        yield Text(f"\nDeal {deal}: {WORDS.game(GAMES[deal].name)}", "bold")
        table = Table("Turn", "Move", "Cost", "Options", box=None, pad_edge=False)
        table.columns[0].justify = table.columns[2].justify = "right"
        for move in moves:
            best_first = sorted(move.options, key=lambda option: -option.expected)
            options = Text(", ").join(map(_option, best_first))
            table.add_row(
                str(move.turn), _move(move, names), f"{move.cost:.2f}" if move.cost else "", options
            )
        yield table
    yield Text("\nCost in all", "bold")
    for seat, name in enumerate(names):
        own = [move for move in analysis.moves if move.seat == seat]
        by_clock = sum(move.cost for move in own if move.by == "clock")
        line = f"{name}: {sum(move.cost for move in own):.1f}"
        yield Text(f"{line}, of which the clock's moves {by_clock:.1f}" if by_clock else line)


def _move(move: AnalysedMove, names: Sequence[str]) -> Text:
    return Text.assemble(names[move.seat], " ", show_move(move.move), " (clock)" * (move.by == "clock"))


def _option(option: MoveOption) -> Text:
    match option.move:
        case Play(card):
            label = show_card(card)
        case NameTrump(suit):
            label = Text.assemble("name ", show_suit(suit))
        case TurnForSuit(suit):
            label = Text.assemble("turn for ", show_suit(suit))
        case _:
            label = Text("turn for the highest")
    return Text.assemble(label, f" {option.expected:+.2f} ({signed(option.sure)})")
