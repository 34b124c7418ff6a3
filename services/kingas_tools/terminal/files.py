"""Records and receipts named on the command line."""

from collections.abc import Callable
from typing import TypeVar

import click

from kingas_domain import Unreadable
from kingas_domain.errors import UserError
from kingas_domain.proof.verifier.strict_json import MAX_BYTES
from kingas_domain.text import harmless

T = TypeVar("T")


def read_file(path: str, reader: Callable[[bytes], T]) -> T:
    """Read a file, or standard input for `-`, with `read_record` or `read_receipt`."""
    try:
        with click.open_file(path, "rb") as file:
            # One byte past the limit lets the reader refuse a file without holding all of it.
            return reader(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise UserError(harmless(f"Cannot read {path}: {error.strerror}.")) from None
    except Unreadable as error:
        raise UserError(harmless(f"Cannot read {path}. {error}")) from None
