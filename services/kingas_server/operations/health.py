"""How this node and the projections are doing."""

from contextlib import suppress

from kingas_client.wire.health import Readiness
from kingas_projections.progress import Progress, progress, stopped_projections
from kingas_server.monitoring.metrics import Metrics
from kingas_store.database import OUTAGES, PROBE_S, Database
from kingas_store.feed_reader import FeedReader


async def readiness(database: Database, feed: FeedReader) -> Readiness:
    stopped = await stopped_projections(database, PROBE_S)
    return Readiness("ok" if feed.redis_ok and not stopped else "degraded", True, feed.redis_ok, stopped)


async def metrics_text(database: Database, feed: FeedReader, metrics: Metrics) -> str:
    projections: list[Progress] = []
    with suppress(*OUTAGES):
        projections = await progress(database, PROBE_S)
    return metrics.render(projections, postgres_up=bool(projections), redis_up=feed.redis_ok)
