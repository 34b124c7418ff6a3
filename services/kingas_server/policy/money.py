"""Who may read the books, record payments and close a period."""

from kingas_domain.books.statements.contents import OrderedTransfer
from kingas_domain.club.state import Club
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.clubs import require_role, roles_in, see_club
from kingas_server.policy.permissions import ADMINS, AUDITORS, also_confined, open_to
from kingas_server.policy.players import require_own_account


@also_confined
@open_to(AUDITORS | {"player"})
def read_account(caller: Caller, club: Club | None, asked: str | None) -> str | None:
    """The account that a list is limited to, if any."""
    see_club(caller, club)
    if may_read_all_accounts(caller, club):
        return asked
    if asked not in (None, caller.id):
        raise Forbidden("A player may read only their own account.")
    return caller.id


def may_read_all_accounts(caller: Caller, club: Club | None) -> bool:
    return not {"auditor", "treasurer"}.isdisjoint(roles_in(caller, club))


@also_confined
@open_to(AUDITORS | {"player"})
def audit_books(caller: Caller, club: Club | None) -> None:
    require_role(caller, club, "auditor", "treasurer")


@also_confined
@open_to(ADMINS | {"player"})
def record_payments(caller: Caller, club: Club | None) -> None:
    require_role(caller, club, "treasurer")


# Closing a period, the club's bank account and its bank statements.
keep_books = record_payments


def may_see_transfer(caller: Caller, club: Club, transfer: OrderedTransfer) -> bool:
    return read_account(caller, club, None) in (None, transfer.payer, transfer.to)


@also_confined
@open_to(ADMINS | {"player"})
def pay_transfer(caller: Caller, club: Club, payee: str) -> None:
    see_club(caller, club)
    if caller.id != payee and "treasurer" not in roles_in(caller, club):
        raise Forbidden("Only the payee or the treasurer may say that a transfer is paid.")


@also_confined
@open_to(frozenset({"player"}))
def manage_bank_account(caller: Caller, player: str) -> None:
    """Neither a linked frontend nor an admin may, since whoever sets the account gets the player's winnings."""
    if caller.id != player:
        raise Forbidden("Only the player may see or change their bank account.")
    require_own_account(caller)
