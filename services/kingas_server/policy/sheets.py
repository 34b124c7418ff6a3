"""Who may enter, confirm, refuse and change a paper sheet."""

from kingas_domain.club.state import Club
from kingas_domain.sheet.state import Sheet
from kingas_domain.terms import Stake
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.clubs import (
    has_belonged_to,
    may_see_club,
    require_active,
    require_role,
    roles_in,
    see_club,
)
from kingas_server.policy.disputes import bind_stake, may_rule, require_seat_or_arbiter
from kingas_server.policy.permissions import ADMINS, ANYONE, ARBITERS, also_confined, open_to
from kingas_server.policy.players import bind_money
from kingas_store.errors import NotFound


@also_confined
@open_to(ADMINS | {"player"})
def enter_sheet(caller: Caller, club: Club, stake: Stake | None) -> None:
    see_club(caller, club)
    require_active(caller, club)
    bind_stake(caller, stake)


@also_confined
@open_to(ANYONE)
def read_sheet(caller: Caller, sheet: Sheet, club: Club) -> None:
    """A sheet holds no cards, and lay open on the table, so every member may read it. Its players always may."""
    if not (may_see_club(caller, club) or (has_belonged_to(caller, club) and caller.id in sheet.players)):
        raise NotFound("sheet")


@also_confined
@open_to(ANYONE)
def list_sheets(caller: Caller, club: Club, player: str | None) -> str | None:
    """The player whom the list is limited to, if any."""
    if has_belonged_to(caller, club) and not may_see_club(caller, club) and player in (None, caller.id):
        return caller.id
    see_club(caller, club)
    return player


@also_confined
@open_to(frozenset({"player"}))
def answer_sheet(caller: Caller, sheet: Sheet) -> None:
    """To confirm or refuse it for oneself."""
    if caller.id not in sheet.players:
        raise Forbidden("You did not play in this partija.", "not_seated")
    bind_stake(caller, sheet.terms.stake)


@also_confined
@open_to(ADMINS | {"player"})
def confirm_sheet(caller: Caller, sheet: Sheet, club: Club, player: str, *, is_guest: bool) -> None:
    if player == caller.id:
        answer_sheet.rule(caller, sheet)
        return
    require_role(caller, club, "treasurer")
    bind_money(caller)
    if player in sheet.players and not is_guest:
        raise Forbidden("A treasurer confirms only for a guest who has not claimed their account.")


@also_confined
@open_to(ARBITERS | {"player"})
def amend_sheet(caller: Caller, sheet: Sheet, club: Club, *, is_void: bool) -> bool:
    """Whether the caller's word is binding, so that the players need not agree."""
    read_sheet(caller, sheet, club)
    is_seated, is_binding = caller.id in sheet.players, may_rule(caller, sheet, club)
    is_treasurer, is_author = "treasurer" in roles_in(caller, club), caller.id == sheet.terms.entered_by
    if not (is_seated or is_binding or is_treasurer or is_author):
        raise Forbidden(
            "Only a sheet's players, its author, a treasurer, or an arbiter from before it was entered may change it.",
            "not_seated",
        )
    if sheet.terms.stake or not (is_seated or is_author):
        bind_money(caller)
    # Each correction wipes the confirmations, so a loser could otherwise undo a ruling until the sheet lapses.
    if sheet.status == "pending" and not is_binding and any(it.dispute for it in sheet.changes):
        raise Forbidden("An arbiter has ruled on these scores, so only an arbiter may change them.")
    if is_void and sheet.status == "pending" and not is_binding:
        # A loser, or a friend whom they appoint, could otherwise do away with a sheet before it is booked.
        is_neutral = is_treasurer and not is_seated and club.held(caller.id, sheet.entered_at, "treasurer")
        if not (is_neutral or ((is_author or is_treasurer) and set(sheet.backers) <= {caller.id})):
            raise Forbidden(
                "Its author may void a pending sheet until somebody else confirms it. After that, only a treasurer "
                "or an arbiter who did not play may. You can refuse it or dispute it."
            )
    return is_binding


@also_confined
@open_to(ARBITERS | {"player"})
def dispute_sheet(caller: Caller, sheet: Sheet, club: Club) -> None:
    read_sheet(caller, sheet, club)
    require_seat_or_arbiter(caller, sheet, club)
