"""A club's screening. Each partija is tallied once, by the solver, and its tallies are kept."""

import asyncio
from collections.abc import Sequence

from msgspec.json import encode

from kingas_client.wire.screening import ClubScreening
from kingas_domain.analysis.transcript import transcripts
from kingas_domain.screening.first_moves import causers
from kingas_domain.screening.tallies import METHOD, tally
from kingas_projections.clubs import PlayedInClub, list_results, missed_starts
from kingas_projections.progress import caught_up
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.standings import CATCH_UP_S
from kingas_server.core.callers import Caller
from kingas_server.core.period import read_period
from kingas_server.core.workers import Workers
from kingas_server.screening.kept import screen_kept
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database

MOST_PARTIJAS = 500
# How long a request waits for tallies before it answers with the progress.
WAIT_S = 2


class Screenings:
    def __init__(
        self,
        database: Database,
        clubs: Clubs,
        partijas: Partijas,
        identities: Identities,
        workers: Workers,
        solvers: Workers,
    ) -> None:
        self._database = database
        self._clubs = clubs
        self._partijas = partijas
        self._identities = identities
        self._workers = workers
        self._solvers = solvers
        self._tallying: dict[str, asyncio.Task[None]] = {}

    async def of_club(
        self, caller: Caller, club_id: str, since: str | None, before: str | None
    ) -> ClubScreening:
        club = await self._clubs.visible(caller, club_id)
        period = read_period(since, before, None, club)
        policy.clubs.read_screening(caller, club)
        await caught_up(self._database, "clubs", within_s=CATCH_UP_S)
        results = await list_results(self._database, club.id, period.since, period.before)
        with_cards = [played for played in results if not played.paper]
        wanted, left_out = with_cards[-MOST_PARTIJAS:], max(0, len(with_cards) - MOST_PARTIJAS)
        if missing := await self._untallied(wanted):
            await self._work_on(club.id, missing)
            missing = await self._untallied(missing)
        voids = causers(
            await missed_starts(self._database, club.id, period.since, period.before, MOST_PARTIJAS)
        )
        people = {*(player for played in wanted for player in played.players), *(it.player for it in voids)}
        names = dict(await self._identities.names(people))
        if missing or not wanted:
            return ClubScreening(len(wanted), len(missing), left_out, (), (), voids, names)
        query = "SELECT body FROM screening_tallies WHERE partija = ANY(%s) AND method = %s"
        kept = await self._database.read(query, [[played.id for played in wanted], METHOD])
        found = await self._workers.run(screen_kept, [body for (body,) in kept])
        return ClubScreening(len(wanted), 0, left_out, found.pairs, found.players, voids, names)

    async def _untallied(self, partijas: Sequence[PlayedInClub]) -> list[PlayedInClub]:
        query = "SELECT partija FROM screening_tallies WHERE partija = ANY(%s) AND method = %s"
        rows = await self._database.read(query, [[played.id for played in partijas], METHOD])
        kept = {partija for (partija,) in rows}
        return [played for played in partijas if played.id not in kept]

    async def _work_on(self, club: str, missing: Sequence[PlayedInClub]) -> None:
        """A club has one partija with the solver at a time, and the work stops once nobody is asking for it."""
        clock = asyncio.get_running_loop().time
        until = clock() + WAIT_S
        for played in missing:
            if not (task := self._tallying.get(club)):
                task = self._tallying[club] = asyncio.create_task(self._keep_tallies(played))
                task.add_done_callback(lambda _: self._tallying.pop(club))
            await asyncio.wait([task], timeout=until - clock())
            if not task.done():
                return
            task.result()

    async def _keep_tallies(self, played: PlayedInClub) -> None:
        rules = (await self._partijas.current(played.id)).state.terms.rules
        deals = transcripts(await self._partijas.loader.history(played.id), rules)
        tallies = await self._solvers.run(tally, played.id, played.players, deals)
        keep = "INSERT INTO screening_tallies VALUES (%s, %s, %s) ON CONFLICT DO NOTHING"
        await self._database.read(keep, [played.id, METHOD, encode(tallies).decode()])
