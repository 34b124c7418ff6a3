"""Who may enter, confirm and change a paper sheet."""

from kingas_domain.club.state import Club
from kingas_domain.sheet.state import Sheet
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.clubs import may_see_club, require_active, require_role, roles_in, see_club
from kingas_server.policy.disputes import require_seat_or_arbiter
from kingas_server.policy.permissions import ADMINS, ANYONE, ARBITERS, also_confined, open_to
from kingas_store.errors import NotFound


@also_confined
@open_to(ADMINS | {"player"})
def enter_sheet(caller: Caller, club: Club) -> None:
    see_club(caller, club)
    require_active(caller, club)


@also_confined
@open_to(ANYONE)
def read_sheet(caller: Caller, sheet: Sheet, club: Club) -> None:
    """A sheet holds no cards, and lay open on the table, so every member may read it."""
    if not may_see_club(caller, club):
        raise NotFound("sheet")


@also_confined
@open_to(ADMINS | {"player"})
def confirm_sheet(caller: Caller, sheet: Sheet, club: Club, player: str) -> None:
    read_sheet(caller, sheet, club)
    if player != caller.id:
        require_role(caller, club, "treasurer")
    elif player not in sheet.players:
        raise Forbidden("You did not play in this partija. A treasurer names the `player`.", "not_seated")


@also_confined
@open_to(ARBITERS | {"player"})
def amend_sheet(caller: Caller, sheet: Sheet, club: Club, *, is_void: bool) -> bool:
    """Whether the caller's word is binding, so that the players need not agree."""
    read_sheet(caller, sheet, club)
    roles, is_seated = roles_in(caller, club), caller.id in sheet.players
    if "arbiter" in roles and not is_seated:
        return True
    if "treasurer" in roles or caller.id == sheet.terms.entered_by:
        return False
    if not is_seated:
        raise Forbidden(
            "Only a sheet's players, its author, a treasurer or an arbiter may change it.", "not_seated"
        )
    # A loser could otherwise do away with a sheet before it is booked.
    if is_void and sheet.status == "pending":
        raise Forbidden(
            "Only its author, a treasurer or an arbiter may void a pending sheet. You can dispute it."
        )
    return False


@also_confined
@open_to(ARBITERS | {"player"})
def dispute_sheet(caller: Caller, sheet: Sheet, club: Club) -> None:
    read_sheet(caller, sheet, club)
    require_seat_or_arbiter(caller, sheet.players, club)
