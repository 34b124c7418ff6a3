"""Prometheus metrics. Several workers keep theirs in one directory, so that any of them can report the sums."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

from msgspec import Struct
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

from kingas_projections.progress import Progress

log = logging.getLogger("kingas.server")

DIRECTORY_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

# Several workers cannot report these, and one should report the same series.
disable_created_metrics()  # type: ignore[no-untyped-call]

_LATENCY_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
_BATCH = (1, 2, 4, 8, 16, 32, 64, 128, 256)
_GAUGES = {
    "open_streams": "Live streams that are open.",
    "open_connections": "HTTP connections that are open.",
    "tasks": "Tasks on the event loops.",
    "cached_tables": "Folded partijas in the caches.",
}


class StoreReport(Struct, frozen=True):
    """What Postgres says at the time of a scrape."""

    projections: list[Progress]
    behind_s: dict[str, int]
    standby_missing: bool
    claimed: set[str]


class Metrics:
    def __init__(self, *, shared: bool = False) -> None:
        own = CollectorRegistry()
        self._source = MultiProcessCollector(None) if shared else own  # type: ignore[no-untyped-call]
        self.move_seconds = Histogram(
            "kingas_move_seconds", "Time to answer an accepted move.", buckets=_LATENCY_S, registry=own
        )
        self.batch_size = Histogram(
            "kingas_batch_size", "Commands in one commit.", buckets=_BATCH, registry=own
        )
        responses = Counter("kingas_responses", "API responses.", ["status"], registry=own)
        self._responses = {digit: responses.labels(f"{digit}xx") for digit in (2, 4, 5)}
        self._gauges = {
            name: Gauge(f"kingas_{name}", about, multiprocess_mode="livesum", registry=own)
            for name, about in _GAUGES.items()
        }

    def count_response(self, status: int) -> None:
        if counter := self._responses.get(status // 100):
            counter.inc()

    def set(self, gauge: str, value: int) -> None:
        self._gauges[gauge].set(value)

    def render(self, store: StoreReport | None, *, redis_up: bool) -> str:
        """The Prometheus text format. `store` is None if Postgres did not answer."""
        lag = GaugeMetricFamily(
            "kingas_projection_lag", "Appends that a projection has yet to apply.", labels=["projection"]
        )
        stopped = GaugeMetricFamily(
            "kingas_projection_stopped", "1 if a projection cannot apply an event.", labels=["projection"]
        )
        claimed = GaugeMetricFamily(
            "kingas_projection_claimed", "1 if `kingas project` runs a projection.", labels=["projection"]
        )
        behind = GaugeMetricFamily(
            "kingas_behind_seconds", "The age of the first append that a reader lacks.", labels=["reader"]
        )
        standby = GaugeMetricFamily("kingas_standby_missing", "1 if no synchronous standby confirms commits.")
        if store:
            for progress in store.projections:
                lag.add_metric([progress.projection], progress.lag)
                stopped.add_metric([progress.projection], progress.stopped is not None)
                claimed.add_metric([progress.projection], progress.projection in store.claimed)
            for reader, seconds in ({it.projection: 0 for it in store.projections} | store.behind_s).items():
                behind.add_metric([reader], seconds)
            standby.add_metric([], store.standby_missing)
        postgres = GaugeMetricFamily("kingas_postgres_up", "1 if Postgres answers.", store is not None)
        redis = GaugeMetricFamily("kingas_redis_up", "1 if Redis answers.", redis_up)
        families = [
            *self._source.collect(),
            lag,
            stopped,
            claimed,
            behind,
            standby,
            postgres,
            redis,
        ]
        return generate_latest(SimpleNamespace(collect=lambda: families)).decode()


@contextmanager
def shared_metrics() -> Iterator[Metrics]:
    """The metrics of one worker among several. Its counters outlive it, and its gauges do not."""
    directory = Path(os.environ[DIRECTORY_VARIABLE])
    # uvicorn's supervisor has no hook for a worker's death, so the replacement clears up.
    for marker in directory.glob("*.pid"):
        try:
            os.kill(int(marker.stem), 0)
        except ProcessLookupError:
            with suppress(FileNotFoundError):
                _forget(marker)
                log.error("Worker %s died, and is replaced", marker.stem)
    marker = directory / f"{os.getpid()}.pid"
    marker.touch()
    try:
        yield Metrics(shared=True)
    finally:
        _forget(marker)


def _forget(marker: Path) -> None:
    marker.unlink()
    mark_process_dead(marker.stem)  # type: ignore[no-untyped-call]
