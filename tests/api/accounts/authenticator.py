"""A passkey in software, which can also misbehave. The pages' tests use Chromium's."""

import json
import os
from hashlib import sha256

import cbor2
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from webauthn.helpers import bytes_to_base64url

PRESENT, VERIFIED, ATTESTED = 0x01, 0x04, 0x40


class Authenticator:
    def __init__(self, origin="http://localhost:8000"):
        self.origin, self.flags, self.count = origin, PRESENT | VERIFIED, 0
        self.id, self.key = os.urandom(16), Ed25519PrivateKey.generate()
        self.handle, self.cross_origin = b"", False

    def create(self, player):
        options = player.post(f"/v1/players/{player.id}/passkey-challenges")["options"]
        self.handle = self.handle or player.id.encode()
        public = cbor2.dumps({1: 1, 3: -8, -1: 6, -2: self.key.public_key().public_bytes_raw()})
        data = (
            self._data(options["rp"]["id"], ATTESTED)
            + bytes(16)
            + len(self.id).to_bytes(2)
            + self.id
            + public
        )
        return self._credential(
            clientDataJSON=self._client_data("create", options),
            attestationObject=cbor2.dumps({"fmt": "none", "attStmt": {}, "authData": data}),
        )

    def register(self, player):
        return player.send("POST", f"/v1/players/{player.id}/passkeys", {"credential": self.create(player)})

    def get(self, server):
        options = server.anonymous.post("/v1/passkey-challenges")["options"]
        data, client_data = self._data(options["rpId"]), self._client_data("get", options)
        signature = self.key.sign(data + sha256(client_data).digest())
        return self._credential(
            clientDataJSON=client_data, authenticatorData=data, signature=signature, userHandle=self.handle
        )

    def _data(self, relying_party, flags=0):
        return sha256(relying_party.encode()).digest() + bytes([self.flags | flags]) + self.count.to_bytes(4)

    def _client_data(self, kind, options):
        return json.dumps(
            {
                "type": f"webauthn.{kind}",
                "challenge": options["challenge"],
                "origin": self.origin,
                "crossOrigin": self.cross_origin,
            }
        ).encode()

    def _credential(self, **response):
        id, encoded = (
            bytes_to_base64url(self.id),
            {name: bytes_to_base64url(it) for name, it in response.items()},
        )
        return {"id": id, "rawId": id, "type": "public-key", "response": encoded}
