"""How this node and the projections are doing."""

from contextlib import suppress

import psycopg

from kingas_client.wire.health import Readiness
from kingas_projections.claims import claimed
from kingas_projections.progress import BEHIND_S, progress, seconds_behind, stopped_projections
from kingas_server.monitoring.metrics import Metrics, StoreReport
from kingas_store.database import PROBE_S, Database
from kingas_store.feed_reader import FeedReader
from kingas_store.now import now


async def readiness(database: Database, feed: FeedReader) -> Readiness:
    stopped = await stopped_projections(database, PROBE_S)
    trailing = await seconds_behind(database, now(), PROBE_S, feed.position)
    behind = {name: seconds for name, seconds in trailing.items() if seconds > BEHIND_S}
    no_standby = await database.standby_is_missing()
    degraded = stopped or behind or no_standby or not feed.redis_ok
    return Readiness("degraded" if degraded else "ok", True, feed.redis_ok, stopped, behind, no_standby)


async def metrics_text(database: Database, feed: FeedReader, metrics: Metrics) -> str:
    report = None
    with suppress(psycopg.Error):
        report = StoreReport(
            await progress(database, PROBE_S),
            await seconds_behind(database, now(), PROBE_S, feed.position),
            await database.standby_is_missing(),
            await claimed(database, PROBE_S),
        )
    return metrics.render(report, redis_up=feed.redis_ok)
