"""`kingas reconcile` of a payout list of 27 MB, beside one of a tenth the size."""

import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.bench.filling import fill
from tests.bench.report import show_aim
from tests.bench.setting import kingas
from tests.bench.sizes import size
from tests.support.server import KINGAS, environment
from tests.support.stores import shared_stores

PARTIJAS, MEGABYTES = size((100, 27), (2, 0.01))


def _payouts(length, names, partijas):
    """As a Lithuanian spreadsheet saves it. Some rows are of strangers, and some spell a name otherwise."""
    chance, lines = random.Random(length), ["Žaidėjas;Suma;Partija;Paskirtis\r\n"]
    while (length := length - len(lines[-1])) > 0:
        name, number = chance.choice(names), len(lines)
        name = {0: f"Svečias {number}", 1: name.upper()}.get(number % 20, name)
        partija = chance.choice(partijas)[:8] if number % 10 == 5 else ""
        amount = f"{chance.randrange(-500, 500)},{chance.randrange(100):02}"
        lines.append(f"{name};{amount};{partija};Išmoka Nr. {number}\r\n")
    return "".join(lines).encode("cp1257"), len(lines) - 1


def _reconcile(server, path):
    """Seconds, and those of the processor."""
    env = environment(url=server.url, token=server.admin.token)
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    result = subprocess.run([*KINGAS, "reconcile", path], env=env, capture_output=True, text=True)
    seconds, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode != 1 or not re.search("NOT RECONCILED: .*$", result.stdout[-200:]):
        raise RuntimeError(result.stderr[-2000:])
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(megabytes=MEGABYTES):
    each = []
    with shared_stores() as stores, kingas(stores) as server, tempfile.TemporaryDirectory() as folder:
        names = [player.get("/v1/me")["name"] for player in fill(server, PARTIJAS)]
        partijas, path = [id for (id,) in server.sql("SELECT id FROM streams")], Path(folder) / "payouts.csv"
        for length in (megabytes * 10**5, megabytes * 10**6):
            data, rows = _payouts(length, names, partijas)
            path.write_bytes(data)
            seconds, busy = _reconcile(server, path)
            each.append(busy / rows)
            print(
                f"  {length / 10**6:4.1f} MB, {rows:7,} rows: {seconds:4.1f} s, {busy:4.1f} s of the processor"
            )
    show_aim("processor time for a row, large to small", each[1] / each[0], at_most=1.2)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
