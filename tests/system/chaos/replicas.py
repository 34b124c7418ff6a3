"""A primary Postgres and its synchronous standby, which change places at a failover."""

import shutil
import signal
import subprocess
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import psycopg

from kingas_local import Postgres, scratch_data_dir
from tests.support.programs import program
from tests.support.stores import make_signing_in_cheap
from tests.support.waiting import eventually
from tests.system.chaos.processes import children, frozen, send, status

# A killed process leaves the kernel's cache intact, so fsync would only cost time.
SETTINGS = {"fsync": "off", "shared_buffers": "32MB", "wal_keep_size": "1GB"}
# How soon a standby looks for its primary again. No write is taken until it has.
SETTINGS |= {"wal_retrieve_retry_interval": "200ms"}


class Replicas:
    def __init__(self, stack: ExitStack):
        directory = stack.enter_context(scratch_data_dir())
        self.primary, self.standby = (Postgres(directory / name, SETTINGS) for name in ("first", "second"))
        self._connection, self._primary_is_lost = None, False
        stack.callback(self._end)
        self._pair_up()

    def _pair_up(self):
        self.primary.start()
        make_signing_in_cheap(self.primary.url)
        # The standby must have this too, or it would wait for nobody once it is promoted.
        self.sql("ALTER SYSTEM SET synchronous_standby_names = 'ANY 1 (*)'")
        self._copy_primary()
        self.sql("SELECT pg_reload_conf()")

    def sql(self, query):
        """At the primary. The connection is kept, since this is asked many times a second."""
        if self._connection:
            with suppress(psycopg.OperationalError):
                return self._fetch(query)
            self._connection.close()
        self._connection = psycopg.connect(self.primary.url, autocommit=True)
        return self._fetch(query)

    def _fetch(self, query):
        cursor = self._connection.execute(query)
        return cursor.fetchall() if cursor.description else None

    def lose_primary(self):
        self._primary_is_lost = True
        _destroy(self.primary)

    def lose_both(self):
        _destroy(self.standby)
        _destroy(self.primary)

    def begin_anew(self, restored):
        """With the cluster in another directory, which gets the port and the password that the nodes know."""
        home, password = self.primary.directory, urlsplit(self.primary.url).password
        shutil.rmtree(home / "data")
        for name in ("data", "password"):
            shutil.move(restored / name, home / name)
        self.primary.start()
        self.sql(f"ALTER ROLE kingas PASSWORD '{password}'")
        (home / "password").write_text(password)
        self._pair_up()

    def revive(self, lead_to):
        """Start what has ended, or promote the standby. `lead_to` is then told the new primary's URL."""
        if self._primary_is_lost:
            self.primary, self.standby, self._primary_is_lost = self.standby, self.primary, False
            # The nodes are led there first, so that they also meet a server that takes no writes yet.
            lead_to(self.primary.url)
            assert self.sql("SELECT pg_promote()") == [(True,)]
            assert self.sql("SHOW synchronous_standby_names") != [("",)]
            self._copy_primary()
        elif not status(self.primary.pid):
            self.primary.start()
        eventually(self._answers, within_s=120)

    def _answers(self):
        with suppress(psycopg.OperationalError):
            return self.sql("SELECT 1")

    def _copy_primary(self):
        data = self.standby.directory / "data"
        shutil.rmtree(data, ignore_errors=True)
        options = ["--checkpoint=fast", "--no-sync", "--no-manifest", "--write-recovery-conf"]
        subprocess.run(
            [program("pg_basebackup"), f"--dbname={self.primary.url}", f"--pgdata={data}", *options],
            check=True,
        )
        shutil.copy(self.primary.directory / "password", self.standby.directory)
        self.standby.start()

    def _end(self):
        if self._connection:
            self._connection.close()
        for postgres in (self.primary, self.standby):
            if postgres.running:
                _destroy(postgres)


def _destroy(postgres):
    """For good. The postmaster alone is let quit, or its shared memory would be left behind."""
    with frozen(postgres.pid) as (postmaster, *others):
        send(signal.SIGKILL, *others)
        send(signal.SIGQUIT, postmaster)
    # It may still take a connection, and would wait a minute for that to begin.
    eventually(lambda: send(signal.SIGKILL, *children(postmaster)) or not status(postmaster))
    postgres.stop()
