"""Moves a second with four live subscribers a table, beside boardgame.io with bgio-postgres."""

import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path

from tests.bench.load import Round
from tests.bench.report import show_aim, show_rates
from tests.bench.setting import ROUNDS, TABLES, kingas, listening
from tests.bench.sockets import EACH, HTTP, ONE, play_each_way
from tests.support.npm import npm_project
from tests.support.programs import program
from tests.support.stores import shared_stores

# Two deals. The peer rewrites a match's whole log with every move, so a longer match would slow it.
PEERS_MOVES = 64


def main():
    project, node = npm_project(Path(__file__).parent / "peers/boardgame"), program("node")
    rounds = defaultdict(list)
    with shared_stores() as stores, kingas(stores) as server:
        frontend = server.staff("frontend")
        environment = os.environ | {"DATABASE_URL": stores.new_database(), "NODE_ENV": "production"}
        with listening(node, "server.cjs", cwd=project, env=environment) as port:
            for _ in range(ROUNDS):
                play_each_way(server, frontend, rounds)
                load = [node, "load.cjs", *map(str, (port, TABLES, PEERS_MOVES))]
                printed = subprocess.run(
                    load, cwd=project, stdout=subprocess.PIPE, check=True, timeout=600
                ).stdout
                rounds["boardgame.io"].append(Round(**json.loads(printed)))
    rates = show_rates(rounds)
    for name, aim in ((HTTP, 3), (EACH, 12), (ONE, 12)):
        show_aim(f"{name} ÷ boardgame.io", rates[name] / rates["boardgame.io"], at_least=aim)
