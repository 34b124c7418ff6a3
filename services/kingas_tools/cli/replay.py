"""`kingas replay`: a record file move by move, offline."""

import sys
from collections.abc import Iterator
from itertools import groupby

import click
from rich.console import Group, RenderableType
from rich.text import Text

from kingas_domain import Frame, NotSound, Verdict, frames, read_record, verify
from kingas_domain.errors import UserError
from kingas_domain.terms import DEALS
from kingas_domain.text import harmless_line
from kingas_tools.cli.options import read_file
from kingas_tools.terminal.cards import show_move
from kingas_tools.terminal.frames import show_frame
from kingas_tools.terminal.table import show_table
from kingas_tools.terminal.text import console
from kingas_tools.terminal.verdicts import show_result


@click.command()
@click.argument("record")
@click.option("--deal", type=click.IntRange(1, DEALS), help="Only this deal.")
@click.option(
    "--turn", type=click.IntRange(0), help="Only this turn: the table, the legal moves, the move made."
)
@click.option("--seat", type=click.IntRange(0, 3), help="Show only the cards that this seat could see.")
def replay(record: str, deal: int | None, turn: int | None, seat: int | None) -> None:
    """Show a record file move by move, with no server.

    RECORD is a file, or - for standard input. Exits with 1 if it is not sound, and 2 if it cannot be read.
    """
    read = read_file(record, read_record)
    try:
        played = frames(read, seat=seat)
    except NotSound as error:
        message = f"The record is not sound: it fails the {error.failure.check} check. {error.failure}"
        click.echo(harmless_line(message), err=True)
        sys.exit(1)
    chosen = _choose(played, deal, turn)
    result = verify(read) if (deal, turn) == (None, None) else None
    parts = _deals(chosen, result) if turn is None else _one_turn(chosen[0])
    console().print(Group(*parts))


def _deal_of(frame: Frame) -> int:
    return frame.view.deal.number if frame.view.deal else 0


def _choose(played: list[Frame], deal: int | None, turn: int | None) -> list[Frame]:
    if not played and (deal, turn) != (None, None):
        raise UserError("The record has no turns: play had not started.")
    chosen = [frame for frame in played if deal in (None, _deal_of(frame))]
    if deal is not None and not chosen:
        raise UserError(f"The record has no deal {deal}: it ends in deal {_deal_of(played[-1])}.")
    if turn is None:
        return chosen
    first, last = chosen[0].turn, chosen[-1].turn
    if not first <= turn <= last:
        span = "The record" if deal is None else f"Deal {deal}"
        raise UserError(f"{span} has no turn {turn}: it runs from turn {first} to turn {last}.")
    return [chosen[turn - first]]


def _one_turn(frame: Frame) -> Iterator[RenderableType]:
    yield show_table(frame.view)
    if (deal := frame.view.deal) and (legal := frame.view.legal_moves):
        moves = Text("cuts at 1 to 31") if deal.phase == "cut" else Text(", ").join(map(show_move, legal))
        yield Text.assemble("Legal: ", moves)
    yield show_frame(frame)
    if frame.move:
        yield Text(f"      Moved at {frame.move.at}.", "dim")


def _deals(chosen: list[Frame], verdict: Verdict | None) -> Iterator[RenderableType]:
    for _, of_deal in groupby(chosen, _deal_of):
        turns = list(of_deal)
        # The table is worth seeing once the cards are dealt.
        dealt = (frame for frame in turns if frame.view.deal and frame.view.deal.phase == "play")
        yield show_table(next(dealt, turns[-1]).view)
        yield from map(show_frame, turns)
        yield Text()
    if verdict:
        yield show_result(verdict)
