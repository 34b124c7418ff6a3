"""A partija's record file, with just the secrets that are open to its reader."""

from typing import Generic, Literal, TypeVar

from msgspec import Raw, Struct

from kingas_domain.partija.events import CardsDealt
from kingas_domain.partija.state import Partija
from kingas_domain.proof.chain import decode_envelope
from kingas_domain.proof.receipt import Receipt
from kingas_server.accounts.callers import Caller, may_read_reason
from kingas_server.node import Node
from kingas_store.log import Stored, with_member
from kingas_store.now import now
from kingas_store.streams import Table

T = TypeVar("T")


class Record(Struct, Generic[T]):
    """`names` are a courtesy that no hash covers."""

    format: Literal["kingas-record/1"]
    events: list[T]
    receipt: Receipt
    names: dict[str, str | None]


def receipt_for(node: Node, table: Table) -> Receipt:
    return node.signer.receipt(table.state.id, table.head, max(now(), table.at))


async def record_of(node: Node, table: Table, reader: Caller) -> Record[Raw]:
    """The events are the stored bytes, so that a check of the record is a check of the store."""
    events = [
        Raw(
            with_member(event.envelope, "secret", event.secret)
            if event.secret and _is_open(event, table.state, reader)
            else event.envelope
        )
        for event in await node.log.stored(table.state.id, upto=table.head.seq)
    ]
    names = await node.directory.names(table.state.players)
    return Record("kingas-record/1", events, receipt_for(node, table), names)


def _is_open(event: Stored, state: Partija, reader: Caller) -> bool:
    for dispute in state.disputes:
        if event.seq in (dispute.opened_seq, dispute.ruled_seq):
            return may_read_reason(reader, dispute)
    data = decode_envelope(event.envelope).data
    return isinstance(data, CardsDealt) and state.is_revealed(data.deal)
