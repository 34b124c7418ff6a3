"""The console, and names, users' text and points as it shows them."""

import io
import sys
from collections.abc import Sequence

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from kingas_domain.partija.view import SeatView
from kingas_domain.text import harmless_line, label_names
from kingas_domain.values import SEATS

# These limits are above the server's. A record file may hold anything, and laying out megabytes takes minutes.
_LONGEST_NAME, _LONGEST_TEXT = 100, 5000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit with 1, which our commands keep for a verdict.
        raise BrokenPipeError


def console() -> Console:
    # Where the encoding lacks a suit or a letter of a name, an escape is better than a traceback.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Only a terminal has a width. In a file or a pipe, a sentence stays on one line.
    return _Console(highlight=False, width=None if sys.stdout.isatty() else 1000)


def progress_bar() -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def safe(text: str, style: str = "") -> Text:
    return Text(harmless_line(_at_most(_LONGEST_TEXT, text)), style)


def _at_most(length: int, text: str) -> str:
    return text if len(text) <= length else text[:length] + "…"


def player_names(seats: Sequence[SeatView | None]) -> dict[str, str]:
    """By id, for the seats of one table or of many. Names that look alike get the start of their id."""
    named = {
        seat.player: _at_most(_LONGEST_NAME, seat.name)
        for seat in seats
        if seat and seat.player and seat.name
    }
    return label_names(named, [f"{word} {number}" for word in ("Bot", "Seat") for number in SEATS])


def seat_names(seats: Sequence[SeatView | None], you: int | None = None) -> list[str]:
    """What to call each seat. The reader's is marked."""
    labels = player_names(seats)
    names = [
        labels.get(seat.player or "", f"{'Bot' if seat.bot else 'Seat'} {number}")
        if seat
        else f"Seat {number}"
        for number, seat in enumerate(seats)
    ]
    return [f"{name} (you)" if number == you else name for number, name in enumerate(names)]


def signed(points: int) -> str:
    return f"{points:+}" if points else "0"


def by_seat(points: Sequence[int], names: Sequence[str]) -> str:
    return ", ".join(f"{name} {signed(own)}" for name, own in zip(names, points, strict=True))
