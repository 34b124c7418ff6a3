"""What the server signs: receipts, and record files with just the secrets that are open to their reader."""

from typing import Any

from msgspec import Raw

from kingas_client.wire.common import Page
from kingas_client.wire.history import PartijaRecord, SigningKey
from kingas_domain.club.state import Club
from kingas_domain.partija.envelopes import decode_envelope
from kingas_domain.partija.events import CardsDealt
from kingas_domain.partija.state import Partija
from kingas_domain.proof.receipt import Receipt, Signer
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.callers import Caller
from kingas_server.paging import Paging
from kingas_server.tables.partijas import Partijas, readable
from kingas_store.database import Database
from kingas_store.loader import Snapshot
from kingas_store.log import Log, Stored, with_member
from kingas_store.now import now


def receipt_for(signer: Signer, snapshot: Snapshot[Partija]) -> Receipt:
    return signer.receipt(snapshot.state.id, snapshot.head, max(now(), snapshot.at))


async def get_record(
    partijas: Partijas, log: Log, identities: Identities, signer: Signer, caller: Caller, partija: str
) -> PartijaRecord:
    """The events are the stored bytes, so that a check of the record is a check of the store."""
    current = await readable(partijas, caller, partija)
    club = await partijas.club_of(partija)
    events: list[Any] = [
        Raw(
            with_member(event.envelope, "secret", event.secret)
            if event.secret and _is_open(event, current.state, club, caller)
            else event.envelope
        )
        for event in await log.stored(partija, upto=current.head.seq)
    ]
    names = await identities.names(current.state.players)
    return PartijaRecord("kingas-record/1", events, receipt_for(signer, current), names)


async def list_signing_keys(database: Database, signer: Signer, paging: Paging) -> Page[SigningKey]:
    rows = await database.read("SELECT key FROM signing_keys ORDER BY first_used, key")
    # A restored backup may be older than this node's key.
    keys = list(enumerate(dict.fromkeys([*(key for (key,) in rows), signer.key]), start=1))
    page, cursor = paging.split(keys[paging.number() :], lambda numbered: numbered[0])
    return Page([SigningKey(key) for _, key in page], cursor)


def _is_open(event: Stored, state: Partija, club: Club | None, reader: Caller) -> bool:
    for dispute in state.disputes:
        if event.seq in (dispute.opened_seq, dispute.ruled_seq):
            return policy.disputes.may_read_reason(reader, dispute, club, state.players)
        for remark in dispute.remarks:
            if event.seq == remark.seq:
                in_play = state.status == "playing"
                return policy.disputes.may_read_remark(
                    reader, dispute, remark, club, state.seats, in_play=in_play
                )
    data = decode_envelope(event.envelope).data
    return isinstance(data, CardsDealt) and state.is_revealed(data.deal)
