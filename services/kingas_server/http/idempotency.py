"""The Idempotency-Key header, and the fingerprint that ties a key to one request."""

from hashlib import sha256
from typing import Annotated, Any

from litestar import Request
from litestar.params import HeaderParameter
from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import fields

from kingas_store.idempotency import IdempotencyKey

_HEADER = HeaderParameter(
    name="Idempotency-Key",
    description="Any text of the caller's, new for each request. A repeat gives the same resource.",
    pattern="^[!-~]([ -~]*[!-~])?$",
    max_length=255,
)
# Release 0.1.0 stored fingerprints with these members in them even at their defaults. Never add to this.
_ALWAYS_HASHED = {
    "NewPartija": ("rules", "stake", "clock", "visibility", "dispute_window_s", "arranged"),
    "NewRules": ("last_trick_penalty", "false_pass"),
    "NewClock": ("move_s", "reserve_s"),
    "NewBot": ("seat",),
    "NewDispute": ("turn",),
    "NewRuling": ("scores",),
    "NewPayment": ("paid_on", "reference"),
}


async def provide_key(
    request: Request[Any, Any, Any], idempotency_key: Annotated[str | None, _HEADER] = None
) -> IdempotencyKey | None:
    if idempotency_key is None:
        return None
    return IdempotencyKey(
        request.user.actor, idempotency_key, fingerprint(request.scope["path"], await request.json())
    )


def fingerprint(path: str, body: object) -> str:
    """The same for bodies that differ only in layout, and after their type has gained an optional member."""
    return sha256(encode([path, _without_defaults(body)])).hexdigest()


def _without_defaults(value: object) -> object:
    if not isinstance(value, Struct):
        return value
    always = _ALWAYS_HASHED.get(type(value).__name__, ())
    return {
        field.encode_name: _without_defaults(member)
        for field in fields(value)
        # A repeat may be signed afresh.
        if field.name != "signed"
        and ((member := getattr(value, field.name)) != field.default or field.name in always)
    }
