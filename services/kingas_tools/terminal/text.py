"""The console, and names, users' text and points as it shows them."""

import io
import sys
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from kingas_domain.partija.view import SeatView
from kingas_domain.text import harmless

# These limits are above the server's. A record file may hold anything, and laying out megabytes takes minutes.
_LONGEST_NAME, _LONGEST_TEXT = 100, 5000


def console() -> Console:
    # Where the encoding lacks a suit or a letter of a name, an escape is better than a traceback.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Only a terminal has a width. In a file or a pipe, a sentence stays on one line.
    return Console(highlight=False, width=None if sys.stdout.isatty() else 1000)


def safe(text: str, style: str = "") -> Text:
    return Text(harmless(_at_most(_LONGEST_TEXT, text)), style)


def _at_most(length: int, text: str) -> str:
    return text if len(text) <= length else text[:length] + "…"


def seat_names(seats: Sequence[SeatView | None]) -> list[str]:
    """What to call each seat. Namesakes get their seat's number."""
    names = [_name(number, seat) for number, seat in enumerate(seats)]
    return [f"{name} (seat {seat})" if names.count(name) > 1 else name for seat, name in enumerate(names)]


def _name(number: int, seat: SeatView | None) -> str:
    if seat and seat.bot:
        return f"Bot {number}"
    return harmless(_at_most(_LONGEST_NAME, seat.name)) if seat and seat.name else f"Seat {number}"


def signed(points: int) -> str:
    return f"{points:+}" if points else "0"


def by_seat(points: Sequence[int], names: Sequence[str]) -> str:
    return ", ".join(f"{name} {signed(own)}" for name, own in zip(names, points, strict=True))
