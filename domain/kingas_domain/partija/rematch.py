"""A rematch: the finished partija names the new table, and that keeps its seats for the same people."""

from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.partija.commands import OfferRematch, ReserveSeats, TakeSeat
from kingas_domain.partija.events import RematchOffered, SeatsReserved
from kingas_domain.partija.state import Partija, PartijaDecision

MOST_OFFERS = 20


def require_offerable(state: Partija) -> None:
    if state.status != "finished":
        raise WrongMoment(
            "not_finished", f"Only a finished partija has a rematch. This one is {state.status}."
        )
    if len(state.rematches) >= MOST_OFFERS:
        raise WrongMoment("too_many", f"{MOST_OFFERS} rematches have been cancelled: open a new table.")


def offer(decision: PartijaDecision, command: OfferRematch) -> None:
    require_offerable(decision.state)
    if decision.state.is_bot(command.seat):
        raise AgainstTheRules("not_a_person", f"Seat {command.seat} is a bot's, and a bot offers no rematch.")
    decision.emit(RematchOffered(command.seat, command.partija))


def reserve_seats(decision: PartijaDecision, command: ReserveSeats) -> None:
    state = decision.state
    if state.status != "open" or state.reserved or any(state.seats):
        raise WrongMoment("not_open", "Seats can be reserved only once, and before anyone sits down.")
    decision.emit(SeatsReserved(command.rematch_of, command.players))


def reserved_seat(state: Partija, reserved: SeatsReserved, command: TakeSeat) -> int:
    """The free seat that is kept for this player, or for a bot."""
    for seat, player in enumerate(reserved.players):
        if player == command.player and command.seat in (None, seat) and not state.seats[seat]:
            return seat
    raise WrongMoment("seat_reserved", "This is a rematch: each seat is kept for whoever had it before.")
