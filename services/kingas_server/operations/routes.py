"""Health and metrics, which no rate limit or overload turns away, and the admin's diagnosis."""

from typing import Any

from litestar import Request, Response, get

from kingas_client.wire.health import Diagnosis, Liveness, Readiness
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.operations.doctor import Doctor
from kingas_server.operations.health import Health
from kingas_server.operations.scrapers import Arrival
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected


@get("/health/live", guards=[Allow(policy.server.anyone)], unlimited=True)
async def get_liveness() -> Liveness:
    """The process answers."""
    return Liveness("ok")


@get("/health/ready", guards=[Allow(policy.server.anyone)], unlimited=True)
async def get_readiness(health: Injected[Health]) -> Readiness:
    """503 without Postgres."""
    return await health.readiness()


@get("/metrics", guards=[Allow(policy.server.read_metrics)], unlimited=True, media_type="text/plain")
async def get_metrics(
    health: Injected[Health], caller: Injected[Caller], request: Request[Any, Any, Any]
) -> Response[str]:
    """Prometheus metrics of all this node's workers. For an admin, or for a scraper that comes privately."""
    arrival = Arrival(
        request.client.host if request.client else "", request.scope["http_version"], request.headers
    )
    return Response(await health.metrics_text(caller, arrival), media_type="text/plain; version=0.0.4")


@get("/v1/diagnosis", guards=[Allow(policy.server.diagnose)])
async def diagnose(doctor: Injected[Doctor]) -> Diagnosis:
    """What is wrong with this server, and what to do about it, as `kingas doctor` says it."""
    return await doctor.diagnose()


HANDLERS = [get_liveness, get_readiness, get_metrics, diagnose]
