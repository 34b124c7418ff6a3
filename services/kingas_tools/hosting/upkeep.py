"""The chores of a server that has a data directory: backups, their drill, and its programs' updates."""

import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
import psycopg

from kingas_domain.canonical import digest
from kingas_domain.errors import UserError
from kingas_domain.receipt import Signer
from kingas_local import backup_stream, conda
from kingas_local.backup import KeyFile
from kingas_local.data_dir import write_private
from kingas_local.postgres import cluster_version
from kingas_local.restic import WORK_S, NoRepositoryError, Repository
from kingas_server.core.settings import Settings
from kingas_server.monitoring.logs import describe
from kingas_server.operations.machine import FILE, Backups, Machine, read_machine
from kingas_tools.hosting.settings import Hosting
from kingas_tools.hosting.upgrade import delete_old_copies

log = logging.getLogger("kingas.upkeep")

RETRY_S, UPDATE_ROUND_S = 300, 3600
DAY, WEEK = timedelta(days=1), timedelta(days=7)
DRILL = "drill"


class Upkeep:
    def __init__(
        self, data_dir: Path, url: str, settings: Settings, hosting: Hosting, *, has_database: bool
    ) -> None:
        self._data_dir, self._settings, self._hosting = data_dir, settings, hosting
        self._ending, self._writing = threading.Event(), threading.Lock()
        self._drill: subprocess.Popen[str] | None = None
        before, https, backups = read_machine(data_dir) or Machine(), hosting.https, None
        if repository := hosting.repository:
            backups = Backups(str(repository), hosting.backup_every_s, repository.is_beside(data_dir), _now())
            if (last := before.backups) and last.repository == backups.repository:
                backups.since, backups.current_at, backups.state = last.since, last.current_at, last.state
                # A drill that failed is repeated at once.
                backups.drilled_at = None if last.drill_failure else last.drilled_at
                backups.drill_failure = last.drill_failure
        domain, acme_url = (https.domain, https.acme_url) if https else (None, None)
        self._machine = Machine(url, has_database, domain, acme_url, backups, before.updated_at or _now())

    @contextmanager
    def running(self) -> Iterator[None]:
        self._note()
        threading.Thread(target=self._keep_updating, daemon=True).start()
        (saver := threading.Thread(target=self._keep_saving, daemon=True)).start()
        try:
            yield
        finally:
            self._ending.set()
            # A step may have been about to begin, so once may not be enough.
            for _ in range(50):
                if repository := self._hosting.repository:
                    repository.interrupt()
                if drill := self._drill:
                    drill.terminate()
                saver.join(0.2)
                if not saver.is_alive():
                    break

    def _note(self) -> None:
        # On a full disk the notes go stale, which `doctor` sees too.
        with self._writing, suppress(OSError):
            write_private(self._data_dir / FILE, msgspec.json.encode(self._machine))

    def _attempt(self, what: str, chore: Callable[[], None]) -> str | None:
        """Gives the cause of a failure."""
        try:
            chore()
        except Exception as error:
            cause = str(error) if isinstance(error, UserError) else describe(error)
            if not self._ending.is_set():
                log.error("%s failed: %s", what, cause)
            return cause
        return None

    def _keep_updating(self) -> None:
        machine = self._machine
        while not self._ending.is_set():
            self._attempt("Deleting old backups", lambda: delete_old_copies(self._data_dir))
            if _now() - (machine.updated_at or _now()) > WEEK:
                failed = self._attempt("Updating the programs", conda.update)
                machine.updated_at = _now() - (WEEK - DAY if failed else timedelta())
                machine.outdated = conda.outdated()
                self._note()
            self._ending.wait(UPDATE_ROUND_S)

    def _keep_saving(self) -> None:
        repository, backups = self._hosting.repository, self._machine.backups
        # The solver is compiled at a start, and a small machine has no room for a drill beside that.
        may_drill = bool(backups and backups.drill_failure)
        while repository and backups:
            failure = self._attempt("The backup", lambda: self._save(repository, backups))
            if self._ending.is_set():
                return
            backups.failure = failure
            self._note()
            pause = DAY if backups.drill_failure else WEEK
            if may_drill and not failure and (not backups.drilled_at or _now() - backups.drilled_at > pause):
                drill_failure = self._attempt("The drill", lambda: self._rehearse(repository))
                if self._ending.is_set():
                    return
                backups.drilled_at, backups.drill_failure = _now(), drill_failure
                self._note()
                if not drill_failure:
                    self._attempt("Pruning the backups", lambda: repository.thin(prune=True))
            may_drill = True
            if self._ending.wait(min(backups.every_s, RETRY_S) if failure else backups.every_s):
                return

    def _save(self, repository: Repository, backups: Backups) -> None:
        settings, began = self._settings, _now()
        with psycopg.connect(settings.database_url, autocommit=True) as connection:
            # Whatever writes takes a transaction id, and so changes this.
            [(written,)] = connection.execute("SELECT pg_current_snapshot()::text").fetchall()
            ours = {key for (key,) in connection.execute("SELECT key FROM signing_keys")}
        state = digest([written, settings.admin_key, settings.signing_key])
        try:
            snapshots = repository.snapshots()
        except NoRepositoryError:
            repository.create()
            snapshots = []
        # New backups of an empty server would push out those of the lost one.
        # Any of ours will do: after a restore of an older backup, the newest may have a later signing key.
        if snapshots and ours.isdisjoint(tag for it in snapshots for tag in it.tags):
            raise UserError(
                f"{repository} holds another server's backups. Restore them with `kingas restore --from`, "
                "or name another repository"
            )
        if state != backups.state or not snapshots:
            keys: dict[KeyFile, bytes] = {
                "admin.key": f"{settings.admin_key}\n".encode(),
                "signing.key": f"{settings.signing_key}\n".encode(),
            }
            source = backup_stream.source(
                settings.database_url, cluster_version(self._data_dir / "postgres"), keys
            )
            repository.save(Signer(bytes.fromhex(settings.signing_key)).key, source)
            log.info("Saved a backup to %s", repository)
            repository.thin(prune=False)
        backups.state, backups.current_at = state, began

    def _rehearse(self, repository: Repository) -> None:
        scratch = self._data_dir / DRILL
        shutil.rmtree(scratch, ignore_errors=True)
        with psycopg.connect(self._settings.database_url, autocommit=True) as connection:
            [(size,)] = connection.execute("SELECT pg_database_size(current_database())").fetchall()
        # The file, the restored database and its log must not fill the disk under the live one.
        if shutil.disk_usage(self._data_dir).free < 3 * size + 2**28:
            raise UserError("the disk has no room for a second copy of the database")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("KINGAS_")}
        environment |= {
            "KINGAS_BACKUP_TO": repository.location,
            "KINGAS_BACKUP_PASSWORD": repository.password,
        }
        command = [sys.executable, "-P", "-m", "kingas_tools.hosting.drill", str(scratch)]
        pipe = subprocess.PIPE
        try:
            with subprocess.Popen(
                command, env=environment, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe, text=True
            ) as drill:
                self._drill, overdue = drill, threading.Timer(WORK_S, drill.terminate)
                overdue.daemon = True
                overdue.start()
                assert drill.stderr is not None
                last = (drill.stderr.read().strip().splitlines() or ["it was stopped"])[-1]
                status = drill.wait()
                overdue.cancel()
        finally:
            self._drill = None
            shutil.rmtree(scratch, ignore_errors=True)
        if status == -signal.SIGKILL:
            raise UserError("it was killed, as happens when the machine runs out of memory")
        if status:
            raise UserError(last[:500])
        log.info("The newest backup was restored and audited")


def _now() -> datetime:
    return datetime.now(UTC)
