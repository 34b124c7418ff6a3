"""Arguments and options that several commands take, and the input and output behind them."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click
import msgspec

from kingas_domain import Unreadable
from kingas_domain.errors import UserError, os_error_as
from kingas_domain.proof.verifier.strict_json import MAX_BYTES

T = TypeVar("T")

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    help="The embedded stores and the keys. Also KINGAS_DATA_DIR.",
)
keys_option = click.option(
    "--key", "keys", metavar="HEX", multiple=True, help="A public key that you trust. Repeatable."
)
club_option = click.option(
    "--club",
    metavar="ID",
    help="A club's book in place of the server's. Its auditor's, treasurer's or owner's own token will do.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def read_key(text: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", key := text.strip()):
        raise UserError("--key takes a public key of 64 hex digits, as GET /v1/signing-keys lists them.")
    return key.lower()


def read_file(path: str, parse: Callable[[bytes], T]) -> T:
    """Read and parse a file, or standard input for `-`."""
    try:
        with os_error_as(f"Cannot read {path}"), click.open_file(path, "rb") as file:
            # One byte past the limit lets the parser refuse a file without holding all of it.
            return parse(file.read(MAX_BYTES + 1))
    except Unreadable as error:
        raise UserError(f"Cannot read {path}. {error}") from None


def echo_json(report: object) -> None:
    # The output is ASCII, so that no name can drive a terminal.
    click.echo(json.dumps(msgspec.to_builtins(report)))


@contextmanager
def failing_as_json(as_json: bool) -> Iterator[None]:
    """With --json, also print an error as JSON."""
    try:
        yield
    except Exception as error:
        if as_json:
            echo_json({"ok": False, "unreadable": str(error)})
        raise
