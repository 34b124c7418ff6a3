"""The audit of one partija or sheet, and the club's stream for an audit of its book."""

from dataclasses import dataclass
from typing import Any

from msgspec import MsgspecError, to_builtins
from msgspec.json import decode, encode

from kingas_client.wire.books import AuditCheck, ClubEventPage, PartijaAudit
from kingas_domain.chain import Head
from kingas_domain.errors import UnknownEvent
from kingas_domain.proof.audit.consent import club_stream
from kingas_domain.proof.audit.findings import AuditCheckName
from kingas_domain.proof.audit.sheets import audit_sheet
from kingas_domain.proof.audit.streams import Outcome, audit_partija, unreadable
from kingas_domain.proof.verifier.verdict import counted
from kingas_projections.ledger.entries import Selection, list_entries
from kingas_projections.ledger.reader import BookReader
from kingas_server import policy
from kingas_server.books.sources import Sources
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import ITEMS_AT_A_TIME, BadCursor, Paging
from kingas_server.core.workers import Workers
from kingas_server.tables.partijas import Partijas
from kingas_server.tables.records import Records
from kingas_store.errors import NotFound
from kingas_store.log import Log
from kingas_store.now import now

# Well above the three entries for each of the 1,000 rulings that a partija can have.
MOST_ENTRIES = 10_000


@dataclass(frozen=True)
class Audits:
    sources: Sources
    clubs: Clubs
    partijas: Partijas
    records: Records
    workers: Workers

    async def audit_partija(self, caller: Caller, partija: str) -> PartijaAudit:
        # Those who may read every partija also get a verdict on one that is missing or cannot be loaded.
        if policy.tables.only_partijas_of(caller) is not None:
            await self.partijas.readable(caller, partija)
        _, club = await self.sources.catalogue.kind_and_club(partija)
        source, entries = await self._booked(club, partija)
        try:
            file = encode(await (await self.records.get_record(caller, partija)).make())
        except (UnknownEvent, MsgspecError):
            outcome = unreadable(partija, entries, "The stored events cannot be read as a partija.")
        except NotFound:
            if not entries:
                raise
            outcome = unreadable(partija, entries, "The event store has no such partija.")
        else:
            keys = [self.sources.signer.key]
            outcome = await self.workers.run(audit_partija, partija, source, entries, file, keys, club)
        return PartijaAudit(not outcome.findings, _checks(outcome, len(entries)))

    async def audit_sheet(self, caller: Caller, sheet: str) -> PartijaAudit:
        # The sheet's own events are not asked who may read it, since they may be what is damaged.
        kind, club_id = await self.sources.catalogue.kind_and_club(sheet)
        club = await self.clubs.load(club_id if kind == "sheet" else None)
        if not (club and policy.clubs.may_see_club(caller, club)):
            raise NotFound("sheet")
        source, entries = await self._booked(club.id, sheet)
        latest = await self.sources.find(club.id, sheet)
        outcome = audit_sheet(sheet, source, entries, latest.events if latest else [], club.id)
        checks = _checks(outcome, len(entries))
        if not any(check.name in ("sheet", "chain") for check in checks):
            detail = "Its events are chained, and each follows from those before it."
            checks = [AuditCheck("sheet", True, detail), *(checks or [_ledger_check(outcome, len(entries))])]
        return PartijaAudit(not outcome.findings, checks)

    async def club_events(self, caller: Caller, club: str, paging: Paging) -> ClubEventPage:
        current = await self.clubs.current(club)
        policy.money.audit_books(caller, current.state)
        if (after := paging.number()) >= current.head.seq:
            raise BadCursor
        upto = min(current.head.seq, after + min(paging.limit, ITEMS_AT_A_TIME))
        events = [decode(it.envelope) for it in await Log(self.sources.database).stored(club, after, upto)]
        receipt = self.sources.signer.receipt(club_stream(club), Head(upto, events[-1]["hash"]), now())
        return ClubEventPage(events, str(upto) if upto < current.head.seq else None, receipt)

    async def _booked(self, club: str | None, stream: str) -> tuple[Any, Any]:
        """The stream as a source, and then its entries, which can only be newer."""
        source, book = await self.sources.find(club, stream), BookReader(self.sources.database, club)
        entries = await list_entries(book, Selection(partija=stream), after=0, limit=MOST_ENTRIES)
        return to_builtins(source), to_builtins(entries)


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
