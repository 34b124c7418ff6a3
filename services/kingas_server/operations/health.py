"""How this node, the projections and the notifier are doing."""

from contextlib import suppress

import psycopg

from kingas_client.wire.health import Readiness
from kingas_projections.claims import claimed
from kingas_projections.progress import BEHIND_S, progress, seconds_behind, stopped_projections
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.settings import Settings
from kingas_server.monitoring.metrics import Metrics, StoreReport
from kingas_server.operations.scrapers import Arrival, is_private
from kingas_store.database import PROBE_S, Database
from kingas_store.feed_reader import FeedReader
from kingas_store.now import now


class Health:
    def __init__(self, settings: Settings, database: Database, feed: FeedReader, metrics: Metrics) -> None:
        self._settings = settings
        self._database = database
        self._feed = feed
        self._metrics = metrics

    async def readiness(self) -> Readiness:
        database, feed = self._database, self._feed
        stopped = await stopped_projections(database, PROBE_S)
        trailing = await seconds_behind(database, now(), PROBE_S, {"feed": feed.position})
        behind = {name: seconds for name, seconds in trailing.items() if seconds > BEHIND_S}
        no_standby = await database.standby_is_missing()
        degraded = stopped or behind or no_standby or not feed.redis_ok
        return Readiness("degraded" if degraded else "ok", True, feed.redis_ok, stopped, behind, no_standby)

    async def metrics_text(self, caller: Caller, arrival: Arrival) -> str:
        policy.server.read_metrics(caller, privately=is_private(arrival, self._settings))
        database, report = self._database, None
        with suppress(psycopg.Error):
            [(notified,)] = await database.read("SELECT position FROM notice_progress", seconds=PROBE_S)
            readers = {"feed": self._feed.position, "notices": notified}
            report = StoreReport(
                await progress(database, PROBE_S),
                dict.fromkeys(readers, 0) | await seconds_behind(database, now(), PROBE_S, readers),
                await database.standby_is_missing(),
                await claimed(database, PROBE_S),
            )
        return self._metrics.render(report, redis_up=self._feed.redis_ok)
