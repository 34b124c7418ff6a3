"""Reading a partija on a caller's behalf."""

from collections.abc import Awaitable, Iterable, Sequence

from msgspec.structs import replace

from kingas_domain.club.state import Club
from kingas_domain.partija.commands import Command, Safeguard
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View, view_of
from kingas_domain.timestamps import Timestamp
from kingas_server import policy
from kingas_server.accounts.frontends import reading_for
from kingas_server.accounts.identities import Identities
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.signatures import Signatures
from kingas_server.core.callers import Caller
from kingas_store.database import Database
from kingas_store.loader import Snapshot
from kingas_store.streams import Plan, Streams, Vet
from kingas_store.writer import Writer


class Partijas(Streams[Partija, Command]):
    """Who may do what to a partija can depend on its club, so the two are kept together."""

    def __init__(self, database: Database, writer: Writer, clubs: Clubs, identities: Identities) -> None:
        super().__init__(PARTIJA, database, writer)
        self.clubs = clubs
        self.signatures = Signatures(self, clubs, identities)
        self._identities = identities

    def execute_safeguarded(
        self, partija: str, plan: Plan[Partija, Command], vet: Vet[Partija] | None = None
    ) -> Awaitable[Snapshot[Partija]]:
        """For whatever bears on an absence. A table from before the safeguards adopts them first."""

        def adopting(state: Partija, at: Timestamp) -> Sequence[Command]:
            if state.safeguarded or not state.in_play:
                return plan(state, at)
            commands = plan(replace(state, safeguarded=True), at)
            return [Safeguard(), *commands] if commands else []

        return self.execute(partija, adopting, vet=vet)

    async def club_of(self, partija: str) -> Club | None:
        """A partija's club never changes, so a cached state tells which it is."""
        snapshot = self.cached(partija) or await self.current(partija)
        return await self.clubs.load(snapshot.state.club)

    async def reader(self, caller: Caller, state: Partija) -> Caller:
        """The caller whose right to read is asked: a frontend may read the tables that its players opened."""
        if policy.tables.may_read(caller, state):
            return caller
        return await reading_for(self._database, caller, state.terms.opened_by)

    async def readable(self, caller: Caller, partija: str, invite: str | None = None) -> Snapshot[Partija]:
        """The partija as it is now, if the caller may read it."""
        snapshot = await self.current(partija)
        await self.require_readable(caller, snapshot.state, invite)
        return snapshot

    async def require_readable(self, caller: Caller, state: Partija, invite: str | None = None) -> None:
        if not policy.tables.may_read(caller, state):
            reader = await self.reader(caller, state)
            policy.tables.read_partija(reader, state, invite, await self.clubs.load(state.club))

    async def learn_names(self, tables: Iterable[Partija]) -> None:
        """One query now spares one for each table's view."""
        await self._identities.names(player for state in tables for player in state.players)

    async def view_for(self, caller: Caller, snapshot: Snapshot[Partija]) -> View:
        state = snapshot.state
        players = [it for it in state.reserved.players if it] if state.reserved else state.players
        names = self._identities.cached_names(players) or await self._identities.names(players)
        return view_of(state, snapshot.head, names, policy.tables.seat_of(caller, state))
