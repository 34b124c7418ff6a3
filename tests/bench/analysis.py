"""Both figures for whole partijas: the processor time of each deal, and `kingas analyse` by the clock.

`python -m tests.bench.analysis N` takes N partijas.
"""

import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from kingas_domain.analysis.records import analyse_deal
from kingas_domain.terms import Rules
from tests.bench.report import show_aim
from tests.bench.sizes import size
from tests.domain.analysis.simulation import bot, careless, play_partija

PARTIJAS, RUNS = size((84, 3), (1, 1))
RECORD = Path(__file__).parents[1] / "fixtures" / "records" / "ruled.json"


def _seconds_by_deal(seed):
    chance, seconds = random.Random(seed), []
    players = [bot, careless(chance, 0.3), bot, careless(chance)]
    for deal in play_partija(players, chance, Rules(last_trick_penalty=bool(seed % 2))):
        began = time.process_time()
        analyse_deal(deal)
        seconds.append(time.process_time() - began)
    return seconds


def _peak_mb(who):
    return resource.getrusage(who).ru_maxrss / 1024


def deals(partijas):
    # The search was tuned on lower seeds. The first partija loads the core.
    _, *timed = [_seconds_by_deal(seed) for seed in range(100, 101 + partijas)]
    print(f"  {partijas} partijas, {12 * partijas} deals, in processor seconds on one core")
    for name, summary in (("median", median), ("most", max)):
        print(f"  {name:6} by deal:", " ".join(f"{summary(deal):.2f}" for deal in zip(*timed, strict=True)))
    show_aim("a partija's median", median(map(sum, timed)), at_most=10)
    show_aim("the slowest deal", max(map(max, timed)), at_most=20)
    show_aim("MB at the peak", _peak_mb(resource.RUSAGE_SELF), at_most=500)


def command(runs=RUNS):
    seconds = []
    for _ in range(runs):
        began = time.monotonic()
        arguments = [sys.executable, "-m", "kingas_tools", "analyse", RECORD, "--json"]
        subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
        seconds.append(time.monotonic() - began)
    show_aim(f"seconds by the clock for kingas analyse, median of {runs}", median(seconds), at_most=10)
    show_aim("its MB at the peak", _peak_mb(resource.RUSAGE_CHILDREN), at_most=500)


def main(partijas=PARTIJAS):
    deals(partijas)
    command()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
