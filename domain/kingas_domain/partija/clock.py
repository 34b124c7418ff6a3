"""A seat's time, and the move that is made for it when the time runs out."""

from kingas_domain.cards import HEIGHT
from kingas_domain.games.deal import Deal
from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Cut, Move, Mover, Play, TurnForHighest
from kingas_domain.partija.state import Partija
from kingas_domain.timestamps import Timestamp, later, to_ms


def deadline(state: Partija) -> Timestamp | None:
    clock = state.terms.clock
    if clock is None or (deal := state.in_play) is None or state.paused:
        return None
    return later(state.turn_began, 1000 * clock.move_s + state.reserves_ms[deal.to_move])


def reserve_left(state: Partija, seat: int, at: Timestamp) -> int | None:
    if (clock := state.terms.clock) is None:
        return None
    overtime_ms = to_ms(at) - to_ms(state.turn_began) - 1000 * clock.move_s
    return max(0, state.reserves_ms[seat] - overtime_ms) if overtime_ms > 0 else state.reserves_ms[seat]


def stand_in(state: Partija) -> Mover:
    """Who moves for an away seat. With money at stake the server must have no choice."""
    return "clock" if state.terms.stake else "bot"


def clock_move(deal: Deal) -> Move:
    if deal.phase == "cut":
        return Cut(16)
    if deal.phase == "trump":
        return TurnForHighest()
    # The suits' letters sort as the rule orders them: C, D, H, S.
    return min(
        legal_moves(deal), key=lambda m: (HEIGHT[m.card], m.card[1]) if isinstance(m, Play) else (0, "")
    )
