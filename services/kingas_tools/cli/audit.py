"""`kingas audit`: hold the ledger against the verified records."""

import sys
import time
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click
import httpx
from msgspec.structs import replace

from kingas_client import ApiError, Client, ClientError
from kingas_client.periods import read_moment, read_zone
from kingas_domain import Receipt
from kingas_domain.books.heads import SignedHead, origin_of
from kingas_domain.books.ledger import ledger_stream
from kingas_domain.errors import UserError, os_error_as
from kingas_domain.text import harmless_line
from kingas_tools.audit.bundle import Bundle, recording, sha256_of
from kingas_tools.audit.files import log_checkpoint, save_checkpoint, write_whole
from kingas_tools.audit.page import as_page
from kingas_tools.audit.receipts import as_note, read_kept
from kingas_tools.audit.report import show_report
from kingas_tools.audit.run import Audit
from kingas_tools.audit.scope import Period, Scope, read_checkpoint
from kingas_tools.audit.source import Server, Source
from kingas_tools.audit.spool import open_spool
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

_PATH = click.Path(path_type=Path)
_PERIOD = ("from_", "before", "time_zone")
# Each option, the options that it excludes, and why.
_EXCLUSIONS = (
    ("offline", ("club", "bundle", "state", "watch", *_PERIOD), "a bundle is checked as it was made"),
    ("state", ("bundle", *_PERIOD), "a state covers the whole book, and reads only what is new"),
    ("watch", ("bundle", "report", *_PERIOD), "a watch covers the whole book, and never ends"),
)


@dataclass(frozen=True)
class _Options:
    since: str | None
    save: Path | None
    club: str | None
    keys: tuple[str, ...]
    from_: str | None
    before: str | None
    time_zone: str | None
    receipts: tuple[str, ...]
    bundle: Path | None
    offline: Path | None
    report: Path | None
    state: Path | None
    watch: bool
    every: float
    as_json: bool


@click.command()
@click.option(
    "--since", metavar="CHECKPOINT", help="A checkpoint saved earlier, which the ledger must continue."
)
@click.option(
    "--save",
    type=_PATH,
    metavar="FILE",
    help="Where to write the new checkpoint. By default kingas-checkpoint-TIME.json, in this directory.",
)
@club_option
@keys_option
@click.option("--from", "from_", metavar="DATE", help="Verify and review only from this date or time.")
@click.option("--before", metavar="DATE", help="Verify and review only before this date or time.")
@click.option("--time-zone", metavar="ZONE", help="The zone of those dates. By default the club's, or UTC.")
@click.option(
    "--receipt",
    "receipts",
    metavar="FILE",
    multiple=True,
    help="A player's receipt, record or head, or a directory of them, which the server must bear out. Repeatable.",
)
@click.option("--bundle", type=_PATH, metavar="FILE", help="Save all that is checked in this ZIP file.")
@click.option("--offline", type=_PATH, metavar="FILE", help="Check a saved bundle, with no server.")
@click.option("--report", type=_PATH, metavar="FILE", help="Write the report as one HTML page.")
@click.option("--state", type=_PATH, metavar="DIR", help="Keep a state here, and verify only what is new.")
@click.option(
    "--watch", is_flag=True, help="Audit what is new until a fault. --state is kingas-audit-state by default."
)
@click.option(
    "--every",
    metavar="SECONDS",
    type=float,
    default=60,
    help="The pause between the audits of --watch. By default 60.",
)
@json_option
def audit(**given: Any) -> None:
    """Verify every staked partija and payment, hold the ledger against them, and list what needs judgement.

    Reads through the API at KINGAS_URL, with an auditor's key in KINGAS_TOKEN. Exits with 0 if the books
    are sound, 1 if they are not, and 2 if the audit could not be made.
    """
    with failing_as_json(given["as_json"]):
        _check(options := _Options(**given))
        try:
            source, scope = _open(options)
            sound = _audit(source, scope, options)
            while sound and options.watch:
                time.sleep(options.every)
                sound = _audit_again(source, replace(scope, since=None, receipts=[], heads=[]), options)
        except KeyboardInterrupt:
            raise UserError("The audit was interrupted.") from None
    sys.exit(0 if sound else 1)


def _check(options: _Options) -> None:
    for name, others, why in _EXCLUSIONS:
        for other in others:
            if getattr(options, name) and getattr(options, other):
                raise UserError(f"--{name} does not go with --{other.strip('_').replace('_', '-')}: {why}.")
    if not 0.1 <= options.every <= 86_400:
        raise UserError("--every takes 0.1 to 86,400 seconds.")
    for key in options.keys:
        read_key(key)
    named = [Path(it).resolve() for it in (options.offline, *options.receipts) if it]
    # Only a checkpoint may take the place of the one before it.
    since = [Path(options.since).resolve()] if options.since else []
    for name, spared in (("save", []), ("bundle", since), ("report", since)):
        if (path := getattr(options, name)) is None:
            continue
        # A bundle is renamed into place, which would replace a device.
        if path.is_dir() or not path.parent.is_dir() or (name == "bundle" and path.is_char_device()):
            raise UserError(f"Cannot write {path}: --{name} takes a file in a directory that exists.")
        if path.resolve() in (*named, *spared):
            raise UserError(f"--{name} would overwrite {path}, which another option names.")
        named.append(path.resolve())


def _open(options: _Options) -> tuple[Source, Scope]:
    since = None if options.since is None else read_file(options.since, read_checkpoint)
    source: Source
    if options.offline:
        scope = (source := Bundle(options.offline)).scope()
    else:
        client = auditors_client(options.club)
        source, scope = (
            Server(client, options.club),
            Scope(_address(client), options.club, _period(options, client), consent=True),
        )
    kept = _kept(options, source)
    ours = (ledger_stream(scope.club), origin_of(scope.club))
    for path, it in (*kept, (options.since, since)):
        book = it.note.partition("\n")[0] if isinstance(it, SignedHead) else it.stream if it else ""
        if book.startswith(("ledger", "kingas/")) and book not in ours:
            raise UserError(f"{path} is a checkpoint of another book: check --club.")
    given = dict.fromkeys([*scope.receipts, *scope.heads, *(it for _, it in kept)])
    return source, replace(
        scope,
        since=since or scope.since,
        receipts=[it for it in given if isinstance(it, Receipt)],
        heads=[it for it in given if isinstance(it, SignedHead)],
    )


def _kept(options: _Options, source: Source) -> list[tuple[str, Receipt | SignedHead]]:
    paths = [path for given in options.receipts for path in _files_in(given)]
    keys = {
        *map(read_key, options.keys),
        *(it["key"] for it in (source.read("signing-keys") if paths else ())),
    }
    return [(path, it) for path in paths for it in read_file(path, partial(read_kept, keys=keys))]


def _address(client: Client) -> str:
    """Without a password, since a bundle and a report are handed over."""
    return str(httpx.URL(client.url).copy_with(userinfo=b""))


def _is_head(path: Path) -> bool:
    """A note has no usual suffix, and other texts may lie beside it."""
    if not path.is_file():
        return False
    with os_error_as(f"Cannot read {path}"), path.open("rb") as file:
        return as_note(file.read(100)).startswith("kingas/ledger")


def _files_in(path: str) -> list[str]:
    if not Path(path).is_dir():
        return [path]
    if not (
        files := sorted(
            str(it) for it in Path(path).iterdir() if it.suffix.lower() == ".json" or _is_head(it)
        )
    ):
        raise UserError(f"{path} has no .json files for --receipt.")
    return files


def _period(options: _Options, client: Client) -> Period | None:
    try:
        zone = options.time_zone or (client.club(options.club).time_zone if options.club else "UTC")
        day_zone = read_zone("--time-zone", zone)
        since, before = (
            read_moment("--from", options.from_, day_zone),
            read_moment("--before", options.before, day_zone),
        )
    except ValueError as error:
        raise UserError(f"{error}.") from None
    if since and before and since >= before:
        raise UserError("--from must be earlier than --before.")
    return Period(since, before) if since or before else None


def _audit(source: Source, scope: Scope, options: _Options, *, briefly: bool = False) -> bool:
    state = options.state or (Path("kingas-audit-state") if options.watch else None)
    with open_spool(state) as spool:
        earlier = spool.progress.checkpoint if spool.progress else None
        if earlier and earlier.stream != ledger_stream(scope.club):
            raise UserError(f"{state} is the state of another book: check --club.")
        with (
            recording(source, scope, options.bundle) if options.bundle else nullcontext(source) as source,
            progress_bar() as bar,
        ):
            report, progress = Audit(source, scope, [read_key(it) for it in options.keys], spool, bar).run()
        report.offline, checkpoint = bool(options.offline), progress.checkpoint
        if bundle := options.bundle or options.offline:
            report.bundle_sha256 = sha256_of(bundle)
        if options.report:
            page = as_page(report, scope, spool.entries(), checkpoint.seen.names if checkpoint.seen else {})
            with os_error_as(f"Cannot write {options.report}"):
                write_whole(options.report, page.encode())
        if report.ok and state:
            report.saved_to = str(log_checkpoint(report.checkpoint, earlier, state))
        if report.ok and (options.save or not (state or options.offline)):
            report.saved_to = str(save_checkpoint(checkpoint, options.save))
        if options.as_json:
            echo_json(report)
        else:
            verdict, *details = show_report(report, briefly=briefly)
            console().print(verdict, soft_wrap=True)
            if details:
                console().print(*details, sep="\n")
        # Last of all, so that an item for review is never passed over before it has been shown.
        if report.ok and state:
            spool.keep(progress)
    return report.ok


def _audit_again(source: Source, scope: Scope, options: _Options) -> bool:
    """An outage is no fault, and does not end a watch. A refusal does."""
    try:
        return _audit(source, scope, options, briefly=True)
    except ClientError as error:
        if isinstance(error, ApiError) and error.status < 500:
            raise
        click.echo(harmless_line(f"kingas: {error} The watch goes on."), err=True)
        return True
