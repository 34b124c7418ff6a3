"""What is wrong with a server, and what to do about it, in plain sentences."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx
from cryptography import x509

from kingas_client.wire.health import Diagnosis, Finding, FindingCode
from kingas_domain.timestamps import to_ms
from kingas_server.operations.health import Health
from kingas_server.operations.machine import Backups, Machine, read_machine
from kingas_store.database import PROBE_S, Database
from kingas_store.now import now

MOST_DRIFT_S = 10
LEAST_FREE, LEAST_FREE_SHARE, PLENTY_FREE = 2**29, 0.1, 20 * 2**30
# What a backup may take, and the time by which a weekly drill is overdue.
BACKUP_GRACE, DRILL_OVERDUE = timedelta(hours=1), timedelta(days=9)

_TEXTS: dict[FindingCode, tuple[str, str]] = {
    "no_backup": (
        "No backup is made off this machine, or anywhere else. If its disk is lost, so are the books.",
        "Set KINGAS_BACKUP_TO and KINGAS_BACKUP_PASSWORD, or run `sudo kingas install --backup-to REPOSITORY`.",
    ),
    "backup_beside": (
        "There is no backup off this machine: {} would be lost with it.",
        "Name an S3 or SFTP repository in KINGAS_BACKUP_TO, or in `sudo kingas install --backup-to`.",
    ),
    "backup_failed": (
        "The last backup failed: {}.",
        "Mend that. The server tries again within five minutes.",
    ),
    "backup_old": ("Nothing has been backed up since {}.", "Restart the server, and read its log."),
    "drill_failed": (
        "The last drill failed, so the newest backup may not bring the books back: {}.",
        "Save a copy with `kingas backup`, run `kingas audit`, and then restart the server to repeat the drill.",
    ),
    "drill_overdue": (
        "No backup has been tried in a drill since {}.",
        "Restart the server, and read its log.",
    ),
    "disk_full": (
        "The disk is nearly full: {} MB is free. On a full disk nobody can play.",
        "Delete what is not needed, or make the disk larger.",
    ),
    "no_certificate": (
        "There is no certificate for {} yet, so browsers cannot connect.",
        "See that the name points at this machine, and that ports 80 and 443 are open. caddy/server.log says more.",
    ),
    "certificate_expiring": (
        "The certificate expires at {}, and should have been renewed by now.",
        "See that the name points at this machine, and that ports 80 and 443 are open. caddy/server.log says more.",
    ),
    "clock_adrift": (
        "The clock is off by {} seconds, so turns and periods are timed wrongly.",
        "Turn on time synchronisation: `sudo timedatectl set-ntp true`.",
    ),
    "projection_stopped": (
        "The projection {} has stopped at an event that it cannot apply.",
        "Read the server's log, upgrade Kingas, and run `kingas rebuild`.",
    ),
    "projection_behind": (
        "The projection {} is behind, so lists and balances are out of date.",
        "Wait a minute. If it stays so, see whether the machine is overloaded, and restart the server.",
    ),
    "redis_down": ("Redis does not answer, so live updates are slow.", "Start it. Play goes on meanwhile."),
    "standby_missing": ("Postgres has no synchronous standby, so nothing can be saved.", "Start a standby."),
    "restart_needed": ("A newer release of {} has been downloaded.", "Restart the server to use it."),
}


def _finding(code: FindingCode, about: object = "") -> Finding:
    if isinstance(about, datetime):
        about = f"{about.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    problem, advice = _TEXTS[code]
    return Finding(code, str(about), problem.format(str(about).rstrip(".")), advice)


class Doctor:
    def __init__(self, data_dir: Path | None, health: Health, database: Database) -> None:
        self._data_dir, self._health, self._database = data_dir, health, database

    async def diagnose(self) -> Diagnosis:
        machine = await asyncio.to_thread(read_machine, self._data_dir) if self._data_dir else None
        findings = []
        if self._data_dir and machine:
            findings = await asyncio.to_thread(examine, self._data_dir, machine)
        ready = await self._health.readiness()
        findings += [_finding("projection_stopped", name) for name in ready.stopped_projections]
        findings += [
            _finding("projection_behind", it) for it in ready.behind_s if it not in ready.stopped_projections
        ]
        findings += [] if ready.redis else [_finding("redis_down")]
        findings += [_finding("standby_missing")] if ready.standby_missing else []
        if (drift := await self._drift_s(machine.acme_url if machine else None)) > MOST_DRIFT_S:
            findings.append(_finding("clock_adrift", round(drift)))
        backups = machine.backups if machine else None
        return Diagnosis(
            findings,
            backups.current_at if backups else None,
            backups.drilled_at if backups and not backups.drill_failure else None,
        )

    async def _drift_s(self, acme_url: str | None) -> float:
        """Against Postgres, and against the CA, which is the one other machine that every public server asks."""
        began = _seconds()
        [(theirs,)] = await self._database.read(
            "SELECT extract(epoch FROM clock_timestamp())::float8", seconds=PROBE_S
        )
        drift = _outside(theirs, began, _seconds())
        if acme_url:
            with suppress(httpx.HTTPError, KeyError, ValueError):
                # Only the time is taken from the answer, and a wrong clock would fail the certificate's check.
                async with httpx.AsyncClient(timeout=5, verify=False) as client:
                    began = _seconds()
                    theirs = parsedate_to_datetime((await client.head(acme_url)).headers["date"]).timestamp()
                    drift = max(drift, _outside(theirs, began, _seconds()))
        return drift


def _seconds() -> float:
    return to_ms(now()) / 1000


def _outside(moment: float, began: float, ended: float) -> float:
    return max(began - moment, moment - ended, 0)


def examine(data_dir: Path, machine: Machine) -> list[Finding]:
    """What the data directory shows, even while no server runs."""
    findings, today = list[Finding](), datetime.now(UTC)
    if machine.backups:
        findings += _of_backups(machine.backups, today)
    elif machine.has_database:
        findings.append(_finding("no_backup"))
    disk = shutil.disk_usage(data_dir)
    if disk.free < max(LEAST_FREE, min(disk.total * LEAST_FREE_SHARE, PLENTY_FREE)):
        findings.append(_finding("disk_full", disk.free // 2**20))
    if machine.domain:
        findings += _of_certificate(data_dir / "caddy", machine.domain, today)
    if machine.outdated:
        findings.append(_finding("restart_needed", ", ".join(machine.outdated)))
    return findings


def _of_backups(backups: Backups, today: datetime) -> Iterator[Finding]:
    if backups.is_beside:
        yield _finding("backup_beside", backups.repository)
    current_at, drilled_at = backups.current_at or backups.since, backups.drilled_at or backups.since
    if backups.failure:
        yield _finding("backup_failed", backups.failure)
    elif today - current_at > timedelta(seconds=backups.every_s) + BACKUP_GRACE:
        yield _finding("backup_old", current_at)
    if backups.drill_failure:
        yield _finding("drill_failed", backups.drill_failure)
    elif not backups.failure and today - drilled_at > DRILL_OVERDUE + timedelta(seconds=backups.every_s):
        yield _finding("drill_overdue", drilled_at)


def _of_certificate(storage: Path, domain: str, today: datetime) -> Iterator[Finding]:
    lives = []
    for file in storage.glob(f"certificates/*/{domain}/{domain}.crt"):
        with suppress(OSError, ValueError):
            certificate = x509.load_pem_x509_certificate(file.read_bytes())
            lives.append((certificate.not_valid_before_utc, certificate.not_valid_after_utc))
    if not lives:
        yield _finding("no_certificate", domain)
        return
    # Caddy renews a certificate when a third of its life is left.
    begins, ends = max(lives)
    if ends - today < (ends - begins) / 6:
        yield _finding("certificate_expiring", ends)
