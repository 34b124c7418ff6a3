"""What can be asked of a club. `by` is whoever asks; whether they may is the server's concern."""

from kingas_domain.club.events import ClubRole, ClubSettings
from kingas_domain.values import Value


class Rename(Value, frozen=True):
    by: str
    name: str


class ReplaceInvite(Value, frozen=True):
    by: str
    invite: str


class ChangeSettings(Value, frozen=True):
    by: str
    settings: ClubSettings


class Join(Value, frozen=True):
    player: str
    added_by: str | None = None


class Leave(Value, frozen=True):
    by: str
    player: str


class ChangeRoles(Value, frozen=True):
    by: str
    player: str
    roles: frozenset[ClubRole]


class ChangeSuspension(Value, frozen=True):
    by: str
    player: str
    suspended: bool


class NameSeason(Value, frozen=True):
    by: str
    name: str
    since: str
    before: str


class RemoveSeason(Value, frozen=True):
    by: str
    season: int


ClubCommand = (
    Rename
    | ReplaceInvite
    | ChangeSettings
    | Join
    | Leave
    | ChangeRoles
    | ChangeSuspension
    | NameSeason
    | RemoveSeason
)
