"""The Kingas-Proof header, by which a request shows that it comes from the device that its token is bound to."""

import re
import time
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from kingas_domain.proof.signatures import is_signature, request_message
from kingas_server import policy
from kingas_server.core.callers import Caller

GOOD_FOR_S = 300

_read = re.compile(rb"(\d{1,12})\.([0-9a-f]{128})").fullmatch
# The token alone may still play without a stake, read its notices and sign out. At a table, the policy knows what
# costs money. Every other change is refused, also that of a route which is added later.
_is_harmless = re.compile(r"/v1/(partijas|notices|sign-ins|passkey-challenges|me/key)(/.*)?").fullmatch


def with_proof(caller: Caller, scope: Any, proof: bytes | None, body: bytes) -> Caller:
    """The caller of a request that may change something. Raises `Forbidden`."""
    if caller.key is None:
        return caller
    if (given := _read(proof or b"")) and abs(int(given[1]) - time.time()) <= GOOD_FOR_S:
        query = scope["query_string"]
        target = unquote(scope["raw_path"] + (query and b"?" + query))
        message = request_message(caller.token_digest, int(given[1]), scope["method"], target, body)
        if is_signature(caller.key, given[2].decode(), message):
            return caller
    sign_outs = (f"/v1/players/{caller.id}/devices/{caller.token_id}", f"/v1/players/{caller.id}/tokens")
    if _is_harmless(scope["path"]) or (scope["method"] == "DELETE" and scope["path"] in sign_outs):
        return replace(caller, unproven=True)
    raise policy.players.signature_needed()
