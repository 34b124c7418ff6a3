"""One run: start the cluster and the clients, strike, wait for recovery, and gather the evidence."""

import time
import traceback
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, field
from random import Random

import psycopg

from tests.support.api import Caller
from tests.system.chaos.client import Crowd
from tests.system.chaos.cluster import Cluster
from tests.system.chaos.evidence import WORD, CatchUp, Evidence, read_log
from tests.system.chaos.members import Browser, Cashier, Members, Watcher
from tests.system.chaos.officers import Scorer, Secretary, Treasurer
from tests.system.chaos.tables import SEE_OUT_S, Table

RECOVER_S = 60
FINISH_S = 2 * SEE_OUT_S
# A delivery that has failed five times is next tried after 81 s, and then after 243 s.
DELIVER_S = 330
SETS_CLOCK_RIGHT = 0.3
# The clients keep their full pace for so long after a fault begins, and before it ends.
BUSY_S = 0.75

_APPENDED = "SELECT (SELECT coalesce(max(position), 0) FROM feed) + (SELECT count(*) FROM outbox)"
_REACHED = """
    SELECT (SELECT position FROM checkpoints WHERE projection = 'ledger'), (SELECT min(position) FROM checkpoints),
        (SELECT position FROM notice_progress)
"""
_UNDELIVERED = """
    SELECT 1 FROM webhooks w JOIN notices n USING (reader)
    WHERE n.id > sent_id OR (w.id, n.id) IN (SELECT webhook, notice FROM webhook_retries) LIMIT 1
"""


@dataclass
class Run:
    evidence: Evidence = field(default_factory=Evidence)
    # Each episode that was run, with the seconds from its end until all worked again.
    recoveries: list = field(default_factory=list)
    retries: dict = field(default_factory=dict)


def simulate(seed, episodes, *, tables=4, command=None, patience_s=RECOVER_S, say=lambda line: None):
    run, random = Run(), Random(seed)
    evidence = run.evidence
    with ExitStack() as stack:
        cluster = Cluster(stack, evidence, command)
        server = cluster.nodes[0].server
        crowd = Crowd(cluster.nodes, evidence, server.staff("frontend"), patience_s)
        stack.callback(crowd.abandoned.set)
        evidence.webhook_secret = crowd.frontend.post("/v1/webhooks", {"url": cluster.to_receiver.url})[
            "secret"
        ]
        evidence.credentials.update(WORD.findall(evidence.webhook_secret))
        members = Members.enrol(server, crowd)
        _subscribe_a_phone(cluster, members.players[-1])
        [evidence.server_key] = (it["key"] for it in server.admin.items("/v1/signing-keys"))
        roles = [Table] * tables + [Cashier, Browser, Watcher, Secretary, Scorer, Treasurer, Treasurer]
        threads = [crowd.spawn(role(crowd, members, random.getrandbits(32)).run) for role in roles]
        _await_recovery(cluster, crowd, "the start")
        for episode in episodes:
            if evidence.stalls:
                break
            try:
                _strike(cluster, crowd, episode)
            except Exception:
                # What has happened so far is still judged, and its logs are kept.
                evidence.stalls.append(f"{episode} could not be carried out: {traceback.format_exc()}")
            healed = time.monotonic()
            with crowd.lull():
                cluster.revive()
            _await_recovery(cluster, crowd, episode)
            run.recoveries.append((episode, time.monotonic() - healed))
            say(f"{episode}: well again after {run.recoveries[-1][1]:.1f} s")
        _finish(cluster, crowd, members, threads)
        run.retries = dict(crowd.retries)
    return run


def _subscribe_a_phone(cluster, player):
    subscription = cluster.phone.subscription | {"endpoint": cluster.to_phone.url}
    caller = Caller(cluster.nodes[0].server, player.token)
    caller.post(f"/v1/players/{player.id}/push-subscriptions", subscription)
    cluster.evidence.phone_owner = player.id


def _strike(cluster, crowd, episode):
    victims = Random(episode.seed)
    if victims.random() < SETS_CLOCK_RIGHT:
        cluster.set_clock(0)
    with ExitStack() as harm:
        for fault in episode.faults:
            with crowd.lull() if fault.is_alone else nullcontext():
                harm.enter_context(fault.inject(cluster, victims))
        edge_s = min(BUSY_S, episode.seconds / 2)
        time.sleep(edge_s)
        with crowd.lull():
            time.sleep(episode.seconds - 2 * edge_s)
        time.sleep(edge_s)


def _await_recovery(cluster, crowd, after):
    """Everything must work again with no help: the next fault could shake loose what this one had jammed."""
    acknowledged = [node.acknowledged for node in cluster.nodes]
    _await(
        crowd,
        f"commands at both nodes after {after}",
        lambda: all(
            node.acknowledged > count + 3 for node, count in zip(cluster.nodes, acknowledged, strict=True)
        ),
    )
    _await_readers(cluster, crowd, after)


def _await_readers(cluster, crowd, after):
    """Notes how long each reader of the log takes to get what is in it now."""
    began, appended = time.monotonic(), None
    due = {follower: crowd.known[follower.partija] for follower in crowd.subscribers.copy()}
    stored = ("the ledger", "the projections", "the notices")
    behind = {*stored, "the streams"}

    def caught_up():
        nonlocal appended
        there = {"the streams"} if all(follower.last_id >= seq for follower, seq in due.items()) else set()
        with suppress(psycopg.OperationalError):
            appended = appended or cluster.sql(_APPENDED)[0][0]
            there |= {
                name for name, at in zip(stored, cluster.sql(_REACHED)[0], strict=True) if at >= appended
            }
        for reader in behind & there:
            crowd.evidence.catch_ups.append(CatchUp(reader, str(after), time.monotonic() - began))
        behind.difference_update(there)
        return not behind

    if not _holds_within(crowd.patience_s, caught_up):
        for reader in sorted(behind):
            crowd.evidence.stalls.append(f"waited {crowd.patience_s} s in vain for {reader} after {after}")


def _await(crowd, what, condition, within_s=None):
    within_s = within_s or crowd.patience_s
    if not _holds_within(within_s, condition):
        crowd.evidence.stalls.append(f"waited {within_s} s in vain for {what}")


def _holds_within(seconds, condition):
    give_up = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > give_up:
            return False
        time.sleep(0.1)
    return True


def _finish(cluster, crowd, members, threads):
    evidence = cluster.evidence
    cluster.set_clock(0)
    crowd.closing.set()
    _await(crowd, "the last partijas", lambda: not any(it.is_alive() for it in threads), FINISH_S)
    crowd.abandoned.set()
    _await_readers(cluster, crowd, "the last command")
    _await(crowd, "the last deliveries", lambda: not cluster.sql(_UNDELIVERED), DELIVER_S)
    cluster.snapshot()
    evidence.log = read_log(cluster.postgres.url)
    evidence.deliveries = [(it.headers, it.body.decode(), it.answer) for it in cluster.receiver.got]
    evidence.pushes = [(cluster.phone.decrypt(it.body), it.answer) for it in cluster.phone.got]
    auditor = {"url": cluster.nodes[0].server.url, "token": members.auditor.token}
    for number, book in enumerate([[], *(["--club", club.id] for club in members.clubs)]):
        saved = cluster.folder / f"checkpoint-{number}.json"
        with cluster.kingas("audit", *book, "--save", saved, **auditor) as (audit, output):
            evidence.audits.append((audit.wait(600), output.read_text()))
    evidence.logs |= cluster.logs()
