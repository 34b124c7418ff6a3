"""Who is calling."""

from typing import Literal

from msgspec import Struct

from kingas_client.wire.accounts import Role
from kingas_domain.timestamps import Timestamp


class Caller(Struct, frozen=True, gc=False):
    """`actor` is the id that the log records. It differs from `id` only for a frontend's later keys.

    `confined_to` is the one club that a club's frontend reaches, with its key and with the tokens that it makes.
    """

    id: str
    role: Role | Literal["anonymous"]
    name: str
    actor: str
    token_id: str
    token_digest: bytes
    expires_at: Timestamp | None = None
    confined_to: str | None = None

    def __repr__(self) -> str:
        return f"Caller({self.role} {self.id})"


NOBODY = Caller("", "anonymous", "", "", "", b"")
