"""Score sheets, the lobby and the leaderboard. They come from projections, which may trail the log."""

import re
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from kingas_client.wire.common import Page
from kingas_client.wire.history import PartijaSummary, Ranking, Scoreboard
from kingas_domain.club.state import Club
from kingas_domain.partija.view import Names, seat_views
from kingas_domain.settlement.results import settlement_table, totals_of
from kingas_domain.standings import Order
from kingas_projections.dispute_queue import count_rulings
from kingas_projections.leaderboard import Ranked, best
from kingas_projections.progress import caught_up
from kingas_projections.scoreboard import ScoreboardRow, Search, find_sheet, list_sheets
from kingas_server import policy
from kingas_server.accounts.frontends import reading_for
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.search import players_named
from kingas_server.core.callers import Caller
from kingas_server.core.paging import BadCursor, Paging, in_parts
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database
from kingas_store.errors import Unavailable


class Scoreboards:
    def __init__(
        self,
        database: Database,
        partijas: Partijas,
        identities: Identities,
        tables_waiting_for: Callable[[str], Awaitable[list[str]]],
        *,
        open_signup: bool,
    ) -> None:
        self._database = database
        self._partijas = partijas
        self._identities = identities
        self._tables_waiting_for = tables_waiting_for
        self._open_signup = open_signup

    async def get_scoreboard(self, caller: Caller, partija: str) -> Scoreboard:
        await self._partijas.readable(caller, partija)
        sheet = await find_sheet(self._database, partija)
        if sheet is None and await caught_up(self._database, "scoreboard", within_s=3):
            sheet = await find_sheet(self._database, partija)
        if sheet is None:
            raise Unavailable("The scoreboard has not reached this partija yet.")
        seats = seat_views(sheet.seats, await self._identities.names(sheet.players), None)
        settlement = settlement_table(sheet.settled, sheet.open_disputes) if sheet.settled else None
        return Scoreboard(
            sheet.status, seats, sheet.scores, totals_of(sheet.scores), settlement, sheet.away, sheet.ended
        )

    @in_parts
    async def list_partijas(
        self,
        caller: Caller,
        club: Club | None,
        paging: Paging,
        *,
        search: Search,
        player: str | None = None,
        name: str | None = None,
        waiting_for: str | None = None,
    ) -> Page[PartijaSummary]:
        search = replace(search, club=club.id if club else None)
        if name is not None:
            search = replace(search, any_of=await players_named(self._database, caller, club, name))
        if waiting_for is not None:
            search, player = (
                replace(search, ids=await self._tables_waiting_for(waiting_for)),
                player or waiting_for,
            )
        if (whose := waiting_for or search.opened_by) is not None:
            caller = await reading_for(self._database, caller, whose)
            if caller.actor == whose:
                search = replace(search, member=whose)
        if search.member is not None and paging.after is None:
            # A program that has just sat down, and asks for its own tables, must find that one.
            await caught_up(self._database, "scoreboard", within_s=1)
        found = await list_sheets(
            self._database,
            reader=policy.tables.only_partijas_of(caller, club),
            player=player,
            search=search,
            before=paging.number(default=2**62),
            limit=paging.limit + 1,
        )
        sheets, cursor = paging.split(found, lambda sheet: sheet.position)
        names = await self._identities.names({player for sheet in sheets for player in sheet.players})
        rulings = await count_rulings(self._database, [sheet.id for sheet in sheets])
        return Page([_summary(sheet, names, rulings.get(sheet.id, 0)) for sheet in sheets], cursor)

    @in_parts
    async def get_leaderboard(
        self,
        caller: Caller,
        paging: Paging,
        by: Order,
    ) -> Page[Ranking]:
        policy.players.see_players(caller, open_signup=self._open_signup)
        after = None
        if paging.after is not None:
            if not (parts := re.fullmatch(r"(-?[0-9]{1,15}(?:\.[0-9]{1,2})?)_(\w+)", paging.after)):
                raise BadCursor
            after = (float(parts[1]), parts[2])
        found = await best(self._database, by, after, paging.limit + 1)
        page, cursor = paging.split(found, lambda row: f"{row.value}_{row.standing.player}")
        names = await self._identities.names(row.standing.player for row in page)
        return Page([_ranking(row, names) for row in page], cursor)


def _summary(sheet: ScoreboardRow, names: Names, rulings: int) -> PartijaSummary:
    terms = sheet.terms
    return PartijaSummary(
        id=sheet.id,
        status=sheet.status,
        opened_at=sheet.opened_at,
        seats=seat_views(sheet.seats, names, None),
        rules=terms.rules,
        stake=terms.stake,
        clock=terms.clock,
        shuffle=terms.shuffle,
        visibility=terms.visibility,
        totals=totals_of(sheet.scores),
        amounts=sheet.settled.amounts if sheet.settled and terms.stake else None,
        open_disputes=sheet.open_disputes,
        rulings=rulings,
    )


def _ranking(row: Ranked, names: Names) -> Ranking:
    player, rated = row.standing.player, row.standing.rated
    return Ranking(player, names[player], row.rating, rated.partijas, rated.wins, rated.result, row.place)
