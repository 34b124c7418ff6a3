"""Frontends' keys that reach one club. Each is made and revoked in one transaction with the club's record of it."""

from kingas_client.wire.accounts import KeyToken, NewKey, StaffKey
from kingas_client.wire.common import Page
from kingas_domain.club.commands import MakeKey, RevokeKey
from kingas_server import policy
from kingas_server.accounts.keys import Keys, add_key
from kingas_server.accounts.tokens import new_id
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Connection


class ClubKeys:
    def __init__(self, clubs: Clubs, keys: Keys) -> None:
        self._clubs = clubs
        self._keys = keys

    async def create(self, caller: Caller, club: str, name: str) -> KeyToken:
        maker, key, made = policy.players.make_club_key(caller), new_id(), []

        async def add(connection: Connection) -> None:
            made.append(await add_key(connection, key, NewKey("frontend", name), club, maker))

        await self._clubs.as_owner(caller, club, MakeKey(caller.id, key, name), also=add)
        return made[-1]

    async def list(self, caller: Caller, club: str, paging: Paging) -> Page[StaffKey]:
        policy.clubs.manage_club(caller, await self._clubs.visible(caller, club))
        return await self._keys.list(paging, club)

    async def revoke(self, caller: Caller, club: str, key: str) -> None:
        policy.clubs.manage_club(caller, await self._clubs.visible(caller, club))
        if await self._keys.is_live(key, club):
            await self._clubs.as_owner(caller, club, RevokeKey(caller.id, key))

    async def revoke_any(self, caller: Caller, key: str) -> None:
        """For an admin, whose revoking of a club's key belongs in that club's history too."""
        club = await self._keys.club_of(key)
        await (self.revoke(caller, club, key) if club else self._keys.revoke(key))
