"""Doing a thing once, however often it is asked for under one Idempotency-Key."""

from collections.abc import Awaitable, Callable

from kingas_domain.errors import Refusal
from kingas_projections.database import Database
from kingas_server.errors import Denied, unavailable
from kingas_store.writer import Claim, KeyTaken

# A stream, and the seq of the last event that the request appended to it.
Made = tuple[str, int]


async def once(database: Database, claim: Claim | None, make: Callable[[], Awaitable[Made]]) -> Made:
    """`make` must pass the claim to its append."""
    if claim is None:
        return await make()
    if made := await _recall(database, claim):
        return made
    try:
        return await make()
    except (Refusal, KeyTaken) as error:
        # A copy of this request may have won meanwhile, and be the reason for the refusal.
        if made := await _recall(database, claim):
            return made
        if isinstance(error, KeyTaken):
            raise unavailable("The request could not be confirmed. Send it again.") from None
        raise


async def _recall(database: Database, claim: Claim) -> Made | None:
    rows = await database.read(
        "SELECT fingerprint, stream, seq FROM idempotency WHERE caller = %s AND key = %s",
        [claim.caller, claim.key],
    )
    if not rows:
        return None
    fingerprint, stream, seq = rows[0]
    if fingerprint != claim.fingerprint:
        raise Denied(422, "idempotency_mismatch", "This Idempotency-Key was used with another path or body.")
    return stream, seq
