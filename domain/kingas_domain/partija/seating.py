"""Before play: sitting down, leaving and cancelling."""

from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.partija.commands import AssignClub, Cancel, LeaveSeat, TakeSeat
from kingas_domain.partija.events import ClubAssigned, PartijaCancelled, PartijaStarted, SeatLeft, SeatTaken
from kingas_domain.partija.play import start_deal
from kingas_domain.partija.rematch import reserved_seat
from kingas_domain.partija.state import Partija, PartijaDecision
from kingas_domain.shuffle import draw_first_dealer
from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import Timestamp, later

MOST_SEATING_EVENTS = 1000


def expiry(state: Partija) -> Timestamp:
    return later(state.opened_at, 1000 * DAY_S)


def assign_club(decision: PartijaDecision, command: AssignClub) -> None:
    if decision.seq != 1:
        raise WrongMoment("not_open", "A table can be given to a club only as it is opened.")
    decision.emit(ClubAssigned(command.club))


def take_seat(decision: PartijaDecision, command: TakeSeat) -> None:
    state = decision.state
    if state.seat_of(command.player) is not None:
        return
    if command.player is None and state.terms.stake:
        raise AgainstTheRules("no_bots_for_stakes", "A table with a stake takes no bots.")
    if all(state.seats):
        raise WrongMoment("table_full", "All four seats are taken.")
    _require_open(state)
    if decision.seq >= MOST_SEATING_EVENTS:
        raise WrongMoment("too_many", "Seats have changed hands too often at this table: open a new one.")
    if state.reserved:
        seat = reserved_seat(state, state.reserved, command)
    else:
        seat = state.seats.index(None) if command.seat is None else command.seat
    if state.seats[seat]:
        raise WrongMoment("seat_taken", f"Seat {seat} is taken.")
    taken = SeatTaken(
        seat, command.player, command.entropy, command.key_held_by, via=command.via, signed=command.signed
    )
    decision.emit(taken)
    if all(decision.state.seats):
        _start(decision)


def _start(decision: PartijaDecision) -> None:
    state = decision.state
    seed, dealer = state.secret.seeds[0], state.secret.first_dealer
    if dealer is None:
        dealer = draw_first_dealer(seed, state.id, state.entropy)
    decision.emit(PartijaStarted(dealer, seed))
    start_deal(decision, 1, dealer)


def leave_seat(decision: PartijaDecision, command: LeaveSeat) -> None:
    _require_open(decision.state)
    sitter = decision.state.seats[command.seat]
    if sitter is None:
        return
    if sitter.player != command.player:
        raise WrongMoment("seat_taken", f"Someone else has seat {command.seat} now.")
    decision.emit(SeatLeft(command.seat, sitter.player))


def cancel(decision: PartijaDecision, command: Cancel) -> None:
    state = decision.state
    if state.status == "cancelled":
        return
    _require_open(state)
    if command.cancelled_by is None and decision.at < expiry(state):
        raise WrongMoment("not_due", "The table has not been open for a day.")
    decision.emit(PartijaCancelled(command.cancelled_by))


def _require_open(state: Partija) -> None:
    if state.status != "open":
        raise WrongMoment("not_open", f"The table is no longer open: its status is {state.status}.")
