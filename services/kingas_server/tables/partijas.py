"""Reading a partija on a caller's behalf."""

from kingas_domain.partija.commands import Command
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View, view_of
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.callers import Caller
from kingas_store.loader import Snapshot
from kingas_store.streams import Streams

Partijas = Streams[Partija, Command]


async def readable(
    partijas: Partijas, caller: Caller, partija: str, invite: str | None = None
) -> Snapshot[Partija]:
    """The partija as it is now, if the caller may read it."""
    snapshot = await partijas.current(partija)
    policy.read_partija(caller, snapshot.state, invite)
    return snapshot


async def view_for(identities: Identities, caller: Caller, snapshot: Snapshot[Partija]) -> View:
    state = snapshot.state
    players = state.players
    names = identities.cached_names(players) or await identities.names(players)
    return view_of(state, snapshot.head, names, state.seat_of(caller.id))
