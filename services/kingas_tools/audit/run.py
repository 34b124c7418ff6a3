"""The audit of the server's book or a club's, through the API, while play goes on."""

from collections.abc import Sequence
from contextlib import closing
from urllib.parse import quote

from msgspec import Struct, convert
from rich.progress import Progress

from kingas_client import Client
from kingas_domain.club.sheet.state import is_sheet
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.receipt import Receipt
from kingas_tools.audit.ledger_scan import LedgerScan
from kingas_tools.audit.spool import Spool
from kingas_tools.audit.statements import StatementScan
from kingas_tools.audit.workers import check_all

PAGE = 200


class AuditReport(Struct):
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
    # Those of the partijas that were played on paper.
    sheets: int = 0
    statements: int = 0
    behind: int = 0
    saved_to: str | None = None


def audit_server(
    client: Client, club: str | None, since: Receipt | None, trusted: Sequence[str], progress: Progress
) -> AuditReport:
    """Read the sources, the balances, a checkpoint and the entries in that order, so each covers those before."""
    with closing(Spool()) as spool:
        task = progress.add_task("Listing partijas and payments", total=None)
        statements = StatementScan(
            club, client.items(f"/v1/clubs/{quote(club, safe='')}/statements") if club else ()
        )
        faults = _list_sources(client, club, spool)
        scan = LedgerScan(
            _checkpoint(client, club).seq, client.items("/v1/ledger/balances", club=club, limit=PAGE), since
        )
        checkpoint = _checkpoint(client, club)

        progress.reset(task, description="Reading the ledger", total=checkpoint.seq)
        for entry in client.items("/v1/ledger/entries", club=club, limit=PAGE):
            if entry["number"] > checkpoint.seq:
                break
            faults += scan.take(entry)
            statements.take(entry)
            spool.add(entry["source"]["stream"], entry["number"], entry)
            progress.advance(task)
        keys = list(trusted) or [item["key"] for item in client.items("/v1/signing-keys")]
        faults += scan.end(checkpoint, club, keys)
        faults += statements.end(
            keys, lambda id: bool(client.get("/v1/ledger/sources", club=club, id=id)["items"])
        )

        report = AuditReport(False, faults, checkpoint, since, bool(trusted), scan.count, len(scan.accounts))
        report.statements = len(statements)
        progress.reset(task, description="Verifying records and payments", total=spool.count())
        for case, outcome in check_all(client, club, spool.cases(), keys):
            report.payments += case.is_payment
            report.partijas += not case.is_payment
            report.sheets += is_sheet(case.stream)
            report.behind += outcome.behind
            faults += outcome.findings
            progress.advance(task)
    report.ok = not faults
    return report


def _checkpoint(client: Client, club: str | None) -> Receipt:
    return convert(client.get("/v1/ledger/checkpoint", club=club), Receipt)


def _list_sources(client: Client, club: str | None, spool: Spool) -> list[Finding]:
    after = None
    while True:
        page = client.get("/v1/ledger/sources", club=club, after=after, limit=PAGE)
        for source in page["items"]:
            spool.add(source["id"], None, source)
        if (after := page["next"]) is None:
            # A ledger that is behind catches up by itself, but one that has stopped does not.
            stopped = page["stopped"]
            return [Finding("ledger", f"The ledger has stopped: it {stopped}.")] if stopped else []
