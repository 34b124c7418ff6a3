"""May this caller do this to that? No other module of the server looks at a caller's role.

A `Permission` names the roles that may try an action, which a route's guard checks and the schema lists.
A use case calls the permission, which checks the role and then its rule about the thing itself.
A rule about something that a club may own takes that `club`, and without it grants nothing on the club's account.
"""

import hmac
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Concatenate, Generic, ParamSpec, TypeVar, get_args

from kingas_domain.club import decide as club_rules
from kingas_domain.club.events import ClubRole
from kingas_domain.club.sheet.state import Sheet
from kingas_domain.club.state import Club
from kingas_domain.errors import WrongMoment
from kingas_domain.money.statements.contents import OrderedTransfer
from kingas_domain.partija.events import SeatTaken
from kingas_domain.partija.state import Dispute, Partija, Remark
from kingas_server.callers import NOBODY, Caller
from kingas_server.errors import Forbidden, Unauthenticated
from kingas_store.errors import NotFound

P = ParamSpec("P")
R = TypeVar("R")

MOST_TIMES_SEATED = 10
# A table holds 1,000 events before play, so this leaves a fifth of them to those who were invited.
MOST_LEAVINGS_WITHOUT_INVITE = 400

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
    # Whether the rule keeps a caller who is confined to one club inside it. If not, they are turned away.
    minds_confinement: bool = False

    def admit(self, caller: Caller) -> None:
        if caller.role not in self.roles:
            if caller is NOBODY:
                raise Unauthenticated("This needs a token. Send `Authorization: Bearer TOKEN`.")
            raise Forbidden(f"The role {caller.role} may not do this.")
        if caller.confined_to and not self.minds_confinement:
            raise _confined(caller)

    def __call__(self, caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> R:
        self.admit(caller)
        return self.rule(caller, *args, **kwargs)


def _open_to(roles: frozenset[str]) -> Callable[[Callable[Concatenate[Caller, P], R]], Permission[P, R]]:
    return lambda rule: Permission(roles, rule)


def _also_confined(permission: Permission[P, R]) -> Permission[P, R]:
    return replace(permission, minds_confinement=True)


def _confined(caller: Caller) -> Forbidden:
    return Forbidden(f"This token reaches only the club {caller.confined_to}: give that as `club`.")


def _by_role_alone(roles: frozenset[str]) -> Permission[[], None]:
    return Permission(roles, lambda caller: None)


anyone = _also_confined(_by_role_alone(_ANYONE))
signed_in = _also_confined(_by_role_alone(_SIGNED_IN))
manage_keys = _by_role_alone(_ADMINS)


# Clubs

_ALL_CLUB_ROLES: tuple[ClubRole, ...] = get_args(ClubRole)
_STAFF_IN_CLUBS: dict[str, tuple[ClubRole, ...]] = {
    "admin": _ALL_CLUB_ROLES,
    "arbiter": ("arbiter",),
    "auditor": ("auditor",),
}

create_club = _by_role_alone(frozenset({"player"}))


def roles_in(caller: Caller, club: Club | None) -> tuple[ClubRole, ...]:
    """The roles in which a caller may act in a club, or with None in the server's own affairs."""
    if caller.role in _STAFF_IN_CLUBS:
        return _STAFF_IN_CLUBS[caller.role]
    if club is None or not _belongs_to(caller, club):
        return ()
    return tuple(role for role in _ALL_CLUB_ROLES if club.holds(caller.id, role))


def _belongs_to(caller: Caller, club: Club) -> bool:
    if caller.role == "frontend":
        return caller.confined_to == club.id
    return caller.confined_to in (None, club.id) and club.member(caller.id) is not None


@_also_confined
@_open_to(_ANYONE)
def see_club(caller: Caller, club: Club | None, invite: str | None = None) -> None:
    """None stands for the server's own tables and books."""
    if club is None:
        if caller.confined_to:
            raise _confined(caller)
    elif not may_see_club(caller, club, invite):
        raise NotFound("club")


def may_see_club(caller: Caller, club: Club, invite: str | None = None) -> bool:
    is_invited = caller.confined_to in (None, club.id) and club_rules.is_invited(club, invite)
    return is_invited or caller.role in _OFFICIALS or _belongs_to(caller, club)


def require_role(caller: Caller, club: Club | None, *roles: ClubRole) -> None:
    see_club(caller, club)
    if not set(roles) & set(roles_in(caller, club)):
        raise Forbidden(
            f"This takes the club's {' or '.join(roles)}."
            if club
            else f"The role {caller.role} may not do this."
        )


def _require_active(caller: Caller, club: Club) -> None:
    if (member := club.member(caller.id)) and member.suspended:
        raise Forbidden("You are suspended from this club.", "suspended")


@_also_confined
@_open_to(_ADMINS | {"player"})
def manage_club(caller: Caller, club: Club) -> None:
    require_role(caller, club, "owner")


@_also_confined
@_open_to(_ADMINS | {"player"})
def add_member(caller: Caller, club: Club, invite: str | None) -> None:
    """With the invitation a player joins. Without it an owner adds a guest."""
    if invite is None:
        manage_club(caller, club)
    else:
        see_club(caller, club, invite)
        if caller.role != "player":
            raise Forbidden("Only a player can join a club.")


@_also_confined
@_open_to(_ADMINS | {"player"})
def remove_member(caller: Caller, club: Club, player: str, *, force: bool) -> None:
    see_club(caller, club)
    if force or player != caller.id:
        manage_club(caller, club)


def only_clubs_of(caller: Caller) -> str | None:
    """The player whose clubs a list may show, or None if it may show all."""
    return None if caller.role in _OFFICIALS else caller.id


@_also_confined
@_open_to(_SIGNED_IN)
def search_by_name(caller: Caller, club: Club | None) -> None:
    require_role(caller, club, *_ALL_CLUB_ROLES)


@_also_confined
@_open_to(_OFFICIALS | {"player"})
def read_screening(caller: Caller, club: Club) -> None:
    """Every officer gets the same, so that none can keep a flag about themselves from the others."""
    require_role(caller, club, *_ALL_CLUB_ROLES)


# Tables


def may_read(caller: Caller, state: Partija, club: Club | None = None) -> bool:
    """A club's public table is open to its members alone."""
    if caller.confined_to not in (None, state.club):
        return False
    if state.seat_of(caller.id) is not None or caller.role in _OFFICIALS:
        return True
    if state.club and not (club and _belongs_to(caller, club)):
        return False
    return (
        state.terms.visibility == "public"
        or caller.actor == state.terms.opened_by
        or state.keeps_a_seat_for(caller.id)
        or bool(roles_in(caller, club))
    )


def only_partijas_of(caller: Caller, club: Club | None = None) -> str | None:
    """The player or opener whose private partijas a list may show, or None if it may show everyone's."""
    return None if roles_in(caller, club) else caller.actor


@_also_confined
@_open_to(_ANYONE)
def read_partija(caller: Caller, state: Partija, invite: str | None = None, club: Club | None = None) -> None:
    if not (
        may_read(caller, state, club) or (state.status == "open" and _is_invited(caller, state, club, invite))
    ):
        raise NotFound("partija")


@_also_confined
@_open_to(_ANYONE)
def read_invitation(caller: Caller, state: Partija, club: Club | None, invite: str | None) -> None:
    insider = state.seat_of(caller.id) is not None or caller.actor == state.terms.opened_by
    if not ((insider and may_read(caller, state, club)) or _is_invited(caller, state, club, invite)):
        raise NotFound("partija")


@_also_confined
@_open_to(_ANYONE)
def see_deal_in_play_as(caller: Caller, state: Partija, seat: int | None) -> int | None:
    """The seat whose view the caller gets: always their own."""
    own = state.seat_of(caller.id)
    if seat not in (None, own):
        number = len(state.played) + 1
        raise Forbidden(f"Deal {number} is in play, so only seat {seat} itself may see its view.")
    return own


@_also_confined
@_open_to(_OPENERS)
def open_partija(caller: Caller, club: Club | None, *, arranged: bool) -> None:
    see_club(caller, club)
    if club:
        _require_active(caller, club)
    if arranged and caller.role not in _ARBITERS:
        raise Forbidden("Only an arbiter may arrange the packs.")
    if not arranged and caller.role == "arbiter":
        raise Forbidden("An arbiter may open only arranged partijas.")


@_also_confined
@_open_to(_OPENERS)
def cancel_partija(caller: Caller, state: Partija, club: Club | None) -> None:
    if "owner" not in roles_in(caller, club):
        seat_bot(caller, state, club)


@_also_confined
@_open_to(frozenset({"player"}))
def take_seat(caller: Caller, state: Partija, club: Club | None, invite: str | None) -> None:
    if not _is_invited(caller, state, club, invite):
        read_partija(caller, state, club=club)
        is_own = (
            state.seat_of(caller.id) is not None
            or state.keeps_a_seat_for(caller.id)
            or caller.actor == state.terms.opened_by
        )
        # A club's members know each other, so its public tables need no invite even for money.
        if not is_own and (state.terms.visibility == "private" or (state.terms.stake and not club)):
            raise Forbidden("Sitting at a private table, or at one with a stake, takes its invite.")
    if club:
        _require_active(caller, club)


@_also_confined
@_open_to(_OPENERS)
def seat_bot(caller: Caller, state: Partija, club: Club | None) -> None:
    read_partija(caller, state, club=club)
    if caller.actor != state.terms.opened_by:
        raise Forbidden("Only whoever opened the table may do this.")


@_also_confined
@_open_to(_OPENERS)
def free_seat(caller: Caller, state: Partija, club: Club | None, seat: int) -> None:
    read_partija(caller, state, club=club)
    if state.is_bot(seat):
        seat_bot(caller, state, club)
    elif (sitter := state.seats[seat]) and sitter.player != caller.id:
        raise Forbidden(f"Seat {seat} is another player's.")


@_also_confined
@_open_to(_SIGNED_IN)
def make_move(caller: Caller, state: Partija) -> int:
    """The caller's seat."""
    seat = state.seat_of(caller.id)
    if seat is None or caller.confined_to:
        read_partija(caller, state)
    if seat is None:
        raise Forbidden("You have no seat at this table.", "not_seated")
    return seat


@_also_confined
@_open_to(_SIGNED_IN)
def come_back(caller: Caller, state: Partija, seat: int) -> None:
    if make_move(caller, state) != seat:
        raise Forbidden(f"Only seat {seat} itself can say that it is back.")


def may_end_at_once(caller: Caller) -> bool:
    return caller.role in _ADMINS


def limit_changes_of_seat(caller: Caller, state: Partija, club: Club | None, invite: str | None) -> None:
    """A table can hold only so many changes of seat, and strangers must not use them up.

    This is no rule of the game: the verifier decides each stored event again, and older records have no such limit.
    """
    if (
        state.status != "open"
        or state.seat_of(caller.id) is not None
        or caller.actor == state.terms.opened_by
    ):
        return
    if state.leavers.count(caller.id) >= MOST_TIMES_SEATED:
        raise WrongMoment(
            "too_many", f"You have left this table {MOST_TIMES_SEATED} times, and cannot sit again."
        )
    if len(state.leavers) >= MOST_LEAVINGS_WITHOUT_INVITE and not _is_invited(caller, state, club, invite):
        raise WrongMoment(
            "too_many", "Seats have changed hands so often here that sitting now takes the invite."
        )


def _is_invited(caller: Caller, state: Partija, club: Club | None, invite: str | None) -> bool:
    if caller.confined_to not in (None, state.club) or (
        state.club and not (club and _belongs_to(caller, club))
    ):
        return False
    return invite is not None and hmac.compare_digest(invite.encode(), (state.secret.invite or "").encode())


# Disputes


@_also_confined
@_open_to(_ARBITERS | {"player"})
def open_dispute(caller: Caller, state: Partija, club: Club | None) -> None:
    read_partija(caller, state, club=club)
    _require_seat_or_arbiter(caller, state.players, club)


def _require_seat_or_arbiter(caller: Caller, seated: list[str], club: Club | None) -> None:
    if "arbiter" not in roles_in(caller, club) and caller.id not in seated:
        raise Forbidden("Only a seat or an arbiter may dispute a deal.", "not_seated")


@_also_confined
@_open_to(_ARBITERS | {"player"})
def rule_on_dispute(caller: Caller, state: Partija, club: Club | None) -> None:
    read_partija(caller, state, club=club)
    _require_impartial_arbiter(caller, state.players, club)


def _require_impartial_arbiter(caller: Caller, seated: list[str], club: Club | None) -> None:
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
    seats: Sequence[SeatTaken | None],
    *,
    in_play: bool,
) -> bool:
    """Not even a ruling opens a remark during play, since it may have come after the arbiter last looked."""
    seat = _seat_among(caller, seats)
    if seat == remark.seat or (seat is None and roles_in(caller, club)):
        return True
    return not in_play and not remark.withdrawn_at and (seat is not None or dispute.ruled is not None)


def _seat_among(caller: Caller, seats: Sequence[SeatTaken | None]) -> int | None:
    return next((it.seat for it in seats if it and it.player and it.player == caller.id), None)


@_also_confined
@_open_to(frozenset({"player"}))
def add_remark(caller: Caller, seats: Sequence[SeatTaken | None]) -> int:
    """The caller's seat."""
    if (seat := _seat_among(caller, seats)) is None:
        raise Forbidden("Only a seat may add a remark to a dispute.", "not_seated")
    return seat


@_also_confined
@_open_to(frozenset({"player"}))
def withdraw_remark(caller: Caller, remark: Remark, seats: Sequence[SeatTaken | None]) -> None:
    if _seat_among(caller, seats) != remark.seat:
        raise Forbidden("Only its author may withdraw a remark.")


@_also_confined
@_open_to(_ARBITERS | {"player"})
def withdraw_dispute(caller: Caller, dispute: Dispute) -> None:
    if caller.id != dispute.opened.opened_by:
        raise Forbidden("Only whoever opened a dispute may withdraw it.")


# Paper sheets


@_also_confined
@_open_to(_ADMINS | {"player"})
def enter_sheet(caller: Caller, club: Club) -> None:
    see_club(caller, club)
    _require_active(caller, club)


@_also_confined
@_open_to(_ANYONE)
def read_sheet(caller: Caller, sheet: Sheet, club: Club) -> None:
    """A sheet holds no cards, and lay open on the table, so every member may read it."""
    if not may_see_club(caller, club):
        raise NotFound("sheet")


@_also_confined
@_open_to(_ADMINS | {"player"})
def confirm_sheet(caller: Caller, sheet: Sheet, club: Club, player: str) -> None:
    read_sheet(caller, sheet, club)
    if player != caller.id:
        require_role(caller, club, "treasurer")
    elif player not in sheet.players:
        raise Forbidden("You did not play in this partija. A treasurer names the `player`.", "not_seated")


@_also_confined
@_open_to(_ARBITERS | {"player"})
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


@_also_confined
@_open_to(_ARBITERS | {"player"})
def dispute_sheet(caller: Caller, sheet: Sheet, club: Club) -> None:
    read_sheet(caller, sheet, club)
    _require_seat_or_arbiter(caller, sheet.players, club)


@_also_confined
@_open_to(_ARBITERS | {"player"})
def rule_on_sheet(caller: Caller, sheet: Sheet, club: Club) -> None:
    read_sheet(caller, sheet, club)
    _require_impartial_arbiter(caller, sheet.players, club)


# Money


@_also_confined
@_open_to(_AUDITORS | {"player"})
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


@_also_confined
@_open_to(_AUDITORS | {"player"})
def audit_books(caller: Caller, club: Club | None) -> None:
    require_role(caller, club, "auditor", "treasurer")


@_also_confined
@_open_to(_ADMINS | {"player"})
def record_payments(caller: Caller, club: Club | None) -> None:
    require_role(caller, club, "treasurer")


# Statements

# Closing a period, the club's bank account and its bank statements.
keep_books = record_payments


def may_see_transfer(caller: Caller, club: Club, transfer: OrderedTransfer) -> bool:
    return read_account(caller, club, None) in (None, transfer.payer, transfer.to)


@_also_confined
@_open_to(_ADMINS | {"player"})
def pay_transfer(caller: Caller, club: Club, payee: str) -> None:
    see_club(caller, club)
    if caller.id != payee and "treasurer" not in roles_in(caller, club):
        raise Forbidden("Only the payee or the treasurer may say that a transfer is paid.")


@_open_to(frozenset({"player"}))
def manage_bank_account(caller: Caller, player: str) -> None:
    """Neither a frontend nor an admin may, since whoever sets the account gets the player's winnings."""
    if caller.id != player:
        raise Forbidden("Only the player may see or change their bank account.")


# Players


@_also_confined
@_open_to(_ANYONE)
def see_players(caller: Caller, *, open_signup: bool) -> None:
    if caller is NOBODY and not open_signup:
        raise Unauthenticated("Sign-up is closed here, so this needs a token.")


@_also_confined
@_open_to(_OWNERS | _ADMINS | {"anonymous"})
def sign_up(caller: Caller, *, open_signup: bool, with_external_id: bool) -> None:
    see_players(caller, open_signup=open_signup)
    sign_in(caller, with_external_id=with_external_id)
    if caller.role == "player" and caller.confined_to:
        raise _confined(caller)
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


@_also_confined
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


def most_followed_tables(caller: Caller) -> int:
    """How many a caller's sockets at one node may follow together. Anyone can come by a club's key."""
    if is_member_of_the_public(caller):
        return 100
    return 2000 if caller.confined_to else 10_000


def acts_for_player(caller: Caller, player: str, frontends: list[str]) -> bool:
    return caller.id == player or frontend_of(caller) in frontends


@_open_to(_OWNERS | _ADMINS)
def manage_player(caller: Caller, player: str, frontends: list[str]) -> None:
    if not (acts_for_player(caller, player, frontends) or caller.role in _ADMINS):
        raise Forbidden("Only the player, or a frontend of theirs, may do this.")


# An admin may end a player's tokens, but can get one only with a link code, which the player sees.
issue_token = Permission(_OWNERS, manage_player.rule, minds_confinement=True)


def may_hand_over_guest(caller: Caller, club: Club, player: str) -> bool:
    """Whether the caller may make a link code for a player whom nobody has claimed."""
    return club.member(player) is not None and "owner" in roles_in(caller, club)


def may_erase_with_a_balance(caller: Caller) -> bool:
    return caller.role in _ADMINS


# Notices

read_notices = _also_confined(_by_role_alone(_OWNERS))
manage_webhooks = _also_confined(_by_role_alone(frozenset({"frontend"})))
list_own_players = manage_webhooks


# Operations


@_open_to(_ANYONE)
def read_metrics(caller: Caller, *, through_a_proxy: bool) -> None:
    if through_a_proxy and caller.role not in _ADMINS:
        raise Forbidden("Through a proxy, metrics are only for an admin.")
