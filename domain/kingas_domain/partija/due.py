"""When a partija next needs the server to act unasked."""

from kingas_domain.partija.clock import deadline
from kingas_domain.partija.seating import expiry
from kingas_domain.partija.state import Partija
from kingas_domain.timestamps import Timestamp, later

# The node that made it a bot's turn plays for it at once. The others step in only if that one died.
BOT_GRACE_MS = 1000


def is_bots_turn(state: Partija) -> bool:
    deal = state.in_play
    return deal is not None and state.is_bot(deal.to_move)


def due_at(state: Partija) -> Timestamp | None:
    if state.status == "open":
        return expiry(state)
    if is_bots_turn(state):
        return later(state.turn_began, BOT_GRACE_MS)
    return deadline(state)
