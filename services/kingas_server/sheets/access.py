"""Reaching a sheet on a caller's behalf."""

from kingas_domain.club.state import Club
from kingas_domain.sheet.commands import SheetCommand
from kingas_domain.sheet.decide import SHEET
from kingas_domain.sheet.state import Sheet
from kingas_server import policy
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_store.database import Database
from kingas_store.loader import Snapshot
from kingas_store.streams import Streams
from kingas_store.writer import Writer


class Sheets(Streams[Sheet, SheetCommand]):
    def __init__(self, database: Database, writer: Writer, clubs: Clubs) -> None:
        super().__init__(SHEET, database, writer)
        self._clubs = clubs

    async def readable(self, caller: Caller, sheet: str) -> tuple[Snapshot[Sheet], Club]:
        current = await self.current(sheet)
        club = (await self._clubs.current(current.state.terms.club)).state
        policy.sheets.read_sheet(caller, current.state, club)
        return current, club
