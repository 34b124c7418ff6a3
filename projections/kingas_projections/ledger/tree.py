"""The stored subtrees of each book's Merkle tree. They are written with its entries, and reading any is one query."""

from collections.abc import Sequence

from msgspec.json import encode

from kingas_domain.books.ledger import Entry
from kingas_domain.books.tree import Edge, Span, hash_of, subtrees
from kingas_projections.ledger.reader import IN_BOOK, BookReader, book_key
from kingas_projections.ports import Connection, Rows
from kingas_projections.projection import CannotApply

DAMAGED = "a book's tree lacks some of its hashes: run `kingas rebuild ledger`"

# LIMIT keeps the planner to one look-up for each subtree.
_SUBTREES = f"""
    SELECT start, stop, hash FROM unnest(%(starts)s::bigint[], %(stops)s::bigint[]) AS wanted(start, stop),
        LATERAL (SELECT hash FROM ledger_tree WHERE {IN_BOOK} AND last = stop AND leaves = stop - start LIMIT 1) AS it
"""


def _asking(wanted: Sequence[Span]) -> dict[str, list[int]]:
    return {"starts": [span.start for span in wanted], "stops": [span.end for span in wanted]}


def _known(rows: Rows) -> dict[Span, bytes]:
    return {Span(start, end): bytes.fromhex(hash) for start, end, hash in rows}


async def hashes_of(book: BookReader, spans: Sequence[Span]) -> list[bytes] | None:
    """None if the tree does not have them all."""
    wanted = [subtree for span in spans for subtree in subtrees(span)]
    known = _known(await book.read(_SUBTREES, **_asking(wanted)))
    return [hash_of(span, known) for span in spans] if known.keys() == set(wanted) else None


async def grow_tree(connection: Connection, club: str | None, entries: list[Entry]) -> None:
    size, book = entries[0].number - 1, book_key(club)
    wanted = subtrees(Span(0, size))
    known = _known(await connection.fetch(_SUBTREES, {"book": book, **_asking(wanted)}))
    if len(known) < len(wanted):
        raise CannotApply(DAMAGED)
    edge = Edge(size, known)
    rows = [
        {"book": book, "last": span.end, "leaves": span.end - span.start, "hash": hash.hex()}
        for entry in entries
        for span, hash in edge.add(entry.hash).items()
    ]
    # If the book's end has been cut off, the tree follows the book, and so shows its members the change.
    await connection.fetch(
        """
        INSERT INTO ledger_tree SELECT * FROM json_populate_recordset(NULL::ledger_tree, %s::json)
        ON CONFLICT (book, last, leaves) DO UPDATE SET hash = excluded.hash
        """,
        [encode(rows).decode()],
    )
