"""Notices, and the webhooks that deliver them."""

# mypy: disable-error-code="empty-body"

from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from kingas_client.both import both_each
from kingas_client.connection import Connection
from kingas_client.reading import read
from kingas_client.routes import listing, route
from kingas_client.wire.notices import (
    FailedDelivery,
    Inbox,
    Notice,
    NoticeType,
    PushSubscription,
    Webhook,
    WebhookSecret,
)
from kingas_client.wire.tables import Ticket


class NoticeMethods(Connection):
    @listing("GET /v1/notices")
    def notices(self, /, *, after: str | None = None, **filters: Any) -> AsyncIterator[Notice]:
        """The notices that there are now, after the one whose `id` is given."""

    @both_each
    async def follow_notices(
        self, *, after: str | None = None, on_lost: Callable[[], object] | None = None
    ) -> AsyncIterator[Notice]:
        """The same, and then each new one as it comes."""

        def cursor() -> str | None:
            return after

        async for message in self._stream("/v1/notices/stream", cursor, on_lost):
            # A heartbeat brings an id too, which keeps the cursor of a quiet reader from expiring.
            after = message.id or after
            if message.event == "notice":
                yield read(Notice, message.json())

    @route("GET /v1/inbox")
    async def inbox(self) -> Inbox: ...

    @route("PUT /v1/inbox/seen")
    async def mark_seen(self, cursor: str) -> None: ...

    @route("POST /v1/notices/tickets")
    async def notice_ticket(self) -> Ticket: ...

    @listing("GET /v1/webhooks")
    def webhooks(self, /, **filters: Any) -> AsyncIterator[Webhook]: ...

    @route("POST /v1/webhooks")
    async def add_webhook(self, url: str, *, types: Sequence[NoticeType] | None = None) -> WebhookSecret: ...

    @route("DELETE /v1/webhooks/{webhook}")
    async def remove_webhook(self, webhook: str) -> None: ...

    @route("POST /v1/webhooks/{webhook}/secret")
    async def replace_webhook_secret(self, webhook: str) -> WebhookSecret: ...

    @listing("GET /v1/webhooks/{webhook}/failures")
    def failed_deliveries(self, /, webhook: str, **filters: Any) -> AsyncIterator[FailedDelivery]: ...

    @route("POST /v1/webhooks/{webhook}/failures/{notice}/retry")
    async def retry_delivery(self, webhook: str, notice: str) -> None: ...

    @route("POST /v1/players/{player}/push-subscriptions")
    async def subscribe_to_push(
        self, *, endpoint: str, keys: dict[str, str], expirationTime: float | None = None
    ) -> PushSubscription:
        """Takes the members of a browser's `PushSubscription.toJSON()`."""

    @listing("GET /v1/players/{player}/push-subscriptions")
    def push_subscriptions(self, /, **filters: Any) -> AsyncIterator[PushSubscription]: ...

    @route("DELETE /v1/players/{player}/push-subscriptions/{subscription}")
    async def unsubscribe_from_push(self, subscription: str) -> None: ...
