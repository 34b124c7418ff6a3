"""Reaching a club on a caller's behalf. Rights are always decided on the club's own stream, as it is now."""

from msgspec.structs import replace

from kingas_domain.club.commands import ClubCommand
from kingas_domain.club.decide import CLUB
from kingas_domain.club.state import Club
from kingas_domain.timestamps import Timestamp
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_store.database import Database
from kingas_store.idempotency import IdempotencyKey
from kingas_store.streams import Streams
from kingas_store.writer import Writer


class Clubs(Streams[Club, ClubCommand]):
    def __init__(self, database: Database, writer: Writer) -> None:
        super().__init__(CLUB, database, writer)

    async def load(self, club: str | None) -> Club | None:
        """The club that something belongs to, if any. This asks no permission."""
        return None if club is None else (await self.current(club)).state

    async def visible(self, caller: Caller, club: str, invite: str | None = None) -> Club:
        state = (await self.current(club)).state
        policy.clubs.see_club(caller, state, invite)
        return state

    async def as_owner(
        self, caller: Caller, club: str, command: ClubCommand, key: IdempotencyKey | None = None
    ) -> Club:
        def plan(state: Club, at: Timestamp) -> list[ClubCommand]:
            policy.clubs.manage_club(caller, state)
            policy.players.bind_money(caller)
            return [replace(command, via=caller.via)]

        # The club is the author of its names, so that they outlast the erasure of the owner who typed them.
        return (await self.execute(club, plan, key=key, author=club)).state


load_club = Clubs.load
visible_club = Clubs.visible
