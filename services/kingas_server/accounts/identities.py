"""Tokens and names, cached for as long as the node can tell that nothing has been revoked or erased."""

import asyncio
import hmac
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from kingas_server.accounts.lookups import Lookups
from kingas_server.accounts.rights import ALLOWED
from kingas_server.accounts.tokens import digest_of
from kingas_server.core.callers import EVERYTHING, Caller
from kingas_store.database import Database
from kingas_store.now import now

WATCH_S = 0.5
TRUSTED_FOR_S = 3.0
MOST_CACHED = 100_000

# The lateral look-ups have one plan, where that of a join would depend on the statistics.
_CALLER = f"""
    SELECT owner, coalesce(k.role, 'player'), coalesce(k.name, p.name), coalesce(k.actor, owner), t.id, digest,
        as_timestamp(k.expires_at), coalesce(k.club, t.club), via, coalesce(f.holders, k.holders, '{{}}'),
        CASE WHEN via IS NOT NULL THEN {ALLOWED} END, t.key
    FROM tokens t
        LEFT JOIN LATERAL (SELECT * FROM players WHERE id = t.owner LIMIT 1) p ON true
        LEFT JOIN LATERAL (SELECT * FROM staff_keys WHERE id = t.owner LIMIT 1) k ON true
        LEFT JOIN LATERAL (SELECT * FROM staff_keys WHERE id = t.via LIMIT 1) f ON true
    WHERE coalesce(k.name, p.name) IS NOT NULL AND
"""
# For pairs of a player and a frontend's actor.
_THROUGH = f"""
    SELECT p.id, f.actor, p.name, {ALLOWED},
        p.frontend = f.frontend OR f.frontend = ANY(ARRAY(SELECT frontend FROM frontend_links WHERE player = p.id))
    FROM unnest(%s::text[], %s::text[]) AS asked(player, via),
        LATERAL (SELECT * FROM players WHERE id = asked.player AND name IS NOT NULL LIMIT 1) p,
        LATERAL (SELECT * FROM staff_keys WHERE id = asked.via LIMIT 1) f
"""
# The versions that followed a given one, for as far as each change was recorded.
_CHANGES = """
    WITH RECURSIVE chain AS (
        SELECT after, owner FROM identity_changes WHERE before = %s
        UNION ALL SELECT next.* FROM chain, LATERAL (
            SELECT after, owner FROM identity_changes WHERE before = chain.after OFFSET 0
        ) AS next
    ) TABLE chain LIMIT 10000
"""


def ticket_for(caller: Caller, partija: str) -> str:
    """Nothing is stored: a ticket is good for as long as the row of its token exists."""
    return f"{caller.token_id}.{hmac.digest(caller.token_digest, partija.encode(), 'sha256')[:20].hex()}"


def _caller_from(*row: Any) -> Caller:
    *fields, key_holders, allowed, key = row
    rights = EVERYTHING if allowed is None else frozenset(allowed)
    return replace(Caller(*fields), key_holders=tuple(key_holders), allowed=rights, key=key)


def _unless_expired(caller: Caller) -> Caller | None:
    return None if caller.expires_at and caller.expires_at <= now() else caller


class Identities:
    def __init__(self, database: Database, admin_key: str) -> None:
        self._database = database
        # The admin key is a setting, not a row, so that changing it retires the old one.
        self._admin = Caller("admin", "admin", "admin", "admin", "admin", digest_of(admin_key.encode()))
        self._callers: dict[bytes, Caller] = {}
        self._digests: dict[str, set[bytes]] = {}
        self._names: dict[str, str | None] = {}
        # A lookup that began before something was forgotten may have read it, and so caches nothing.
        self._times_forgotten = 0
        self._used: set[str] = set()
        self._version: tuple[Any, ...] = (None, None)
        self._trusted_until = 0.0
        self._by_digest = Lookups(self._find_by_digest)
        self._by_token_id = Lookups(self._find_by_token_id)
        self.on_forget: Callable[[], None] = lambda: None

    async def run(self) -> None:
        while True:
            asked = time.monotonic()
            [version] = await self._database.read("SELECT version, feed_epoch() FROM identity_version")
            if version != self._version:
                await self._follow(version)
            if len(self._callers) + len(self._names) > MOST_CACHED:
                self._forget_all()
            self._trusted_until = asked + TRUSTED_FOR_S
            await asyncio.sleep(WATCH_S)

    async def _follow(self, version: tuple[Any, ...]) -> None:
        """The chain breaks at a restore, and for a node that has missed more than the last minute."""
        changes = await self._database.read(_CHANGES, [self._version[0]])
        if version[1] == self._version[1] and any(after == version[0] for after, _ in changes):
            for _, owner in changes:
                self.forget(owner)
        else:
            self._forget_all()
        self._version = version

    def forget(self, owner: str) -> None:
        for digest in self._digests.pop(owner, ()):
            del self._callers[digest]
        self._names.pop(owner, None)
        self._times_forgotten += 1
        self.on_forget()

    def _forget_all(self) -> None:
        self._callers, self._digests, self._names = {}, {}, {}
        self._times_forgotten += 1
        self.on_forget()

    def take_used_tokens(self) -> list[str]:
        """The ids of those that have been presented since the last call."""
        used, self._used = self._used, set()
        return list(used)

    async def caller(self, token: bytes) -> Caller | None:
        digest = digest_of(token)
        caller = self._callers.get(digest)
        if caller is None or time.monotonic() >= self._trusted_until:
            if digest == self._admin.token_digest:
                return self._admin
            began = self._times_forgotten
            if (caller := await self._by_digest.find(digest)) is None:
                self._by_digest.missed()
                return None
            if began == self._times_forgotten:
                self._callers[digest] = caller
                self._digests.setdefault(caller.id, set()).add(digest)
        self._used.add(caller.token_id)
        return _unless_expired(caller)

    async def player_of(self, frontend: Caller, player: str) -> Caller | None:
        """A player as a caller on a frontend's token, if the frontend knows them."""
        key = frontend.token_digest + player.encode()
        if (caller := self._callers.get(key)) and time.monotonic() < self._trusted_until:
            return caller
        began = self._times_forgotten
        rows = await self._database.read(_THROUGH, [[player], [frontend.actor]])
        if not rows or not rows[0][-1]:
            return None
        [(_, via, name, allowed, _)] = rows
        caller = replace(
            frontend, id=player, role="player", name=name, actor=player, via=via, allowed=frozenset(allowed)
        )
        if began == self._times_forgotten:
            self._callers[key] = caller
            self._digests.setdefault(player, set()).add(key)
        return caller

    async def has_key(self, caller: Caller, key: str) -> bool:
        """The token may have been bound at another node a moment ago."""
        query = "SELECT 1 FROM tokens WHERE id = %s AND key = %s"
        return caller.key == key or bool(await self._database.read(query, [caller.token_id, key]))

    async def ticket_holder(self, ticket: str, partija: str) -> Caller | None:
        token_id = ticket.partition(".")[0]
        if not token_id.isalnum():
            return None
        caller = self._admin if token_id == self._admin.token_id else await self._by_token_id.find(token_id)
        if caller and hmac.compare_digest(ticket.encode(), ticket_for(caller, partija).encode()):
            return caller
        self._by_token_id.missed()
        return None

    async def _find_by_digest(self, digests: list[bytes]) -> dict[bytes, Caller]:
        return {caller.token_digest: caller for caller in await self._find("digest = ANY(%s)", digests)}

    async def _find_by_token_id(self, ids: list[str]) -> dict[str, Caller]:
        return {caller.token_id: caller for caller in await self._find("t.id = ANY(%s)", ids)}

    async def _find(self, condition: str, value: object) -> list[Caller]:
        rows = await self._database.read(_CALLER + condition, [value])
        return [caller for row in rows if (caller := _unless_expired(_caller_from(*row)))]

    async def revoked(self, token_ids: Collection[str]) -> set[str]:
        if not token_ids:
            return set()
        rows = await self._database.read("SELECT id FROM tokens WHERE id = ANY(%s)", [list(token_ids)])
        return set(token_ids) - {token_id for (token_id,) in rows} - {self._admin.token_id}

    async def outdated(self, callers: Collection[Caller]) -> set[Caller]:
        """Those whose token has been revoked, or whose frontend is now allowed something else."""
        revoked = await self.revoked({caller.token_id for caller in callers})
        through, allowed = [caller for caller in callers if caller.via], {}
        if through:
            rows = await self._database.read(
                _THROUGH, [[it.id for it in through], [it.via for it in through]]
            )
            allowed = {(player, via): frozenset(rights) for player, via, _, rights, _ in rows}
        changed = {caller for caller in through if allowed.get((caller.id, caller.via)) != caller.allowed}
        return changed | {caller for caller in callers if caller.token_id in revoked}

    def cached_names(self, players: Iterable[str]) -> Mapping[str, str | None] | None:
        """The whole cache, if it has all these players. It spares a move a copy and a coroutine."""
        known = time.monotonic() < self._trusted_until and all(map(self._names.__contains__, players))
        return self._names if known else None

    async def names(self, players: Iterable[str]) -> dict[str, str | None]:
        """Null for an erased player, and for an id that is no player's."""
        cache = self._names if time.monotonic() < self._trusted_until else {}
        wanted = list(players)
        found = {player: cache[player] for player in wanted if player in cache}
        if missing := [player for player in wanted if player not in found]:
            began = self._times_forgotten
            rows = await self._database.read("SELECT id, name FROM players WHERE id = ANY(%s)", [missing])
            fresh = {row[0]: row[1] for row in rows}
            found |= fresh
            if began == self._times_forgotten:
                cache |= fresh
        return {player: found.get(player) for player in wanted}
