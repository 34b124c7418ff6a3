"""Who is calling."""

from typing import Literal

from msgspec import Struct

from kingas_client.wire.accounts import Allowance, Role
from kingas_domain.timestamps import Timestamp

# No player can grant `account`. It is for their own devices, and for the frontend that made them.
Right = Literal[Allowance, "account"]
EVERYTHING: frozenset[Right] = frozenset({"seats", "money", "account"})


class Caller(Struct, frozen=True, gc=False):
    """`actor` is the id that the log records. It differs from `id` only for a frontend's later keys.

    `confined_to` is the one club that a club's frontend reaches, with its key and with the tokens that it makes.

    `via` is the `actor` of the frontend through which a player acts, and None on a device of their own. `allowed` is
    what that frontend may do for them, and `key_holders` has the member who made its key, if it is a club's.

    `key` is the device key that the token is bound to. A caller is `unproven` in a request that this key did not sign.
    """

    id: str
    role: Role | Literal["anonymous"]
    name: str
    actor: str
    token_id: str
    token_digest: bytes
    expires_at: Timestamp | None = None
    confined_to: str | None = None
    via: str | None = None
    key_holders: tuple[str, ...] = ()
    allowed: frozenset[Right] = EVERYTHING
    key: str | None = None
    unproven: bool = False

    def __repr__(self) -> str:
        return f"Caller({self.role} {self.id})"


NOBODY = Caller("", "anonymous", "", "", "", b"")
