"""What the server does to sheets unasked: one that waits too long lapses, and a dispute with no subject closes.

Every node does this. If two act on one sheet, only one append finds the version that it expects.
"""

import asyncio
import logging

from kingas_domain.errors import UnknownEvent
from kingas_domain.sheet.commands import CloseDispute, Lapse
from kingas_domain.sheet.state import LAPSE_DAYS, Sheet
from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import later
from kingas_server.clubs.access import Clubs
from kingas_server.sheets.access import Sheets
from kingas_store.now import now

log = logging.getLogger("kingas.sheets")

LAPSE_POLL_S = 1.0
MOST_AT_ONCE = 50


def closings(sheet: Sheet) -> list[CloseDispute]:
    """To follow a command that may leave the sheet's disputes with nothing to decide."""
    return [CloseDispute(it.opened.dispute) for it in sheet.disputes if it.status == "open"]


class Lapses:
    def __init__(self, sheets: Sheets, clubs: Clubs) -> None:
        self._sheets = sheets
        self._clubs = clubs
        self._unreadable: set[str] = set()

    async def run(self) -> None:
        while True:
            for sheet in await self._sheets.due(now(), but=self._unreadable, limit=MOST_AT_ONCE):
                try:
                    await self._lapse(sheet)
                except UnknownEvent:
                    log.exception("Sheet %s cannot be read, so it does not lapse", sheet)
                    self._unreadable.add(sheet)
            await asyncio.sleep(LAPSE_POLL_S)

    async def _lapse(self, sheet: str) -> None:
        current = await self._sheets.current(sheet)
        club = (await self._clubs.current(current.state.terms.club)).state
        # A sheet from before the safeguards has its whole time from when the club adopted them.
        earliest = later(club.safeguarded_since or now(), 1000 * DAY_S * LAPSE_DAYS)
        due = current.state.lapses_at and max(current.state.lapses_at, earliest)
        if due and due <= now():
            await self._sheets.execute(sheet, lambda state, _: [Lapse(), *closings(state)])
        else:
            await self._sheets.reschedule(sheet, current.head, due)
