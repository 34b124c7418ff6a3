"""`kingas demo`: a throw-away server on which four clients play a partija."""

import os
import random
import signal
import threading

import click
from rich.rule import Rule

from kingas_client import Client
from kingas_client.wire.tables import NewClock, NewStake
from kingas_domain.partija.replay import Frame
from kingas_local import scratch_data_dir
from kingas_server.core.settings import read_settings
from kingas_tools.hosting.start import run_system
from kingas_tools.terminal.frames import show_frame
from kingas_tools.terminal.sheets import score_sheet, settlement_sheet
from kingas_tools.terminal.text import console, seat_names

REPLAYED_DEAL = 6


@click.command()
@click.option("--exit", "then_exit", is_flag=True, help="Stop once the results are printed.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, a free one.")
def demo(then_exit: bool, port: int) -> None:
    """Play a partija through the API on throw-away stores, and show it."""
    failures: list[BaseException] = []
    with scratch_data_dir() as data_dir:

        def show(url: str) -> None:
            try:
                partija = _play(url)
                _print_results(Client(url), partija)
                if not then_exit:
                    click.echo(f"\nThe replay:    {url}/#/replay/{partija}\nA new table:   {url}/#/new")
                    click.echo(f"The API:       {url}/docs\nThe admin key: in {data_dir / 'admin.key'}")
                    click.echo("Ctrl-C stops the server and deletes its data.")
            except Exception as error:
                failures.append(error)
            if then_exit or failures:
                os.kill(os.getpid(), signal.SIGTERM)

        def start(url: str) -> None:
            threading.Thread(target=show, args=(url,), daemon=True).start()

        # None of the real settings apply: the demo must never touch real stores.
        settings = read_settings({"KINGAS_RATE_LIMIT": "0", "KINGAS_LOG_LEVEL": "warning"})
        run_system(settings, data_dir, "127.0.0.1", port, 1, lambda line: None, start)
    if failures:
        raise failures[0]


def _play(url: str) -> str:
    clients = [Client(url, Client(url).sign_up(name).token) for name in "ABCD"]
    # An hour a move, so that a slow machine does not hand moves to the clock.
    opened = clients[0].open_table(stake=NewStake(1, "EUR"), clock=NewClock(move_s=3600), visibility="public")
    for client in clients:
        view = client.sit(opened.id, invite=opened.invite)
    while view.to_move is not None:
        client = clients[view.to_move]
        view = client.move(view, random.choice(client.view(view.id).legal_moves)).view
    return opened.id


def _print_results(client: Client, partija: str) -> None:
    output, view = console(), client.view(partija)
    names = seat_names(view.seats)
    output.print(Rule("The score sheet", align="left"), score_sheet(view.scores, names), width=80)
    if view.settlement:
        output.print(Rule("The settlement", align="left"), settlement_sheet(view.settlement, names), width=80)
    output.print(Rule(f"Deal {REPLAYED_DEAL}, replayed", align="left"), width=80)
    for frame in client.each(Frame, f"/v1/partijas/{partija}/replay", deal=REPLAYED_DEAL):
        output.print(show_frame(frame))
