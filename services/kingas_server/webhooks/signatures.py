"""Secrets and signatures, as Standard Webhooks spells them."""

import hmac
from base64 import b64encode
from collections.abc import Iterable


def spelled(secret: bytes) -> str:
    return "whsec_" + b64encode(secret).decode()


def signed_headers(secrets: Iterable[bytes], message: str, seconds: int, body: bytes) -> dict[str, str]:
    content = f"{message}.{seconds}.".encode() + body
    signatures = ("v1," + b64encode(hmac.digest(secret, content, "sha256")).decode() for secret in secrets)
    return {
        "content-type": "application/json",
        "webhook-id": message,
        "webhook-timestamp": str(seconds),
        "webhook-signature": " ".join(signatures),
    }
