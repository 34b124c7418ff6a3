"""What should be in the ledger, read from the event store and from no read model."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from msgspec import MsgspecError, Raw, Struct
from msgspec.json import decode

from kingas_client.wire.books import LedgerSource, LedgerSourcePage, SettledRecords
from kingas_client.wire.history import PartijaRecord
from kingas_domain.chain import Head
from kingas_domain.club.state import Club
from kingas_domain.partija.events import PartijaOpened
from kingas_domain.receipt import Signer
from kingas_projections.ledger.entries import ledger_position
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import ITEMS_AT_A_TIME, Paging
from kingas_store.catalogue import Catalogue, Listed
from kingas_store.database import Database
from kingas_store.now import now
from kingas_store.shares import in_slices

MOST_RECORDS = 10

_KINDS = ("partija", "payment", "sheet")


@dataclass(frozen=True)
class Sources:
    database: Database
    catalogue: Catalogue
    signer: Signer

    async def list_sources(
        self, caller: Caller, club: Club | None, paging: Paging, stream: str | None, changed_after: int | None
    ) -> LedgerSourcePage:
        policy.money.audit_books(caller, club)
        # A page may be short, and a long one would keep Postgres and the loop from moves.
        book, limit = club.id if club else None, min(paging.limit, ITEMS_AT_A_TIME)
        position, stopped = await ledger_position(self.database)
        if stream is not None:
            found, cursor = await self.catalogue.picked(book, _KINDS, position, [stream]), None
        elif changed_after is not None:
            ids, upto = await self.catalogue.changed(book, paging.number(changed_after), limit)
            found, cursor = (
                await self.catalogue.picked(book, _KINDS, position, ids),
                str(upto) if upto else None,
            )
        else:
            found = await self.catalogue.page(book, _KINDS, position, paging.after or "", limit + 1)
            found, cursor = found[:limit], found[limit - 1].id if len(found) > limit else None
        return LedgerSourcePage(await _with_money(found), cursor, stopped, position)

    async def find(self, club: str | None, stream: str) -> LedgerSource | None:
        position, _ = await ledger_position(self.database)
        return next(
            iter(await _with_money(await self.catalogue.picked(club, _KINDS, position, [stream]))), None
        )

    async def settled_records(
        self, caller: Caller, club: Club | None, partijas: Sequence[str]
    ) -> SettledRecords:
        """Postgres puts them together, and the node neither decodes nor folds an event."""
        policy.money.audit_books(caller, club)
        records, book = {}, club.id if club else None
        for partija, seq, head, envelopes in await self.catalogue.settled_partijas(book, set(partijas)):
            events: list[Any] = [Raw(envelopes)]
            receipt = self.signer.receipt(partija, Head(seq, head), now())
            records[partija] = PartijaRecord("kingas-record/1", events, receipt, {})
        return SettledRecords(records)


async def _with_money(found: list[Listed]) -> list[LedgerSource]:
    return await in_slices(
        LedgerSource(
            it.id,
            it.kind,
            it.seq,
            it.hash,
            it.covered,
            list(map(_envelope, it.events)),
            it.first_at,
            it.last_at,
        )
        for it in found
        if not (it.opening and _is_unstaked(*it.opening))
    )


class _Opening(Struct):
    data: PartijaOpened


def _is_unstaked(stored_hash: str, body: str) -> bool:
    """False for a first event that has been damaged, so that the audit is given it and finds that."""
    try:
        return (
            sha256(body.encode()).hexdigest() == stored_hash
            and decode(body, type=_Opening).data.stake is None
        )
    except MsgspecError:
        return False


def _envelope(stored: str) -> dict[str, Any]:
    try:
        return decode(stored, type=dict[str, Any])
    except MsgspecError:
        return {}
