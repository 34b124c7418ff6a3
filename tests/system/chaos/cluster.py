"""The system under test: Postgres with a standby, a Redis and two nodes, with a wire on every connection."""

import os
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.forked import Forked
from tests.support.pushing import PushService
from tests.support.receiver import LOOPBACK, Receiver
from tests.support.server import ADMIN_KEY, SIGNING_KEY, Server, environment
from tests.support.stores import private_redis
from tests.support.timing import Clock
from tests.support.waiting import eventually
from tests.system.chaos.evidence import read_models
from tests.system.chaos.processes import frozen, send, status
from tests.system.chaos.replicas import Replicas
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

    def kill(self):
        self.ended_by_us = True
        with frozen(self.server.process.pid) as family:
            send(signal.SIGKILL, *family)
        self.server.kill()


class Cluster:
    """With a `command` to run in place of `kingas`, no clock can be set and no worker killed."""

    def __init__(self, stack: ExitStack, evidence, command):
        self.evidence, self._command = evidence, command
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kingas-chaos-")))
        self.replicas = Replicas(stack)
        self.sql = self.replicas.sql
        self.redis = stack.enter_context(private_redis())
        self.receiver = stack.enter_context(Receiver())
        self.to_receiver = stack.enter_context(Wire(self.receiver.url))
        self.phone = stack.enter_context(PushService())
        self.to_phone = stack.enter_context(Wire(self.phone.url))
        self._clock, self._ahead_s = Clock(self.folder / "clock"), 0
        self.nodes = []
        # One node is a single process with a clock of its own, and the other a parent with two workers.
        for name, workers, clock in (("a", 1, None if command else self._clock), ("b", 2, None)):
            to_postgres = stack.enter_context(Wire(self.postgres.url))
            to_redis = stack.enter_context(Wire(self.redis.url, evidence.tap_redis))
            server = Server(
                to_postgres.url,
                to_redis.url,
                workers=workers,
                command=command,
                clock=clock,
                forks=True,
                log_level="debug",
                redis_at_start="optional",
                streams_per_caller=0,
                webhook_networks=LOOPBACK,
            )
            stack.enter_context(server)
            self.nodes.append(
                Node(name, server, to_postgres, to_redis, stack.enter_context(Wire(server.url)))
            )
        self._projector, self._projector_log = None, self.folder / "projector"
        self._projector_log.touch()
        stack.callback(lambda: self._projector and self._projector.kill())
        passwords = {urlsplit(store.url).password for store in (self.postgres, self.redis)}
        evidence.credentials |= {ADMIN_KEY, SIGNING_KEY, *passwords}

    @property
    def postgres(self):
        return self.replicas.primary

    def set_clock(self, ahead_s):
        """How far the first node's time of day is ahead of the second's."""
        self._clock.advance(seconds=ahead_s - self._ahead_s)
        self._ahead_s = ahead_s

    def run_projector(self):
        """`kingas project`, on the last node's wire. It runs the ledger and some more until it is killed."""
        if self._projector is None or self._projector.poll() is not None:
            claims = self._projector_log.read_text().count("now runs")
            with self._projector_log.open("ab") as log, Path(os.devnull).open() as nothing:
                how = {"env": environment(database_url=self.nodes[-1].to_postgres.url), "stdin": nothing}
                how |= {"stdout": log, "stderr": log, "timeouts": {"ROUND_EVERY_S": 0.1}}
                self._projector = Forked(["project", "ledger", "scoreboard", "sheets"], **how)
            eventually(lambda: self._projector_log.read_text().count("now runs") > claims, within_s=60)
        return self._projector

    def revive(self):
        """Start whatever has ended, as a supervisor would."""
        if not status(self.redis.pid):
            self.redis.start()
        self.replicas.revive(self._lead_nodes_to)
        ended = [node for node in self.nodes if node.server.process.poll() is not None]
        for node in ended:
            if not node.ended_by_us:
                self.evidence.stalls.append(f"node {node.name} ended by itself")
            node.ended_by_us = False
            node.server.start(wait=False)
        for node in ended:
            node.server.wait_until_ready()

    def _lead_nodes_to(self, url):
        for node in self.nodes:
            node.to_postgres.lead_to(url)

    def snapshot(self):
        self.evidence.snapshots.append(read_models(self.postgres.url))

    @contextmanager
    def kingas(self, *arguments, **settings):
        """An operator's command and the file of its output. It is killed if it outlasts the block."""
        output = self.folder / "output"
        with output.open("wb") as file, Path(os.devnull).open() as nothing:
            env = environment(database_url=self.postgres.url, **settings)
            how = {"env": env, "stdin": nothing, "stdout": file, "stderr": file}
            if self._command:
                process = subprocess.Popen([*self._command, *arguments], **how)
            else:
                process = Forked(arguments, **how)
        try:
            yield process, output
        finally:
            process.kill()
            process.wait()

    def logs(self):
        stores = {"Postgres": self.postgres, "the standby": self.replicas.standby, "Redis": self.redis}
        files = {name: store.log for name, store in stores.items()} | {"the projector": self._projector_log}
        return {f"node {node.name}": node.server.output() for node in self.nodes} | {
            name: file.read_text(errors="replace") for name, file in files.items()
        }
