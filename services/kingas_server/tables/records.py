"""What the server signs: receipts, and record files with just the secrets that are open to their reader."""

from collections.abc import Iterator
from typing import Any

from msgspec import Raw

from kingas_client.wire.common import Page
from kingas_client.wire.history import PartijaRecord, SigningKey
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
from kingas_server.tables.partijas import Partijas, readable
from kingas_store.database import Database
from kingas_store.loader import Snapshot
from kingas_store.log import Log, Stored, with_member
from kingas_store.now import now
from kingas_store.shares import in_slices

EVENTS_AT_A_TIME = 400


def receipt_for(signer: Signer, snapshot: Snapshot[Partija]) -> Receipt:
    return signer.receipt(snapshot.state.id, snapshot.head, max(now(), snapshot.at))


async def get_record(
    partijas: Partijas, log: Log, identities: Identities, signer: Signer, caller: Caller, partija: str
) -> Tagged[PartijaRecord]:
    """The events are the stored bytes, so that a check of the record is a check of the store."""
    current = await readable(partijas, caller, partija)
    club = await partijas.club_of(partija)
    state, head = current.state, current.head
    texts = dict(await in_slices(_texts(state, club, caller)))
    names = await identities.names(state.players)

    def shown(event: Stored) -> Raw:
        if event.secret and (texts[event.seq] if event.seq in texts else _is_revealed(event, state)):
            return Raw(with_member(event.envelope, "secret", event.secret))
        return Raw(event.envelope)

    async def make() -> PartijaRecord:
        events: list[Any] = []
        for after in range(0, head.seq, EVENTS_AT_A_TIME):
            stored = await log.stored(partija, after, min(after + EVENTS_AT_A_TIME, head.seq))
            events += await in_slices(map(shown, stored))
        return PartijaRecord("kingas-record/1", events, receipt_for(signer, current), names)

    # Erasure removes a text and leaves the head as it is.
    unerased = await log.seqs_with_secrets(partija) if texts else []
    return Tagged(tag_of(head.hash, texts, unerased, names, signer.key), make, state.status != "playing")


async def list_signing_keys(database: Database, signer: Signer, paging: Paging) -> Page[SigningKey]:
    rows = await database.read("SELECT key FROM signing_keys ORDER BY first_used, key")
    # A restored backup may be older than this node's key.
    keys = list(enumerate(dict.fromkeys([*(key for (key,) in rows), signer.key]), start=1))
    page, cursor = paging.split(keys[paging.number() :], lambda numbered: numbered[0])
    return Page([SigningKey(key) for _, key in page], cursor)


def _texts(state: Partija, club: Club | None, reader: Caller) -> Iterator[tuple[int, bool]]:
    """The seq of each event that has free text, and whether the reader may see that."""
    players, in_play = state.players, state.status == "playing"
    for dispute in state.disputes:
        is_open = policy.disputes.may_read_reason(reader, dispute, club, players)
        yield from ((dispute.opened_seq, is_open), (dispute.ruled_seq, is_open))
        for it in dispute.remarks:
            yield (
                it.seq,
                policy.disputes.may_read_remark(reader, dispute, it, club, state.seats, in_play=in_play),
            )


def _is_revealed(event: Stored, state: Partija) -> bool:
    data = decode_envelope(event.envelope).data
    return isinstance(data, CardsDealt) and state.is_revealed(data.deal)
