"""What can happen to a club. Names and invitations lie in the events' secrets, and never in `data`."""

from typing import Literal

from kingas_domain.events import Event
from kingas_domain.terms import Clock, DisputeWindow, PerPoint, Rules, Visibility
from kingas_domain.values import Value

ClubRole = Literal["owner", "treasurer", "arbiter", "auditor"]
# Whom a statement tells a member to pay: other members, or the club's cash box.
SettlesWith = Literal["members", "house"]


class DefaultTerms(Value, frozen=True, forbid_unknown_fields=True):
    """What a club's table is opened with, unless its opener says otherwise. `per_point` is in its currency."""

    rules: Rules = Rules()
    per_point: PerPoint | None = None
    clock: Clock | None = None
    visibility: Visibility = "private"
    dispute_window_s: DisputeWindow = 1800


class ClubSettings(Value, frozen=True, forbid_unknown_fields=True):
    """`highest_stake` is the most that a point may be worth, in minor units."""

    default_terms: DefaultTerms = DefaultTerms()
    highest_stake: PerPoint | None = None
    settles_with: SettlesWith = "members"


class ClubCreated(Event, frozen=True):
    type = "club_created"
    secret_members = ("name", "invite")
    created_by: str
    time_zone: str
    currency: str
    invite_hash: str


class ClubRenamed(Event, frozen=True):
    type = "club_renamed"
    secret_members = ("name",)
    by: str


class InviteReplaced(Event, frozen=True):
    type = "invite_replaced"
    secret_members = ("invite",)
    by: str
    invite_hash: str


class SettingsChanged(Event, frozen=True):
    type = "settings_changed"
    by: str
    settings: ClubSettings


class MemberJoined(Event, frozen=True):
    """`added_by` is null for a player who came with the invitation."""

    type = "member_joined"
    player: str
    added_by: str | None


class MemberLeft(Event, frozen=True):
    type = "member_left"
    player: str
    by: str


class RolesChanged(Event, frozen=True):
    type = "roles_changed"
    player: str
    by: str
    roles: tuple[ClubRole, ...]


class SuspensionChanged(Event, frozen=True):
    type = "suspension_changed"
    player: str
    by: str
    suspended: bool


class SeasonNamed(Event, frozen=True):
    """The season runs from the date `since` up to, but without, the date `before`."""

    type = "season_named"
    secret_members = ("name",)
    by: str
    since: str
    before: str


class SeasonRemoved(Event, frozen=True):
    type = "season_removed"
    by: str
    season: int


ClubEvent = (
    ClubCreated
    | ClubRenamed
    | InviteReplaced
    | SettingsChanged
    | MemberJoined
    | MemberLeft
    | RolesChanged
    | SuspensionChanged
    | SeasonNamed
    | SeasonRemoved
)
