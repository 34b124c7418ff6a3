"""`kingas audit`: hold the ledger against the verified records."""

import re
import sys
from pathlib import Path

import click
from msgspec.json import encode

from kingas_domain import Receipt, read_receipt
from kingas_domain.errors import UserError
from kingas_domain.money.ledger import ledger_stream
from kingas_tools.audit.report import show_report
from kingas_tools.audit.run import audit_server
from kingas_tools.auditors import auditors_client
from kingas_tools.cli.options import (
    club_option,
    echo_json,
    failing_as_json,
    json_option,
    keys_option,
    read_file,
    read_key,
)
from kingas_tools.terminal.text import console, progress_bar


@click.command()
@click.option(
    "--since", metavar="CHECKPOINT", help="A checkpoint saved earlier, which the ledger must continue."
)
@click.option(
    "--save",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Where to write the new checkpoint. By default kingas-checkpoint-TIME.json, in this directory.",
)
@club_option
@keys_option
@json_option
def audit(
    since: str | None, save: Path | None, club: str | None, keys: tuple[str, ...], as_json: bool
) -> None:
    """Verify every staked partija and payment, and hold the ledger against them.

    Reads through the API at KINGAS_URL, with an auditor's key in KINGAS_TOKEN. Exits with 0 if the books
    are sound, 1 if they are not, and 2 if the audit could not be made.
    """
    with failing_as_json(as_json):
        trusted, earlier = [read_key(key) for key in keys], None if since is None else _earlier(since, club)
        if save and (save.is_dir() or not save.parent.is_dir()):
            raise UserError(f"Cannot write {save}: --save takes a file in a directory that exists.")
        client = auditors_client(club)
        try:
            with progress_bar() as progress:
                report = audit_server(client, club, earlier, trusted, progress)
        except KeyboardInterrupt:
            raise UserError("The audit was interrupted.") from None
        if report.ok:
            report.saved_to = str(_save(report.checkpoint, save))
    if as_json:
        echo_json(report)
    else:
        console().print(*show_report(report), sep="\n")
    sys.exit(0 if report.ok else 1)


def _earlier(path: str, club: str | None) -> Receipt:
    receipt = read_file(path, read_receipt)
    if not receipt.stream.startswith("ledger"):
        raise UserError(f"{path} is a partija's receipt, not a checkpoint of the ledger.")
    if receipt.stream != ledger_stream(club):
        raise UserError(f"{path} is a checkpoint of another book: check --club.")
    return receipt


def _save(checkpoint: Receipt, path: Path | None) -> Path:
    path = path or Path(f"kingas-checkpoint-{re.sub('[^0-9TZ]', '', checkpoint.at)}.json")
    # The file may be the one given to --since, which a failed write must not destroy.
    draft = path.with_name(f"{path.name}.new") if path.is_file() else path
    try:
        draft.write_bytes(encode(checkpoint) + b"\n")
        if draft != path:
            draft.replace(path)
    except OSError as error:
        raise UserError(
            f"The books are sound, but the checkpoint cannot be written to {path}: {error.strerror}. "
            "Name another file with --save."
        ) from None
    return path
