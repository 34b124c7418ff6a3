"""The admin key and the signing key: from the settings, or else from files in the data directory."""

import os
import re
import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from psycopg import Connection

from kingas_domain.books.heads import vouching_for
from kingas_domain.errors import UserError
from kingas_domain.receipt import Signer
from kingas_local.data_dir import write_private
from kingas_server.core.settings import Settings, checked_admin_key, checked_signing_key

Say = Callable[[str], None]


def with_keys(
    settings: Settings, data_dir: Path, connection: Connection[Any], *, shared: bool, say: Say
) -> Settings:
    """Settings in which both keys are set. `shared` says that other nodes may use this database."""
    signing_key, signing_file = settings.signing_key, data_dir / "signing.key"
    if not signing_key:
        if shared and not _has_signed_here(connection, _read(signing_file)):
            raise UserError(
                "Nodes on shared stores need one signing key: set KINGAS_SIGNING_KEY on each to the same "
                "64 hex digits (`openssl rand -hex 32` makes some)"
            )
        signing_key = _read_or_create(signing_file, "signing key", secrets.token_hex(32), say)
        checked_signing_key(signing_key, str(signing_file))
    admin_key, admin_file = settings.admin_key, data_dir / "admin.key"
    if not admin_key:
        admin_key = _read_or_create(admin_file, "admin key", "kg_" + secrets.token_urlsafe(32), say)
        checked_admin_key(admin_key, str(admin_file))
    connection.execute(
        "INSERT INTO signing_keys (key) VALUES (%s) ON CONFLICT DO NOTHING", [_public(signing_key)]
    )
    _vouch(connection, signing_key, settings.old_signing_key, data_dir, say)
    return replace(settings, admin_key=admin_key, signing_key=signing_key)


def _vouch(connection: Connection[Any], signing_key: str, old_key: str, data_dir: Path, say: Say) -> None:
    """Members' devices trust a new key only on the word of one that they know."""
    key = _public(signing_key)
    # A node that is given its keys need have no data directory, nor the right to look for one.
    files = filter(os.path.isfile, (data_dir / "signing.key.old", data_dir / "signing.key"))
    for old in (old_key, *map(_read, files)):
        if (
            old
            and re.fullmatch("[0-9a-fA-F]{64}", old)
            and _public(old) != key
            and _has_signed_here(connection, old)
        ):
            signature = Signer(bytes.fromhex(old)).sign(vouching_for(key)).hex()
            statement = "INSERT INTO key_vouchers VALUES (%s, %s, %s) ON CONFLICT DO NOTHING"
            if connection.execute(statement, [key, _public(old), signature]).rowcount:
                say("The old signing key has vouched for the new one, and can now be destroyed")


def _public(signing_key: str) -> str:
    return Signer(bytes.fromhex(signing_key)).key


def _has_signed_here(connection: Connection[Any], signing_key: str | None) -> bool:
    if signing_key is None:
        return False
    public = _public(checked_signing_key(signing_key, "signing.key in the data directory"))
    return bool(connection.execute("SELECT 1 FROM signing_keys WHERE key = %s", [public]).fetchall())


def _read(path: Path) -> str | None:
    try:
        return path.read_text("ascii", "replace").strip()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}") from None


def _read_or_create(path: Path, what: str, fresh: str, say: Say) -> str:
    if (key := _read(path)) is not None:
        say(f"The {what} is in {path}")
        return key
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(path, f"{fresh}\n".encode())
    except OSError as error:
        raise UserError(f"Cannot write the {what} to {path}: {error.strerror}") from None
    say(f"Made the {what}, and put it in {path}")
    return fresh
