"""A player's own data: the overview of their account, downloading all of it, and erasure."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.json import encode

from kingas_client.wire.accounts import Account, Passkey, PlayerData, Recovery
from kingas_client.wire.common import Page
from kingas_server import policy
from kingas_server.accounts.credentials import erase_credentials, sign_in_of
from kingas_server.accounts.frontends import Frontends
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.passwords import MAY_RESET
from kingas_server.accounts.players import Players, existing_player
from kingas_server.accounts.tokens import delete_tokens
from kingas_server.core.callers import Caller
from kingas_server.core.freshness import as_the_player_stands
from kingas_server.core.paging import ITEMS_AT_A_TIME, Paging
from kingas_server.core.rate_limits import RateLimits
from kingas_store.database import Connection, Database
from kingas_store.now import now
from kingas_store.texts import texts_by
from kingas_store.writer import Also

_ACCOUNT = f"""
    SELECT name, kept_by_club AND frontend IS NULL, login, login IS NOT NULL AND NOT {MAY_RESET}
    FROM players LEFT JOIN passwords ON player = id WHERE id = %(player)s
"""
_PASSKEYS = """
    SELECT id, user_agent, as_timestamp(created_at), as_timestamp(last_used_at) FROM passkeys
    WHERE player = %s ORDER BY created_at
"""
_RECOVERIES = """
    SELECT r.id, issued_by, issuer_role, coalesce(
        (SELECT name FROM staff_keys WHERE id = issued_by), (SELECT name FROM players WHERE id = issued_by)
    ), as_timestamp(issued_at), as_timestamp(used_at)
    FROM recoveries r WHERE player = %s ORDER BY issued_at DESC
"""


@dataclass(frozen=True)
class Part:
    """One list in the download. `read` gives a page of it, and `erase` runs in the transaction of the erasure."""

    name: str
    read: Callable[[Caller, Paging], Awaitable[Page[Any]]]
    erase: Callable[[Connection, str], Awaitable[None]] | None = None


# It is given who asks, the player, and whether the erasure is forced.
ErasureStep = Callable[[Caller, str, bool], Awaitable[None]]


@dataclass(frozen=True)
class Erasure:
    """What later features have to say in an erasure. `commit` takes the player out of their clubs along with it."""

    checks: Sequence[ErasureStep]
    commit: Callable[[Caller, str, bool, Also], Awaitable[None]]
    afterwards: Sequence[ErasureStep]


class OwnData:
    def __init__(
        self,
        database: Database,
        identities: Identities,
        limits: RateLimits,
        players: Players,
        frontends: Frontends,
        parts: Sequence[Part],
        erasure: Erasure,
    ) -> None:
        self._database = database
        self._identities = identities
        self._limits = limits
        self._players = players
        self._frontends = frontends
        self._parts = parts
        self._erasure = erasure

    async def account(self, caller: Caller, player: str) -> Account:
        policy.players.read_own_data(caller, player)
        read = self._database.read
        [(name, is_guest, login, needs_old_password)] = await read(_ACCOUNT, sign_in_of(caller))
        passkeys = [Passkey(*row) for row in await read(_PASSKEYS, [player])]
        frontends = await self._frontends.of(player)
        # A club's guest is not safe from whoever added them until they have a password or passkey.
        has_frontend = not is_guest and any(link.external_id for link in frontends)
        return Account(
            id=player,
            name=name,
            secured=bool(login or passkeys or has_frontend),
            login=login,
            needs_old_password=needs_old_password,
            passkeys=passkeys,
            frontends=frontends,
            recoveries=[Recovery(*row) for row in await read(_RECOVERIES, [player])],
        )

    async def download(self, caller: Caller, player: str) -> AsyncGenerator[bytes, None]:
        """One JSON object, with a list for each part, which is never all in memory."""
        self._limits.account_work.take(caller.id)
        account = await self.account(caller, player)
        yield encode(PlayerData(now(), account, await self._players.get(caller, player)))[:-1]
        me = policy.players.unconfined(caller)
        for part in self._parts:
            yield b',\n"%b":[' % part.name.encode()
            after, comma = None, b""
            while True:
                page = await part.read(me, Paging(after, ITEMS_AT_A_TIME))
                if page.items:
                    yield comma + b",\n".join(map(encode, page.items))
                    comma = b",\n"
                if (after := page.next) is None:
                    break
            yield b"]"
        yield b"}\n"

    async def erase(self, caller: Caller, player: str, *, force: bool) -> None:
        policy.players.manage_player(caller, await existing_player(self._database, player))
        force = force and policy.players.may_erase_with_a_balance(caller)

        async def attempt(has_not_acted: Also) -> None:
            async def erase(connection: Connection) -> None:
                # The frontend stays, so that it can repeat an erasure whose answer it lost.
                await connection.fetch(
                    "UPDATE players SET name = NULL, external_id = NULL WHERE id = %s", [player]
                )
                await has_not_acted(connection)
                await erase_credentials(connection, player)
                for part in self._parts:
                    if part.erase:
                        await part.erase(connection, player)
                await delete_tokens(connection, player)

            for check in self._erasure.checks:
                await check(caller, player, force)
            await self._erasure.commit(caller, player, force, erase)

        await as_the_player_stands(self._database, player, attempt)
        self._identities.forget(player)
        for step in self._erasure.afterwards:
            await step(caller, player, force)


async def list_texts(database: Database, me: Caller, paging: Paging) -> Page[dict[str, object]]:
    """What the player has written, such as the reason of a dispute, and at which event."""
    start = paging.number()
    texts, cursor = paging.split(
        await texts_by(database, me.id, start, paging.limit + 1), lambda _: start + paging.limit
    )
    return Page(
        [{"stream": stream, "seq": seq, "text": it.reason or it.reference} for stream, seq, it in texts],
        cursor,
    )
