"""A frontend's webhooks, and a player's push subscriptions."""

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody

from kingas_client.wire.common import Page
from kingas_client.wire.notices import (
    FailedDelivery,
    NewPushSubscription,
    NewWebhook,
    PushSubscription,
    Webhook,
    WebhookSecret,
)
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.webhooks.subscriptions import PushSubscriptions
from kingas_server.webhooks.webhooks import Webhooks

_FRONTENDS = [Allow(policy.players.manage_webhooks)]


@post("/v1/webhooks", guards=_FRONTENDS, refusals={409: ("too_many",), 422: ("address_not_public",)})
async def create_webhook(
    webhooks: Injected[Webhooks],
    caller: Injected[Caller],
    data: JSONBody[NewWebhook],
) -> WebhookSecret:
    """Have each `Notice` of the frontend's players posted to a URL, signed as Standard Webhooks lays down.

    It starts with the turns that are open, and `webhook-id` is the notice's `id`. Up to 16 requests are under way at
    once, and the next ones wait for the slowest. Anything but 2xx within 15 seconds fails, and so does a redirect.

    A failure is tried again after about 1, 3, 9… seconds, and then hourly, for a day. A `your_turn` that is no longer
    true is dropped. 429, or `Retry-After` on any failure, pauses the whole webhook for up to a day. 410 stops it.

    Each request goes to the very address that was checked, and never through a proxy. Certificates are checked against
    the system's, or those in `SSL_CERT_FILE`.
    """
    return await webhooks.create(caller, data)


@get("/v1/webhooks", guards=_FRONTENDS)
async def list_webhooks(
    webhooks: Injected[Webhooks], caller: Injected[Caller], paging: Injected[Paging]
) -> Page[Webhook]:
    """The frontend's webhooks, oldest first."""
    return await webhooks.page(caller, paging)


@delete("/v1/webhooks/{id:str}", guards=_FRONTENDS)
async def delete_webhook(webhooks: Injected[Webhooks], caller: Injected[Caller], id: FromPath[str]) -> None:
    """Stop a webhook's deliveries, and forget its failures."""
    await webhooks.delete(caller, id)


@post("/v1/webhooks/{id:str}/secret", guards=_FRONTENDS, status_code=200)
async def replace_webhook_secret(
    webhooks: Injected[Webhooks], caller: Injected[Caller], id: FromPath[str]
) -> WebhookSecret:
    """A new secret. For a day, deliveries carry a signature by the old one as well."""
    return await webhooks.replace_secret(caller, id)


@get("/v1/webhooks/{id:str}/failures", guards=_FRONTENDS)
async def list_webhook_failures(
    webhooks: Injected[Webhooks], caller: Injected[Caller], id: FromPath[str], paging: Injected[Paging]
) -> Page[FailedDelivery]:
    """The notices whose last attempt failed, oldest first."""
    return await webhooks.failures(caller, id, paging)


@post("/v1/webhooks/{id:str}/failures/{notice:str}/retry", guards=_FRONTENDS, status_code=204)
async def retry_delivery(
    webhooks: Injected[Webhooks], caller: Injected[Caller], id: FromPath[str], notice: FromPath[str]
) -> None:
    """Send a notice again in a moment, under the same id. This also resumes a webhook that is stopped or paused."""
    await webhooks.send_again(caller, id, notice)


_PUSH = "/v1/players/{id:str}/push-subscriptions"
_PLAYER = [Allow(policy.players.be_player)]


@post(_PUSH, guards=_PLAYER, refusals={422: ("address_not_public",)})
async def subscribe_to_push(
    push_subscriptions: Injected[PushSubscriptions],
    caller: Injected[Caller],
    site_url: Injected[str],
    id: FromPath[str],
    data: JSONBody[NewPushSubscription],
) -> PushSubscription:
    """Have the notices that need the player pushed to this device, until it is signed out.

    Subscribe in the browser with the `push_key` of `get_site`. Past 20 subscriptions, the oldest ends.

    The payload is the `Notice`. Turns, sheets, money, disputes, voids, absences and changed credentials are pushed,
    and a newer turn at a table replaces the last. A message is kept until its deadline, or else for a week. Retries
    are those of a webhook, and a 404 or a 410 from the push service ends the subscription.
    """
    return await push_subscriptions.subscribe(caller, id, data, site_url.partition("//")[2].partition(":")[0])


@get(_PUSH, guards=[Allow(policy.players.read_own_data)])
async def list_push_subscriptions(
    push_subscriptions: Injected[PushSubscriptions],
    caller: Injected[Caller],
    id: FromPath[str],
    paging: Injected[Paging],
) -> Page[PushSubscription]:
    """Where the player's notices are pushed, oldest first."""
    return await push_subscriptions.page(caller, id, paging)


@delete(f"{_PUSH}/{{subscription:str}}", guards=_PLAYER)
async def unsubscribe_from_push(
    push_subscriptions: Injected[PushSubscriptions],
    caller: Injected[Caller],
    id: FromPath[str],
    subscription: FromPath[str],
) -> None:
    """End a push subscription."""
    await push_subscriptions.unsubscribe(caller, id, subscription)


HANDLERS = [
    create_webhook,
    list_webhooks,
    delete_webhook,
    replace_webhook_secret,
    list_webhook_failures,
    retry_delivery,
    subscribe_to_push,
    list_push_subscriptions,
    unsubscribe_from_push,
]
