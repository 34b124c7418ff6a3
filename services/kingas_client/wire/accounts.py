"""Players, staff keys and their tokens."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from kingas_client.wire.inputs import Input, Name, check_name, check_text
from kingas_domain.events import Hex64
from kingas_domain.standings import Statistics
from kingas_domain.timestamps import Timestamp

StaffRole = Literal["frontend", "arbiter", "auditor", "admin"]
Role = Literal["player", StaffRole]
SignInMethod = Literal["sign_up", "frontend", "token", "password", "passkey", "link_code", "recovery"]
Allowance = Literal["seats", "money"]
Allowances = Annotated[list[Allowance], Meta(max_length=2)]
ExternalId = Annotated[str, Meta(min_length=1, max_length=255)]
Login = Annotated[str, Meta(min_length=1, max_length=100)]
GivenPassword = Annotated[str, Meta(min_length=1, max_length=256)]
WebAuthnJson = Annotated[
    dict[str, Any], Meta(description="In WebAuthn's JSON form, with bytes as base64url.")
]

_LATEST_EXPIRY = datetime(9000, 1, 1, tzinfo=UTC)
_EARLIEST_EXPIRY = datetime(2000, 1, 1, tzinfo=UTC)


class NewPlayer(Input, frozen=True):
    """`external_id` is a frontend's own id for the player."""

    name: Name
    external_id: ExternalId | None = None

    def __post_init__(self) -> None:
        check_name("name", self.name)
        check_text("external_id", self.external_id)


class PlayerToken(Struct):
    """The token is shown only this once."""

    id: str
    name: str
    token: str


class FrontendPlayer(Struct):
    """A player whom the calling frontend signed up, or linked with a code."""

    id: str
    name: str
    external_id: str | None


class NewPassword(Input, frozen=True):
    """A login is unique without regard to letter case. `old_password` is needed once there is one.

    A password that is easy to guess is refused.
    """

    login: Login
    password: Annotated[str, Meta(min_length=8, max_length=256)]
    old_password: GivenPassword | None = None

    def __post_init__(self) -> None:
        check_name("login", self.login)


class NewSignIn(Input, frozen=True):
    """Give `login` and `password`, or `code`, or `passkey`.

    With a `code`, a frontend may give its own `external_id`, by which it then knows the player.
    """

    login: Login | None = None
    password: GivenPassword | None = None
    code: Annotated[str, Meta(min_length=1, max_length=64)] | None = None
    external_id: ExternalId | None = None
    passkey: WebAuthnJson | None = None

    def __post_init__(self) -> None:
        given = {name for name in self.__struct_fields__ if getattr(self, name) is not None}
        if given not in ({"login", "password"}, {"code"}, {"code", "external_id"}, {"passkey"}):
            raise ValueError(
                "Give `login` and `password`, or `passkey`, or `code` with or without `external_id`"
            )
        check_name("login", self.login)
        check_text("external_id", self.external_id)


class NewLinkCode(Input, frozen=True):
    """A code with `allow`, even an empty one, is for a frontend alone. Any other allows a frontend nothing.

    `seats` lets it see and play the seats that were not taken through it. `money` lets it bind the player's money.
    """

    allow: Allowances | None = None


class NewAllowances(Input, frozen=True):
    """All that the frontend is to be allowed. An empty list takes everything back."""

    allow: Allowances


class LinkCode(Struct):
    """The code is shown only this once. Its letter case, hyphen and spaces do not matter.

    `url` opens the pages with the code filled in, and `qr` is that URL's QR code, as a `data:` URL of an SVG.
    """

    code: str
    expires_at: Timestamp
    url: str = ""
    qr: str = ""


class Site(Struct):
    """Passkeys work only at `public_url` or, if that is null, at `localhost`.

    `push_key` is the `applicationServerKey` of a browser's push subscription.
    """

    public_url: str | None
    push_key: str


class PasskeyChallenge(Struct):
    options: WebAuthnJson


class NewPasskey(Input, frozen=True):
    credential: WebAuthnJson


class Passkey(Struct):
    id: str
    user_agent: str | None
    created_at: Timestamp
    last_used_at: Timestamp | None


class Device(Struct):
    """A token. `last_used_at` may be an hour behind, and a token of release 0.1.0 has null for what was not kept.

    `frontend` is the name of the frontend that got it, or null for a device of the player's own.
    `key` is the public key that it is bound to, if any.
    """

    id: str
    current: bool
    method: SignInMethod | None
    user_agent: str | None
    created_at: Timestamp | None
    last_used_at: Timestamp | None
    frontend: str | None = None
    key: str | None = None


class NewDeviceKey(Input, frozen=True):
    """An Ed25519 public key."""

    key: Hex64


class BoundKey(Struct):
    """`id` is the token's owner. `now` is the server's time in seconds since 1970, by which requests are dated."""

    id: str
    key: str
    now: int


class FrontendLink(Struct):
    """A frontend that can get the player's tokens. The one that created the player cannot be unlinked.

    A `club`'s frontend has a key that one of the players in `held_by` made.
    """

    name: str
    external_id: str | None
    created_player: bool
    allow: list[Allowance] = []
    club: str | None = None
    held_by: list[str] = []


class Recovery(Struct):
    """A link code that was issued neither by the player nor by a frontend of theirs."""

    id: str
    issued_by: str
    issuer_role: Role
    issuer_name: str | None
    issued_at: Timestamp
    used_at: Timestamp | None


class Account(Struct):
    """`secured` says whether there is a way back in without any token. `recoveries` are newest first."""

    id: str
    name: str | None
    secured: bool
    login: str | None
    needs_old_password: bool
    passkeys: list[Passkey]
    frontends: list[FrontendLink]
    recoveries: list[Recovery]


class Me(Struct, omit_defaults=True):
    """`allow` is there for a token that a frontend got, and says what that frontend is allowed."""

    id: str
    role: Role
    name: str
    allow: list[Allowance] | None = None


class Player(Struct):
    """The figures beside `rating` are the leaderboard's. `statistics` also counts bots and arranged packs."""

    id: str
    name: str | None
    rating: float
    partijas: int
    wins: int
    result: int
    statistics: Statistics


class PlayerData(Struct):
    """Lists follow: `devices`, `texts`, `partijas`, `balances`, `ledger_entries`, `payments`, and maybe more."""

    exported_at: Timestamp
    account: Account
    player: Player


class NewKey(Input, frozen=True):
    """Frontend keys with one name share their players and partijas, so that a key can be replaced."""

    role: StaffRole
    name: Name
    expires_at: Annotated[datetime, Meta(tz=True)] | None = None

    def __post_init__(self) -> None:
        check_name("name", self.name)
        if self.expires_at and not _EARLIEST_EXPIRY < self.expires_at < _LATEST_EXPIRY:
            raise ValueError("`expires_at` must be in the future, and before the year 9000")


class KeyToken(Struct, omit_defaults=True):
    """The token is shown only this once."""

    id: str
    role: StaffRole
    name: str
    token: str
    expires_at: Timestamp | None = None


class StaffKey(Struct, frozen=True, omit_defaults=True):
    """A `club`'s key names the player who made it, unless it is from before that was noted."""

    id: str
    role: StaffRole
    name: str
    expires_at: Timestamp | None = None
    club: str | None = None
    made_by: str | None = None
    made_by_name: str | None = None
