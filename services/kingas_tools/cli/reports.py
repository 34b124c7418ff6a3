"""What the commands that give a verdict have in common."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

import click
import msgspec

from kingas_domain.errors import UserError


def echo_json(report: object) -> None:
    # In ASCII, so that no name can drive a terminal.
    click.echo(json.dumps(msgspec.to_builtins(report)))


@contextmanager
def failing_as_json(as_json: bool) -> Iterator[None]:
    """Whoever asked for JSON gets some, also when there is no verdict."""
    try:
        yield
    except UserError as error:
        if as_json:
            echo_json({"ok": False, "unreadable": str(error)})
        raise


def read_key(text: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", key := text.strip()):
        raise UserError("--key takes a public key of 64 hex digits, as GET /v1/signing-keys lists them.")
    return key.lower()
