"""Moves a second of today's code beside the last release, which is installed from git."""

from collections import defaultdict
from statistics import median

from tests.bench.load import play
from tests.bench.report import show_aim, show_rates
from tests.bench.scripts import open_tables
from tests.bench.setting import STAKED, TABLES, kingas
from tests.bench.sizes import size
from tests.support.stores import shared_stores
from tests.system.compatibility.release import LATEST, release_program

TODAY = "today"
# The machine's speed drifts, so many short rounds, compared in pairs, tell more than a few long ones.
PAIRS = size(12, 1)
MOVES = 96


def _compare(servers, terms):
    rounds = defaultdict(list)
    for number in range(1 + PAIRS):
        order = list(servers)[:: 1 if number % 2 else -1]
        scripts = {name: open_tables(servers[name], TABLES, MOVES, **terms) for name in order}
        for name in order:
            result = play(servers[name].port, scripts[name])
            servers[name].caught_up()
            # The first pair only warms the servers up.
            if number:
                rounds[name].append(result)
    show_rates(rounds)
    return median(new.rate / old.rate for new, old in zip(rounds[TODAY], rounds[LATEST], strict=True))


def main():
    with shared_stores() as stores, kingas(stores) as today, kingas(stores, release_program()) as released:
        for what, terms in (("without stakes", {}), ("with stakes and clocks", STAKED)):
            ratio = _compare({TODAY: today, LATEST: released}, terms)
            show_aim(f"{TODAY} ÷ {LATEST}, {what}", ratio, at_least=1)
