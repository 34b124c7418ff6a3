"""A push service and a browser in one, on loopback. It decrypts by RFC 8291, with none of the server's code."""

import json
import os
from base64 import urlsafe_b64decode, urlsafe_b64encode

from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.receiver import Receiver
from tests.support.waiting import eventually


def _text(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def _bytes(text):
    return urlsafe_b64decode(text + "==")


def _public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def vapid_claims(authorization, push_key):
    """Raises unless the token is signed with this key."""
    token, key = authorization.removeprefix("vapid t=").split(", k=")
    signed, _, signature = token.rpartition(".")
    r, s = (int.from_bytes(half) for half in (_bytes(signature)[:32], _bytes(signature)[32:]))
    assert key == push_key
    _public_key(_bytes(key)).verify(utils.encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
    return json.loads(_bytes(signed.partition(".")[2]))


class PushService(Receiver):
    """`subscription` is what `PushSubscription.toJSON()` gives."""

    def __init__(self):
        super().__init__()
        self.answer, self._key, self._auth = 201, ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": _text(self._point), "auth": _text(self._auth)}
        self.subscription = {"endpoint": self.url, "expirationTime": None, "keys": keys}

    def decrypt(self, body):
        salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(ec.ECDH(), _public_key(sender))
        material = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._point + sender).derive(shared)
        key, nonce = (
            HKDF(SHA256(), length, salt, b"Content-Encoding: %b\0" % name).derive(material)
            for length, name in ((16, b"aes128gcm"), (12, b"nonce"))
        )
        plain = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert plain[-1] == 2
        return json.loads(plain[:-1])

    def pushed(self, count=1):
        """The notices so far, once there are so many."""
        eventually(lambda: len(self.got) >= count)
        return [self.decrypt(it.body) for it in self.got]
