"""Throttling guesses at passwords and codes, with token buckets in Postgres that all nodes share."""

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

_TAKE = """
    INSERT INTO guesses AS g VALUES (%(bucket)s, %(now)s::timestamptz + %(interval)s)
    ON CONFLICT (bucket) DO UPDATE SET full_at = greatest(g.full_at, %(now)s::timestamptz) + %(interval)s
    RETURNING full_at - %(now)s::timestamptz
"""


class Bucket(Struct, frozen=True):
    """Allows `burst` wrong guesses at once, and then one every `interval_s` seconds."""

    key: tuple[str, ...]
    burst: int
    interval_s: int

    @property
    def digest(self) -> bytes:
        # People type their password into the login's field by mistake.
        return digest_of(encode(self.key))

    @property
    def interval(self) -> timedelta:
        return timedelta(seconds=self.interval_s)


def at_a_password(source: str, login_key: str) -> list[Bucket]:
    """A login's bucket refills faster than one source may drain it, so one stranger cannot keep it empty."""
    return [
        Bucket(("password from", source), 100, 6),
        Bucket(("password from, for", source, login_key), 10, 120),
        Bucket(("password for", login_key), 30, 30),
    ]


def at_the_old_password(token_id: str, player: str) -> list[Bucket]:
    """Only a device that is signed in can draw on these."""
    return [Bucket(("old password from", token_id), 10, 120), Bucket(("old password for", player), 30, 30)]


def at_a_code(source: str, external_id: str | None) -> list[Bucket]:
    """A frontend is one source for many people, and one of them must not use up the others' tries."""
    return [
        Bucket(("code from", source), 100, 6),
        Bucket(("code from, as", source, external_id or ""), 20, 30),
    ]


@asynccontextmanager
async def guessing(database: Database, buckets: list[Bucket]) -> AsyncIterator[None]:
    """Counts a guess before the block, so that many at once gain nothing, and takes it back if the block succeeds."""
    async with database.transaction() as connection:
        for bucket in buckets:
            [(debt,)] = await connection.fetch(
                _TAKE, {"bucket": bucket.digest, "now": now(), "interval": bucket.interval}
            )
            if (wait_s := math.ceil((debt - bucket.burst * bucket.interval).total_seconds())) > 0:
                raise Throttled("too_many_guesses", f"Too many wrong tries. Wait {wait_s} seconds.", wait_s)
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
            await connection.fetch(
                "UPDATE guesses SET full_at = full_at - %s WHERE bucket = %s",
                [bucket.interval, bucket.digest],
            )
