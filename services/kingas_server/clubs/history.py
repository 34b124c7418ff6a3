"""A club's events as every member is shown them: who changed what, and when. No invitation is among them."""

from msgspec import convert
from msgspec.json import decode

from kingas_client.wire.clubs import ClubChange
from kingas_client.wire.common import Page
from kingas_domain.club.state import Club
from kingas_server.accounts.identities import Identities
from kingas_server.core.paging import Paging
from kingas_store.loader import Snapshot
from kingas_store.log import Log, Stored, decode_secret


async def read_history(
    log: Log, identities: Identities, club: Snapshot[Club], paging: Paging
) -> Page[ClubChange]:
    """Newest first."""
    upto = min(paging.number(default=club.head.seq), club.head.seq)
    after = max(0, upto - paging.limit)
    changes = [_change(stored) for stored in reversed(await log.stored(club.state.id, after, upto))]
    names = await identities.names({person for it in changes for person in (it.by, it.player) if person})
    for it in changes:
        it.names = {person: names[person] for person in (it.by, it.player) if person}
    return Page(changes, str(after) if after else None)


def _change(stored: Stored) -> ClubChange:
    event = decode(stored.envelope)
    data = event["data"]
    by = data.get("by") or data.get("created_by") or data.get("added_by") or data.get("player")
    name = decode_secret(stored.secret).name if stored.secret else None
    return convert(event | data | {"by": by, "name": name, "names": {}}, ClubChange)
