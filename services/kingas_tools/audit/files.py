"""Writing what an audit leaves behind."""

import os
import re
from pathlib import Path

from msgspec.json import encode

from kingas_domain import Receipt
from kingas_domain.errors import UserError, os_error_as
from kingas_tools.audit.scope import Checkpoint


def save_checkpoint(checkpoint: Checkpoint, path: Path | None) -> Path:
    path = path or Path(f"kingas-checkpoint-{re.sub('[^0-9TZ]', '', checkpoint.at)}.json")
    try:
        write_whole(path, encode(checkpoint) + b"\n")
    except OSError as error:
        raise UserError(
            f"The books are sound, but the checkpoint cannot be written to {path}: {error.strerror}. "
            "Name another file with --save."
        ) from None
    return path


def log_checkpoint(checkpoint: Receipt, earlier: Receipt | None, state: Path) -> Path:
    """Add it to those that a state keeps, unless it says what the one before said."""
    path = state / "checkpoints.jsonl"
    if earlier is None or (earlier.hash, earlier.key) != (checkpoint.hash, checkpoint.key):
        with os_error_as(f"Cannot write {path}"), path.open("ab") as file:
            file.write(encode(checkpoint) + b"\n")
            file.flush()
            os.fsync(file.fileno())
    return path


def write_whole(path: Path, contents: bytes) -> None:
    # The file may be the one given to --since, which a failed write must not destroy.
    draft = path.with_name(f"{path.name}.new") if path.is_file() else path
    draft.write_bytes(contents)
    if draft != path:
        draft.replace(path)
