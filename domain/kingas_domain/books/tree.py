"""A book's Merkle tree, as in RFC 9162. Leaf 0 is the 32 bytes of the hash of entry 1, and so on.

A span is the leaves from `start` up to, but without, `end`. A proof is the hashes of a few spans, and any of those
follows from the hashes of whole subtrees, whose size is a power of two. A whole subtree never changes, so it is stored.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from hashlib import sha256
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int


def _node(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def _middle(span: Span) -> int:
    """The left side is the largest power of two that is smaller than the span."""
    return span.start + (1 << (span.end - span.start - 1).bit_length() - 1)


def subtrees(span: Span) -> list[Span]:
    """The whole subtrees that make up a span, from the left."""
    found, start = [], span.start
    while start < span.end:
        found.append(Span(start, start := start + (1 << (span.end - start).bit_length() - 1)))
    return found


def hash_of(span: Span, known: Mapping[Span, bytes]) -> bytes:
    hashes = [known[subtree] for subtree in reversed(subtrees(span))]
    return reduce(lambda right, left: _node(left, right), hashes) if hashes else sha256().digest()


class Edge:
    """All that it takes to grow a tree: the whole subtrees that make it up."""

    def __init__(self, size: int = 0, known: Mapping[Span, bytes] | None = None) -> None:
        self.size, self._known = size, dict(known or {})

    @property
    def root(self) -> bytes:
        return hash_of(Span(0, self.size), self._known)

    def add(self, entry_hash: str) -> dict[Span, bytes]:
        """Gives the subtrees that this leaf completes."""
        span, hash = Span(self.size, self.size + 1), sha256(b"\0" + bytes.fromhex(entry_hash)).digest()
        completed = {span: hash}
        while left := self._known.pop(Span(2 * span.start - span.end, span.start), None):
            span, hash = Span(2 * span.start - span.end, span.end), _node(left, hash)
            completed[span] = hash
        self._known[span], self.size = hash, self.size + 1
        return completed


def _descent(leaf: int, size: int) -> Iterator[tuple[Span, Span]]:
    """From the root down to a leaf: each span that holds it, and that span's sibling."""
    span = Span(0, size)
    while span.end - span.start > 1:
        left, right = Span(span.start, _middle(span)), Span(_middle(span), span.end)
        span, sibling = (left, right) if leaf < left.end else (right, left)
        yield span, sibling


def inclusion_path(number: int, size: int) -> list[Span]:
    """What shows that an entry is in the tree. 1 ≤ `number` ≤ `size`."""
    return [sibling for _, sibling in _descent(number - 1, size)][::-1]


def consistency_path(earlier: int, size: int) -> list[Span]:
    """What shows that the tree begins with a smaller one. 0 ≤ `earlier` ≤ `size`."""
    path = []
    for span, sibling in _descent(earlier - 1, size) if 0 < earlier < size else ():
        path.append(sibling)
        if span.end == earlier:
            # One who has the earlier root needs no copy of it.
            return [span] * (span.start > 0) + path[::-1]
    return path


def continues(earlier: int, earlier_root: bytes, size: int, root: bytes, proof: Sequence[bytes]) -> bool:
    if earlier > size or len(proof) != len(path := consistency_path(earlier, size)):
        return False
    if earlier == 0:
        return earlier_root == hash_of(Span(0, 0), {}) and (size > 0 or root == earlier_root)
    old = new = earlier_root
    for span, hash in zip(path, proof, strict=True):
        if span.end == earlier:
            old = new = hash
        elif span.end < earlier:
            old, new = _node(hash, old), _node(hash, new)
        else:
            new = _node(new, hash)
    return (old, new) == (earlier_root, root)
