"""`kingas install` and `kingas uninstall`."""

import os
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click
import httpx

from kingas_domain.errors import UserError
from kingas_local.caddy import Https, shakes_hands
from kingas_local.restic import NoRepositoryError, Repository, WrongPasswordError
from kingas_server.core.settings import read_settings
from kingas_server.operations.doctor import examine
from kingas_server.operations.machine import read_machine
from kingas_store.memory import memory_mb
from kingas_tools.cli.doctor import show_findings
from kingas_tools.hosting.service import DATA, HIDDEN, LOCAL_BACKUPS, SETTINGS, Service
from kingas_tools.hosting.settings import CLIENTS_VARIABLES, checked_domain, read_hosting, unknown_variables

# A first start downloads Postgres, Redis and Caddy.
START_S, CERTIFICATE_S, FIRST_BACKUP_S = 900, 120, 180
# These are of the shell in which the command is run, and not of the service.
_NOT_KEPT = ("KINGAS_DATA_DIR", *CLIENTS_VARIABLES)

root_option = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    default="/",
    help="Work on the system in this directory, such as an image, and start nothing.",
)


@click.command()
@click.option("--domain", metavar="NAME", help="The name that points at this machine. Needed the first time.")
@click.option(
    "--backup-to",
    metavar="REPOSITORY",
    help=f"A restic repository: s3:…, sftp:… or a directory. By default {LOCAL_BACKUPS}, on this machine.",
)
@root_option
def install(domain: str | None, backup_to: str | None, root: Path) -> None:
    """Run Kingas as a systemd service, with HTTPS and backups.

    KINGAS_* and AWS_* variables become the service's settings. Run it again to change any, or after an upgrade.
    """
    if unknown := unknown_variables():
        raise UserError(f"There is no setting {', '.join(unknown)}")
    service = Service(root)
    changes = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(("KINGAS_", "AWS_")) and name not in _NOT_KEPT
    }
    changes |= {"KINGAS_DOMAIN": checked_domain(domain)} if domain else {}
    changes |= {"KINGAS_BACKUP_TO": backup_to} if backup_to else {}
    _require_root(service)
    _require_a_fit_machine(service)
    settings = service.settings() | changes
    if not settings.get("KINGAS_DOMAIN"):
        raise UserError("Give --domain NAME: the name that points at this machine, such as club.example")
    password = None
    if not settings.get("KINGAS_DATABASE_URL"):
        password = _plan_backups(service, settings, changes)
    if not all(value.isprintable() for value in changes.values()):
        raise UserError("A setting must be one line of printable characters")
    settings |= changes
    hosting, _, _ = read_hosting(settings), read_settings(settings), memory_mb()
    assert hosting.https is not None
    service.change_settings(changes)
    if password:
        click.echo(
            f"The backups' password is\n\n    {password}\n\n"
            "It is shown only now. Keep it away from this machine: without it, no backup can be restored.\n"
        )
    service.set_up(hosting.repository.directory if hosting.repository else None)
    if service.is_live:
        _start(service, hosting.https)
    key = (
        "KINGAS_ADMIN_KEY" if settings.get("KINGAS_ADMIN_KEY") else f"what `sudo cat {DATA}/admin.key` prints"
    )
    click.echo(f"Kingas {'is serving' if service.is_live else 'will serve'} at {hosting.https.url}")
    click.echo(f"To found a club and get its invitation link, open {hosting.https.url}/#/clubs")
    click.echo(f"To sign in as admin, open {hosting.https.url}/#/admin and give it {key}")
    click.echo(f"The settings are in {SETTINGS}. `sudo kingas uninstall` undoes this, and keeps the data.")


@click.command()
@root_option
def uninstall(root: Path) -> None:
    """Stop and remove the service. The data, the backups, the settings and their user stay."""
    _require_root(service := Service(root))
    service.remove()
    click.echo(f"The service is removed. The data is still in {DATA}, and the settings in {SETTINGS}.")
    click.echo("`sudo kingas install` brings it back.")


def _require_root(service: Service) -> None:
    if service.is_live and os.geteuid() != 0:
        raise UserError("Run this as root, with sudo")


def _require_a_fit_machine(service: Service) -> None:
    if not service.is_live:
        return
    if not Path("/run/systemd/system").is_dir():
        raise UserError("This machine does not run systemd. Run `kingas serve --domain NAME` by other means")
    for path in (Path(sys.prefix), Path(sys.executable).resolve(), Path(__file__).resolve()):
        if any(map(path.is_relative_to, HIDDEN)) or not all(it.stat().st_mode & 0o001 for it in path.parents):
            raise UserError(
                f"The service could not read {path}. Install Kingas and its Python under /opt or /usr"
            )


def _plan_backups(service: Service, settings: dict[str, str], changes: dict[str, str]) -> str | None:
    """Adds the repository and its password to `changes`. Gives the password if it is a new one."""
    kept = service.settings()
    password = settings.get("KINGAS_BACKUP_PASSWORD") or kept.get("KINGAS_BACKUP_PASSWORD")
    repository = Repository(
        settings.get("KINGAS_BACKUP_TO") or str(LOCAL_BACKUPS), password or secrets.token_hex(16)
    )
    location = str(repository.directory or repository.location)
    if directory := repository.directory:
        if any(map(directory.is_relative_to, (*HIDDEN, DATA))):
            raise UserError(
                f"Backups cannot be kept in {directory}. Name a directory such as /mnt/disk/kingas"
            )
        # All that is in it is given to the service's user.
        if any((here := service.path(directory)).glob("*")) and not (here / "keys").is_dir():
            raise UserError(
                f"{directory} holds other files. Name a new directory, such as {directory / 'kingas'}"
            )
        repository.location = str(here)
    planned = {"KINGAS_BACKUP_TO": location, "KINGAS_BACKUP_PASSWORD": repository.password}
    replaces_password = kept.get("KINGAS_BACKUP_PASSWORD") not in (None, "", repository.password)
    # Root need have no key to an SFTP server, so the service finds out about that, unless a password could be lost.
    if replaces_password or not (planned.items() <= kept.items() or location.startswith("sftp:")):
        os.environ.update({name: value for name, value in settings.items() if name.startswith("AWS_")})
        try:
            is_used = bool(repository.snapshots())
        except NoRepositoryError:
            is_used = False
        except WrongPasswordError as error:
            raise UserError(
                f"{error}. Give its own in KINGAS_BACKUP_PASSWORD, or name a new repository"
            ) from None
        if is_used and not service.path(DATA / "postgres/data").exists():
            raise UserError(
                f"{repository} holds backups, and this machine has no data. "
                "Run `sudo kingas restore --from REPOSITORY` first, or name a new repository"
            )
    changes |= planned
    return None if password else repository.password


def _start(service: Service, https: Https) -> None:
    def wait(seconds: int, condition: Callable[[], object]) -> bool:
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            if service.has_failed():
                raise UserError(
                    f"The service did not start: {service.last_words()} (see `journalctl -u kingas`)"
                )
            time.sleep(0.5)
        return bool(condition())

    def is_ready() -> bool:
        with suppress(httpx.HTTPError):
            if machine := read_machine(DATA):
                return httpx.get(f"{machine.url}/health/ready", trust_env=False).is_success
        return False

    def has_tried_a_backup() -> bool:
        backups = machine.backups if (machine := read_machine(DATA)) else None
        return not backups or bool(backups.current_at or backups.failure)

    click.echo("Starting the service. The first time, this takes a few minutes.")
    service.restart()
    if not wait(START_S, is_ready):
        raise UserError("The service is not ready yet. `journalctl -u kingas` shows what it is doing")
    has_certificate = wait(CERTIFICATE_S, lambda: shakes_hands(https))
    wait(FIRST_BACKUP_S, has_tried_a_backup)
    if machine := read_machine(DATA):
        show_findings(examine(DATA, machine))
    if not has_certificate:
        raise UserError(
            "The service runs, and keeps asking for a certificate. `sudo kingas doctor` tells when it has one"
        )
