"""The faults. Each is a generator: it does its harm, yields while the harm lasts, and undoes what it can."""

import signal
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import redis

from tests.support.waiting import eventually
from tests.system.chaos.processes import children, crash, frozen, send, workers_of

# In the order in which overlapping faults begin: each finds in working order what it needs to begin.
TARGETS = ("projections", "node", "network", "redis", "postgres")
FAULTS = []


@dataclass(frozen=True)
class Fault:
    name: str
    target: str
    # Whether it matters how long this lasts.
    lasting: bool
    inject: object


def fault(target, lasting=False):
    def register(inject):
        FAULTS.append(Fault(inject.__name__.replace("_", " "), target, lasting, contextmanager(inject)))

    return register


@fault("node")
def kill_a_node(cluster, random):
    node = random.choice(cluster.nodes)
    node.ended_by_us = True
    with frozen(node.server.process.pid) as family:
        send(signal.SIGKILL, *family)
    node.server.kill()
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
    workers = eventually(lambda: workers_of(cluster.nodes[-1].server.process.pid))
    send(signal.SIGKILL, random.choice(workers))
    yield


@fault("node", lasting=True)
def freeze_a_node(cluster, random):
    with frozen(random.choice(cluster.nodes).server.process.pid):
        yield


@fault("postgres")
def crash_postgres(cluster, random):
    crash(cluster.postgres)
    yield


@fault("postgres")
def kill_a_backend(cluster, random):
    """Postgres then recovers by itself, under the same postmaster."""
    backends = cluster.sql("SELECT pid FROM pg_stat_activity WHERE application_name = 'kingas' ORDER BY pid")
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


@fault("projections")
def rebuild_projections(cluster, random):
    cluster.snapshot()
    with _rebuilding(cluster) as rebuild:
        yield
        output = rebuild.communicate(timeout=120)[0]
    cluster.evidence.logs[f"rebuild {len(cluster.evidence.snapshots)}"] = output
    # It may lose its connection to another fault, but must then say so.
    if rebuild.returncode != 0 and "Cannot use Postgres" not in output:
        cluster.evidence.stalls.append(f"a rebuild failed: {output}")


@fault("projections")
def kill_a_rebuild(cluster, random):
    cluster.snapshot()
    with _rebuilding(cluster) as rebuild:
        rebuild.kill()
        yield


@contextmanager
def _rebuilding(cluster):
    """A rebuild that has done one projection, and is at work on the next."""
    with cluster.kingas("rebuild") as rebuild:
        if not (line := rebuild.stdout.readline()).startswith("Rebuilt"):
            cluster.evidence.stalls.append(f"a rebuild did not begin: {line}")
        yield rebuild
