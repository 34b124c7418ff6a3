"""What the server signs: receipts, and record files with just the secrets that are open to their reader."""

from collections.abc import Iterator
from typing import Any

from msgspec import Raw

from kingas_client.wire.common import Page
from kingas_client.wire.history import KeyVoucher, PartijaRecord, SigningKey
from kingas_domain.club.state import Club
from kingas_domain.partija.envelopes import decode_envelope
from kingas_domain.partija.events import CardsDealt
from kingas_domain.partija.state import Partija
from kingas_domain.receipt import Receipt, Signer
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.tagged import Tagged, tag_of
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database
from kingas_store.loader import Snapshot
from kingas_store.log import Log, Stored, with_member
from kingas_store.now import now
from kingas_store.shares import in_slices, next_part

EVENTS_AT_A_TIME = 200


class Records:
    def __init__(
        self, database: Database, partijas: Partijas, log: Log, identities: Identities, signer: Signer
    ) -> None:
        self._database = database
        self._partijas = partijas
        self._log = log
        self._identities = identities
        self._signer = signer

    async def get_receipt(self, caller: Caller, partija: str) -> Receipt:
        return self._receipt_for(await self._partijas.readable(caller, partija))

    async def get_record(self, caller: Caller, partija: str) -> Tagged[PartijaRecord]:
        """The events are the stored bytes, so that a check of the record is a check of the store."""
        current = await self._partijas.readable(caller, partija)
        club = await self._partijas.club_of(partija)
        state, head = current.state, current.head
        texts = dict(await in_slices(_texts(state, club, caller)))
        names = await self._identities.names(state.players)

        def shown(event: Stored) -> Raw:
            if event.secret and (texts[event.seq] if event.seq in texts else _is_revealed(event, state)):
                return Raw(with_member(event.envelope, "secret", event.secret))
            return Raw(event.envelope)

        async def make() -> PartijaRecord:
            events: list[Any] = []
            for after in range(0, head.seq, EVENTS_AT_A_TIME):
                async with next_part():
                    stored = await self._log.stored(partija, after, min(after + EVENTS_AT_A_TIME, head.seq))
                    events += await in_slices(map(shown, stored))
            return PartijaRecord("kingas-record/1", events, self._receipt_for(current), names)

        # Erasure removes a text and leaves the head as it is.
        unerased = await self._log.seqs_with_secrets(partija) if texts else []
        return Tagged(
            tag_of(head.hash, texts, unerased, names, self._signer.key), make, state.status != "playing"
        )

    async def list_signing_keys(self, paging: Paging) -> Page[SigningKey]:
        rows = await self._database.read("SELECT key FROM signing_keys ORDER BY first_used, key")
        # A restored backup may be older than this node's key.
        keys = list(enumerate(dict.fromkeys([*(key for (key,) in rows), self._signer.key]), start=1))
        page, cursor = paging.split(keys[paging.number() :], lambda numbered: numbered[0])
        vouchers = await self._database.read(
            "SELECT key, vouched_by, signature FROM key_vouchers ORDER BY 1, 2"
        )
        listed = [
            SigningKey(key, tuple(KeyVoucher(*voucher) for vouched, *voucher in vouchers if vouched == key))
            for _, key in page
        ]
        return Page(listed, cursor)

    def _receipt_for(self, snapshot: Snapshot[Partija]) -> Receipt:
        return self._signer.receipt(snapshot.state.id, snapshot.head, max(now(), snapshot.at))


def _texts(state: Partija, club: Club | None, reader: Caller) -> Iterator[tuple[int, bool]]:
    """The seq of each event that has free text, and whether the reader may see that."""
    players, in_play = state.players, state.status == "playing"
    for dispute in state.disputes:
        yield (
            dispute.opened_seq,
            policy.disputes.may_read_reason(reader, dispute, club, players, in_play=in_play),
        )
        if dispute.ruled:
            yield dispute.ruled_seq, True
        for it in dispute.remarks:
            yield (
                it.seq,
                policy.disputes.may_read_remark(reader, dispute, it, club, state.seats, in_play=in_play),
            )


def _is_revealed(event: Stored, state: Partija) -> bool:
    data = decode_envelope(event.envelope).data
    return isinstance(data, CardsDealt) and state.is_revealed(data.deal)
