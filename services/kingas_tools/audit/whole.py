"""The audit of a whole server, through its API, while play goes on."""

from collections.abc import Sequence
from contextlib import closing

from msgspec import Struct, convert
from rich.progress import Progress

from kingas_client.client import Client
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.receipt import Receipt
from kingas_tools.audit.spool import Spool
from kingas_tools.audit.walk import Walk
from kingas_tools.audit.workers import check_all

PAGE = 200


class Report(Struct):
    """`behind` counts the entries that are due and that the ledger has yet to reach, which is no fault."""

    ok: bool
    faults: list[Finding]
    checkpoint: Receipt
    since: Receipt | None
    signer_proven: bool
    entries: int
    balances: int
    partijas: int = 0
    payments: int = 0
    behind: int = 0
    saved_to: str | None = None


def audit_server(client: Client, since: Receipt | None, trusted: Sequence[str], progress: Progress) -> Report:
    """Each thing is read after those that it must be at least as new as."""
    with closing(Spool()) as spool:
        task = progress.add_task("Listing partijas and payments", total=None)
        faults = _list_sources(client, spool)
        walk = Walk(_checkpoint(client).seq, client.items("/v1/ledger/balances", limit=PAGE), since)
        checkpoint = _checkpoint(client)

        progress.reset(task, description="Reading the ledger", total=checkpoint.seq)
        for entry in client.items("/v1/ledger/entries", limit=PAGE):
            if entry["number"] > checkpoint.seq:
                break
            faults += walk.take(entry)
            spool.add_entry(entry)
            progress.advance(task)
        keys = list(trusted) or [item["key"] for item in client.items("/v1/signing-keys")]
        faults += walk.end(checkpoint, keys)

        report = Report(False, faults, checkpoint, since, bool(trusted), walk.count, len(walk.accounts))
        progress.reset(task, description="Verifying records and payments", total=spool.count())
        for case, outcome in check_all(client, spool.cases(), keys):
            report.payments += case.is_payment
            report.partijas += not case.is_payment
            report.behind += outcome.behind
            faults += outcome.findings
            progress.advance(task)
    report.ok = not faults
    return report


def _checkpoint(client: Client) -> Receipt:
    return convert(client.get("/v1/ledger/checkpoint"), Receipt)


def _list_sources(client: Client, spool: Spool) -> list[Finding]:
    after = None
    while True:
        page = client.get("/v1/ledger/sources", after=after, limit=PAGE)
        for source in page["items"]:
            spool.add_source(source)
        if (after := page["next"]) is None:
            # Unlike one that is behind, a ledger that has stopped will not get there by itself.
            return (
                [Finding("ledger", f"The ledger has stopped: it {page['stopped']}.")]
                if page["stopped"]
                else []
            )
