"""Web push messages (RFC 8030, 8291 and 8292), and the server's key for them."""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import sha256
from types import SimpleNamespace

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from webpush import WebPush  # type: ignore[import-untyped]
from webpush.types import WebPushKeys, WebPushSubscription  # type: ignore[import-untyped]

from kingas_client.wire.notices import NewPushKeys, Notice
from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import to_ms
from kingas_server.core.errors import Malformed
from kingas_server.webhooks.addresses import target_of
from kingas_store.now import now

# How long a push service keeps a message for a phone that is off. A turn's ends with its deadline.
KEPT_S = 7 * DAY_S


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")


def check_keys(keys: NewPushKeys) -> None:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(keys.p256dh))
    except ValueError:
        raise Malformed("`p256dh` must be a P-256 public key, as the browser gives it.") from None


class PushKey:
    """Derived from the signing key, so every node has the same one, and so has a restored server."""

    def __init__(self, signing_key: bytes) -> None:
        # 31 bytes are always below the curve's order.
        number = int.from_bytes(hmac.digest(signing_key, b"kingas web push", "sha256")[:31]) + 1
        key = ec.derive_private_key(number, ec.SECP256R1())
        point = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.public = urlsafe_b64encode(point).decode().rstrip("=")
        self._library = WebPush(
            key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
            key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo),
        )

    def seal(
        self, notice: Notice, body: bytes, endpoint: str, keys: NewPushKeys, contact: str
    ) -> tuple[dict[str, str], bytes]:
        """The headers and the encrypted body. A push service learns from them only whether it is a turn."""
        target = target_of(endpoint)
        # The library makes the audience of these two. Given the whole URL, it would leave out the port.
        origin = SimpleNamespace(scheme="https" if target.tls else "http", host=target.authority)
        subscription = WebPushSubscription.model_construct(
            endpoint=origin, keys=WebPushKeys(auth=keys.auth, p256dh=keys.p256dh)
        )
        message = self._library.get(body, subscription, contact)
        kept_s = (to_ms(notice.deadline) - to_ms(now())) // 1000 if notice.deadline else KEPT_S
        headers = {
            "authorization": message.headers["authorization"],
            "content-encoding": "aes128gcm",
            "content-type": "application/octet-stream",
            "ttl": str(max(0, kept_s)),
        }
        if notice.type == "your_turn":
            # A newer message replaces one of the same topic that the phone has not had yet.
            topic = sha256(f"{keys.auth} {notice.partija}".encode()).hexdigest()[:32]
            headers |= {"topic": topic, "urgency": "high"}
        return headers, message.encrypted
