"""Fetching and verifying records on every core."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from kingas_domain.errors import UserError
from kingas_tools.audit.cases import Checked, Checker
from kingas_tools.audit.source import RECORDS_AT_ONCE, Source
from kingas_tools.audit.spool import AuditCase
from kingas_tools.cores import usable_cores

# Fewer streams are checked sooner than a process starts.
WORTH_WORKERS = 60

# A worker's own source and checker, and whether the records go back to its parent.
_worker: tuple[Source, Checker, bool]


def check_all(
    source: Source, checker: Checker, cases: Iterable[AuditCase], count: int
) -> Iterator[tuple[AuditCase, Checked]]:
    # One more than the cores, since each waits for the server at times.
    workers = usable_cores() + 1
    # Forking this process would copy the progress bar's thread in mid-step, so a fresh one does the imports for all.
    # httpx would import httpcore in each worker, as it makes a client.
    multiprocessing.set_forkserver_preload([__name__, "httpcore"])
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    # No process starts before it is given work.
    pool = ProcessPoolExecutor(
        workers,
        context,
        _start_worker,
        (source.reopener(), checker, source.keeps_records),
    )
    waiting: deque[tuple[list[AuditCase], Future[list[Checked]]]] = deque()
    try:
        for batch in _batches(cases):
            if batch[0].kind != "partija":
                yield batch[0], checker.listed(source, batch[0])
            elif count < WORTH_WORKERS:
                yield from zip(batch, checker.partijas(source, batch, source.keeps_records), strict=True)
            else:
                waiting.append((batch, pool.submit(_check_partijas, batch)))
            if len(waiting) > 2 * workers:
                oldest, checked = waiting.popleft()
                yield from zip(oldest, checked.result(), strict=True)
        for batch, checked in waiting:
            yield from zip(batch, checked.result(), strict=True)
    except BrokenExecutor:
        raise UserError("A worker process of the audit was killed.") from None
    except BaseException:
        # Each record still queued would wait out the same outage.
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown()


def _batches(cases: Iterable[AuditCase]) -> Iterator[list[AuditCase]]:
    """Partijas several at a time, and a payment or a sheet alone."""
    batch: list[AuditCase] = []
    for case in cases:
        if case.kind != "partija":
            yield [case]
            continue
        batch.append(case)
        if len(batch) == RECORDS_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch


def _start_worker(reopen: Callable[[], Source], checker: Checker, with_records: bool) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # A record is thousands of objects without a cycle, which the collector would otherwise walk again and again.
    gc.set_threshold(100_000)
    _worker = reopen(), checker, with_records


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _check_partijas(batch: list[AuditCase]) -> list[Checked]:
    source, checker, with_records = _worker
    return checker.partijas(source, batch, with_records)
