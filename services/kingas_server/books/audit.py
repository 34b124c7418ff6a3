"""What an audit reads from the event store, and the audit of one partija."""

from msgspec import MsgspecError, to_builtins
from msgspec.json import encode

from kingas_client.wire.books import AuditCheck, LedgerSourcePage, PartijaAudit
from kingas_domain.club.state import Club
from kingas_domain.errors import UnknownEvent
from kingas_domain.proof.audit.findings import AuditCheckName
from kingas_domain.proof.audit.sheets import audit_sheet
from kingas_domain.proof.audit.streams import Outcome, audit_partija, unreadable
from kingas_domain.proof.verifier.verdict import counted
from kingas_domain.receipt import Signer
from kingas_domain.sheet.state import is_sheet
from kingas_projections.ledger.entries import Selection, list_entries
from kingas_projections.ledger.reader import BookReader
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.books.sources import (
    club_of_stream,
    find_source,
    ledger_progress,
    list_changed_sources,
    list_sources,
)
from kingas_server.clubs.access import Clubs, load_club
from kingas_server.core.callers import Caller
from kingas_server.core.paging import ITEMS_AT_A_TIME, Paging
from kingas_server.tables.partijas import Partijas, readable
from kingas_server.tables.records import get_record
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.log import Log
from kingas_store.shares import aside

# Well above the three entries for each of the 1,000 rulings that a partija can have.
MOST_ENTRIES = 10_000


async def list_ledger_sources(
    database: Database,
    caller: Caller,
    club: Club | None,
    paging: Paging,
    stream: str | None,
    changed_after: int | None,
) -> LedgerSourcePage:
    policy.money.audit_books(caller, club)
    # A page may be short, and a long one would keep Postgres and the loop from moves.
    book, limit = club.id if club else None, min(paging.limit, ITEMS_AT_A_TIME)
    position, stopped = await ledger_progress(database)
    if stream is not None:
        found = await find_source(database, book, stream)
        items, cursor = [found] if found else [], None
    elif changed_after is not None:
        items, cursor = await list_changed_sources(database, book, paging.number(changed_after), limit)
    else:
        items, cursor = await list_sources(database, book, paging.after or "", limit)
    return LedgerSourcePage(items, cursor, stopped, position)


async def audit_one_partija(
    database: Database,
    partijas: Partijas,
    log: Log,
    identities: Identities,
    signer: Signer,
    caller: Caller,
    partija: str,
) -> PartijaAudit:
    # Those who may read every partija also get a verdict on one that is missing or cannot be loaded.
    if policy.tables.only_partijas_of(caller) is not None:
        await readable(partijas, caller, partija)
    club = await club_of_stream(database, partija)
    source = to_builtins(await find_source(database, club, partija))
    entries = to_builtins(
        await list_entries(
            BookReader(database, club), Selection(partija=partija), after=0, limit=MOST_ENTRIES
        )
    )
    try:
        file = encode(await (await get_record(partijas, log, identities, signer, caller, partija)).make())
    except (UnknownEvent, MsgspecError):
        outcome = unreadable(partija, entries, "The stored events cannot be read as a partija.")
    except NotFound:
        if not entries:
            raise
        outcome = unreadable(partija, entries, "The event store has no such partija.")
    else:
        outcome = await aside(audit_partija, partija, source, entries, file, [signer.key], club)
    return PartijaAudit(not outcome.findings, _checks(outcome, len(entries)))


async def audit_one_sheet(database: Database, clubs: Clubs, caller: Caller, sheet: str) -> PartijaAudit:
    # The sheet's own events are not asked who may read it, since they may be what is damaged.
    club = await load_club(clubs, await club_of_stream(database, sheet) if is_sheet(sheet) else None)
    if not (club and policy.clubs.may_see_club(caller, club)):
        raise NotFound("sheet")
    source = to_builtins(await find_source(database, club.id, sheet))
    found = await list_entries(
        BookReader(database, club.id), Selection(partija=sheet), after=0, limit=MOST_ENTRIES
    )
    latest = await find_source(database, club.id, sheet)
    events = latest.events if latest else []
    outcome = audit_sheet(sheet, source, to_builtins(found), events, club.id)
    checks = _checks(outcome, len(found))
    if not any(check.name in ("sheet", "chain") for check in checks):
        detail = "Its events are chained, and each follows from those before it."
        checks = [AuditCheck("sheet", True, detail), *(checks or [_ledger_check(outcome, len(found))])]
    return PartijaAudit(not outcome.findings, checks)


def _ledger_check(outcome: Outcome, entries: int) -> AuditCheck:
    detail = f"The ledger has {entries} of the {entries + outcome.behind} entries that the events call for."
    if outcome.behind:
        detail += f" It has yet to reach {counted(outcome.behind, 'more recent one')}."
    return AuditCheck("ledger", True, detail)


def _checks(outcome: Outcome, entries: int) -> list[AuditCheck]:
    checks: dict[AuditCheckName, AuditCheck] = {
        c.name: AuditCheck(c.name, c.ok, c.detail) for c in outcome.checks
    }
    if outcome.checks and outcome.checks[-1].ok:
        checks["ledger"] = _ledger_check(outcome, entries)
    for name in dict.fromkeys(finding.check for finding in outcome.findings):
        details = (finding.detail for finding in outcome.findings if finding.check == name)
        checks[name] = AuditCheck(name, False, " ".join(details))
    return list(checks.values())
