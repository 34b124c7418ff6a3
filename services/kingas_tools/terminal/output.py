"""Standard output, whatever its encoding."""

import io
import sys

from rich.console import Console


def console() -> Console:
    # Where the encoding lacks a suit or a letter of a name, an escape is better than a traceback.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Only a terminal has a width. In a file or a pipe, a sentence stays on one line.
    return Console(highlight=False, width=None if sys.stdout.isatty() else 1000)
