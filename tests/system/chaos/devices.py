"""A player's device. It signs as docs/formats.md says, with none of the server's code."""

import time
from hashlib import sha256
from typing import NamedTuple

from nacl.signing import SigningKey

from tests.system.chaos.judge.history import canonical


class Device(NamedTuple):
    """Staff, onlookers and some players have no `key`."""

    id: str | None
    token: str | None
    key: SigningKey | None = None

    @property
    def public_key(self):
        return bytes(self.key.verify_key).hex()

    def headers(self, method, path, body):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if self.key and method != "GET" and not path.endswith("/moves"):
            request = {"at": int(time.time()), "method": method, "target": path}
            request |= {"token": sha256(self.token.encode()).hexdigest(), "body": sha256(body).hexdigest()}
            headers["Kingas-Proof"] = f"{request['at']}.{self._sign('kingas-request/1', request)}"
        return headers

    def signed(self, seen, **act):
        """The members to add to a request's body. `seen` is a view, a sheet or a payment."""
        if not self.key:
            return {}
        signature = self._sign("kingas-act/1", {"stream": seen["id"], "seen": seen["hash"], "act": act})
        return {"signed": {"key": self.public_key, "seen": seen["hash"], "signature": signature}}

    def stolen(self):
        """The token in the hands of somebody who lacks the key."""
        return self._replace(key=None)

    def _sign(self, tag, value):
        return self.key.sign(f"{tag}\n".encode() + canonical(value)).signature.hex()
