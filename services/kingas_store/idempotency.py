"""Idempotency keys, which are stored in the same statement as the events of their request."""

from msgspec import Struct

from kingas_domain.errors import AgainstTheRules
from kingas_store.database import Database


class IdempotencyKey(Struct, frozen=True, gc=False):
    """`fingerprint` is a hash of the request that the key came with."""

    caller: str
    key: str
    fingerprint: str


class KeyTaken(Exception):
    """Another request has used the idempotency key."""


async def earlier_append(database: Database, key: IdempotencyKey) -> tuple[str, int] | None:
    """The stream and the last seq of what was appended under this key, if anything was."""
    rows = await database.read(
        "SELECT fingerprint, stream, seq FROM idempotency WHERE caller = %s AND key = %s",
        [key.caller, key.key],
    )
    if not rows:
        return None
    fingerprint, stream, seq = rows[0]
    if fingerprint != key.fingerprint:
        raise AgainstTheRules(
            "idempotency_mismatch", "This Idempotency-Key was used with another path or body."
        )
    return stream, seq
