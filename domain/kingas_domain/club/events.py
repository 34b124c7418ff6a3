"""What can happen to a club. Names and invitations lie in the events' secrets, and never in `data`."""

from typing import Literal

from msgspec import UNSET, UnsetType

from kingas_domain.events import Act, Event
from kingas_domain.terms import Clock, DisputeWindow, PerPoint, Rules, Visibility
from kingas_domain.values import Value

ClubRole = Literal["owner", "treasurer", "arbiter", "auditor"]
# Whom a statement tells a member to pay: those they lost to, any other members, or the club's cash box.
SettlesWith = Literal["opponents", "members", "house"]


class DefaultTerms(Value, frozen=True, forbid_unknown_fields=True):
    """What a club's table is opened with, unless its opener says otherwise. `per_point` is in its currency."""

    rules: Rules = Rules()
    per_point: PerPoint | None = None
    clock: Clock | None = None
    visibility: Visibility = "private"
    dispute_window_s: DisputeWindow = 1800


class ClubSettings(Value, frozen=True, forbid_unknown_fields=True):
    """`highest_stake` is the most that a point may be worth, in minor units.

    With `requires_signatures`, a seat for a stake and a confirmation must be signed. It is absent unless true.
    """

    default_terms: DefaultTerms = DefaultTerms()
    highest_stake: PerPoint | None = None
    settles_with: SettlesWith = "members"
    requires_signatures: bool | UnsetType = UNSET


class ClubCreated(Act, frozen=True):
    type = "club_created"
    secret_members = ("name", "invite")
    created_by: str
    time_zone: str
    currency: str
    invite_hash: str


class SafeguardsAdopted(Event, frozen=True):
    """From here on the rules of consent hold in the club, and so do the defaults that go with them."""

    type = "safeguards_adopted"


class ClubRenamed(Act, frozen=True):
    type = "club_renamed"
    secret_members = ("name",)
    by: str


class InviteReplaced(Act, frozen=True):
    type = "invite_replaced"
    secret_members = ("invite",)
    by: str
    invite_hash: str


class SettingsChanged(Act, frozen=True):
    type = "settings_changed"
    by: str
    settings: ClubSettings


class MemberJoined(Act, frozen=True):
    """`added_by` is null for a player who came with the invitation."""

    type = "member_joined"
    player: str
    added_by: str | None


class MemberLeft(Act, frozen=True):
    type = "member_left"
    player: str
    by: str


class RolesChanged(Act, frozen=True):
    type = "roles_changed"
    player: str
    by: str
    roles: tuple[ClubRole, ...]


class SuspensionChanged(Act, frozen=True):
    type = "suspension_changed"
    player: str
    by: str
    suspended: bool


class SeasonNamed(Act, frozen=True):
    """The season runs from the date `since` up to, but without, the date `before`."""

    type = "season_named"
    secret_members = ("name",)
    by: str
    since: str
    before: str


class SeasonRemoved(Act, frozen=True):
    type = "season_removed"
    by: str
    season: int


class KeyMade(Act, frozen=True):
    type = "key_made"
    secret_members = ("name",)
    by: str
    key: str


class KeyRevoked(Act, frozen=True):
    """`by` is null for a key that died with its maker's role."""

    type = "key_revoked"
    by: str | None
    key: str


class BankAccountChanged(Act, frozen=True):
    """An IBAN was set or removed: a member's, or with a null `player` the club's. The IBAN itself is not here."""

    type = "bank_account_changed"
    by: str
    player: str | None


ClubEvent = (
    ClubCreated
    | SafeguardsAdopted
    | ClubRenamed
    | InviteReplaced
    | SettingsChanged
    | MemberJoined
    | MemberLeft
    | RolesChanged
    | SuspensionChanged
    | SeasonNamed
    | SeasonRemoved
    | KeyMade
    | KeyRevoked
    | BankAccountChanged
)
