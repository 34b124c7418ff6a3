"""Who may dispute a deal, speak in the dispute and rule on it."""

from collections.abc import Sequence

from kingas_domain.club.arbiters import is_entitled
from kingas_domain.club.state import Club
from kingas_domain.disputes.state import Disputable, Dispute, Remark, Sitter
from kingas_domain.partija.events import SeatTaken
from kingas_domain.partija.state import Partija
from kingas_domain.terms import Stake
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.clubs import require_role, roles_in
from kingas_server.policy.permissions import ARBITERS, also_confined, open_to
from kingas_server.policy.players import bind_money
from kingas_server.policy.tables import read_partija


@also_confined
@open_to(ARBITERS | {"player"})
def open_dispute(caller: Caller, state: Partija, club: Club | None) -> None:
    read_partija(caller, state, club=club)
    require_seat_or_arbiter(caller, state, club)


def require_seat_or_arbiter(caller: Caller, case: Disputable, club: Club | None) -> None:
    if caller.id in case.players:
        return
    if "arbiter" not in roles_in(caller, club):
        raise Forbidden("Only a seat or an arbiter may dispute a deal.", "not_seated")
    rule_on_dispute(caller, case, club)


@also_confined
@open_to(ARBITERS | {"player"})
def rule_on_dispute(
    caller: Caller, case: Disputable, club: Club | None, dispute: Dispute | None = None
) -> None:
    if caller.id in case.players:
        raise Forbidden("Nobody may rule on a partija in which they sat.")
    require_role(caller, club, "arbiter")
    bind_money(caller)
    if not may_rule(caller, case, club, dispute):
        raise Forbidden("You were not an arbiter when this began, and its players have not all accepted you.")


def may_rule(caller: Caller, case: Disputable, club: Club | None, dispute: Dispute | None = None) -> bool:
    """The server's own arbiters are appointed by nobody in a club, so it does not matter when."""
    if caller.id in case.players or "arbiter" not in roles_in(caller, club):
        return False
    return caller.role in ARBITERS or (club is not None and is_entitled(club, caller.id, case, dispute))


@also_confined
@open_to(frozenset({"player"}))
def accept_arbiter(caller: Caller, case: Disputable) -> int:
    """The caller's seat."""
    if (seat := _seat_among(caller, case.seats)) is None:
        raise Forbidden("Only a seat may accept an arbiter.", "not_seated")
    bind_stake(caller, case.terms.stake)
    return seat


def bind_stake(caller: Caller, stake: Stake | None) -> None:
    if stake:
        bind_money(caller)


def may_read_reason(
    caller: Caller, dispute: Dispute, club: Club | None, seated: list[str], *, in_play: bool
) -> bool:
    """During play, a reason could be a way to tell another seat about one's cards, whatever the ruling on it."""
    is_seated = caller.id in seated
    is_author = caller.id == dispute.opened.opened_by and _reaches(caller, dispute.opened.via)
    if is_author or (roles_in(caller, club) and not is_seated):
        return True
    return not in_play and (is_seated or dispute.ruled is not None)


def may_read_remark(
    caller: Caller,
    dispute: Dispute,
    remark: Remark,
    club: Club | None,
    seats: Sequence[Sitter | None],
    *,
    in_play: bool,
) -> bool:
    """Not even a ruling opens a remark during play, since it may have come after the arbiter last looked."""
    seat = _seat_among(caller, seats)
    sitter = seats[remark.seat]
    if seat is None and roles_in(caller, club):
        return True
    if seat == remark.seat and not (
        in_play and isinstance(sitter, SeatTaken) and not _reaches(caller, sitter.via)
    ):
        return True
    return not in_play and not remark.withdrawn_at and (seat is not None or dispute.ruled is not None)


def _reaches(caller: Caller, via: str | None) -> bool:
    """What a player writes during play may name their cards, so it is kept from a frontend as their hand is."""
    return "seats" in caller.allowed or caller.via == via


def _seat_among(caller: Caller, seats: Sequence[Sitter | None]) -> int | None:
    return next((it.seat for it in seats if it and it.player and it.player == caller.id), None)


@also_confined
@open_to(frozenset({"player"}))
def add_remark(caller: Caller, seats: Sequence[Sitter | None]) -> int:
    """The caller's seat."""
    if (seat := _seat_among(caller, seats)) is None:
        raise Forbidden("Only a seat may add a remark to a dispute.", "not_seated")
    return seat


@also_confined
@open_to(frozenset({"player"}))
def withdraw_remark(caller: Caller, remark: Remark, seats: Sequence[Sitter | None]) -> None:
    if _seat_among(caller, seats) != remark.seat:
        raise Forbidden("Only its author may withdraw a remark.")


@also_confined
@open_to(ARBITERS | {"player"})
def withdraw_dispute(caller: Caller, case: Disputable, dispute: Dispute) -> None:
    if caller.id != dispute.opened.opened_by:
        raise Forbidden("Only whoever opened a dispute may withdraw it.")
    bind_stake(caller, case.terms.stake)
