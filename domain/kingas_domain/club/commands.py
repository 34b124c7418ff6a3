"""What can be asked of a club. `by` is whoever asks; whether they may is the server's concern."""

from kingas_domain.club.events import ClubRole, ClubSettings
from kingas_domain.values import Value


class _Command(Value, frozen=True, kw_only=True):
    via: str | None = None


class AdoptSafeguards(_Command, frozen=True):
    pass


class Rename(_Command, frozen=True):
    by: str
    name: str


class ReplaceInvite(_Command, frozen=True):
    by: str
    invite: str


class ChangeSettings(_Command, frozen=True):
    by: str
    settings: ClubSettings


class Join(_Command, frozen=True):
    player: str
    added_by: str | None = None


class Leave(_Command, frozen=True):
    by: str
    player: str


class ChangeRoles(_Command, frozen=True):
    by: str
    player: str
    roles: frozenset[ClubRole]


class ChangeSuspension(_Command, frozen=True):
    by: str
    player: str
    suspended: bool


class NameSeason(_Command, frozen=True):
    by: str
    name: str
    since: str
    before: str


class RemoveSeason(_Command, frozen=True):
    by: str
    season: int


class MakeKey(_Command, frozen=True):
    by: str
    key: str
    name: str


class RevokeKey(_Command, frozen=True):
    by: str
    key: str


class ChangeBankAccount(_Command, frozen=True):
    """No `player` means the club's own account."""

    by: str
    player: str | None


ClubCommand = (
    AdoptSafeguards
    | Rename
    | ReplaceInvite
    | ChangeSettings
    | Join
    | Leave
    | ChangeRoles
    | ChangeSuspension
    | NameSeason
    | RemoveSeason
    | MakeKey
    | RevokeKey
    | ChangeBankAccount
)
