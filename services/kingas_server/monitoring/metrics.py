"""Counters in memory that the workers share, so that any one of them can report for all."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator
from multiprocessing.sharedctypes import RawArray
from typing import Any

from kingas_projections.progress import Progress

_CELLS = 64
_LATENCY_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
_BATCH = (1, 2, 4, 8, 16, 32, 64, 128, 256)


def shared_memory(workers: int) -> Any:
    return RawArray(ctypes.c_double, workers * _CELLS)


class Histogram:
    def __init__(self, cells: "memoryview[float]", first: int, bounds: tuple[float, ...]) -> None:
        self._cells = cells
        self._first = first
        self._bounds = bounds
        self._sum = first + len(bounds) + 1
        self.end = self._sum + 1

    def observe(self, value: float) -> None:
        self._cells[self._first + bisect_left(self._bounds, value)] += 1
        self._cells[self._sum] += value

    def lines(self, name: str, totals: list[float]) -> Iterator[str]:
        count = 0
        for cell, bound in enumerate((*self._bounds, "+Inf"), self._first):
            count += int(totals[cell])
            yield f'{name}_bucket{{le="{bound}"}} {count}'
        yield f"{name}_sum {totals[self._sum]}"
        yield f"{name}_count {count}"


class Metrics:
    """Each worker writes only its own cells, so nothing needs a lock."""

    _GAUGES = {  # noqa: RUF012
        "open_streams": "Live streams that are open.",
        "open_connections": "HTTP connections that are open.",
        "tasks": "Tasks on the event loops.",
        "cached_tables": "Folded partijas in the caches.",
    }

    def __init__(self, memory: Any, worker: int) -> None:
        self._all = memoryview(memory).cast("B").cast("d")
        self._cells = self._all[worker * _CELLS : (worker + 1) * _CELLS]
        # Cells 1 to 5 count responses by the first digit of their status.
        self._gauge = {name: cell for cell, name in enumerate(self._GAUGES, 6)}
        self.move_seconds = Histogram(self._cells, 6 + len(self._GAUGES), _LATENCY_S)
        self.batch_size = Histogram(self._cells, self.move_seconds.end, _BATCH)
        for name in self._GAUGES:
            self.set(name, 0)

    def count_response(self, status: int) -> None:
        self._cells[status // 100] += 1

    def set(self, gauge: str, value: int) -> None:
        self._cells[self._gauge[gauge]] = value

    def render(self, projections: list[Progress], *, postgres_up: bool, redis_up: bool) -> str:
        """The Prometheus text format."""
        totals = [sum(self._all[cell::_CELLS]) for cell in range(_CELLS)]
        lines: list[str] = []

        def family(name: str, kind: str, about: str, samples: dict[str, float]) -> None:
            lines.extend([f"# HELP kingas_{name} {about}", f"# TYPE kingas_{name} {kind}"])
            lines.extend(f"kingas_{name}{labels} {int(value)}" for labels, value in samples.items())

        family("move_seconds", "histogram", "Time to answer an accepted move.", {})
        lines.extend(self.move_seconds.lines("kingas_move_seconds", totals))
        family("batch_size", "histogram", "Commands in one commit.", {})
        lines.extend(self.batch_size.lines("kingas_batch_size", totals))
        by_status = {f'{{status="{digit}xx"}}': totals[digit] for digit in (2, 4, 5)}
        family("responses_total", "counter", "API responses.", by_status)
        for name, about in self._GAUGES.items():
            family(name, "gauge", about, {"": totals[self._gauge[name]]})
        labelled = {f'{{projection="{p.projection}"}}': p for p in projections}
        lag: dict[str, float] = {labels: p.lag for labels, p in labelled.items()}
        family("projection_lag", "gauge", "Appends that a projection has yet to apply.", lag)
        stopped: dict[str, float] = {labels: p.stopped is not None for labels, p in labelled.items()}
        family("projection_stopped", "gauge", "1 if a projection cannot apply an event.", stopped)
        family("postgres_up", "gauge", "1 if Postgres answers.", {"": postgres_up})
        family("redis_up", "gauge", "1 if Redis answers.", {"": redis_up})
        return "\n".join(lines) + "\n"
