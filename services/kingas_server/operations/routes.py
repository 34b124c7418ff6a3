"""Health and metrics. No rate limit or overload turns these away."""

from typing import Any

from litestar import Request, Response, get

from kingas_client.wire.health import Liveness, Readiness
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.monitoring.metrics import Metrics
from kingas_server.operations import health
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_store.database import Database
from kingas_store.feed_reader import FeedReader

_PROXY_HEADERS = ("x-forwarded-for", "forwarded", "x-real-ip")


@get("/health/live", guards=[Allow(policy.server.anyone)], unlimited=True)
async def get_liveness() -> Liveness:
    """The process answers."""
    return Liveness("ok")


@get("/health/ready", guards=[Allow(policy.server.anyone)], unlimited=True)
async def get_readiness(database: Injected[Database], feed: Injected[FeedReader]) -> Readiness:
    """503 without Postgres."""
    return await health.readiness(database, feed)


@get("/metrics", guards=[Allow(policy.server.read_metrics)], unlimited=True, media_type="text/plain")
async def get_metrics(
    database: Injected[Database],
    feed: Injected[FeedReader],
    metrics: Injected[Metrics],
    caller: Injected[Caller],
    request: Request[Any, Any, Any],
) -> Response[str]:
    """Prometheus metrics of all this node's workers. Through a proxy, only for an admin."""
    policy.server.read_metrics(
        caller, through_a_proxy=any(name in request.headers for name in _PROXY_HEADERS)
    )
    return Response(
        await health.metrics_text(database, feed, metrics), media_type="text/plain; version=0.0.4"
    )


HANDLERS = [get_liveness, get_readiness, get_metrics]
