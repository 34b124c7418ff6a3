"""Each club's paper sheets, in the order entered."""

from msgspec import Struct

from kingas_domain.events import Secret
from kingas_domain.sheet.decide import SHEET
from kingas_domain.sheet.events import SheetEvent
from kingas_domain.sheet.state import Sheet, SheetStatus, begin, evolve
from kingas_projections.documents import Documents
from kingas_projections.ports import Connection, Database
from kingas_projections.projection import Placed, Projection


class ListedSheet(Struct):
    position: int
    sheet: Sheet


_SHEETS = Documents(
    "sheets",
    ListedSheet,
    lambda it: {
        "club": it.sheet.terms.club,
        "position": it.position,
        "status": it.sheet.status,
        "waiting": bool(it.sheet.awaited),
        "players": it.sheet.players,
    },
)


async def _apply(connection: Connection, events: list[Placed[SheetEvent]]) -> None:
    sheets = await _SHEETS.load(connection, {event.stream for event in events})
    for event in events:
        if listed := sheets.get(event.stream):
            listed.sheet = evolve(listed.sheet, event.data, event.seq, event.at)
        else:
            sheets[event.stream] = ListedSheet(
                event.position, begin(event.stream, event.data, Secret(), event.at)
            )
    await _SHEETS.save(connection, sheets)


SHEETS = Projection("sheets", ("sheets",), (SHEET,), SheetEvent, _apply)


async def sheets_of(
    database: Database,
    club: str,
    *,
    player: str | None = None,
    status: SheetStatus | None = None,
    waiting: bool | None = None,
    before: int | None = None,
    limit: int | None = None,
) -> list[ListedSheet]:
    """Newest first."""
    filters = {
        "club = %s": club,
        "%s = ANY(players)": player,
        "status = %s": status,
        "waiting = %s": waiting,
        "position < %s": before,
    }
    given = {condition: value for condition, value in filters.items() if value is not None}
    rows = await database.read(
        f"SELECT document FROM sheets WHERE {' AND '.join(given)} ORDER BY position DESC LIMIT %s",
        [*given.values(), limit],
    )
    return [_SHEETS.decode(document) for (document,) in rows]
