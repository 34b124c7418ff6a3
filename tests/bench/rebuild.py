"""`kingas rebuild` of all projections, beside the first release's on the same stored partijas."""

import subprocess
import sys
import time
from statistics import median

from tests.bench.filling import fill
from tests.bench.report import show_aim
from tests.bench.setting import kingas
from tests.support.server import KINGAS, environment
from tests.support.stores import shared_stores
from tests.system.compatibility.release import COMMIT, release_program

PAIRS = 3


def _rebuild(program, url):
    """The seconds of the whole command, and how many projections it rebuilt."""
    began = time.perf_counter()
    output = subprocess.check_output([*program, "rebuild"], env=environment(database_url=url), text=True)
    return time.perf_counter() - began, output.count("Rebuilt")


def main(count=500):
    with shared_stores() as stores:
        with kingas(stores) as server:
            fill(server, count)
        programs = {"today": KINGAS, COMMIT: release_program()}
        pairs = [[_rebuild(it, server.database_url) for it in programs.values()] for _ in range(PAIRS)]
    for name, runs in zip(programs, zip(*pairs, strict=True), strict=True):
        seconds, projections = map(median, zip(*runs, strict=True))
        each = 1000 * seconds / count
        print(
            f"  {name:8} {projections} projections of {count} partijas: {seconds:.1f} s, {each:.1f} ms a partija"
        )
    show_aim("times as fast", median(old[0] / new[0] for new, old in pairs), at_least=3)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
