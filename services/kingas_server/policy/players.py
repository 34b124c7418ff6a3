"""Who may make a player, act for one and hear of their notices."""

from msgspec import Struct
from msgspec.structs import replace

from kingas_domain.club.state import Club
from kingas_server.core.callers import NOBODY, Caller
from kingas_server.core.errors import Forbidden, Unauthenticated
from kingas_server.policy.clubs import roles_in
from kingas_server.policy.permissions import (
    ADMINS,
    ANYONE,
    OWNERS,
    also_confined,
    by_role_alone,
    confined,
    open_to,
)


class PlayerRow(Struct, frozen=True):
    """`name` is None once the player has been erased. `claimed` says whether they have had a device of their own.

    `keeper` is the one of their `frontends` that made them, for as long as the account is that frontend's own.
    """

    id: str
    name: str | None
    frontends: list[str]
    keeper: str | None
    claimed: bool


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


def make_player(caller: Caller, *, open_signup: bool) -> None:
    """Any player can found a club, so its owner and its keys get no further than a player does."""
    if not open_signup and (caller.role == "player" or caller.confined_to):
        raise Forbidden(
            "Sign-up is closed here. Only an admin, or a frontend that an admin made, adds players."
        )


def is_member_of_the_public(caller: Caller) -> bool:
    return caller.role in ("anonymous", "player")


def frontend_name(club: str | None, name: str) -> str:
    """What a frontend's players are kept under. An owner names a club's key, and must not come by others' so."""
    return f"{club}/{name}" if club else name


def frontend_of(caller: Caller) -> str | None:
    return frontend_name(caller.confined_to, caller.name) if caller.role == "frontend" else None


def through(caller: Caller) -> str | None:
    """The actor of the frontend that is calling, with its key or with a player's token."""
    return caller.actor if caller.role == "frontend" else caller.via


@also_confined
@open_to(OWNERS | ADMINS | {"anonymous"})
def sign_in(caller: Caller, *, with_external_id: bool) -> None:
    if with_external_id and frontend_of(caller) is None:
        raise Forbidden("Only a frontend's key may give an `external_id`.")


@open_to(frozenset({"player"}))
def be_player(caller: Caller, player: str) -> None:
    if caller.id != player:
        raise Forbidden("Only the player may do this.")
    require_own_account(caller)


read_own_data = also_confined(be_player)


def require_own_account(caller: Caller) -> None:
    """Whatever a player allows a frontend, it gets no way to keep that once they take it back."""
    if "account" not in caller.allowed:
        raise Forbidden("A linked frontend may not do this. The player can, on a device of their own.")


def unconfined(caller: Caller) -> Caller:
    """For the download of a player's data, which is all theirs whichever club's frontend made them."""
    return replace(caller, confined_to=None)


@open_to(frozenset({"player"}))
def allow_frontend(caller: Caller, player: str) -> None:
    if caller.id != player or caller.via:
        raise Forbidden("Only the player may say what a frontend is allowed, on a device of their own.")


def signature_needed() -> Forbidden:
    return Forbidden("This token is bound to a device's key, which has not signed this.", "signature_needed")


def require_proof(caller: Caller) -> None:
    if caller.unproven:
        raise signature_needed()


def must_sign(caller: Caller, club: Club | None) -> bool:
    return bool(caller.key or (club and club.settings.requires_signatures))


def signature_required() -> Forbidden:
    return Forbidden(
        "This club requires signatures for money. Use a device that has a key.", "signature_required"
    )


def bind_money(caller: Caller) -> None:
    """For every act that binds or forgives money, and every use of an officer's rights."""
    require_proof(caller)
    if "money" not in caller.allowed:
        raise Forbidden("The player has not allowed this frontend to bind their money.")


def most_followed_tables(caller: Caller) -> int:
    """How many a caller's sockets at one node may follow together. Anyone can come by a club's key."""
    if is_member_of_the_public(caller):
        return 100
    return 2000 if caller.confined_to else 10_000


def keeps_account(caller: Caller, player: PlayerRow) -> bool:
    """Whether the caller is the player on a device of their own, or the frontend whose own the player is."""
    if caller.id == player.id:
        return "account" in caller.allowed
    return player.keeper is not None and frontend_of(caller) == player.keeper


@also_confined
@open_to(OWNERS | ADMINS)
def manage_player(caller: Caller, player: PlayerRow) -> None:
    if not (keeps_account(caller, player) or caller.role in ADMINS):
        raise Forbidden("Only the player, or the frontend that made them, may do this.")


@also_confined
@open_to(OWNERS | ADMINS)
def manage_devices(caller: Caller, player: PlayerRow) -> str | None:
    """The frontend whose tokens alone the caller reaches, or None if they reach all."""
    if not keeps_account(caller, player) and (
        caller.id == player.id or frontend_of(caller) in player.frontends
    ):
        return through(caller)
    manage_player(caller, player)
    return None


@also_confined
@open_to(OWNERS)
def issue_token(caller: Caller, player: PlayerRow) -> None:
    """An admin may end a player's tokens, but can get one only with a link code, which the player sees."""
    if frontend_of(caller) not in player.frontends:
        manage_player(caller, player)


@also_confined
@open_to(OWNERS | ADMINS)
def issue_link_code(caller: Caller, player: PlayerRow, *, is_host: bool, allows: bool) -> None:
    """`is_host` says that the caller owns a club of the player's, and so may hand a guest their account."""
    if is_host and not player.claimed:
        require_own_account(caller)
    else:
        manage_player(caller, player)
    if allows and not keeps_account(caller, player):
        raise Forbidden("Only the player may allow a frontend their seats or their money.")


def redeem_link_code(caller: Caller, *, is_for_a_frontend: bool) -> None:
    """A frontend's keeper is told the code, and could otherwise sign a device of his own in with it."""
    if is_for_a_frontend and frontend_of(caller) is None:
        raise Forbidden("This code links a frontend, and cannot sign a device in.", "frontend_code")


def make_club_key(caller: Caller) -> str | None:
    """The member who will hold it. A key outlasts any allowance, so no linked frontend may make one."""
    require_own_account(caller)
    return caller.id if caller.role == "player" else None


def may_hand_over_guest(caller: Caller, club: Club, player: str) -> bool:
    """Whether the caller may make a link code for a player whom nobody has claimed."""
    return club.member(player) is not None and "owner" in roles_in(caller, club)


def may_erase_with_a_balance(caller: Caller) -> bool:
    return caller.role in ADMINS


read_notices = also_confined(by_role_alone(OWNERS))
manage_webhooks = also_confined(by_role_alone(frozenset({"frontend"})))
list_own_players = manage_webhooks
