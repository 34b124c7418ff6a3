"""A club's standings. They are folded from the results of the period asked for, so a season starts afresh."""

from kingas_client.wire.clubs import ClubResult
from kingas_client.wire.common import Page
from kingas_client.wire.history import Ranking
from kingas_domain.club.state import Club
from kingas_domain.standings import Order
from kingas_projections.clubs import list_results
from kingas_projections.progress import caught_up
from kingas_server.accounts.identities import Identities
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.tallies import Tallies
from kingas_server.core.callers import Caller
from kingas_server.core.paging import BadCursor, Paging, in_parts
from kingas_server.core.period import Period, read_period
from kingas_store.database import Database

CATCH_UP_S = 1.5


class Standings:
    def __init__(self, database: Database, clubs: Clubs, identities: Identities) -> None:
        self._database = database
        self._clubs = clubs
        self._identities = identities
        self.tallies = Tallies(database)

    async def rankings(self, club: Club, period: Period, by: Order, paging: Paging) -> Page[Ranking]:
        await caught_up(self._database, "clubs", within_s=CATCH_UP_S)
        _, _, skills, sums = await self.tallies.of(club.id, period)
        names = await self._identities.names(sums)
        rows = [
            Ranking(player, names[player], skills[player].rating, own.partijas, own.wins, own.result, 0)
            for player, own in sums.items()
            if names[player] is not None
        ]
        rows.sort(key=lambda row: (getattr(row, by), row.player), reverse=True)
        places: dict[float, int] = {}
        for number, row in enumerate(rows, start=1):
            row.place = places.setdefault(getattr(row, by), number)
        start = paging.number()
        page, cursor = paging.split(rows[start:], lambda _: start + paging.limit)
        return Page(list(page), cursor)

    @in_parts
    async def results(
        self, caller: Caller, club_id: str, since: str | None, before: str | None, paging: Paging
    ) -> Page[ClubResult]:
        club = await self._clubs.visible(caller, club_id)
        period = read_period(since, before, None, club)
        after_time, mark, after_id = (paging.after or "").partition("_")
        if paging.after is None:
            await caught_up(self._database, "clubs", within_s=CATCH_UP_S)
        elif not mark:
            raise BadCursor
        found = await list_results(
            self._database,
            club.id,
            period.since,
            period.before,
            after=(after_time, after_id),
            limit=paging.limit + 1,
        )
        page, cursor = paging.split(found, lambda played: f"{played.at}_{played.id}")
        names = await self._identities.names(
            {player for played in page for player in played.players if player}
        )
        results = []
        for played in page:
            players = tuple(player for player in played.players if player)
            if played.at and (settled := played.settled):
                own = {player: names[player] for player in players}
                results.append(
                    ClubResult(
                        played.id, played.at, played.paper, players, settled.totals, settled.results, own
                    )
                )
        return Page(results, cursor)
