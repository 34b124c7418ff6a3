"""A program that writes a backup to its standard output, for restic. Its source is in its environment."""

import os
import sys
from collections.abc import Mapping

import msgspec

from kingas_domain.errors import UserError
from kingas_local.backup import KeyFile, write_backup

_VARIABLE = "KINGAS_BACKUP_SOURCE"


def source(url: str, postgres: int, keys: Mapping[KeyFile, bytes]) -> dict[str, str]:
    return {_VARIABLE: msgspec.json.encode([url, postgres, keys]).decode()}


if __name__ == "__main__":
    order = msgspec.json.decode(os.environ[_VARIABLE], type=tuple[str, int, dict[KeyFile, bytes]])
    try:
        # restic stores only what differs from the last backup, which compression would hide from it.
        write_backup(sys.stdout.buffer, *order, compress=False)
    except (UserError, OSError) as error:
        sys.exit(str(error))
