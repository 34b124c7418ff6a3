"""Who may see a club, and in which roles they act in it."""

from typing import get_args

from kingas_domain.club import decide as club_rules
from kingas_domain.club.events import ClubRole
from kingas_domain.club.state import Club
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.permissions import (
    ADMINS,
    ANYONE,
    OFFICIALS,
    SIGNED_IN,
    also_confined,
    by_role_alone,
    confined,
    open_to,
)
from kingas_store.errors import NotFound

_ALL_CLUB_ROLES: tuple[ClubRole, ...] = get_args(ClubRole)
_STAFF_IN_CLUBS: dict[str, tuple[ClubRole, ...]] = {
    "admin": _ALL_CLUB_ROLES,
    "arbiter": ("arbiter",),
    "auditor": ("auditor",),
}

create_club = by_role_alone(frozenset({"player"}))


def roles_in(caller: Caller, club: Club | None) -> tuple[ClubRole, ...]:
    """The roles in which a caller may act in a club, or with None in the server's own affairs."""
    if caller.role in _STAFF_IN_CLUBS:
        return _STAFF_IN_CLUBS[caller.role]
    # An officer's rights reach other people's money and books, so a linked frontend has none unless allowed.
    if club is None or not belongs_to(caller, club) or "money" not in caller.allowed:
        return ()
    return tuple(role for role in _ALL_CLUB_ROLES if club.holds(caller.id, role))


def belongs_to(caller: Caller, club: Club) -> bool:
    if caller.role == "frontend":
        return caller.confined_to == club.id
    return caller.confined_to in (None, club.id) and club.member(caller.id) is not None


def has_belonged_to(caller: Caller, club: Club) -> bool:
    """Leaving a club, or being removed, takes nobody's money from them, nor their rights in what it came from."""
    return caller.role == "player" and caller.confined_to in (None, club.id) and caller.id in club.members


def see_own_affairs(caller: Caller, club: Club | None) -> None:
    """Like `see_club`, but also for a former member. The use case must then keep them to what is theirs."""
    if not (club and has_belonged_to(caller, club)):
        see_club(caller, club)


@also_confined
@open_to(ANYONE)
def see_club(caller: Caller, club: Club | None, invite: str | None = None) -> None:
    """None stands for the server's own tables and books."""
    if club is None:
        if caller.confined_to:
            raise confined(caller)
    elif not may_see_club(caller, club, invite):
        raise NotFound("club")


def may_see_club(caller: Caller, club: Club, invite: str | None = None) -> bool:
    is_invited = caller.confined_to in (None, club.id) and club_rules.is_invited(club, invite)
    return is_invited or caller.role in OFFICIALS or belongs_to(caller, club)


def require_role(caller: Caller, club: Club | None, *roles: ClubRole) -> None:
    see_club(caller, club)
    if not set(roles) & set(roles_in(caller, club)):
        raise Forbidden(
            f"This takes the club's {' or '.join(roles)}."
            if club
            else f"The role {caller.role} may not do this."
        )


def require_active(caller: Caller, club: Club) -> None:
    if (member := club.member(caller.id)) and member.suspended:
        raise Forbidden("You are suspended from this club.", "suspended")


@also_confined
@open_to(ADMINS | {"player"})
def manage_club(caller: Caller, club: Club) -> None:
    require_role(caller, club, "owner")


@also_confined
@open_to(ADMINS | {"player"})
def add_member(caller: Caller, club: Club, invite: str | None) -> None:
    """With the invitation a player joins. Without it an owner adds a guest."""
    if invite is None:
        manage_club(caller, club)
    else:
        see_club(caller, club, invite)
        if caller.role != "player":
            raise Forbidden("Only a player can join a club.")


@also_confined
@open_to(ADMINS | {"player"})
def remove_member(caller: Caller, club: Club, player: str, *, force: bool) -> None:
    see_club(caller, club)
    if force or player != caller.id:
        manage_club(caller, club)


def only_clubs_of(caller: Caller) -> str | None:
    """The player whose clubs a list may show, or None if it may show all."""
    return None if caller.role in OFFICIALS else caller.id


@also_confined
@open_to(SIGNED_IN)
def search_by_name(caller: Caller, club: Club | None) -> None:
    require_role(caller, club, *_ALL_CLUB_ROLES)


@also_confined
@open_to(OFFICIALS | {"player"})
def read_screening(caller: Caller, club: Club) -> None:
    """Every officer gets the same, so that none can keep a flag about themselves from the others."""
    require_role(caller, club, *_ALL_CLUB_ROLES)
