"""A player's luck over their latest partijas. It reads the analyses that are kept, and starts none."""

from collections import defaultdict

from kingas_client.wire.luck import Luck
from kingas_domain.analysis.results import METHOD
from kingas_domain.club.state import Club
from kingas_domain.partija.events import DealScored, DealStarted
from kingas_projections.scoreboard import Search, list_sheets
from kingas_server import policy
from kingas_server.accounts.players import existing_player
from kingas_server.analysis.luck_sums import add_up
from kingas_server.core.callers import Caller
from kingas_server.core.workers import Workers
from kingas_store.database import Database
from kingas_store.log import Log
from kingas_store.shares import next_part

MOST_PARTIJAS = 30

_COSTS = """
    SELECT partija, deal, seat, coalesce(sum(cost), 0) FROM analyses
        LEFT JOIN LATERAL json_to_recordset(body::json -> 'moves') AS move(seat int, cost float8) ON true
    WHERE partija = ANY(%s) AND method = %s GROUP BY partija, deal, seat
"""


class LuckReports:
    def __init__(self, database: Database, log: Log, workers: Workers, *, open_signup: bool) -> None:
        self._database = database
        self._log = log
        self._workers = workers
        self._open_signup = open_signup

    async def of_player(self, caller: Caller, club: Club | None, player: str) -> Luck:
        policy.players.see_players(caller, open_signup=self._open_signup)
        await existing_player(self._database, player)
        seats = await self._latest_seats(caller, club, player)
        async with next_part():
            events = await self._log.data_of(list(seats), [DealStarted.type, DealScored.type])
        costs: dict[tuple[str, int], dict[int, float]] = defaultdict(dict)
        for partija, deal, seat, cost in await self._database.read(_COSTS, [list(seats), METHOD]):
            costs[partija, deal][seat] = cost
        return await self._workers.run(add_up, seats, events, costs)

    async def _latest_seats(self, caller: Caller, club: Club | None, player: str) -> dict[str, int]:
        """The player's seat in each partija that counts, newest first. One's own include those of every club."""
        own = player if caller.id == player else None
        found = await list_sheets(
            self._database,
            reader=policy.tables.only_partijas_of(caller, club),
            player=player,
            search=Search("finished", club=club.id if club else None, member=own),
            before=2**62,
            limit=MOST_PARTIJAS,
        )
        return {
            row.id: sitter.seat
            for row in found
            if row.scores and row.terms.shuffle == "committed"
            for sitter in row.seats
            if sitter and sitter.player == player
        }
