"""`kingas verify`: check a record file, offline."""

import sys

import click

import kingas_domain
from kingas_tools.cli.options import echo_json, failing_as_json, json_option, keys_option, read_file, read_key
from kingas_tools.terminal.text import console
from kingas_tools.terminal.verdicts import show_verdict


@click.command()
@click.argument("record")
@keys_option
@click.option(
    "--receipt",
    "receipts",
    metavar="FILE",
    multiple=True,
    help="A receipt or record that you saved earlier, which this record must continue. Repeatable.",
)
@json_option
def verify(record: str, keys: tuple[str, ...], receipts: tuple[str, ...], as_json: bool) -> None:
    """Check a record file from the shuffle to the last cent, with no server.

    RECORD is a file, or - for standard input. Exits with 0 if it is sound, 1 if it is not, and 2 if it
    cannot be read.
    """
    with failing_as_json(as_json):
        verdict = kingas_domain.verify(
            read_file(record, kingas_domain.read_record),
            keys=[read_key(key) for key in keys],
            receipts=[read_file(path, kingas_domain.read_receipt) for path in receipts],
        )
    if as_json:
        echo_json(verdict)
    else:
        console().print(show_verdict(verdict))
    sys.exit(0 if verdict.ok else 1)
