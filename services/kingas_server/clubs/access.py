"""Reaching a club on a caller's behalf. Rights are always decided on the club's own stream, as it is now."""

from collections.abc import Callable, Collection, Iterable, Sequence

from msgspec.structs import replace

from kingas_domain.club.commands import ClubCommand, RevokeKey
from kingas_domain.club.decide import CLUB
from kingas_domain.club.state import Club
from kingas_domain.timestamps import Timestamp
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.keys import end_club_keys
from kingas_server.core.callers import Caller
from kingas_server.core.freshness import Overtaken
from kingas_store.database import Connection, Database
from kingas_store.idempotency import IdempotencyKey
from kingas_store.loader import Snapshot
from kingas_store.streams import Plan, Streams, Vet
from kingas_store.writer import Also, Writer


class Clubs(Streams[Club, ClubCommand]):
    def __init__(self, database: Database, writer: Writer, identities: Identities) -> None:
        super().__init__(CLUB, database, writer)
        self._identities = identities

    async def execute(
        self,
        stream: str,
        plan: Plan[Club, ClubCommand],
        *,
        key: IdempotencyKey | None = None,
        author: str | None = None,
        also: Also | None = None,
        vet: Vet[Club] | None = None,
    ) -> Snapshot[Club]:
        """A key ends in the same transaction as whatever revokes it, or takes its maker's role."""
        revoked, ended = set[str](), set[str]()

        def noting(state: Club, at: Timestamp) -> Sequence[ClubCommand]:
            commands = list(plan(state, at))
            revoked.update(it.key for it in commands if isinstance(it, RevokeKey))
            return commands

        async def with_keys(connection: Connection) -> None:
            if also:
                await also(connection)
            ended.update(await self._end_keys(connection, stream, revoked))

        after = await super().execute(stream, noting, key=key, author=author, also=with_keys, vet=vet)
        for owner in ended:
            self._identities.forget(owner)
        return after

    async def execute_in_each(
        self, clubs: Sequence[str], plan: Callable[[Club], ClubCommand | None], also: Also
    ) -> None:
        """All in one transaction, or `Overtaken` if one of the clubs changes meanwhile."""
        current = [await self.current(club) for club in clubs]
        drafts = [self.draft(it.state.id, it, command) for it in current if (command := plan(it.state))]

        async def with_keys(connection: Connection) -> None:
            await also(connection)
            for each in drafts:
                await self._end_keys(connection, each.stream, ())

        if not await self._writer.append_together(drafts, with_keys):
            raise Overtaken

    async def _end_keys(self, connection: Connection, stream: str, revoked: Collection[str]) -> Iterable[str]:
        club = (await self.loader.catch_up(stream, self.cached(stream), connection)).state
        return await end_club_keys(
            connection, stream, lambda it, holders: it in revoked or not all(map(club.holds, holders))
        )

    async def load(self, club: str | None) -> Club | None:
        """The club that something belongs to, if any. This asks no permission."""
        return None if club is None else (await self.current(club)).state

    async def visible(self, caller: Caller, club: str, invite: str | None = None) -> Club:
        state = (await self.current(club)).state
        policy.clubs.see_club(caller, state, invite)
        return state

    async def as_owner(
        self,
        caller: Caller,
        club: str,
        command: ClubCommand,
        key: IdempotencyKey | None = None,
        also: Also | None = None,
    ) -> Club:
        def plan(state: Club, at: Timestamp) -> list[ClubCommand]:
            policy.clubs.manage_club(caller, state)
            policy.players.bind_money(caller)
            return [replace(command, via=caller.via)]

        # The club is the author of its names, so that they outlast the erasure of the owner who typed them.
        return (await self.execute(club, plan, key=key, author=club, also=also)).state
