"""The score sheet of every partija. The lobby and a player's history are lists of these."""

from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from kingas_domain.partija import events as e
from kingas_domain.terms import Status
from kingas_projections.database import Connection, Database
from kingas_projections.documents import Documents, replace_rows
from kingas_projections.feed import FeedEvent
from kingas_projections.projection import Placed, Projection


class Sheet(Struct):
    id: str
    position: int
    opened_at: str
    terms: e.PartijaOpened
    status: Status = "open"
    seats: list[e.SeatTaken | None] = field(default_factory=lambda: [None] * 4)
    scores: list[tuple[int, ...]] = field(default_factory=list)
    settled: e.PartijaSettled | None = None
    open_disputes: int = 0

    @property
    def players(self) -> list[str]:
        return [sitter.player for sitter in self.seats if sitter and sitter.player]


_SHEETS = Documents(
    "scoreboards",
    Sheet,
    lambda sheet: {
        "position": sheet.position,
        "status": sheet.status,
        "public": sheet.terms.visibility == "public",
    },
)
_SEATING = frozenset({"partija_opened", "seat_taken", "seat_left"})
_STATUS_AFTER: dict[str, Status] = {
    "partija_started": "playing",
    "partija_settled": "finished",
    "partija_cancelled": "cancelled",
    "partija_voided": "void",
}


def _mark(sheet: Sheet, event: FeedEvent) -> None:
    sheet.status = _STATUS_AFTER.get(event.type, sheet.status)
    match event.type:
        case "seat_taken":
            taken = event.read(e.SeatTaken)
            sheet.seats[taken.seat] = taken
        case "seat_left":
            sheet.seats[event.read(e.SeatLeft).seat] = None
        case "deal_scored":
            sheet.scores.append(event.read(e.DealScored).scores)
        case "partija_settled":
            sheet.settled = event.read(e.PartijaSettled)
        case "partija_voided":
            sheet.settled = None
        case "dispute_opened":
            sheet.open_disputes += 1
        case "dispute_ruled":
            ruled = event.read(e.DisputeRuled)
            sheet.open_disputes -= 1
            if ruled.scores is not None:
                sheet.scores[ruled.deal - 1] = ruled.scores


def _members(sheet: Sheet) -> list[dict[str, Any]]:
    return [
        {"id": sheet.id, "member": member, "position": sheet.position, "seated": member in sheet.players}
        for member in {sheet.terms.opened_by, *sheet.players}
    ]


async def _apply(connection: Connection, placed: Placed) -> None:
    sheets = await _SHEETS.load(connection, {event.stream for _, event in placed})
    for position, event in placed:
        if event.type == "partija_opened":
            terms = replace(event.read(e.PartijaOpened), commitments=())
            sheets[event.stream] = Sheet(event.stream, position, event.at, terms)
        else:
            _mark(sheets[event.stream], event)
    await _SHEETS.save(connection, sheets)
    if reseated := {event.stream for _, event in placed if event.type in _SEATING}:
        rows = [row for partija in reseated for row in _members(sheets[partija])]
        await replace_rows(connection, "scoreboard_members", reseated, rows)


SCOREBOARD = Projection(
    name="scoreboard",
    tables=("scoreboards", "scoreboard_members"),
    wants=_SEATING | {*_STATUS_AFTER, "deal_scored", "dispute_opened", "dispute_ruled"},
    apply=_apply,
)


async def find_sheet(database: Database, partija: str) -> Sheet | None:
    rows = await database.read("SELECT document FROM scoreboards WHERE id = %s", [partija])
    return _SHEETS.decode(rows[0][0]) if rows else None


async def list_sheets(
    database: Database,
    *,
    reader: str | None,
    player: str | None,
    status: Status | None,
    before: int,
    limit: int,
) -> list[Sheet]:
    """Newest first. A `reader` sees what is public and what is their own; None sees everything."""
    wanted = "status = %(status)s" if status else "true"
    every = f"SELECT position, document FROM scoreboards WHERE position < %(before)s AND {wanted}"
    own = f"""
        SELECT m.position, document FROM scoreboard_members m JOIN scoreboards s USING (id)
        WHERE m.position < %(before)s AND {wanted}
    """
    if player is not None:
        parts = [f"{own} AND member = %(player)s AND seated"]
        if reader is not None:
            parts[0] += (
                " AND (public OR EXISTS (SELECT FROM scoreboard_members WHERE id = s.id AND member = %(reader)s))"
            )
    elif reader is not None:
        parts = [f"{every} AND public", f"{own} AND member = %(reader)s AND NOT public"]
    else:
        parts = [every]
    newest = "ORDER BY 1 DESC LIMIT %(limit)s"
    rows = await database.read(
        f"SELECT * FROM ({' UNION ALL '.join(f'({part} {newest})' for part in parts)}) AS found {newest}",
        {"reader": reader, "player": player, "status": status, "before": before, "limit": limit},
    )
    return [_SHEETS.decode(document) for _, document in rows]


async def is_at_a_table(database: Database, player: str) -> bool:
    return bool(
        await database.read(
            """
            SELECT 1 FROM scoreboard_members JOIN scoreboards USING (id)
            WHERE member = %s AND seated AND status IN ('open', 'playing') LIMIT 1
            """,
            [player],
        )
    )
