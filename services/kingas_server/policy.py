"""May this caller do this to that? No other module of the server looks at a caller's role.

A `Permission` names the roles that may try an action, which a route's guard checks and the schema lists.
A use case calls the permission, which checks the role and then its rule about the thing itself.
"""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, Generic, ParamSpec, TypeVar

from kingas_domain.partija.state import Dispute, Partija
from kingas_server.callers import NOBODY, Caller
from kingas_server.errors import Forbidden, Unauthenticated
from kingas_store.errors import NotFound

P = ParamSpec("P")
R = TypeVar("R")

_ADMINS = frozenset({"admin"})
_ARBITERS = _ADMINS | {"arbiter"}
_AUDITORS = _ADMINS | {"auditor"}
_OFFICIALS = _ARBITERS | _AUDITORS
_OWNERS = frozenset({"player", "frontend"})
_OPENERS = _OWNERS | _ARBITERS
_SIGNED_IN = _OWNERS | _OFFICIALS
_ANYONE = _SIGNED_IN | {"anonymous"}


@dataclass(frozen=True)
class Permission(Generic[P, R]):
    roles: frozenset[str]
    rule: Callable[Concatenate[Caller, P], R]

    def admit(self, caller: Caller) -> None:
        if caller.role not in self.roles:
            if caller is NOBODY:
                raise Unauthenticated("This needs a token. Send `Authorization: Bearer TOKEN`.")
            raise Forbidden(f"The role {caller.role} may not do this.")

    def __call__(self, caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> R:
        self.admit(caller)
        return self.rule(caller, *args, **kwargs)


def _open_to(roles: frozenset[str]) -> Callable[[Callable[Concatenate[Caller, P], R]], Permission[P, R]]:
    return lambda rule: Permission(roles, rule)


def _by_role_alone(roles: frozenset[str]) -> Permission[[], None]:
    return Permission(roles, lambda caller: None)


anyone = _by_role_alone(_ANYONE)
signed_in = _by_role_alone(_SIGNED_IN)
manage_keys = _by_role_alone(_ADMINS)
record_payments = _by_role_alone(_ADMINS)
search_by_name = _by_role_alone(_OFFICIALS)
audit_books = _by_role_alone(_AUDITORS)


# Tables


def may_read(caller: Caller, state: Partija) -> bool:
    return (
        state.seat_of(caller.id) is not None
        or state.terms.visibility == "public"
        or caller.role in _OFFICIALS
        or caller.actor == state.terms.opened_by
        or state.keeps_a_seat_for(caller.id)
    )


def only_partijas_of(caller: Caller) -> str | None:
    """The member whose private partijas a list may show, or None if it may show everyone's."""
    return None if caller.role in _OFFICIALS else caller.actor


@_open_to(_ANYONE)
def read_partija(caller: Caller, state: Partija, invite: str | None = None) -> None:
    if not (may_read(caller, state) or (state.status == "open" and _is_invited(state, invite))):
        raise NotFound("partija")


@_open_to(_ANYONE)
def see_deal_in_play_as(caller: Caller, state: Partija, seat: int | None) -> int | None:
    """The seat whose view the caller gets: always their own."""
    own = state.seat_of(caller.id)
    if seat not in (None, own):
        number = len(state.played) + 1
        raise Forbidden(f"Deal {number} is in play, so only seat {seat} itself may see its view.")
    return own


@_open_to(_OPENERS)
def open_partija(caller: Caller, *, arranged: bool) -> None:
    if arranged and caller.role not in _ARBITERS:
        raise Forbidden("Only an arbiter may arrange the packs.")
    if not arranged and caller.role == "arbiter":
        raise Forbidden("An arbiter may open only arranged partijas.")


@_open_to(_OPENERS)
def cancel_partija(caller: Caller, state: Partija) -> None:
    if caller.role not in _ADMINS:
        seat_bot(caller, state)


@_open_to(frozenset({"player"}))
def take_seat(caller: Caller, state: Partija, invite: str | None) -> None:
    seated = state.seat_of(caller.id) is not None or state.keeps_a_seat_for(caller.id)
    if not (seated or caller.actor == state.terms.opened_by or _is_invited(state, invite)):
        read_partija(caller, state)
        if state.terms.stake:
            raise Forbidden("Sitting at a table with a stake takes its invite.")


@_open_to(_OPENERS)
def seat_bot(caller: Caller, state: Partija) -> None:
    read_partija(caller, state)
    if caller.actor != state.terms.opened_by:
        raise Forbidden("Only whoever opened the table may do this.")


@_open_to(_OPENERS)
def free_seat(caller: Caller, state: Partija, seat: int) -> None:
    read_partija(caller, state)
    if state.is_bot(seat):
        seat_bot(caller, state)
    elif (sitter := state.seats[seat]) and sitter.player != caller.id:
        raise Forbidden(f"Seat {seat} is another player's.")


@_open_to(_SIGNED_IN)
def make_move(caller: Caller, state: Partija) -> int:
    """The caller's seat."""
    seat = state.seat_of(caller.id)
    if seat is None:
        read_partija(caller, state)
        raise Forbidden("You have no seat at this table.", "not_seated")
    return seat


@_open_to(_SIGNED_IN)
def come_back(caller: Caller, state: Partija, seat: int) -> None:
    if make_move(caller, state) != seat:
        raise Forbidden(f"Only seat {seat} itself can say that it is back.")


def may_end_at_once(caller: Caller) -> bool:
    return caller.role in _ADMINS


def _is_invited(state: Partija, invite: str | None) -> bool:
    return invite is not None and hmac.compare_digest(invite.encode(), (state.secret.invite or "").encode())


# Disputes


@_open_to(_ARBITERS | {"player"})
def open_dispute(caller: Caller, state: Partija) -> None:
    read_partija(caller, state)
    if caller.role not in _ARBITERS and state.seat_of(caller.id) is None:
        raise Forbidden("Only a seat or an arbiter may dispute a deal.", "not_seated")


@_open_to(_ARBITERS)
def rule_on_dispute(caller: Caller, state: Partija) -> None:
    read_partija(caller, state)


def may_read_reason(caller: Caller, dispute: Dispute) -> bool:
    """Until the ruling, a reason could be a way to tell another seat about one's cards."""
    return dispute.ruled is not None or caller.role in _OFFICIALS or caller.id == dispute.opened.opened_by


# Money


@_open_to(_AUDITORS | {"player"})
def read_account(caller: Caller, asked: str | None) -> str | None:
    """The account that a list is limited to, if any."""
    if may_read_all_accounts(caller):
        return asked
    if asked not in (None, caller.id):
        raise Forbidden("A player may read only their own account.")
    return caller.id


def may_read_all_accounts(caller: Caller) -> bool:
    return caller.role in _AUDITORS


# Players


@_open_to(_ANYONE)
def see_players(caller: Caller, *, open_signup: bool) -> None:
    if caller is NOBODY and not open_signup:
        raise Unauthenticated("Sign-up is closed here, so this needs a token.")


@_open_to(_OWNERS | _ADMINS | {"anonymous"})
def sign_up(caller: Caller, *, open_signup: bool, with_external_id: bool) -> None:
    see_players(caller, open_signup=open_signup)
    sign_in(caller, with_external_id=with_external_id)
    if caller.role == "player" and not open_signup:
        raise Forbidden("Sign-up is closed here.")


def is_member_of_the_public(caller: Caller) -> bool:
    return caller.role in ("anonymous", "player")


def frontend_of(caller: Caller) -> str | None:
    """The name that a frontend's players are kept under."""
    return caller.name if caller.role == "frontend" else None


@_open_to(_OWNERS | _ADMINS | {"anonymous"})
def sign_in(caller: Caller, *, with_external_id: bool) -> str | None:
    """The frontend that is calling, if any."""
    if with_external_id and frontend_of(caller) is None:
        raise Forbidden("Only a frontend's key may give an `external_id`.")
    return frontend_of(caller)


@_open_to(frozenset({"player"}))
def be_player(caller: Caller, player: str) -> None:
    if caller.id != player:
        raise Forbidden("Only the player may do this.")


def acts_for_player(caller: Caller, player: str, frontends: list[str]) -> bool:
    return caller.id == player or frontend_of(caller) in frontends


@_open_to(_OWNERS | _ADMINS)
def manage_player(caller: Caller, player: str, frontends: list[str]) -> None:
    if not (acts_for_player(caller, player, frontends) or caller.role in _ADMINS):
        raise Forbidden("Only the player, or a frontend of theirs, may do this.")


# An admin may end a player's tokens, but can get one only with a link code, which the player sees.
issue_token = Permission(_OWNERS, manage_player.rule)


def may_erase_with_a_balance(caller: Caller) -> bool:
    return caller.role in _ADMINS


# Operations


@_open_to(_ANYONE)
def read_metrics(caller: Caller, *, through_a_proxy: bool) -> None:
    if through_a_proxy and caller.role not in _ADMINS:
        raise Forbidden("Through a proxy, metrics are only for an admin.")
