"""Health and metrics, for operators."""

from contextlib import suppress
from typing import Literal

from msgspec import Struct

from kingas_projections.database import OUTAGES, PROBE_S
from kingas_projections.progress import Progress, progress
from kingas_server.accounts.callers import ANYONE
from kingas_server.errors import forbidden
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.replies import Reply

_PROXY_HEADERS = (b"x-forwarded-for", b"forwarded", b"x-real-ip")


class Liveness(Struct):
    status: Literal["ok"]


class Readiness(Struct):
    """Without Redis, or with a projection stopped, the node is `degraded` but play goes on."""

    status: Literal["ok", "degraded"]
    postgres: bool
    redis: bool
    stopped_projections: list[str]


@endpoint("GET", "/health/live", ANYONE, limited=False)
async def get_liveness(call: Call) -> Liveness:
    """The process answers."""
    return Liveness("ok")


@endpoint("GET", "/health/ready", ANYONE, limited=False)
async def get_readiness(call: Call) -> Readiness:
    """503 without Postgres."""
    rows = await call.node.database.read(
        "SELECT projection FROM checkpoints WHERE stopped IS NOT NULL ORDER BY 1", seconds=PROBE_S
    )
    redis = call.node.reader.redis_ok
    return Readiness("ok" if redis and not rows else "degraded", True, redis, [name for (name,) in rows])


@endpoint("GET", "/metrics", ANYONE, limited=False, produces={"text/plain": str})
async def get_metrics(call: Call) -> Reply:
    """Prometheus metrics of all this node's workers. Through a proxy, only for an admin."""
    node = call.node
    if call.caller.role != "admin" and any(call.header(name) is not None for name in _PROXY_HEADERS):
        raise forbidden("Through a proxy, metrics are only for an admin.")
    projections: list[Progress] = []
    with suppress(*OUTAGES):
        projections = await progress(node.database)
    text = node.metrics.render(projections, postgres_up=bool(projections), redis_up=node.reader.redis_ok)
    return Reply(text.encode(), b"text/plain; version=0.0.4; charset=utf-8")
