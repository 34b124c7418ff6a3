"""`python -m tests.system.chaos`: run the simulator, and judge the run."""

import math
import os
import pickle
import signal
import sys
import time
from collections import Counter, defaultdict
from itertools import takewhile
from pathlib import Path
from statistics import median

import click

from tests.system.chaos.judge import judge
from tests.system.chaos.schedule import schedule
from tests.system.chaos.simulator import simulate

SHOWN_FINDINGS = 10


@click.command()
@click.option("--seed", default=1, show_default=True, help="Picks the faults and the clients' choices.")
@click.option("--faults", type=click.IntRange(0), default=200, show_default=True)
@click.option("--minutes", type=click.FloatRange(0), default=math.inf, help="Begin no fault after so long.")
@click.option("--tables", type=click.IntRange(1, 64), default=4, show_default=True, help="Played at once.")
@click.option(
    "--logs", type=click.Path(file_okay=False, path_type=Path), help="A folder for the logs and the evidence."
)
def main(seed, faults, minutes, tables, logs):
    """Play through two nodes while things break. Exit 0 if the judge finds nothing, and 1 if it does."""
    # Leave through the clean-up, as after Ctrl-C.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    if logs:
        logs.mkdir(parents=True, exist_ok=True)
    began = time.monotonic()

    def say(line):
        # The load tells a machine that is starved from a server that is slow.
        click.echo(f"{time.monotonic() - began:6.0f} s  load {os.getloadavg()[0]:4.1f}  {line}")

    episodes = takewhile(lambda _: time.monotonic() - began < 60 * minutes, schedule(seed, faults))
    run = simulate(seed, episodes, tables=tables, say=say)
    if logs:
        for name, text in run.evidence.logs.items():
            (logs / f"{name}.log").write_text(text)
        (logs / "evidence.pickle").write_bytes(pickle.dumps(run.evidence))
    _summarise(run, seed)
    verdict = judge(run.evidence)
    for check, findings in verdict.items():
        click.echo(f"{check:12} {f'FAILED, {len(findings)} findings' if findings else 'ok'}")
        for finding in findings[:SHOWN_FINDINGS]:
            click.echo(f"    {finding}")
    sys.exit(any(verdict.values()))


def _summarise(run, seed):
    recoveries, evidence = defaultdict(list), run.evidence
    for episode, seconds in run.recoveries:
        for fault in episode.faults:
            recoveries[fault.name].append(seconds)
    click.echo(f"\n{'Fault':28} count   seconds until well again: median, longest")
    for name, seconds in sorted(recoveries.items()):
        click.echo(f"{name:28} {len(seconds):5}   {median(seconds):5.1f} {max(seconds):5.1f}")
    catch_ups = defaultdict(list)
    for reader, _, seconds in evidence.catch_ups:
        catch_ups[reader].append(seconds)
    click.echo(f"\n{'Reader':28} count   seconds to catch up: median, longest")
    for name, seconds in sorted(catch_ups.items()):
        click.echo(f"{name:28} {len(seconds):5}   {median(seconds):5.1f} {max(seconds):5.1f}")
    types = Counter(row["body"].rpartition('"type":"')[2][:-2] for row in evidence.log["events"])
    signed = sum('"signed":' in row["body"] for row in evidence.log["events"])
    click.echo(
        f"\nSeed {seed}: {sum(map(len, recoveries.values()))} faults, on {os.cpu_count()} cores.\n"
        f"{len(evidence.log['feed'])} appends of {types.total()} events: "
        + ", ".join(f"{count} {name}" for name, count in types.most_common())
        + f".\n{len(evidence.subscriptions)} subscribers on {sum(s.connections for s in evidence.subscriptions)} "
        f"connections; {len(evidence.sightings)} views; {evidence.moves_by_socket} moves by socket; "
        f"{len(evidence.deliveries)} deliveries; {len(evidence.pushes)} pushes; "
        f"{len(evidence.forged)} forged payments; {signed} signed acts; "
        f"{len(evidence.heads)} heads and {len(evidence.proofs)} proofs; "
        f"{sum(bool(answer.deserves) for answer in evidence.answers)} tries without the right; "
        f"retries by cause: {run.retries}.\n"
    )


if __name__ == "__main__":
    main()
