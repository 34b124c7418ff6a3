"""`kingas verify`: check record files and statements, offline."""

import sys
from collections.abc import Sequence
from typing import Any

import click
from msgspec import to_builtins

from kingas_domain import Verdict, read_receipt
from kingas_domain import verify as verify_record
from kingas_domain.errors import UserError
from kingas_domain.proof.verifier.heads import HeadsFile, HeadsVerdict, is_heads, read_heads, verify_heads
from kingas_domain.proof.verifier.record import Record, record_from
from kingas_domain.proof.verifier.statement import (
    StatementFile,
    StatementVerdict,
    is_statement,
    read_statement,
    verify_statement,
)
from kingas_domain.proof.verifier.strict_json import read_json
from kingas_domain.proof.verifier.verdict import counted
from kingas_domain.receipt import Receipt
from kingas_tools.cli.options import echo_json, failing_as_json, json_option, keys_option, read_file, read_key
from kingas_tools.terminal.heads import show_heads
from kingas_tools.terminal.statements import show_statement
from kingas_tools.terminal.text import console, progress_bar, safe
from kingas_tools.terminal.verdicts import show_verdict

MOST_FILES = 50_000


@click.command()
@click.argument("records", metavar="RECORD...", nargs=-1, required=True)
@keys_option
@click.option(
    "--receipt",
    "receipts",
    metavar="FILE",
    multiple=True,
    help="A receipt or record that you saved earlier, which its partija's record must continue. Repeatable.",
)
@json_option
def verify(records: tuple[str, ...], keys: tuple[str, ...], receipts: tuple[str, ...], as_json: bool) -> None:
    """Check record files from the shuffle to the last cent, clubs' statements or a page's evidence, with no server.

    RECORD is a file, or - for standard input. One file is shown in full, and of many each gets a line. Exits
    with 0 if all are sound, 1 if one is not, and otherwise 2 if one cannot be read.
    """
    with failing_as_json(as_json):
        if len(records) > MOST_FILES:
            raise UserError(f"At most {MOST_FILES:,} files can be verified at once, not {len(records):,}.")
        trusted = [read_key(key) for key in keys]
        earlier = {path: read_file(path, read_receipt) for path in receipts}
        if len(records) == 1:
            status = _verify_one(records[0], trusted, list(earlier.values()), as_json)
        else:
            status = _verify_many(records, trusted, earlier, as_json)
    sys.exit(status)


def _verify_one(path: str, trusted: list[str], earlier: Sequence[Receipt], as_json: bool) -> int:
    verdict: Verdict | StatementVerdict | HeadsVerdict
    if not isinstance(file := read_file(path, _read), Record) and earlier:
        what = "a statement" if isinstance(file, StatementFile) else "a file of heads"
        raise UserError(f"--receipt is for a partija's record, and this is {what}.")
    if isinstance(file, HeadsFile):
        shown = show_heads(verdict := verify_heads(file, trusted))
    elif isinstance(file, StatementFile):
        verdict = verify_statement(file, trusted)
        shown = show_statement(file, verdict)
    else:
        verdict = verify_record(file, keys=trusted, receipts=earlier)
        shown = show_verdict(verdict)
    if as_json:
        echo_json(verdict)
    else:
        console().print(shown)
    return 0 if verdict.ok else 1


def _verify_many(paths: Sequence[str], trusted: list[str], earlier: dict[str, Receipt], as_json: bool) -> int:
    results = []
    with progress_bar() as bar:
        for path in bar.track(paths, description="Verifying"):
            results.append({"file": path, **_result(path, trusted, list(earlier.values()))})
    seen = {result.get("partija") for result in results}
    for path, receipt in earlier.items():
        if receipt.stream not in seen:
            cause = f"{path} is a receipt for none of these records."
            results.append({"file": path, "ok": False, "unreadable": cause})
    unread = sum("unreadable" in result for result in results)
    unsound = sum(not result["ok"] for result in results) - unread
    if as_json:
        echo_json({"ok": not (unsound or unread), "files": results})
    else:
        _show_many(results, unsound, unread, bool(trusted))
    return 1 if unsound else 2 if unread else 0


def _result(path: str, trusted: list[str], earlier: Sequence[Receipt]) -> Any:
    try:
        file = read_file(path, _read)
    except UserError as error:
        return {"ok": False, "unreadable": str(error)}
    if isinstance(file, StatementFile):
        return to_builtins(verify_statement(file, trusted))
    if isinstance(file, HeadsFile):
        return to_builtins(verify_heads(file, trusted))
    own = [receipt for receipt in earlier if receipt.stream == file.events[0]["stream"]]
    return to_builtins(verify_record(file, keys=trusted, receipts=own))


def _show_many(results: list[dict[str, Any]], unsound: int, unread: int, proven: bool) -> None:
    show = console().print
    for result in results:
        if result["ok"]:
            show(safe(f"SOUND      {result['file']}", "green"))
        elif "unreadable" in result:
            show(safe(f"UNREAD     {result['unreadable']}", "yellow"))
        else:
            failed = result["checks"][-1]
            show(
                safe(
                    f"NOT SOUND  {result['file']} fails the {failed['name']} check. {failed['detail']}", "red"
                )
            )
    counts = f"{len(results) - unsound - unread} sound, {unsound} not sound, {unread} not read."
    unproven = "" if proven else " The signers are unproven: no trusted key was given."
    show(safe(f"{counted(len(results), 'file')}: {counts}{unproven}", "bold"))


def _read(data: bytes) -> Record | StatementFile | HeadsFile:
    if is_heads(document := read_json(data)):
        return read_heads(document)
    return read_statement(document) if is_statement(document) else record_from(document)
