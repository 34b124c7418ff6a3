"""Tokens and names, cached for as long as the node can tell that nothing has been revoked or erased."""

import asyncio
import hmac
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from kingas_server.accounts.tokens import digest_of
from kingas_server.callers import Caller
from kingas_server.errors import Unauthenticated
from kingas_store.database import Database

WATCH_S = 0.5
TRUSTED_FOR_S = 3.0
MOST_CACHED = 100_000

_CALLER = """
    SELECT owner, coalesce(k.role, 'player'), coalesce(k.name, p.name), coalesce(k.actor, owner), t.id, digest
    FROM tokens t LEFT JOIN players p ON p.id = owner LEFT JOIN staff_keys k ON k.id = owner
    WHERE coalesce(k.name, p.name) IS NOT NULL AND
"""


def ticket_for(caller: Caller, partija: str) -> str:
    """Nothing is stored: a ticket is good for as long as the row of its token exists."""
    return f"{caller.token_id}.{hmac.digest(caller.token_digest, partija.encode(), 'sha256')[:20].hex()}"


class Identities:
    def __init__(self, database: Database, admin_key: str) -> None:
        self._database = database
        # The admin key is a setting, not a row, so that changing it retires the old one.
        self._admin = Caller("admin", "admin", "admin", "admin", "admin", digest_of(admin_key.encode()))
        self._callers: dict[bytes, Caller] = {}
        self._names: dict[str, str | None] = {}
        self._version: tuple[Any, ...] = ()
        self._trusted_until = 0.0
        self.on_forget: Callable[[], None] = lambda: None

    async def run(self) -> None:
        while True:
            asked = time.monotonic()
            [version] = await self._database.read("SELECT version, feed_epoch() FROM identity_version")
            if version != self._version or len(self._callers) + len(self._names) > MOST_CACHED:
                self._version = version
                self.forget()
            self._trusted_until = asked + TRUSTED_FOR_S
            await asyncio.sleep(WATCH_S)

    def forget(self) -> None:
        # New dicts, so that a lookup that began before this fills the old ones.
        self._callers, self._names = {}, {}
        self.on_forget()

    async def caller(self, token: bytes) -> Caller | None:
        digest, cache = digest_of(token), self._callers
        if (caller := cache.get(digest)) and time.monotonic() < self._trusted_until:
            return caller
        if digest == self._admin.token_digest:
            return self._admin
        if caller := await self._find("digest = %s", digest):
            cache[digest] = caller
        return caller

    async def ticket_holder(self, ticket: str, partija: str) -> Caller:
        token_id = ticket.partition(".")[0]
        caller = self._admin if token_id == self._admin.token_id else await self._find("t.id = %s", token_id)
        if caller and hmac.compare_digest(ticket.encode(), ticket_for(caller, partija).encode()):
            return caller
        raise Unauthenticated("The ticket is not for this stream, or its token has been revoked.")

    async def _find(self, condition: str, value: object) -> Caller | None:
        rows = await self._database.read(_CALLER + condition, [value])
        return Caller(*rows[0]) if rows else None

    async def revoked(self, token_ids: Collection[str]) -> set[str]:
        rows = await self._database.read("SELECT id FROM tokens WHERE id = ANY(%s)", [list(token_ids)])
        return set(token_ids) - {token_id for (token_id,) in rows} - {self._admin.token_id}

    def cached_names(self, players: Iterable[str]) -> Mapping[str, str | None] | None:
        """The whole cache, if it has all these players. It spares a move a copy and a coroutine."""
        known = time.monotonic() < self._trusted_until and all(map(self._names.__contains__, players))
        return self._names if known else None

    async def names(self, players: Iterable[str]) -> dict[str, str | None]:
        """Null for an erased player, and for an id that is no player's."""
        cache = self._names if time.monotonic() < self._trusted_until else {}
        wanted = list(players)
        if missing := [player for player in wanted if player not in cache]:
            rows = await self._database.read("SELECT id, name FROM players WHERE id = ANY(%s)", [missing])
            cache.update((player, name) for player, name in rows)
        return {player: cache.get(player) for player in wanted}
