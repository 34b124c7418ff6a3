"""`kingas serve` as a real process."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http.cookiejar import CookieJar, DefaultCookiePolicy
from pathlib import Path

import httpx
import psycopg

from kingas_domain.timestamps import from_ms, to_ms
from kingas_local.server import free_port
from kingas_projections.registry import PROJECTIONS
from tests.support.api import Caller
from tests.support.forked import Forked
from tests.support.waiting import eventually

KINGAS = [sys.executable, "-m", "kingas_tools"]
ADMIN_KEY = "an-admin-key-for-tests-0123456789abcdef"
SIGNING_KEY = bytes(range(32)).hex()


def environment(**settings):
    """This process's variables without its KINGAS_* ones, and with `rate_limit=5` as KINGAS_RATE_LIMIT=5."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("KINGAS_")}
    return kept | {
        f"KINGAS_{name.upper()}": str(value) for name, value in settings.items() if value is not None
    }


def run_kingas(*arguments, timeout=120, cwd=".", stdin="", env=None, **settings):
    """Like `subprocess.run` with its output captured as text. `env` adds variables; the rest are settings."""
    reading, writing = os.pipe()
    threading.Thread(target=_feed, args=(writing, stdin), daemon=True).start()
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as error:
        with os.fdopen(reading) as source:
            env = environment(**settings) | (env or {})
            process = Forked(arguments, env=env, cwd=cwd, stdin=source, stdout=out, stderr=error)
        try:
            return subprocess.CompletedProcess(process.args, process.wait(timeout), _text(out), _text(error))
        finally:
            process.kill()


def _feed(descriptor, text):
    with suppress(BrokenPipeError), os.fdopen(descriptor, "wb") as pipe:
        pipe.write(text.encode())


def _text(file):
    file.seek(0)
    return file.read().decode()


class Server:
    """Started and stopped as a context manager. Other keywords are settings, and None leaves one unset.

    It is forked from the launcher, unless a `command` such as KINGAS is given. Only a forked node takes a
    `clock` or `timeouts`, which tests/support/timing.py describes, or `forks`, which is `Forked`'s.
    """

    def __init__(
        self,
        database_url,
        redis_url,
        *,
        workers=1,
        command=None,
        clock=None,
        timeouts=None,
        forks=False,
        **settings,
    ):
        assert not ((clock or timeouts) and (command or workers > 1))
        defaults = {"admin_key": ADMIN_KEY, "signing_key": SIGNING_KEY, "rate_limit": 0}
        self.settings = defaults | {"database_url": database_url, "redis_url": redis_url} | settings
        self.database_url, self.redis_url = database_url, redis_url
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process, self.clock = None, clock
        # Those that `caught_up` waits for. An older release runs fewer.
        self.projections = set(PROJECTIONS)
        # Nothing here speaks TLS, and loading the certificates would take longer than many a test.
        limits = httpx.Limits(max_connections=None)
        # All callers share this client, so it keeps nobody's cookies.
        jar = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
        self.http = httpx.Client(
            base_url=self.url, timeout=60, limits=limits, cookies=jar, verify=False, trust_env=False
        )
        self.anonymous = Caller(self)
        self.admin = Caller(self, self.settings["admin_key"], "admin")
        self._command, self._forking = command, {"timeouts": timeouts, "forks": forks}
        self._arguments = ["serve", "--port", str(self.port), "--workers", str(workers)]
        self._folder = tempfile.TemporaryDirectory(prefix="kingas-test-")
        self._output = Path(self._folder.name) / "output"

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
            self.stop()
        self.http.close()
        self._folder.cleanup()

    def start(self, wait=True):
        """Also after `stop` or `kill`, on the same port."""
        with self._output.open("ab") as output, Path(os.devnull).open() as nothing:
            how = {"env": environment(**self.settings), "stdin": nothing, "stdout": output, "stderr": output}
            if self._command:
                self.process = subprocess.Popen([*self._command, *self._arguments], **how)
            else:
                self.process = Forked(self._arguments, clock=self.clock, **self._forking, **how)
        if wait:
            self.wait_until_ready()
        return self

    def wait_until_ready(self):
        def ready():
            if self.process.poll() is not None:
                raise RuntimeError(f"The server ended:\n{self.output()}")
            try:
                return self.http.get("/health/ready").is_success
            except httpx.TransportError:
                return False

        # A first start may have to fetch the embedded servers.
        eventually(ready, within_s=300)

    def stop(self):
        """SIGTERM. Gives the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def now(self):
        """The node's time of day."""
        return from_ms((self.clock or time).time_ns() // 1_000_000)

    def tells_the_time(self):
        """Wait until the Date header, which is renewed once a second, has followed a jump of the clock."""

        def lag_ms():
            told = parsedate_to_datetime(self.http.get("/health/live").headers["date"])
            return to_ms(self.now()) - 1000 * told.timestamp()

        eventually(lambda: lag_ms() < 2000)

    def output(self):
        """All that the server has printed and logged."""
        return self._output.read_text()

    def sql(self, query, params=None):
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            cursor = connection.execute(query, params)
            return cursor.fetchall() if cursor.description else None

    def run(self, *arguments, **settings):
        """A `kingas` command with this server's stores, its URL and the admin's token."""
        return run_kingas(
            *arguments, **self.settings | {"url": self.url, "token": self.admin.token} | settings
        )

    def player(self, name="Ona"):
        made = self.admin.post("/v1/players", {"name": name})
        return Caller(self, made["token"], made["id"])

    def staff(self, role, name=None):
        made = self.admin.post("/v1/keys", {"role": role, "name": name or role})
        return Caller(self, made["token"], made["id"])

    def metrics(self):
        lines = self.http.get("/metrics").text.splitlines()
        return {
            name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if line[0] != "#")
        }

    def caught_up(self):
        """Wait until every projection holds all that has been committed."""
        behind = """
            SELECT projection FROM checkpoints
            WHERE position < (SELECT coalesce(max(position), 0) FROM feed) OR EXISTS (TABLE outbox)
        """
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            eventually(
                lambda: self.projections.isdisjoint(it for (it,) in connection.execute(behind)), within_s=60
            )
