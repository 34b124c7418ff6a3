"""The signed head of each book's Merkle tree, and its proofs. They show no entry, so any member may read them."""

from collections.abc import Sequence
from dataclasses import dataclass

from kingas_client.wire.books import TreeProof
from kingas_domain.books.heads import TreeHead, origin_of, sign_head
from kingas_domain.books.tree import Span, consistency_path, inclusion_path
from kingas_domain.club.state import Club
from kingas_projections.ledger.entries import ledger_head
from kingas_projections.ledger.tree import DAMAGED, hashes_of
from kingas_server.books.ledger import Ledger
from kingas_server.core.errors import Malformed
from kingas_store.errors import NotFound, Unavailable


@dataclass(frozen=True)
class Trees:
    ledger: Ledger

    async def head(self, club: Club | None, size: int | None) -> str:
        book = self.ledger.book(club)
        if size is None:
            await self.ledger.catch_up()
            size = (await ledger_head(book)).seq
        [root] = await self._hashes(club, size, [Span(0, size)])
        return sign_head(self.ledger.signer, TreeHead(origin_of(book.club), size, root))

    async def inclusion(self, club: Club | None, number: int, size: int) -> TreeProof:
        if number > size:
            raise Malformed("`number` must not be above `size`.")
        return TreeProof([it.hex() for it in await self._hashes(club, size, inclusion_path(number, size))])

    async def consistency(self, club: Club | None, earlier: int, size: int) -> TreeProof:
        if earlier > size:
            raise Malformed("`from` must not be above `size`.")
        return TreeProof([it.hex() for it in await self._hashes(club, size, consistency_path(earlier, size))])

    async def _hashes(self, club: Club | None, size: int, spans: Sequence[Span]) -> list[bytes]:
        book = self.ledger.book(club)
        if size > (await ledger_head(book)).seq:
            raise NotFound("tree of that size")
        if (hashes := await hashes_of(book, spans)) is None:
            raise Unavailable(f"It cannot be proved, since {DAMAGED}.")
        return hashes
