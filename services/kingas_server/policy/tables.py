"""Who may open, see, join and play at a table."""

import hmac

from kingas_domain.club.state import Club
from kingas_domain.errors import WrongMoment
from kingas_domain.partija.state import Partija
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.clubs import belongs_to, require_active, roles_in, see_club
from kingas_server.policy.permissions import (
    ADMINS,
    ANYONE,
    ARBITERS,
    OFFICIALS,
    OPENERS,
    SIGNED_IN,
    also_confined,
    open_to,
)
from kingas_server.policy.players import bind_money, require_proof
from kingas_store.errors import NotFound

MOST_TIMES_SEATED = 10
# A table holds 1,000 events before play, so this leaves a fifth of them to those who were invited.
MOST_LEAVINGS_WITHOUT_INVITE = 400


def seat_of(caller: Caller, state: Partija) -> int | None:
    """The seat whose hand the caller may see and play. Every way to a hand or a move asks this."""
    seat = state.seat_of(caller.id)
    if seat is None or "seats" in caller.allowed:
        return seat
    sitter = state.seats[seat]
    return seat if sitter and sitter.via == caller.via else None


def may_read(caller: Caller, state: Partija, club: Club | None = None) -> bool:
    """A club's public table is open to its members alone."""
    if caller.confined_to not in (None, state.club):
        return False
    if state.seat_of(caller.id) is not None or caller.role in OFFICIALS:
        return True
    if state.club and not (club and belongs_to(caller, club)):
        return False
    return (
        state.terms.visibility == "public"
        or caller.actor == state.terms.opened_by
        or state.keeps_a_seat_for(caller.id)
        or bool(roles_in(caller, club))
    )


def only_partijas_of(caller: Caller, club: Club | None = None) -> str | None:
    """The player or opener whose private partijas a list may show, or None if it may show everyone's."""
    return None if roles_in(caller, club) else caller.actor


@also_confined
@open_to(ANYONE)
def read_partija(caller: Caller, state: Partija, invite: str | None = None, club: Club | None = None) -> None:
    if not (
        may_read(caller, state, club) or (state.status == "open" and _is_invited(caller, state, club, invite))
    ):
        raise NotFound("partija")


@also_confined
@open_to(ANYONE)
def read_invitation(caller: Caller, state: Partija, club: Club | None, invite: str | None) -> None:
    insider = state.seat_of(caller.id) is not None or caller.actor == state.terms.opened_by
    if not ((insider and may_read(caller, state, club)) or _is_invited(caller, state, club, invite)):
        raise NotFound("partija")


@also_confined
@open_to(ANYONE)
def see_deal_in_play_as(caller: Caller, state: Partija, seat: int | None) -> int | None:
    """The seat whose view the caller gets: always their own."""
    own = seat_of(caller, state)
    if seat not in (None, own):
        number = len(state.played) + 1
        raise Forbidden(f"Deal {number} is in play, so only seat {seat} itself may see its view.")
    return own


@also_confined
@open_to(OPENERS)
def open_partija(caller: Caller, club: Club | None, *, arranged: bool) -> None:
    see_club(caller, club)
    if club:
        require_active(caller, club)
    if arranged and caller.role not in ARBITERS:
        raise Forbidden("Only an arbiter may arrange the packs.")
    if not arranged and caller.role == "arbiter":
        raise Forbidden("An arbiter may open only arranged partijas.")


@also_confined
@open_to(OPENERS)
def cancel_partija(caller: Caller, state: Partija, club: Club | None) -> None:
    if "owner" not in roles_in(caller, club):
        seat_bot(caller, state, club)


@also_confined
@open_to(frozenset({"player"}))
def take_seat(caller: Caller, state: Partija, club: Club | None, invite: str | None) -> None:
    if not _is_invited(caller, state, club, invite):
        read_partija(caller, state, club=club)
        is_own = (
            state.seat_of(caller.id) is not None
            or state.keeps_a_seat_for(caller.id)
            or caller.actor == state.terms.opened_by
        )
        # A club's members know each other, so its public tables need no invite even for money.
        if not is_own and (state.terms.visibility == "private" or (state.terms.stake and not club)):
            raise Forbidden("Sitting at a private table, or at one with a stake, takes its invite.")
    _require_reach(caller, state)
    if state.terms.stake and state.seat_of(caller.id) is None:
        bind_money(caller)
    if club:
        require_active(caller, club)


@also_confined
@open_to(OPENERS)
def seat_bot(caller: Caller, state: Partija, club: Club | None) -> None:
    read_partija(caller, state, club=club)
    if caller.actor != state.terms.opened_by:
        raise Forbidden("Only whoever opened the table may do this.")


@also_confined
@open_to(OPENERS)
def free_seat(caller: Caller, state: Partija, club: Club | None, seat: int) -> None:
    read_partija(caller, state, club=club)
    if state.is_bot(seat):
        seat_bot(caller, state, club)
    elif (sitter := state.seats[seat]) and sitter.player != caller.id:
        raise Forbidden(f"Seat {seat} is another player's.")
    elif sitter:
        _require_reach(caller, state)


@also_confined
@open_to(SIGNED_IN)
def make_move(caller: Caller, state: Partija) -> int:
    """The caller's seat."""
    seat = seat_of(caller, state)
    if seat is None or caller.confined_to:
        read_partija(caller, state)
    if seat is None:
        _require_reach(caller, state)
        raise Forbidden("You have no seat at this table.", "not_seated")
    return seat


def decide_for_seat(caller: Caller, state: Partija) -> int:
    """The caller's seat, for going away, coming back and voting. With a stake, each can cost money."""
    seat = make_move(caller, state)
    if state.terms.stake:
        require_proof(caller)
    return seat


@also_confined
@open_to(SIGNED_IN)
def come_back(caller: Caller, state: Partija, seat: int) -> None:
    if decide_for_seat(caller, state) != seat:
        raise Forbidden(f"Only seat {seat} itself can say that it is back.")


def most_running_tables(caller: Caller, for_a_player: int) -> int:
    """Anyone can come by a club's key, so it gets less than the server's own."""
    if caller.role == "player":
        return for_a_player
    return for_a_player * (10 if caller.confined_to else 100)


def may_end_at_once(caller: Caller) -> bool:
    return caller.role in ADMINS and not caller.unproven


def limit_changes_of_seat(caller: Caller, state: Partija, club: Club | None, invite: str | None) -> None:
    """A table can hold only so many changes of seat, and strangers must not use them up.

    This is no rule of the game: the verifier decides each stored event again, and older records have no such limit.
    """
    if (
        state.status != "open"
        or state.seat_of(caller.id) is not None
        or caller.actor == state.terms.opened_by
    ):
        return
    if state.leavers.count(caller.id) >= MOST_TIMES_SEATED:
        raise WrongMoment(
            "too_many", f"You have left this table {MOST_TIMES_SEATED} times, and cannot sit again."
        )
    if len(state.leavers) >= MOST_LEAVINGS_WITHOUT_INVITE and not _is_invited(caller, state, club, invite):
        raise WrongMoment(
            "too_many", "Seats have changed hands so often here that sitting now takes the invite."
        )


def _require_reach(caller: Caller, state: Partija) -> None:
    if seat_of(caller, state) != state.seat_of(caller.id):
        raise Forbidden(
            "The player did not take their seat through this frontend, nor allow it their other seats."
        )


def _is_invited(caller: Caller, state: Partija, club: Club | None, invite: str | None) -> bool:
    if caller.confined_to not in (None, state.club) or (
        state.club and not (club and belongs_to(caller, club))
    ):
        return False
    return invite is not None and hmac.compare_digest(invite.encode(), (state.secret.invite or "").encode())
