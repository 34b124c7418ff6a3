"""The console, and names, users' text and points as it shows them."""

import io
import sys
from collections.abc import Sequence

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from kingas_client.words import Words
from kingas_client.words import signed as signed
from kingas_domain.text import harmless_line

WORDS = Words(symbols=True)
player_names, seat_names = WORDS.players, WORDS.seats

# This limit is above the server's. A record file may hold anything, and laying out megabytes takes minutes.
_LONGEST_TEXT = 5000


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


def by_seat(points: Sequence[int], names: Sequence[str]) -> str:
    return ", ".join(f"{name} {signed(own)}" for name, own in zip(names, points, strict=True))
