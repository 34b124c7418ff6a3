"""When a partija next needs the server to act unasked."""

from kingas_domain.partija.clock import deadline
from kingas_domain.partija.leaving import IDLE_MS, idle_end
from kingas_domain.partija.seating import expiry
from kingas_domain.partija.state import Partija
from kingas_domain.timestamps import Timestamp, later

# The node that made it the server's turn moves at once. The others step in only if that one died.
GRACE_MS = 1000


def is_servers_turn(state: Partija) -> bool:
    """Whether a bot or an away seat is to move, and may."""
    deal = state.in_play
    return (
        deal is not None and (state.is_bot(deal.to_move) or deal.to_move in state.away) and not state.paused
    )


def due_at(state: Partija, *, exact: bool = False) -> Timestamp | None:
    """Unless `exact`, an idle partija is due from the midnight before it ends.

    The time is stored in an indexed column, and a move that leaves it unchanged is cheaper to store.
    """
    if state.status == "open":
        return expiry(state)
    if state.status != "playing":
        return None
    if state.resumes_at:
        return state.resumes_at
    if is_servers_turn(state):
        return later(state.turn_began, GRACE_MS)
    if due := deadline(state):
        return due
    return idle_end(state) if exact else later(state.moved_at[:10] + "T00:00:00.000Z", IDLE_MS)
