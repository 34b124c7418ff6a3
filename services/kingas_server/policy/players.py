"""Who may make a player, act for one and hear of their notices."""

from kingas_domain.club.state import Club
from kingas_server.core.callers import NOBODY, Caller
from kingas_server.core.errors import Forbidden, Unauthenticated
from kingas_server.policy.clubs import roles_in
from kingas_server.policy.permissions import (
    ADMINS,
    ANYONE,
    OWNERS,
    Permission,
    also_confined,
    by_role_alone,
    confined,
    open_to,
)


@also_confined
@open_to(ANYONE)
def see_players(caller: Caller, *, open_signup: bool) -> None:
    if caller is NOBODY and not open_signup:
        raise Unauthenticated("Sign-up is closed here, so this needs a token.")


@also_confined
@open_to(OWNERS | ADMINS | {"anonymous"})
def sign_up(caller: Caller, *, open_signup: bool, with_external_id: bool) -> None:
    see_players(caller, open_signup=open_signup)
    sign_in(caller, with_external_id=with_external_id)
    if caller.role == "player" and caller.confined_to:
        raise confined(caller)
    if caller.role == "player" and not open_signup:
        raise Forbidden("Sign-up is closed here.")


def is_member_of_the_public(caller: Caller) -> bool:
    return caller.role in ("anonymous", "player")


def frontend_of(caller: Caller) -> str | None:
    """The name that a frontend's players are kept under."""
    if caller.role != "frontend":
        return None
    # An owner names a club's key, and must not come by another frontend's players with that.
    return f"{caller.confined_to}/{caller.name}" if caller.confined_to else caller.name


@also_confined
@open_to(OWNERS | ADMINS | {"anonymous"})
def sign_in(caller: Caller, *, with_external_id: bool) -> str | None:
    """The frontend that is calling, if any."""
    if with_external_id and frontend_of(caller) is None:
        raise Forbidden("Only a frontend's key may give an `external_id`.")
    return frontend_of(caller)


@open_to(frozenset({"player"}))
def be_player(caller: Caller, player: str) -> None:
    if caller.id != player:
        raise Forbidden("Only the player may do this.")


def bind_money(caller: Caller) -> None:
    """For every act that binds or forgives money, and every use of an officer's rights."""
    if "money" not in caller.allowed:
        raise Forbidden("The player has not allowed this frontend to bind their money.")


def most_followed_tables(caller: Caller) -> int:
    """How many a caller's sockets at one node may follow together. Anyone can come by a club's key."""
    if is_member_of_the_public(caller):
        return 100
    return 2000 if caller.confined_to else 10_000


def acts_for_player(caller: Caller, player: str, frontends: list[str]) -> bool:
    return caller.id == player or frontend_of(caller) in frontends


@open_to(OWNERS | ADMINS)
def manage_player(caller: Caller, player: str, frontends: list[str]) -> None:
    if not (acts_for_player(caller, player, frontends) or caller.role in ADMINS):
        raise Forbidden("Only the player, or a frontend of theirs, may do this.")


# An admin may end a player's tokens, but can get one only with a link code, which the player sees.
issue_token = Permission(OWNERS, manage_player.rule, minds_confinement=True)


def may_hand_over_guest(caller: Caller, club: Club, player: str) -> bool:
    """Whether the caller may make a link code for a player whom nobody has claimed."""
    return club.member(player) is not None and "owner" in roles_in(caller, club)


def may_erase_with_a_balance(caller: Caller) -> bool:
    return caller.role in ADMINS


read_notices = also_confined(by_role_alone(OWNERS))
manage_webhooks = also_confined(by_role_alone(frozenset({"frontend"})))
list_own_players = manage_webhooks
