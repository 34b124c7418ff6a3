"""One run: start the cluster and the clients, strike, wait for recovery, and gather the evidence."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random

import psycopg

from tests.support.server import KINGAS
from tests.system.chaos.client import Club
from tests.system.chaos.cluster import Cluster
from tests.system.chaos.evidence import Evidence, read_log
from tests.system.chaos.members import CATCH_UP_S, Browser, Cashier, Members, Table

RECOVER_S = 60
FINISH_S = 2 * CATCH_UP_S


@dataclass
class Run:
    evidence: Evidence = field(default_factory=Evidence)
    # Each episode that was run, with the seconds from its end until all worked again.
    recoveries: list = field(default_factory=list)
    retries: dict = field(default_factory=dict)


def simulate(seed, episodes, *, tables=5, command=KINGAS, patience_s=RECOVER_S, say=lambda line: None):
    run, random = Run(), Random(seed)
    with ExitStack() as stack:
        cluster = Cluster(stack, run.evidence, command)
        members = Members.enrol(cluster.nodes[0].server, run.evidence)
        club = Club(cluster.nodes, run.evidence, patience_s)
        stack.callback(club.abandoned.set)
        for role in [Table] * tables + [Cashier, Browser]:
            club.spawn(role(club, members, random.getrandbits(32)).run)
        _await_recovery(cluster, club, "the start")
        for episode in episodes:
            if run.evidence.stalls:
                break
            _strike(cluster, episode)
            healed = time.monotonic()
            cluster.revive()
            _await_recovery(cluster, club, episode)
            run.recoveries.append((episode, time.monotonic() - healed))
            say(f"{episode}: well again after {run.recoveries[-1][1]:.1f} s")
        _finish(cluster, club, members)
        run.retries = dict(club.retries)
    return run


def _strike(cluster, episode):
    victims = Random(episode.seed)
    with ExitStack() as harm:
        for fault in episode.faults:
            harm.enter_context(fault.inject(cluster, victims))
        time.sleep(episode.seconds)


def _await_recovery(cluster, club, after):
    """Everything must work again with no help: the next fault could shake loose what this one had jammed."""
    acknowledged = [node.acknowledged for node in cluster.nodes]
    _await(
        club,
        f"commands at both nodes after {after}",
        lambda: all(
            node.acknowledged > count + 3 for node, count in zip(cluster.nodes, acknowledged, strict=True)
        ),
    )
    due = {subscriber: club.known[subscriber.partija] for subscriber in club.subscribers.copy()}
    _await_projections(cluster, club, f"the projections after {after}")
    _await(club, f"the subscribers after {after}", lambda: all(s.last_id >= seq for s, seq in due.items()))


def _await_projections(cluster, club, what):
    target = None

    def reached():
        nonlocal target
        try:
            [(appended, slowest)] = cluster.sql("""
                SELECT (SELECT coalesce(max(position), 0) FROM feed) + (SELECT count(*) FROM outbox), min(position)
                FROM checkpoints
            """)
        except psycopg.OperationalError:
            return False
        target = appended if target is None else target
        return slowest >= target

    _await(club, what, reached)


def _await(club, what, condition, within_s=None):
    within_s = within_s or club.patience_s
    give_up = time.monotonic() + within_s
    while not condition():
        if time.monotonic() > give_up:
            club.evidence.stalls.append(f"waited {within_s} s in vain for {what}")
            return
        time.sleep(0.1)


def _finish(cluster, club, members):
    evidence = cluster.evidence
    club.closing.set()
    _await(club, "the last partijas", lambda: not any(thread.is_alive() for thread in club.threads), FINISH_S)
    club.abandoned.set()
    _await_projections(cluster, club, "the projections at the end")
    cluster.snapshot()
    evidence.log = read_log(cluster.postgres.url)
    saved = cluster.postgres.directory.with_name("checkpoint.json")
    auditor = {"url": cluster.nodes[0].server.url, "token": members.auditor.token}
    with cluster.kingas("audit", "--save", saved, **auditor) as audit:
        output = audit.communicate(timeout=600)[0]
    evidence.audit = (audit.returncode, output)
    evidence.logs |= cluster.logs()
