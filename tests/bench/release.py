"""Moves a second with stakes and clocks beside the last release, which is installed from git, and signed ones."""

from collections import defaultdict
from statistics import median

from kingas_domain.analysis.records import load_core
from tests.bench.load import play
from tests.bench.report import show_aim, show_rates
from tests.bench.scripts import open_tables, signing
from tests.bench.setting import STAKED, TABLES, kingas
from tests.bench.sizes import size
from tests.support.stores import shared_stores
from tests.system.compatibility.release import LATEST, release_program

TODAY, SIGNED = "today", "today, signed"
# The machine's speed drifts, so many short rounds, compared in pairs, tell more than a few long ones.
PAIRS = size(11, 1)
MOVES, ROUNDS_A_TABLE = 96, 3


def _rounds(server, signed):
    """The scripts of one round after another."""
    while True:
        scripts = open_tables(server, TABLES, ROUNDS_A_TABLE * MOVES, **STAKED)
        whole = [script.moves for script in (signing(server, scripts) if signed else scripts)]
        for start in range(0, ROUNDS_A_TABLE * MOVES, MOVES):
            for script, moves in zip(scripts, whole, strict=True):
                script.moves = moves[start : start + MOVES]
            yield [script for script in scripts if script.moves]


def main():
    # Or today's server would compile the solver beside the first rounds, as it does once after an install.
    load_core()
    rounds = defaultdict(list)
    with shared_stores() as stores, kingas(stores) as today, kingas(stores, release_program()) as released:
        servers = {LATEST: released, TODAY: today, SIGNED: today}
        upcoming = {name: _rounds(server, name == SIGNED) for name, server in servers.items()}
        for number in range(1 + PAIRS):
            scripts = {name: next(it) for name, it in upcoming.items()}
            for name in list(servers)[:: 1 if number % 2 else -1]:
                result = play(servers[name].port, scripts[name])
                servers[name].caught_up()
                # The first pair only warms the servers up.
                if number:
                    rounds[name].append(result)
    show_rates(rounds)
    for new, old, aim in ((TODAY, LATEST, 1), (SIGNED, TODAY, 0.55)):
        ratio = median(one.rate / other.rate for one, other in zip(rounds[new], rounds[old], strict=True))
        show_aim(f"{new} ÷ {old}", ratio, at_least=aim)
