"""After a restore. The players may have seen the cards that a table is yet to deal, so no money may rest on them."""

import sys
from collections.abc import AsyncIterator

from kingas_domain.errors import UnknownEvent
from kingas_domain.partija.commands import Abandon, Cancel, Command
from kingas_domain.partija.state import Partija
from kingas_domain.timestamps import Timestamp
from kingas_store.streams import Streams

_END_OF_TIME = "9999-12-31T00:00:00.000Z"


def _plan(state: Partija, at: Timestamp) -> list[Command]:
    if not state.terms.stake:
        return []
    # An open table may have been played since the backup, and then its seeds are known.
    return [Cancel("restore")] if state.status == "open" else [Abandon("restore")] if state.in_play else []


async def close_staked_tables(partijas: Streams[Partija, Command]) -> AsyncIterator[Partija]:
    """Void those in play and cancel those that are open. Gives each as it is then."""
    for partija in await partijas.due(_END_OF_TIME, but=(), limit=sys.maxsize):
        try:
            before = await partijas.current(partija)
        except UnknownEvent:
            continue  # Nobody can play at a table that cannot be read, and the audit reports it.
        if _plan(before.state, before.at):
            yield (await partijas.execute(partija, _plan)).state
