"""The system under test: a Postgres, a Redis and two nodes, with a wire on every connection."""

import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import psycopg

from tests.support.server import ADMIN_KEY, KINGAS, SIGNING_KEY, Server, environment
from tests.support.stores import private_postgres, private_redis
from tests.system.chaos.evidence import read_models
from tests.system.chaos.processes import status
from tests.system.chaos.wire import Wire


@dataclass
class Node:
    name: str
    server: Server
    to_postgres: Wire
    to_redis: Wire
    from_clients: Wire
    ended_by_us: bool = False
    acknowledged: int = 0


class Cluster:
    def __init__(self, stack: ExitStack, evidence, command):
        self.evidence, self._command = evidence, command
        self.postgres = stack.enter_context(private_postgres())
        self.redis = stack.enter_context(private_redis())
        self.nodes = []
        # One node is a single process, and the other a parent with two workers.
        for name, workers in (("a", 1), ("b", 2)):
            to_postgres = stack.enter_context(Wire(self.postgres.url))
            to_redis = stack.enter_context(Wire(self.redis.url, evidence.tap_redis))
            server = Server(
                to_postgres.url,
                to_redis.url,
                workers=workers,
                command=command,
                log_level="debug",
                redis_at_start="optional",
                streams_per_caller=0,
            )
            stack.enter_context(server)
            self.nodes.append(
                Node(name, server, to_postgres, to_redis, stack.enter_context(Wire(server.url)))
            )
        passwords = {urlsplit(store.url).password for store in (self.postgres, self.redis)}
        evidence.credentials |= {ADMIN_KEY, SIGNING_KEY, *passwords}

    def revive(self):
        """Start whatever has ended, as a supervisor would."""
        for store in (self.postgres, self.redis):
            if not status(store.pid):
                store.start()
        self._await_postgres()
        ended = [node for node in self.nodes if node.server.process.poll() is not None]
        for node in ended:
            if not node.ended_by_us:
                self.evidence.stalls.append(f"node {node.name} ended by itself")
            node.ended_by_us = False
            node.server.start(wait=False)
        for node in ended:
            node.server.wait_until_ready()

    def _await_postgres(self):
        give_up = time.monotonic() + 120
        while True:
            try:
                return self.sql("SELECT 1")
            except psycopg.OperationalError:
                if time.monotonic() > give_up:
                    raise
                time.sleep(0.05)

    def sql(self, query, params=None):
        with psycopg.connect(self.postgres.url, autocommit=True) as connection:
            return connection.execute(query, params).fetchall()

    def snapshot(self):
        self.evidence.snapshots.append(read_models(self.postgres.url))

    @contextmanager
    def kingas(self, *arguments, **settings):
        """An operator's command, which is killed if it outlasts the block."""
        with subprocess.Popen(
            [*(self._command or KINGAS), *arguments],
            env=environment(database_url=self.postgres.url, **settings),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def logs(self):
        return {f"node {node.name}": node.server.output() for node in self.nodes} | {
            store.name: store.log.read_text(errors="replace") for store in (self.postgres, self.redis)
        }
