"""`kingas reconcile`: compare a file of payouts with the ledger."""

import gc
import sys

import click
from rich.console import Group

from kingas_bankfiles.text import read_text
from kingas_client.periods import read_moment
from kingas_domain.errors import UserError
from kingas_domain.proof.verifier.verdict import counted
from kingas_domain.settlement.currencies import read_currency
from kingas_domain.text import harmless_line
from kingas_tools.auditors import auditors_client
from kingas_tools.cli.options import club_option, echo_json, failing_as_json, json_option, read_file
from kingas_tools.reconcile.matching import STATUSES, match
from kingas_tools.reconcile.owed import Owed
from kingas_tools.reconcile.payouts import PayoutReader, RowNote, read_rows
from kingas_tools.reconcile.report import show_items
from kingas_tools.terminal.text import console, progress_bar


@click.command()
@click.argument("payouts")
@click.option(
    "--since", metavar="DATE", help="The period's first day, in UTC or the club's zone, or an RFC 3339 time."
)
@click.option("--before", metavar="DATE", help="The day, or the time, at which the period has ended.")
@click.option("--player-column", "player", metavar="HEADER", help="In place of player or Žaidėjas.")
@click.option("--amount-column", "amount", metavar="HEADER", help="In place of amount or Suma.")
@click.option("--partija-column", "partija", metavar="HEADER", help="In place of partija.")
@click.option("--currency-column", "currency", metavar="HEADER", help="In place of currency or Valiuta.")
@click.option("--direction-column", "direction", metavar="HEADER", help="In place of D/K or Debit/Credit.")
@click.option("--currency", "code", metavar="CODE", help="The currency of rows that give none.")
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="Settles amounts such as 1,234.")
@click.option("--encoding", metavar="NAME", help="If it is not UTF-8, UTF-16 or Windows-1257.")
@club_option
@json_option
def reconcile(
    payouts: str,
    since: str | None,
    before: str | None,
    code: str | None,
    decimal_mark: str | None,
    encoding: str | None,
    club: str | None,
    as_json: bool,
    **headers: str | None,
) -> None:
    """Hold what was really paid against what was won and lost.

    PAYOUTS is a CSV file, or - for standard input, with the columns player and amount: major units, positive
    or a debit when paid to the player. Reads through the API at KINGAS_URL, with an auditor's key in
    KINGAS_TOKEN. Exits with 0 if everything matches, 1 if not, and 2 if the file cannot be read without
    a guess or the ledger is behind.

    A player is an id, or a name that fits only one account. A row with a partija (its id, six or more of its
    first digits, or a link) is held against that partija, and a row without against the rest of the period.
    A ruling counts in the period in which it was made.

    Debit and credit may be a column of marks (D/K, DR/CR), a mark beside the amount, or two columns in its
    place. The mark decides, whatever the sign. The file may have a title, other columns and rows of totals,
    and up to 32 MiB.
    """
    named = {column: header for column, header in headers.items() if header}
    with failing_as_json(as_json):
        try:
            first, end = read_moment("--since", since), read_moment("--before", before)
            code = None if code is None else read_currency(code)
        except ValueError as error:
            raise UserError(f"{error}.") from None
        if first and end and first >= end:
            raise UserError("--since must be earlier than --before.")
        # A large file makes millions of lasting objects, which the collector would walk again and again.
        gc.set_threshold(200_000)
        with progress_bar() as bar:
            task = bar.add_task("Reading the file", total=None)
            rows = read_file(payouts, lambda data: read_rows(read_text(data, encoding), named))
            bar.update(task, description="Reading the ledger")
            # The server gets the dates as they were typed, since it knows the club's time zone.
            owed = Owed.read(auditors_client(club), club, since, before)
            bar.update(task, description="Comparing rows")
            read = PayoutReader(owed, code, decimal_mark)
            for row in bar.track(rows, task_id=task):
                read.take(row)
    if read.problems:
        _refuse(payouts, read.problems, as_json)
    items = match(read.payouts, owed)
    ok = all(item.status == "matches" for item in items)
    if as_json:
        counts = {status: sum(item.status == status for item in items) for status in STATUSES}
        echo_json({"ok": ok, "counts": counts, "items": items, "notes": read.notes})
    else:
        console().print(Group(*show_items(items, read.notes, owed.names, ok)), crop=False)
    sys.exit(0 if ok else 1)


def _refuse(path: str, problems: list[RowNote], as_json: bool) -> None:
    summary = f"{counted(len(problems), 'row')} of {path} cannot be read, so nothing was compared."
    if as_json:
        echo_json({"ok": False, "unreadable": summary, "problems": problems})
    click.echo("\n".join(harmless_line(f"Row {it.row}: {it.detail}") for it in problems), err=True)
    raise UserError(summary)
