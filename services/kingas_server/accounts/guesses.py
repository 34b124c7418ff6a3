"""Throttling guesses at passwords and codes, with counts in Postgres that all nodes share."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from msgspec import Struct
from msgspec.json import encode

from kingas_server.accounts.tokens import digest_of
from kingas_server.core.errors import Throttled
from kingas_store.database import Database
from kingas_store.errors import Unavailable
from kingas_store.now import now

# `full_at` is when every wrong guess will have been forgotten. Returns how long that is, and the wait that is left.
_TAKE = """
    INSERT INTO guesses AS g VALUES (%(bucket)s, %(now)s::timestamptz + %(leak)s)
    ON CONFLICT (bucket) DO UPDATE SET full_at = greatest(g.full_at, %(now)s::timestamptz) + %(leak)s
    RETURNING full_at - %(now)s::timestamptz, greatest(next_at, %(now)s::timestamptz) - %(now)s::timestamptz
"""
_HOLD = "UPDATE guesses SET next_at = %s::timestamptz + %s WHERE bucket = %s"
_TAKE_BACK = "UPDATE guesses SET full_at = full_at - %s, next_at = NULL WHERE bucket = %s"


class Bucket(Struct, frozen=True):
    """Allows `burst` wrong guesses at once. The wait is then `wait_s`, and doubles with each further one.

    One guess is forgotten every `leak_s`, so that is the pace at which guessing can go on for ever.
    """

    key: tuple[str, ...]
    burst: int
    wait_s: int
    leak_s: int

    @property
    def digest(self) -> bytes:
        # People type their password into the login's field by mistake.
        return digest_of(encode(self.key))

    @property
    def leak(self) -> timedelta:
        return timedelta(seconds=self.leak_s)


def at_a_password(source: str, login_key: str) -> list[Bucket]:
    """A login forgets faster than one source may guess, so one stranger cannot keep it shut."""
    return [
        Bucket(("password from", source), 100, 6, 6),
        Bucket(("password from, for", source, login_key), 10, 120, 7200),
        Bucket(("password for", login_key), 30, 30, 1800),
    ]


def at_the_old_password(token_id: str, player: str) -> list[Bucket]:
    """Only a device that is signed in can draw on these."""
    return [
        Bucket(("old password from", token_id), 10, 120, 7200),
        Bucket(("old password for", player), 30, 30, 1800),
    ]


def at_a_code(source: str, external_id: str | None) -> list[Bucket]:
    """A frontend is one source for many people, and one of them must not use up the others' tries."""
    return [
        Bucket(("code from", source), 100, 6, 6),
        Bucket(("code from, as", source, external_id or ""), 20, 30, 30),
    ]


@asynccontextmanager
async def guessing(database: Database, buckets: list[Bucket]) -> AsyncIterator[None]:
    """Counts a guess before the block, so that many at once gain nothing, and takes it back if the block succeeds."""
    async with database.transaction() as connection:
        for bucket in buckets:
            at = now()
            [(debt, wait)] = await connection.fetch(
                _TAKE, {"bucket": bucket.digest, "now": at, "leak": bucket.leak}
            )
            if wait_s := math.ceil(wait.total_seconds()):
                raise Throttled("too_many_guesses", f"Too many wrong tries. Wait {wait_s} seconds.", wait_s)
            if (past_burst := math.ceil(debt / bucket.leak) - bucket.burst) >= 0:
                wait = timedelta(seconds=min(bucket.wait_s * 2**past_burst, bucket.leak_s))
                await connection.fetch(_HOLD, [at, wait, bucket.digest])
    try:
        yield
    except Unavailable:
        # The server was too busy to look at it.
        await _take_back(database, buckets)
        raise
    await _take_back(database, buckets)


async def _take_back(database: Database, buckets: list[Bucket]) -> None:
    async with database.connection() as connection:
        for bucket in buckets:
            await connection.fetch(_TAKE_BACK, [bucket.leak, bucket.digest])
