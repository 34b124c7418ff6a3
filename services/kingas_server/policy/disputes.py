"""Who may dispute a deal, speak in the dispute and rule on it."""

from collections.abc import Sequence

from kingas_domain.club.state import Club
from kingas_domain.disputes.state import Dispute, Remark, Sitter
from kingas_domain.partija.state import Partija
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.clubs import require_role, roles_in
from kingas_server.policy.permissions import ARBITERS, also_confined, open_to
from kingas_server.policy.tables import read_partija


@also_confined
@open_to(ARBITERS | {"player"})
def open_dispute(caller: Caller, state: Partija, club: Club | None) -> None:
    read_partija(caller, state, club=club)
    require_seat_or_arbiter(caller, state.players, club)


def require_seat_or_arbiter(caller: Caller, seated: list[str], club: Club | None) -> None:
    if "arbiter" not in roles_in(caller, club) and caller.id not in seated:
        raise Forbidden("Only a seat or an arbiter may dispute a deal.", "not_seated")


@also_confined
@open_to(ARBITERS | {"player"})
def rule_on_dispute(caller: Caller, seated: list[str], club: Club | None) -> None:
    if caller.id in seated:
        raise Forbidden("Nobody may rule on a partija in which they sat.")
    require_role(caller, club, "arbiter")


def may_read_reason(caller: Caller, dispute: Dispute, club: Club | None, seated: list[str]) -> bool:
    """Until the ruling, a reason could be a way to tell another seat about one's cards."""
    is_officer = bool(roles_in(caller, club)) and caller.id not in seated
    return dispute.ruled is not None or is_officer or caller.id == dispute.opened.opened_by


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
    if seat == remark.seat or (seat is None and roles_in(caller, club)):
        return True
    return not in_play and not remark.withdrawn_at and (seat is not None or dispute.ruled is not None)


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
def withdraw_dispute(caller: Caller, dispute: Dispute) -> None:
    if caller.id != dispute.opened.opened_by:
        raise Forbidden("Only whoever opened a dispute may withdraw it.")
