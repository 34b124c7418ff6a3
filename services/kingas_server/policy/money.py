"""Who may read the books, record payments and close a period."""

from kingas_domain.books.payments import PaymentState
from kingas_domain.club.state import Club
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.clubs import require_role, roles_in, see_own_affairs
from kingas_server.policy.permissions import ADMINS, AUDITORS, also_confined, open_to
from kingas_server.policy.players import bind_money, must_sign, require_own_account, signature_required


@also_confined
@open_to(AUDITORS | {"player"})
def read_account(caller: Caller, club: Club | None, asked: str | None) -> str | None:
    """The account that a list is limited to, if any."""
    see_own_affairs(caller, club)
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


def may_see_between(caller: Caller, club: Club | None, payer: str, payee: str) -> bool:
    return read_account(caller, club, None) in (None, payer, payee)


@also_confined
@open_to(ADMINS | {"player"})
def keep_books(caller: Caller, club: Club | None) -> None:
    """Closing a period, the club's bank account and its bank files."""
    require_role(caller, club, "treasurer")
    bind_money(caller)


@also_confined
@open_to(ADMINS | {"player"})
def record_payment(caller: Caller, club: Club | None, payee: str, *, is_of_a_transfer: bool) -> None:
    """The server's own book has no treasurer, so there a payee may record what they are owed."""
    see_own_affairs(caller, club)
    bind_money(caller)
    # A payee's own record confirms the payment, so at least the request must be signed.
    if caller.id == payee and must_sign(caller, club) and not caller.key:
        raise signature_required()
    is_own = caller.id == payee and (is_of_a_transfer or club is None)
    if not (is_own or "treasurer" in roles_in(caller, club)):
        raise Forbidden(
            "Only the treasurer may record a payment, or the payee of a statement's transfer."
            if club
            else "Only the payee or an admin may record a payment."
        )


@also_confined
@open_to(ADMINS | {"player"})
def reverse_payment(caller: Caller, club: Club | None, payment: PaymentState) -> None:
    see_own_affairs(caller, club)
    bind_money(caller)
    if payment.paid.restores and caller.role not in ADMINS:
        raise Forbidden(
            "Its payee confirmed this payment and its payer stands by it. Only an admin may reverse it."
        )
    is_unconfirmed = caller.id == payment.paid.to and not payment.confirmed_at
    if not (is_unconfirmed or "treasurer" in roles_in(caller, club)):
        raise Forbidden(
            "Only the treasurer may reverse a payment, or its payee until they have confirmed it."
        )


@also_confined
@open_to(frozenset({"player"}))
def confirm_payment(caller: Caller, payment: PaymentState) -> None:
    _be_party(caller, payment.paid.to, "Only the payee may confirm a payment.")


@also_confined
@open_to(frozenset({"player"}))
def restore_payment(caller: Caller, payment: PaymentState) -> None:
    _be_party(caller, payment.paid.payer, "Only the payer may restore a payment.")


@also_confined
@open_to(frozenset({"player"}))
def report_transfer(caller: Caller, payer: str) -> None:
    _be_party(caller, payer, "Only the payer may say that they have paid.")


def _be_party(caller: Caller, party: str, detail: str) -> None:
    if caller.id != party:
        raise Forbidden(detail)
    bind_money(caller)


@also_confined
@open_to(frozenset({"player"}))
def manage_bank_account(caller: Caller, player: str) -> None:
    """Neither a linked frontend nor an admin may, since whoever sets the account gets the player's winnings."""
    if caller.id != player:
        raise Forbidden("Only the player may see or change their bank account.")
    require_own_account(caller)
