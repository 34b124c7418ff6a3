"""The score sheet of every partija. The lobby and a player's history are lists of these."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from kingas_domain.partija import events as e
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.terms import Status
from kingas_projections.documents import Documents, replace_rows
from kingas_projections.lineups import Lineup
from kingas_projections.ports import Connection, Database
from kingas_projections.projection import Placed, Projection


class ScoreboardRow(Lineup):
    id: str
    position: int
    opened_at: str
    terms: e.PartijaOpened
    status: Status = "open"
    scores: list[tuple[int, ...]] = field(default_factory=list)
    settled: e.PartijaSettled | None = None
    open_disputes: int = 0
    ended: e.EndingCause | None = None
    reserved_for: list[str] = field(default_factory=list)


_SHEETS = Documents(
    "scoreboards",
    ScoreboardRow,
    lambda sheet: {
        "position": sheet.position,
        "status": sheet.status,
        "club": sheet.club,
        # A rematch has no seat for a stranger, so it stays out of the lobby.
        "public": sheet.terms.visibility == "public" and not (sheet.reserved_for and sheet.status == "open"),
    },
)
_Event = e.TableEvent | e.DealScored


def _mark(sheet: ScoreboardRow, event: _Event) -> None:
    sheet.follow(event)
    match event:
        case e.PartijaStarted():
            sheet.status = "playing"
        case e.PartijaCancelled():
            sheet.status = "cancelled"
        case e.DealScored():
            sheet.scores.append(event.scores)
        case e.PartijaSettled():
            sheet.status, sheet.settled = "finished", event
        case e.PartijaVoided():
            sheet.status, sheet.settled = "void", None
        case e.DisputeOpened():
            sheet.open_disputes += 1
        case e.DisputeWithdrawn():
            sheet.open_disputes -= 1
        case e.DisputeRuled():
            sheet.open_disputes -= 1
            if event.scores is not None:
                sheet.scores[event.deal - 1] = event.scores
        case e.PartijaEnded():
            sheet.ended = event.cause
        case e.SeatsReserved():
            sheet.reserved_for = [player for player in event.players if player]


def _members(sheet: ScoreboardRow) -> list[dict[str, Any]]:
    return [
        {"id": sheet.id, "member": member, "position": sheet.position, "seated": member in sheet.players}
        for member in {sheet.terms.opened_by, *sheet.players, *sheet.reserved_for}
    ]


async def _apply(connection: Connection, events: list[Placed[_Event]]) -> None:
    sheets = await _SHEETS.load(connection, {event.stream for event in events})
    for event in events:
        if isinstance(event.data, e.PartijaOpened):
            terms = replace(event.data, commitments=())
            sheets[event.stream] = ScoreboardRow(event.stream, event.position, event.at, terms)
        _mark(sheets[event.stream], event.data)
    await _SHEETS.save(connection, sheets)
    seating = e.PartijaOpened | e.SeatTaken | e.SeatLeft | e.SeatsReserved
    if reseated := {event.stream for event in events if isinstance(event.data, seating)}:
        rows = [row for partija in reseated for row in _members(sheets[partija])]
        await replace_rows(connection, "scoreboard_members", reseated, rows)


SCOREBOARD = Projection("scoreboard", ("scoreboards", "scoreboard_members"), (PARTIJA,), _Event, _apply)


async def find_sheet(database: Database, partija: str) -> ScoreboardRow | None:
    rows = await database.read("SELECT document FROM scoreboards WHERE id = %s", [partija])
    return _SHEETS.decode(rows[0][0]) if rows else None


async def find_sheets(database: Database, partijas: Iterable[str]) -> dict[str, ScoreboardRow]:
    rows = await database.read("SELECT id, document FROM scoreboards WHERE id = ANY(%s)", [list(partijas)])
    return {partija: _SHEETS.decode(document) for partija, document in rows}


class Search(Struct, frozen=True):
    """What narrows a list. `ended` is finished or void, and a partija must seat one of `any_of`.

    Without a `club`, no club's partijas are listed, unless they are asked for by their own `member`.
    """

    status: Status | None = None
    ended: bool | None = None
    id_prefix: str | None = None
    any_of: list[str] | None = None
    club: str | None = None
    member: str | None = None
    ids: list[str] | None = None
    opened_by: str | None = None
    # Leaves out the tables with a stake at which this caller could sit only with an invite.
    open_to: str | None = None


_CONDITIONS = {
    "club": "club = %(club)s",
    "status": "status = %(status)s",
    "ended": "(status IN ('finished', 'void')) = %(ended)s",
    # Ids are hexadecimal, so g is beyond every digit.
    "id_prefix": "id >= %(id_prefix)s AND id < %(id_prefix)s || 'g'",
    "member": "id IN (SELECT id FROM scoreboard_members WHERE member = %(member)s)",
    "ids": "id = ANY(%(ids)s)",
    "opened_by": """id IN (SELECT id FROM scoreboard_members WHERE member = %(opened_by)s)
        AND document::json #>> '{terms,opened_by}' = %(opened_by)s""",
    "open_to": """(club IS NOT NULL OR document::json #>> '{terms,stake}' IS NULL
        OR id IN (SELECT id FROM scoreboard_members WHERE member = %(open_to)s))""",
    "any_of": "id IN (SELECT id FROM scoreboard_members WHERE seated AND member = ANY(%(any_of)s))",
}


async def list_sheets(
    database: Database,
    *,
    reader: str | None,
    player: str | None,
    search: Search,
    before: int,
    limit: int,
) -> list[ScoreboardRow]:
    """Newest first. A `reader` sees what is public and what is their own; None sees everything."""
    given = {name: value for name, value in asdict(search).items() if value is not None}
    wanted = " AND ".join(
        [*(_CONDITIONS[name] for name in given), "true" if search.club or search.member else "club IS NULL"]
    )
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
        given | {"reader": reader, "player": player, "before": before, "limit": limit},
    )
    return [_SHEETS.decode(document) for _, document in rows]


async def is_at_a_table(database: Database, player: str, club: str | None = None) -> bool:
    """At one of this club's, or without a club at any."""
    return bool(
        await database.read(
            """
            SELECT 1 FROM scoreboard_members JOIN scoreboards USING (id)
            WHERE member = %(player)s AND seated AND status IN ('open', 'playing')
                AND (%(club)s::text IS NULL OR club = %(club)s) LIMIT 1
            """,
            {"player": player, "club": club},
        )
    )


async def open_tables_of(database: Database, player: str) -> list[str]:
    """The open tables that the player has opened and does not sit at."""
    rows = await database.read(
        """
        SELECT id FROM scoreboard_members JOIN scoreboards USING (id)
        WHERE member = %s AND NOT seated AND status = 'open'
        """,
        [player],
    )
    return [partija for (partija,) in rows]
