"""Score sheets, the lobby and the leaderboard. They come from projections, which may trail the log."""

import re

from msgspec import Struct

from kingas_domain.money.settlement import Settlement, settlement_table, totals_of
from kingas_domain.partija.view import Names, SeatView, seat_views
from kingas_domain.terms import Clock, Rules, Shuffle, Stake, Status, Visibility
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat
from kingas_projections.leaderboard import Order, best
from kingas_projections.progress import caught_up
from kingas_projections.scoreboard import Sheet, find_sheet, list_sheets
from kingas_server.accounts.callers import ANYONE, READ_ALL
from kingas_server.errors import unavailable
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.paging import Page, PageQuery, bad_cursor


class Scoreboard(Struct):
    status: Status
    seats: BySeat[SeatView | None]
    scores: list[BySeat[int]]
    totals: BySeat[int]
    settlement: Settlement | None


class PartijaSummary(Struct):
    id: str
    status: Status
    opened_at: Timestamp
    seats: BySeat[SeatView | None]
    rules: Rules
    stake: Stake | None
    clock: Clock | None
    shuffle: Shuffle
    visibility: Visibility
    totals: BySeat[int]


class LobbyQuery(PageQuery, frozen=True):
    status: Status | None = None
    player: str | None = None


class Ranking(Struct):
    player: str
    name: str | None
    rating: float
    partijas: int
    wins: int
    result: int


class LeaderboardQuery(PageQuery, frozen=True):
    by: Order = "rating"


@endpoint("GET", "/v1/partijas/{id}/scoreboard", ANYONE)
async def get_scoreboard(call: Call, id: str) -> Scoreboard:
    """The score sheet, rulings included."""
    database = call.node.database
    await call.table(id)
    sheet = await find_sheet(database, id)
    if sheet is None and await caught_up(database, "scoreboard", within_s=3):
        sheet = await find_sheet(database, id)
    if sheet is None:
        raise unavailable("The scoreboard has not reached this partija yet.")
    seats = seat_views(sheet.seats, await call.node.directory.names(sheet.players), None)
    settlement = settlement_table(sheet.settled, sheet.open_disputes) if sheet.settled else None
    return Scoreboard(sheet.status, seats, sheet.scores, totals_of(sheet.scores), settlement)


@endpoint("GET", "/v1/partijas", ANYONE)
async def list_partijas(call: Call, query: LobbyQuery) -> Page[PartijaSummary]:
    """The lobby, or with `player` a history: the partijas that the caller may read, newest first."""
    found = await list_sheets(
        call.node.database,
        reader=None if call.caller.role in READ_ALL else call.caller.actor,
        player=query.player,
        status=query.status,
        before=query.number(default=2**62),
        limit=query.limit + 1,
    )
    sheets, cursor = query.split(found, lambda sheet: sheet.position)
    names = await call.node.directory.names({player for sheet in sheets for player in sheet.players})
    return Page([_summary(sheet, names) for sheet in sheets], cursor)


def _summary(sheet: Sheet, names: Names) -> PartijaSummary:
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
    )


@endpoint("GET", "/v1/leaderboard", ANYONE)
async def get_leaderboard(call: Call, query: LeaderboardQuery) -> Page[Ranking]:
    """Over finished, shuffled partijas without bots. Ratings use the first settlement; the rest follows rulings."""
    call.require_member()
    after = None
    if query.after is not None:
        if not (parts := re.fullmatch(r"(-?[0-9]{1,15}(?:\.[0-9]{1,2})?)_(\w+)", query.after)):
            raise bad_cursor()
        after = (float(parts[1]), parts[2])
    found = await best(call.node.database, query.by, after, query.limit + 1)
    page, cursor = query.split(found, lambda row: f"{row[0]}_{row[1].player}")
    names = await call.node.directory.names(standing.player for _, standing in page)
    return Page(
        [
            Ranking(s.player, names[s.player], s.rating, s.rated.partijas, s.rated.wins, s.rated.result)
            for _, s in page
        ],
        cursor,
    )
