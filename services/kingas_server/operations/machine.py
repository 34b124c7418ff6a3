"""What `kingas serve` notes in its data directory of the things that it runs beside the node."""

from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

FILE = "machine.json"


class Backups(Struct):
    """`current_at` is the last time at which the newest backup was known to hold everything."""

    repository: str
    every_s: float
    is_beside: bool
    since: datetime
    current_at: datetime | None = None
    # What the database and the keys were like at the newest backup.
    state: str = ""
    failure: str | None = None
    drilled_at: datetime | None = None
    drill_failure: str | None = None


class Machine(Struct):
    """`url` is where the node itself listens."""

    url: str = ""
    has_database: bool = False
    domain: str | None = None
    acme_url: str | None = None
    backups: Backups | None = None
    updated_at: datetime | None = None
    outdated: list[str] = []


def read_machine(data_dir: Path) -> Machine | None:
    try:
        return msgspec.json.decode((data_dir / FILE).read_bytes(), type=Machine)
    except (OSError, msgspec.DecodeError):
        return None
