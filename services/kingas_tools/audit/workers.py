"""Fetching and verifying records on every core."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import cache
from urllib.parse import quote

from kingas_client import ApiError, Client
from kingas_domain.club.sheet.state import is_sheet
from kingas_domain.errors import UserError
from kingas_domain.proof.audit.sheets import audit_sheet
from kingas_domain.proof.audit.streams import Outcome, audit_partija, audit_payment, unreadable
from kingas_tools.audit.spool import AuditCase
from kingas_tools.cores import usable_cores

_client = cache(Client)


def check_all(
    client: Client, club: str | None, cases: Iterable[AuditCase], keys: Sequence[str]
) -> Iterator[tuple[AuditCase, Outcome]]:
    cores = usable_cores()
    # Forking would copy the progress bar's thread in mid-step.
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start_worker)
    waiting: deque[tuple[AuditCase, Future[Outcome]]] = deque()
    try:
        for case in cases:
            if case.is_payment or is_sheet(case.stream):
                yield case, _check_listed(client, club, case)
                continue
            waiting.append((case, pool.submit(_check_partija, client.url, client.token, club, case, keys)))
            if len(waiting) > 4 * cores:
                oldest, outcome = waiting.popleft()
                yield oldest, outcome.result()
        for case, outcome in waiting:
            yield case, outcome.result()
    except BrokenExecutor:
        raise UserError("A worker process of the audit was killed.") from None
    except BaseException:
        # Each record still queued would wait out the same outage.
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _check_partija(
    url: str, token: str | None, club: str | None, case: AuditCase, keys: Sequence[str]
) -> Outcome:
    try:
        response = _client(url, token).request("GET", f"/v1/partijas/{quote(case.stream, safe='')}/record")
    except ApiError as error:
        if error.code == "not_found":
            return unreadable(case.stream, case.entries, "The event store has no such partija.")
        if error.code in ("unknown_event", "internal"):
            return unreadable(case.stream, case.entries, f"The server cannot load it. {error.detail}")
        # An outage or a revoked key says nothing about the books. Only a plain error survives pickling.
        raise UserError(str(error)) from None
    return audit_partija(case.stream, case.source, case.entries, response.content, keys, club)


def _check_listed(client: Client, club: str | None, case: AuditCase) -> Outcome:
    """A payment or a sheet, whose events come with the list of sources."""
    events = case.source["events"] if case.source else []
    if any(entry["source"]["seq"] > len(events) for entry in case.entries):
        # It may have been recorded or changed since the sources were listed.
        found = client.get("/v1/ledger/sources", club=club, id=case.stream)["items"]
        events = found[0]["events"] if found else []
    audit = audit_payment if case.is_payment else audit_sheet
    return audit(case.stream, case.source, case.entries, events, club)
