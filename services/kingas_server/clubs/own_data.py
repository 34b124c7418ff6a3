"""A player's clubs, in the download of their own data."""

from kingas_client.wire.common import Page
from kingas_projections.clubs import clubs_of
from kingas_projections.ledger.balances import clubs_with_account
from kingas_projections.ledger.entries import Selection, list_entries
from kingas_projections.ledger.reader import BookReader
from kingas_projections.scoreboard import Search, list_sheets
from kingas_projections.sheets import sheets_of
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Database

_ALL = 2**31 - 1


async def own_clubs(database: Database, clubs: Clubs, me: Caller, paging: Paging) -> Page[dict[str, object]]:
    """One club to a page. A club that the player has left is here if its books name them."""
    ids = sorted({*await clubs_of(database, me.id), *await clubs_with_account(database, me.id)})
    if (place := paging.number()) >= len(ids):
        return Page([], None)
    club = (await clubs.current(ids[place])).state
    entries = await list_entries(BookReader(database, club.id), Selection(me.id), after=0, limit=_ALL)
    for entry in entries:
        # The running balances are other members' too.
        entry.balances = None
    played = await list_sheets(
        database, reader=me.id, player=me.id, search=Search(club=club.id), before=2**62, limit=_ALL
    )
    own = {
        "id": club.id,
        "member": club.members[me.id],
        "partijas": [it.id for it in played],
        "sheets": [it.sheet.id for it in await sheets_of(database, club.id, player=me.id)],
        "ledger_entries": entries,
    }
    return Page([own], str(place + 1))
