"""The faults. Each is a generator: it does its harm, yields while the harm lasts, and undoes what it can."""

import re
import signal
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from hashlib import sha256

import redis

from tests.support.waiting import eventually
from tests.system.chaos.processes import children, crash, frozen, heavy_workers_of, send
from tests.system.chaos.restoring import lose_and_restore

# In the order in which overlapping faults begin: each finds in working order what it needs to begin.
TARGETS = (
    *("planner", "clocks", "feed", "projector", "projections", "receiver", "phone", "heavy work"),
    *("node", "network", "redis", "standby", "postgres", "everything"),
)
# What ANALYZE leaves behind of a table that was emptied, had one row, or had far more: pages and rows.
STALE_STATISTICS = ((50, 0), (1, 1), (1, 1_000_000))
# The hash of a payment's envelope, and its members before and after the first digit of its amount.
_PAYMENT = re.compile(
    rb'\{"hash":"[0-9a-f]{64}",("at":"[^"]+","data":\{"amount":)(\d)([^{}]+\}[^{}]+payment_recorded"\})'
)
FAULTS = []


@dataclass(frozen=True)
class Fault:
    name: str
    target: str
    # Whether it matters how long this lasts.
    lasting: bool
    inject: object

    @property
    def is_alone(self):
        return self.target == "everything"


def fault(target, lasting=False):
    def register(inject):
        FAULTS.append(Fault(inject.__name__.replace("_", " "), target, lasting, contextmanager(inject)))

    return register


@fault("node")
def kill_a_node(cluster, random):
    random.choice(cluster.nodes).kill()
    yield


@fault("node")
def stop_a_node(cluster, random):
    node = random.choice(cluster.nodes)
    node.ended_by_us = True
    node.server.process.terminate()
    yield
    if (code := node.server.process.wait(60)) != 0:
        cluster.evidence.stalls.append(f"node {node.name} answered SIGTERM with exit status {code}")


@fault("node")
def kill_a_worker(cluster, random):
    workers = eventually(lambda: children(cluster.nodes[-1].server.process.pid))
    send(signal.SIGKILL, random.choice(workers))
    yield


@fault("node", lasting=True)
def freeze_a_node(cluster, random):
    with frozen(random.choice(cluster.nodes).server.process.pid):
        yield


@contextmanager
def _heavy_work_frozen(cluster):
    """Such a process starts with its first job, and the treasurers keep giving them some."""
    nodes = [node.server.process.pid for node in cluster.nodes]
    pids = eventually(lambda: time.sleep(0.1) or [it for node in nodes for it in heavy_workers_of(node)], 60)
    with ExitStack() as stack:
        for pid in pids:
            stack.enter_context(frozen(pid))
        yield pids


@fault("heavy work", lasting=True)
def freeze_the_heavy_work(cluster, random):
    with _heavy_work_frozen(cluster):
        yield


@fault("heavy work", lasting=True)
def kill_the_heavy_work(cluster, random):
    """It is frozen first, so that it dies with a job in hand."""
    with _heavy_work_frozen(cluster) as pids:
        yield
        send(signal.SIGKILL, *pids)


@fault("everything")
def restore_from_the_repository(cluster, random):
    lose_and_restore(cluster, random)
    yield


@fault("postgres")
def crash_postgres(cluster, random):
    crash(cluster.postgres)
    yield


@fault("postgres")
def kill_a_backend(cluster, random):
    """Postgres then recovers by itself, under the same postmaster."""
    backends = cluster.sql("SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend'")
    ours = set(children(cluster.postgres.pid))
    send(signal.SIGKILL, random.choice([pid for (pid,) in backends if pid in ours]))
    yield


@fault("postgres")
def end_every_session(cluster, random):
    cluster.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'kingas'")
    yield


@fault("postgres", lasting=True)
def freeze_postgres(cluster, random):
    with frozen(cluster.postgres.pid):
        yield


@fault("postgres", lasting=True)
def fail_over(cluster, random):
    """The primary never comes back. The standby is promoted, and gets a standby of its own."""
    cluster.replicas.lose_primary()
    yield


@fault("standby", lasting=True)
def kill_the_standby(cluster, random):
    standby = cluster.replicas.standby
    crash(standby)
    yield
    standby.start()


@fault("standby", lasting=True)
def freeze_the_standby(cluster, random):
    with frozen(cluster.replicas.standby.pid):
        yield


@fault("planner")
def make_statistics_stale(cluster, random):
    """They stay so until autovacuum comes by."""
    pages, rows = random.choice(STALE_STATISTICS)
    ours = "relnamespace = 'public'::regnamespace"
    cluster.sql(f"DELETE FROM pg_statistic WHERE starelid IN (SELECT oid FROM pg_class WHERE {ours})")
    cluster.sql(f"UPDATE pg_class SET relpages = {pages}, reltuples = {rows} WHERE {ours}")
    yield


@fault("clocks")
def skew_a_clock(cluster, random):
    """It jumps, and stays wrong until some later episode begins."""
    cluster.set_clock(random.choice([-1, 1]) * random.uniform(2, 8))
    yield


@fault("feed")
def forge_payments_in_redis(cluster, random):
    """Redis gets each payment with another amount, under the hash that goes with it."""
    forged = cluster.evidence.forged

    def forge(found):
        before, digit, after = found.groups()
        members = before + (b"8" if digit == b"9" else b"9") + after
        forged.append(members.decode())
        return b'{"hash":"%s",%s' % (sha256(b"{" + members).hexdigest().encode(), members)

    with ExitStack() as stack:
        count = len(forged)
        for node in cluster.nodes:
            stack.enter_context(node.to_redis.altering(lambda chunk: _PAYMENT.sub(forge, chunk)))
        eventually(lambda: len(forged) > count, within_s=60)
        yield


@fault("receiver", lasting=True)
def refuse_webhooks(cluster, random):
    cluster.receiver.answer = 500
    yield
    cluster.receiver.answer = 204


@fault("receiver", lasting=True)
def delay_webhooks(cluster, random):
    with cluster.to_receiver.stalled():
        yield


@fault("phone", lasting=True)
def refuse_pushes(cluster, random):
    cluster.phone.answer = random.choice([429, 500])
    yield
    cluster.phone.answer = 201


@fault("phone", lasting=True)
def delay_pushes(cluster, random):
    with cluster.to_phone.stalled():
        yield


@fault("redis", lasting=True)
def kill_redis(cluster, random):
    cluster.redis.kill()
    yield


@fault("redis", lasting=True)
def freeze_redis(cluster, random):
    with frozen(cluster.redis.pid):
        yield


@contextmanager
def _behind_the_readers(cluster, random):
    """Redis, while one node is held back from it: a reader that is up to date would miss nothing."""
    with random.choice(cluster.nodes).to_redis.stalled(), redis.from_url(cluster.redis.url) as client:
        yield client


@fault("redis")
def flush_redis(cluster, random):
    with _behind_the_readers(cluster, random) as client:
        yield
        client.flushall()


@fault("redis")
def trim_redis(cluster, random):
    with _behind_the_readers(cluster, random) as client:
        yield
        for key in client.scan_iter():
            client.xtrim(key, maxlen=1, approximate=False)


@fault("network")
def cut_every_connection(cluster, random):
    cluster.to_receiver.cut()
    cluster.to_phone.cut()
    for node in cluster.nodes:
        for wire in (node.from_clients, node.to_postgres, node.to_redis):
            wire.cut()
    yield


@fault("network")
def lose_answers_to_clients(cluster, random):
    with ExitStack() as stack:
        for node in cluster.nodes:
            stack.enter_context(node.from_clients.losing_answers())
        yield


@fault("network")
def lose_answers_from_postgres(cluster, random):
    with random.choice(cluster.nodes).to_postgres.losing_answers():
        yield


@fault("network", lasting=True)
def delay_requests(cluster, random):
    with random.choice(cluster.nodes).from_clients.stalled():
        yield


@fault("network", lasting=True)
def part_a_node_from_postgres(cluster, random):
    with random.choice(cluster.nodes).to_postgres.stalled():
        yield


@fault("projector")
def kill_the_projector(cluster, random):
    """The nodes must take its projections back: only the next fault of a projector starts another."""
    projector = cluster.run_projector()
    projector.kill()
    projector.wait()
    yield


@fault("projector", lasting=True)
def freeze_the_projector(cluster, random):
    with frozen(cluster.run_projector().pid):
        yield


@fault("projections")
def rebuild_projections(cluster, random):
    cluster.snapshot()
    with _rebuilding(cluster) as (rebuild, file):
        yield
        rebuild.wait(120)
    output = file.read_text()
    cluster.evidence.logs[f"rebuild {len(cluster.evidence.snapshots)}"] = output
    # It may lose its connection to another fault, but must then say so.
    if rebuild.returncode != 0 and "Cannot use Postgres" not in output:
        cluster.evidence.stalls.append(f"a rebuild failed: {output}")


@fault("projections")
def kill_a_rebuild(cluster, random):
    cluster.snapshot()
    with _rebuilding(cluster) as (rebuild, _):
        time.sleep(random.uniform(0, 0.2))
        rebuild.kill()
        yield


@contextmanager
def _rebuilding(cluster):
    """A rebuild that is at work, and the file of its output."""
    folding = "SELECT 1 FROM pg_class WHERE relpersistence = 't' AND oid > {}"
    [(newest,)] = cluster.sql("SELECT max(oid) FROM pg_class")
    with cluster.kingas("rebuild") as (rebuild, file):
        eventually(lambda: rebuild.poll() is not None or cluster.sql(folding.format(newest)), within_s=60)
        yield rebuild, file
