"""`kingas verify`: check a record file or a statement, offline."""

import sys

import click

import kingas_domain
from kingas_domain.errors import UserError
from kingas_domain.proof.verifier.record import Record
from kingas_domain.proof.verifier.statement import (
    StatementFile,
    StatementVerdict,
    is_statement,
    read_statement,
    verify_statement,
)
from kingas_domain.proof.verifier.strict_json import read_json
from kingas_tools.cli.options import echo_json, failing_as_json, json_option, keys_option, read_file, read_key
from kingas_tools.terminal.statements import show_statement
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
    """Check a record file from the shuffle to the last cent, or a club's statement, with no server.

    RECORD is a file, or - for standard input. Exits with 0 if it is sound, 1 if it is not, and 2 if it
    cannot be read.
    """
    with failing_as_json(as_json):
        file, trusted = read_file(record, _read), [read_key(key) for key in keys]
        verdict: kingas_domain.Verdict | StatementVerdict
        if isinstance(file, StatementFile):
            if receipts:
                raise UserError("--receipt is for a partija's record, and this is a statement.")
            verdict = verify_statement(file, trusted)
            shown = show_statement(file, verdict)
        else:
            earlier = [read_file(path, kingas_domain.read_receipt) for path in receipts]
            verdict = kingas_domain.verify(file, keys=trusted, receipts=earlier)
            shown = show_verdict(verdict)
    if as_json:
        echo_json(verdict)
    else:
        console().print(shown)
    sys.exit(0 if verdict.ok else 1)


def _read(data: bytes) -> Record | StatementFile:
    document = read_json(data)
    return read_statement(document) if is_statement(document) else kingas_domain.read_record(data)
