"""A frontend's webhooks."""

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody

from kingas_client.wire.common import Page
from kingas_client.wire.notices import FailedDelivery, NewWebhook, Webhook, WebhookSecret
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.rate_limits import Networks
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.webhooks import webhooks
from kingas_store.database import Database

_FRONTENDS = [Allow(policy.players.manage_webhooks)]


@post("/v1/webhooks", guards=_FRONTENDS, refusals={409: ("too_many",), 422: ("address_not_public",)})
async def create_webhook(
    database: Injected[Database],
    webhook_networks: Injected[Networks],
    caller: Injected[Caller],
    data: JSONBody[NewWebhook],
) -> WebhookSecret:
    """Have each `Notice` of the frontend's players posted to a URL, signed as Standard Webhooks lays down."""
    return await webhooks.create_webhook(database, webhook_networks, caller, data)


@get("/v1/webhooks", guards=_FRONTENDS)
async def list_webhooks(
    database: Injected[Database], caller: Injected[Caller], paging: Injected[Paging]
) -> Page[Webhook]:
    """The frontend's webhooks, oldest first."""
    return await webhooks.list_webhooks(database, caller, paging)


@delete("/v1/webhooks/{id:str}", guards=_FRONTENDS)
async def delete_webhook(database: Injected[Database], caller: Injected[Caller], id: FromPath[str]) -> None:
    """Stop a webhook's deliveries, and forget its failures."""
    await webhooks.delete_webhook(database, caller, id)


@post("/v1/webhooks/{id:str}/secret", guards=_FRONTENDS, status_code=200)
async def replace_webhook_secret(
    database: Injected[Database], caller: Injected[Caller], id: FromPath[str]
) -> WebhookSecret:
    """A new secret. For a day, deliveries carry a signature by the old one as well."""
    return await webhooks.replace_secret(database, caller, id)


@get("/v1/webhooks/{id:str}/failures", guards=_FRONTENDS)
async def list_webhook_failures(
    database: Injected[Database], caller: Injected[Caller], id: FromPath[str], paging: Injected[Paging]
) -> Page[FailedDelivery]:
    """The notices whose last attempt failed, oldest first."""
    return await webhooks.list_failures(database, caller, id, paging)


@post("/v1/webhooks/{id:str}/failures/{notice:str}/retry", guards=_FRONTENDS, status_code=204)
async def retry_delivery(
    database: Injected[Database], caller: Injected[Caller], id: FromPath[str], notice: FromPath[str]
) -> None:
    """Send a notice again in a moment, under the same id."""
    await webhooks.send_again(database, caller, id, notice)


HANDLERS = [
    create_webhook,
    list_webhooks,
    delete_webhook,
    replace_webhook_secret,
    list_webhook_failures,
    retry_delivery,
]
