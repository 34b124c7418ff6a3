"""`kingas analyse`: what each move of a record was worth, offline."""

import sys

import click
from rich.console import Group

from kingas_domain import NotScored, NotSound, read_record, verify
from kingas_domain import analyse as analyse_record
from kingas_domain.errors import UserError
from kingas_domain.terms import DEALS
from kingas_domain.text import harmless_line
from kingas_tools.cli.options import echo_json, failing_as_json, json_option, read_file
from kingas_tools.cores import usable_cores
from kingas_tools.terminal.analysis import show_analysis
from kingas_tools.terminal.text import console, progress_bar, seat_names


@click.command()
@click.argument("record")
@click.option("--deal", type=click.IntRange(1, DEALS), help="Only this deal.")
@json_option
def analyse(record: str, deal: int | None, as_json: bool) -> None:
    """Show what each choice in the scored deals was worth, with no server.

    RECORD is a file, or - for standard input. Exits with 1 if it is not sound, and 2 if it cannot be read.
    The first run compiles the solver, which takes about half a minute.
    """
    with failing_as_json(as_json):
        read = read_file(record, read_record)
        try:
            with progress_bar() as bar:
                task = bar.add_task("Analysing deals", total=None)
                analysis = analyse_record(
                    read,
                    deal=deal,
                    threads=usable_cores(),
                    progress=lambda done, total: bar.update(task, completed=done, total=total),
                )
        except NotScored as error:
            raise UserError(str(error)) from None
        except NotSound as error:
            if as_json:
                echo_json({"ok": False, "failure": error.failure})
            message = f"The record is not sound: it fails the {error.failure.check} check. {error.failure}"
            click.echo(harmless_line(message), err=True)
            sys.exit(1)
    if as_json:
        echo_json(analysis)
    else:
        console().print(Group(*show_analysis(analysis, seat_names(verify(read).seats))))
