"""Moves a second with four subscribers a table: over WebSockets, beside HTTP with streams."""

from collections import defaultdict

from tests.bench.load import play
from tests.bench.report import show_aim, show_rates
from tests.bench.scripts import open_tables
from tests.bench.setting import ROUNDS, TABLES, kingas
from tests.bench.socket_load import play_on_sockets
from tests.support.stores import shared_stores

HTTP, EACH, ONE = "HTTP with streams", "a socket for each seat", "one frontend's socket"
MOVES = 128


def play_each_way(server, frontend, rounds, moves=None):
    ways = {
        HTTP: lambda scripts: play(server.port, scripts, live=True),
        EACH: lambda scripts: play_on_sockets(server.port, scripts),
        ONE: lambda scripts: play_on_sockets(server.port, scripts, frontend.token),
    }
    for name, way in ways.items():
        rounds[name].append(way(open_tables(server, TABLES, moves, frontend=frontend)))
        server.caught_up()


def main():
    rounds = defaultdict(list)
    with shared_stores() as stores, kingas(stores) as server:
        frontend = server.staff("frontend")
        for _ in range(ROUNDS):
            play_each_way(server, frontend, rounds, MOVES)
    rates = show_rates(rounds)
    for name in (EACH, ONE):
        show_aim(f"{name} ÷ {HTTP}", rates[name] / rates[HTTP], at_least=1.3)
