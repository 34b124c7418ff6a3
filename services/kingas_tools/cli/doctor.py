"""`kingas doctor`: what is wrong with a server, and what to do about it."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from kingas_client import ApiError, Client, ClientError
from kingas_client.wire.health import Diagnosis, Finding
from kingas_domain.errors import UserError
from kingas_domain.text import harmless_line
from kingas_local.data_dir import data_directory
from kingas_server.operations.doctor import examine
from kingas_server.operations.machine import read_machine
from kingas_tools.cli.options import data_dir_option, echo_json, failing_as_json, json_option
from kingas_tools.hosting.service import DATA, Service


@click.command()
@data_dir_option
@json_option
def doctor(data_dir: Path | None, as_json: bool) -> None:
    """Say what is wrong with the server, and what to do.

    It asks the server of the data directory, or else the one at KINGAS_URL with an admin's key in KINGAS_TOKEN.
    Exits with 0 if all is well, 1 if something needs doing, and 2 if the server cannot be asked.
    """
    is_named, data_dir = data_dir is not None, data_directory(data_dir)
    url = None if is_named else os.environ.get("KINGAS_URL")
    machine = None if url else read_machine(data_dir)
    with failing_as_json(as_json):
        if not (url := machine.url if machine else url):
            raise UserError(
                f"No server has run in {data_dir}. For an installed one, use sudo; "
                "for any other, give --data-dir, or KINGAS_URL and an admin's key in KINGAS_TOKEN"
            )
        key = _admin_key(data_dir) if machine else None
        try:
            diagnosis = Client(url, key or os.environ.get("KINGAS_TOKEN")).diagnose()
        except ClientError as error:
            if isinstance(error, ApiError) and error.status in (401, 403):
                raise UserError("This takes an admin's key, in KINGAS_TOKEN") from None
            if machine and not as_json:
                show_findings(examine(data_dir, machine))
            raise UserError(
                f"The server or its Postgres is not running: {str(error).rstrip('.')}. "
                "Start it; for an installed one, `journalctl -u kingas` says why it stopped"
            ) from None
    if as_json:
        echo_json(diagnosis)
    else:
        _show(diagnosis)
    sys.exit(1 if diagnosis.findings else 0)


def _admin_key(data_dir: Path) -> str | None:
    with suppress(OSError):
        settings = Service(Path("/")).settings() if data_dir == DATA else os.environ
        return settings.get("KINGAS_ADMIN_KEY") or (data_dir / "admin.key").read_text().strip()
    return os.environ.get("KINGAS_ADMIN_KEY")


def _show(diagnosis: Diagnosis) -> None:
    show_findings(diagnosis.findings)
    if not diagnosis.findings:
        click.echo("Nothing is wrong.")
    if diagnosis.backed_up_at:
        click.echo(f"The newest backup holds everything up to {diagnosis.backed_up_at:%Y-%m-%d %H:%M} UTC.")
    if diagnosis.drilled_at:
        click.echo(f"A backup was last restored and audited at {diagnosis.drilled_at:%Y-%m-%d %H:%M} UTC.")


def show_findings(findings: list[Finding]) -> None:
    for finding in findings:
        click.echo(f"{harmless_line(finding.problem)}\n  {harmless_line(finding.advice)}")
