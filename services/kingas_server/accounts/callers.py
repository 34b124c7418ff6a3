"""Roles, and who may read a partija."""

import hmac
from typing import Literal

from msgspec import Struct

from kingas_domain.partija.state import Dispute, Partija
from kingas_server.errors import forbidden, not_found

StaffRole = Literal["frontend", "arbiter", "auditor", "admin"]
Role = Literal["player", StaffRole]

SIGNED_IN = frozenset({"player", "frontend", "arbiter", "auditor", "admin"})
ANYONE = SIGNED_IN | {"anonymous"}
READ_ALL = frozenset({"arbiter", "auditor", "admin"})
ARBITERS = frozenset({"arbiter", "admin"})
AUDITORS = frozenset({"auditor", "admin"})
OPENERS = SIGNED_IN - {"auditor"}
ADMINS = frozenset({"admin"})


class Caller(Struct, frozen=True, gc=False):
    """`actor` is the id that the log records. It differs from `id` only for a frontend's later keys."""

    id: str
    role: Role | Literal["anonymous"]
    name: str
    actor: str
    token_id: str
    token_digest: bytes

    def __repr__(self) -> str:
        return f"Caller({self.role} {self.id})"


NOBODY = Caller("", "anonymous", "", "", "", b"")


def may_read(caller: Caller, state: Partija) -> bool:
    return (
        state.seat_of(caller.id) is not None
        or state.terms.visibility == "public"
        or caller.role in READ_ALL
        or caller.actor == state.terms.opened_by
    )


def require_reader(caller: Caller, state: Partija) -> None:
    if not may_read(caller, state):
        raise not_found("partija")


def require_opener(caller: Caller, state: Partija) -> None:
    require_reader(caller, state)
    if caller.actor != state.terms.opened_by:
        raise forbidden("Only whoever opened the table may do this.")


def may_read_reason(caller: Caller, dispute: Dispute) -> bool:
    """Until the ruling, a reason could be a way to tell another seat about one's cards."""
    return dispute.ruled is not None or caller.role in READ_ALL or caller.id == dispute.opened.opened_by


def is_invited(state: Partija, invite: str | None) -> bool:
    return invite is not None and hmac.compare_digest(invite.encode(), (state.secret.invite or "").encode())
