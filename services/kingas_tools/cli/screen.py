"""`kingas screen`: look over many records for play that is worth a look, offline."""

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import click
from msgspec.structs import replace
from rich.console import Group

from kingas_domain import NotSound, read_record, verify
from kingas_domain.analysis.records import scored_deals
from kingas_domain.analysis.transcript import Transcript
from kingas_domain.errors import UserError
from kingas_domain.partija.view import SeatView
from kingas_domain.proof.verifier.record import Record
from kingas_domain.screening import flags
from kingas_domain.screening.first_moves import MissedStart, causers
from kingas_domain.screening.tallies import Tally, tally
from kingas_domain.text import harmless_line
from kingas_tools.cli.options import echo_json, failing_as_json, json_option, read_file
from kingas_tools.cores import usable_cores
from kingas_tools.terminal.screening import show_screening
from kingas_tools.terminal.text import console, progress_bar

MOST_RECORDS = 2000


class _Played(NamedTuple):
    path: str
    seats: tuple[SeatView | None, ...]
    deals: list[Transcript]
    missed: MissedStart | None


@click.command()
@click.argument("records", metavar="RECORD...", nargs=-1, required=True)
@json_option
def screen(records: tuple[str, ...], as_json: bool) -> None:
    """Look for a pair who spare each other, and for a player who seems to see hidden cards.

    Each RECORD is a file, and a partija that is given twice counts once. A flag means "worth a look", and does not
    change the exit status: that is 1 if a record is not sound, and 2 if one cannot be read.
    """
    with failing_as_json(as_json):
        if len(records) > MOST_RECORDS:
            raise UserError(
                f"At most {MOST_RECORDS:,} records can be screened at once, not {len(records):,}."
            )
        partijas = _read(records, as_json)
        voids = causers([played.missed for played in partijas.values() if played.missed])
        screening = replace(flags.screen(_tally(partijas)), voids=voids)
    if as_json:
        echo_json(screening)
        return
    seats = [seat for played in partijas.values() for seat in played.seats]
    files = {partija: played.path for partija, played in partijas.items()}
    console().print(Group(*show_screening(screening, seats, files)))


def _read(paths: tuple[str, ...], as_json: bool) -> dict[str, _Played]:
    """Of two records of one partija, the one with more scored deals is kept."""
    partijas: dict[str, _Played] = {}
    with progress_bar() as bar:
        for path in bar.track(paths, description="Checking records"):
            record = read_file(path, read_record)
            try:
                deals = scored_deals(record)
            except NotSound as error:
                if as_json:
                    echo_json({"ok": False, "record": path, "failure": error.failure})
                message = f"{path} is not sound: it fails the {error.failure.check} check. {error.failure}"
                click.echo(harmless_line(message), err=True)
                sys.exit(1)
            verdict = verify(record)
            known = partijas.get(partija := str(verdict.partija))
            missed = _missed_start(partija, record)
            if not known or missed or len(deals) > len(known.deals):
                partijas[partija] = _Played(path, verdict.seats, deals, missed)
    return partijas


def _missed_start(partija: str, record: Record) -> MissedStart | None:
    sittings = [event["data"] for event in record.events if event["type"] == "seat_taken"]
    players = {it["seat"]: it["player"] for it in sittings}
    for event in record.events:
        if event["type"] == "partija_abandoned" and (seat := event["data"]["seat"]) is not None:
            return MissedStart(partija, players[seat], sittings[-1]["player"])
    return None


def _tally(partijas: dict[str, _Played]) -> list[list[Tally]]:
    def tally_one(partija: str) -> list[Tally]:
        _, seats, deals, _ = partijas[partija]
        return tally(partija, [seat.player if seat else None for seat in seats], deals)

    # The core loads here, where Ctrl-C can interrupt the compiler.
    import kingas_domain.screening.effects  # noqa: F401

    pool = ThreadPoolExecutor(usable_cores())
    try:
        with progress_bar() as bar:
            return list(bar.track(pool.map(tally_one, partijas), len(partijas), description="Weighing moves"))
    finally:
        pool.shutdown(cancel_futures=True)
