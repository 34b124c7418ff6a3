"""Reaching the partija or the sheet that a dispute is about."""

from contextlib import suppress
from typing import Any, NamedTuple

from kingas_domain.aggregate import Aggregate
from kingas_domain.club.state import Club
from kingas_domain.disputes.state import Disputable, Dispute, find_dispute
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.partija.state import Partija
from kingas_domain.sheet.decide import SHEET
from kingas_domain.sheet.state import Sheet
from kingas_server.core.callers import Caller
from kingas_server.sheets.access import Sheets
from kingas_server.tables.partijas import Partijas
from kingas_store.errors import NotFound
from kingas_store.loader import Snapshot
from kingas_store.streams import Streams


class Case(NamedTuple):
    """Seats, openers and authors never change once there is a dispute, so a retry need not ask about them again."""

    aggregate: Aggregate[Any, Any]
    streams: Streams[Any, Any]
    current: Snapshot[Partija] | Snapshot[Sheet]
    club: Club | None

    @property
    def state(self) -> Partija | Sheet:
        return self.current.state


class Cases:
    def __init__(self, partijas: Partijas, sheets: Sheets) -> None:
        self.partijas = partijas
        self.sheets = sheets

    async def readable(self, caller: Caller, stream: str) -> Case:
        """The answer is the same for a stream of either kind that is hidden, and for one that is missing."""
        with suppress(NotFound):
            return Case(SHEET, self.sheets, *await self.sheets.readable(caller, stream))
        current = await self.partijas.readable(caller, stream)
        return Case(PARTIJA, self.partijas, current, await self.partijas.club_of(stream))

    async def state_of(self, stream: str) -> Partija | Sheet:
        """This asks no permission."""
        with suppress(NotFound):
            return (await self.sheets.current(stream)).state
        return (await self.partijas.current(stream)).state


def existing_dispute(state: Disputable, dispute: str) -> Dispute:
    if found := find_dispute(state, dispute):
        return found
    raise NotFound("dispute")
