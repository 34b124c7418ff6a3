"""Entries with what the ledger must not store, since it can be erased: names and free text."""

from collections.abc import AsyncIterator, Sequence

from msgspec.structs import astuple

from kingas_projections.ledger.entries import Selection, ledger_head, list_entries
from kingas_projections.ledger.entry import Entry
from kingas_server.books.payments import Names
from kingas_server.node import Node

EXPORT_PAGE = 200


class LedgerEntry(Entry):
    """`hash` covers `number` to `postings`, and the entry before. The other members are not hashed.

    `balances` gives each posting's account after this entry, and is null for a player.
    `reference` is a payment's, or the reason for reversing it.
    """

    reference: str | None
    names: Names


async def described(node: Node, entries: Sequence[Entry], *, with_balances: bool) -> list[LedgerEntry]:
    names = await node.directory.names({posting.account for entry in entries for posting in entry.postings})
    paid = [(entry.source.stream, entry.source.seq) for entry in entries if entry.partija is None]
    secrets = await node.log.secrets(paid) if paid else {}
    shown = []
    for entry in entries:
        secret = secrets.get((entry.source.stream, entry.source.seq))
        reference = (secret.reference or secret.reason) if secret else None
        own = {posting.account: names[posting.account] for posting in entry.postings}
        shown.append(LedgerEntry(*astuple(entry), reference=reference, names=own))  # type: ignore[misc]
        if not with_balances:
            shown[-1].balances = None
    return shown


async def all_pages(node: Node, selection: Selection, after: int) -> AsyncIterator[list[LedgerEntry]]:
    """Up to the entry that is newest now, so that an export ends however fast the ledger grows."""
    upto = (await ledger_head(node.database)).seq
    while entries := await list_entries(node.database, selection, after=after, upto=upto, limit=EXPORT_PAGE):
        yield await described(node, entries, with_balances=False)
        after = entries[-1].number
