"""What an audit reads from the event store, and the audit of one partija."""

import asyncio

from msgspec import MsgspecError, Struct, to_builtins
from msgspec.json import encode

from kingas_domain.errors import UnknownEvent
from kingas_domain.proof.audit.due import Json
from kingas_domain.proof.audit.findings import AuditCheckName
from kingas_domain.proof.audit.streams import Outcome, audit_partija, unreadable
from kingas_domain.proof.verifier.verdict import counted
from kingas_projections.ledger.entries import Selection, list_entries
from kingas_projections.progress import progress
from kingas_server.accounts.callers import AUDITORS, READ_ALL, SIGNED_IN
from kingas_server.books.sources import LedgerSource, find_source, list_sources
from kingas_server.errors import Denied
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.paging import PageQuery
from kingas_server.tables.records import record_of

# Well above the three entries for each of the 1,000 rulings that a partija can have.
MOST_ENTRIES = 10_000

# Verifying is the dearest thing that a request can ask for, and must leave time for play.
_one_at_a_time = asyncio.Lock()


class SourcesQuery(PageQuery, frozen=True):
    id: str | None = None


class LedgerSources(Struct):
    """A page may be short, or empty, before the last. `stopped` says why the ledger cannot go on, if so."""

    items: list[LedgerSource]
    next: str | None
    stopped: str | None


class AuditCheck(Struct):
    name: AuditCheckName
    ok: bool
    detail: str


class PartijaAudit(Struct):
    """The record's checks end at one that fails. The last check, `ledger`, needs a sound record."""

    ok: bool
    checks: list[AuditCheck]


@endpoint("GET", "/v1/ledger/sources", AUDITORS)
async def list_ledger_sources(call: Call, query: SourcesQuery) -> LedgerSources:
    """Every staked partija and every payment, or the one with this `id`, straight from the event store."""
    database = call.node.database
    stopped = next(each.stopped for each in await progress(database) if each.projection == "ledger")
    if query.id is not None:
        found = await find_source(database, query.id)
        return LedgerSources([found] if found else [], None, stopped)
    return LedgerSources(*await list_sources(database, query.after or "", query.limit), stopped)


@endpoint("GET", "/v1/partijas/{id}/audit", SIGNED_IN)
async def audit_one_partija(call: Call, id: str) -> PartijaAudit:
    """The record verified from the stored events, and held against the ledger."""
    if call.caller.role not in READ_ALL:
        await call.table(id)
    async with _one_at_a_time:
        database = call.node.database
        source = to_builtins(await find_source(database, id))
        entries = to_builtins(
            await list_entries(database, Selection(partija=id), after=0, limit=MOST_ENTRIES)
        )
        outcome = await _against_record(call, id, source, entries)
    return PartijaAudit(not outcome.findings, _checks(outcome, len(entries)))


async def _against_record(call: Call, partija: str, source: Json | None, entries: list[Json]) -> Outcome:
    try:
        file = encode(await record_of(call.node, await call.table(partija), call.caller))
    except (UnknownEvent, MsgspecError):
        return unreadable(partija, entries, "The stored events cannot be read as a partija.")
    except Denied as error:
        if error.status != 404 or not entries:
            raise
        return unreadable(partija, entries, "The event store has no such partija.")
    return await asyncio.to_thread(audit_partija, partija, source, entries, file, [call.node.signer.key])


def _checks(outcome: Outcome, entries: int) -> list[AuditCheck]:
    checks: dict[AuditCheckName, AuditCheck] = {
        c.name: AuditCheck(c.name, c.ok, c.detail) for c in outcome.checks
    }
    if outcome.checks and outcome.checks[-1].ok:
        detail = (
            f"The ledger has {entries} of the {entries + outcome.behind} entries that the events call for."
        )
        if outcome.behind:
            detail += f" It has yet to reach {counted(outcome.behind, 'more recent one')}."
        checks["ledger"] = AuditCheck("ledger", True, detail)
    for name in dict.fromkeys(finding.check for finding in outcome.findings):
        details = (finding.detail for finding in outcome.findings if finding.check == name)
        checks[name] = AuditCheck(name, False, " ".join(details))
    return list(checks.values())
