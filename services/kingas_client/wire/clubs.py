"""Clubs, their members and their seasons."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from kingas_client.periods import read_zone
from kingas_client.wire.common import Names
from kingas_client.wire.inputs import CurrencyCode, Input, Name, NewName, check_name
from kingas_client.wire.tables import NewClock, NewRules
from kingas_domain.club.events import ClubRole, ClubSettings, SettlesWith
from kingas_domain.settlement.currencies import read_currency
from kingas_domain.terms import DISPUTE_WINDOW_S, DisputeWindow, PerPoint, Visibility
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat

MemberStatus = Literal["active", "suspended", "left"]


class NewClub(NewName, frozen=True):
    """The time zone says when the club's days begin. Neither it nor the currency can be changed later."""

    time_zone: Annotated[str, Meta(max_length=64, examples=["Europe/Vilnius"])]
    currency: CurrencyCode

    def __post_init__(self) -> None:
        super().__post_init__()
        read_zone("`time_zone`", self.time_zone)
        force_setattr(self, "currency", read_currency(self.currency))


class NewDefaultTerms(Input, frozen=True):
    """`per_point` is in minor units of the club's currency."""

    rules: NewRules = NewRules()
    per_point: PerPoint | None = None
    clock: NewClock | None = None
    visibility: Visibility = "private"
    dispute_window_s: DisputeWindow = DISPUTE_WINDOW_S


class NewClubSettings(Input, frozen=True):
    """All of the settings: one that is left out goes back to its default."""

    default_terms: NewDefaultTerms = NewDefaultTerms()
    highest_stake: PerPoint | None = None
    settles_with: SettlesWith = "opponents"
    requires_signatures: bool = False


class NewMember(Input, frozen=True):
    """Either the `invite`, to join, or from an owner the `name` of a guest to add."""

    invite: Annotated[str, Meta(max_length=64)] | None = None
    name: Name | None = None

    def __post_init__(self) -> None:
        check_name("name", self.name)
        if (self.invite is None) == (self.name is None):
            raise ValueError("Give either `invite` or `name`")


class NewRoles(Input, frozen=True):
    """All of the member's roles. An owner may also do whatever the other three may."""

    roles: Annotated[tuple[ClubRole, ...], Meta(max_length=4)]


class NewSeason(NewName, frozen=True):
    """From the day `since` up to, but without, the day `before`."""

    since: date
    before: date

    def __post_init__(self) -> None:
        super().__post_init__()
        if not date(1970, 1, 1) <= self.since < self.before:
            raise ValueError("`since` must be in 1970 or later, and earlier than `before`")


class Season(Struct):
    """Pass `since` and `before` to the leaderboard for this season's standings."""

    id: int
    name: str | None
    since: str
    before: str


class ClubMember(Struct):
    """A `guest` was added by name, and nobody has claimed the account yet.

    A suspension outlasts leaving, so one who has `left` may still be `suspended`.
    """

    player: str
    name: str | None
    roles: tuple[ClubRole, ...]
    status: MemberStatus
    guest: bool
    joined_at: Timestamp
    suspended: bool


class ClubView(Struct):
    """`roles` are those in which the caller may act, so an owner has all four. Only an owner sees `invite`.

    `status` is the caller's, and is null for staff and for one who has only the invitation.
    It is `left` only in answer to `former=true`.
    """

    id: str
    name: str | None
    time_zone: str
    currency: str
    invite: str | None
    roles: list[ClubRole]
    status: MemberStatus | None
    members: int
    settings: ClubSettings
    seasons: list[Season]


class ClubChange(Struct):
    """An event of a club, whose `type` is as in its log. The members that do not apply to the type are null.

    `by` made the change, `via` a frontend if they used one, and `player` is whom it is about.
    `name` is that of the club, a season or a key. A change of the club's own IBAN has no `player`.
    """

    seq: int
    at: Timestamp
    type: str
    names: Names
    by: str | None = None
    via: str | None = None
    player: str | None = None
    roles: tuple[ClubRole, ...] | None = None
    suspended: bool | None = None
    settings: ClubSettings | None = None
    key: str | None = None
    name: str | None = None


class ClubResult(Struct):
    """A partija that counts in the club's standings, with its rulings. `at` is when it ended."""

    id: str
    at: Timestamp
    paper: bool
    players: BySeat[str]
    totals: BySeat[int]
    results: BySeat[int]
    names: Names
