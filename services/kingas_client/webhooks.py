"""The receiving end of a webhook."""

from collections.abc import Mapping

from standardwebhooks import Webhook, WebhookVerificationError

from kingas_client.errors import ClientError
from kingas_client.reading import read
from kingas_client.wire.notices import Notice


def read_webhook(secret: str, body: bytes, headers: Mapping[str, str]) -> Notice:
    """The notice in a delivery. Raises ClientError unless it was signed with `secret` in the last five minutes."""
    try:
        return read(Notice, Webhook(secret).verify(body, dict(headers)))
    except (WebhookVerificationError, ValueError) as error:
        raise ClientError(f"The delivery is not genuine: {error}") from None
