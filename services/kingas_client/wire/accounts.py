"""Players, staff keys and their tokens."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kingas_client.wire.inputs import Input, Name, check_name, check_text
from kingas_domain.standings import Statistics
from kingas_domain.timestamps import Timestamp

StaffRole = Literal["frontend", "arbiter", "auditor", "admin"]
Role = Literal["player", StaffRole]
SignInMethod = Literal["sign_up", "frontend", "token", "password", "passkey", "link_code", "recovery"]
ExternalId = Annotated[str, Meta(min_length=1, max_length=255)]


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


class NewSignIn(Input, frozen=True):
    """With a `code`, a frontend may give its own `external_id`, by which it then knows the player."""

    code: Annotated[str, Meta(min_length=1, max_length=64)]
    external_id: ExternalId | None = None

    def __post_init__(self) -> None:
        check_text("external_id", self.external_id)


class LinkCode(Struct):
    """The code is shown only this once. Its letter case, hyphen and spaces do not matter."""

    code: str
    expires_at: Timestamp


class Me(Struct):
    id: str
    role: Role
    name: str


class Player(Struct):
    """The figures beside `rating` are the leaderboard's. `statistics` also counts bots and arranged packs."""

    id: str
    name: str | None
    rating: float
    partijas: int
    wins: int
    result: int
    statistics: Statistics


class NewKey(Input, frozen=True):
    """Frontend keys with one name share their players and partijas, so that a key can be replaced."""

    role: StaffRole
    name: Name

    def __post_init__(self) -> None:
        check_name("name", self.name)


class KeyToken(Struct):
    """The token is shown only this once."""

    id: str
    role: StaffRole
    name: str
    token: str


class StaffKey(Struct, frozen=True):
    id: str
    role: StaffRole
    name: str
