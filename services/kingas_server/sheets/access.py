"""Reaching a sheet on a caller's behalf."""

from kingas_domain.club.state import Club
from kingas_domain.sheet.decide import SheetCommand
from kingas_domain.sheet.state import Sheet
from kingas_server import policy
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_store.loader import Snapshot
from kingas_store.streams import Streams

Sheets = Streams[Sheet, SheetCommand]


async def readable_sheet(
    sheets: Sheets, clubs: Clubs, caller: Caller, sheet: str
) -> tuple[Snapshot[Sheet], Club]:
    current = await sheets.current(sheet)
    club = (await clubs.current(current.state.terms.club)).state
    policy.sheets.read_sheet(caller, current.state, club)
    return current, club
