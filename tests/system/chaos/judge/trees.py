"""Every signed head and proof that a member got is that of RFC 9162's tree over a fresh fold of the book."""

from base64 import b64decode, b64encode
from functools import cache
from hashlib import sha256

from tests.system.chaos.judge import folds
from tests.system.chaos.judge.history import is_signature


def _split(size):
    """The largest power of two below it."""
    return 1 << (size - 1).bit_length() - 1


class Tree:
    """The RFC's recursive definitions, over the leaves from `start` to before `end`."""

    def __init__(self, entries):
        self._leaves = [bytes.fromhex(entry["hash"]) for entry in entries]
        self.root = cache(self._root)

    def _root(self, start, end):
        if end - start < 2:
            return sha256(b"".join(b"\0" + leaf for leaf in self._leaves[start:end])).digest()
        middle = start + _split(end - start)
        return sha256(b"\1" + self.root(start, middle) + self.root(middle, end)).digest()

    def inclusion(self, number, start, end):
        if end - start == 1:
            return []
        if number <= (middle := start + _split(end - start)):
            return [*self.inclusion(number, start, middle), self.root(middle, end)]
        return [*self.inclusion(number, middle, end), self.root(start, middle)]

    def consistency(self, earlier, start, end):
        if earlier == end:
            return [self.root(start, end)] if start else []
        if earlier <= (middle := start + _split(end - start)):
            return [*self.consistency(earlier, start, middle), self.root(middle, end)]
        return [*self.consistency(earlier, middle, end), self.root(start, middle)]

    def whole_subtrees(self):
        """By the last entry and the number of leaves."""
        return {
            (last, leaves): self.root(last - leaves, last).hex()
            for last in range(1, len(self._leaves) + 1)
            for leaves in (1 << power for power in range((last & -last).bit_length()))
        }


def _is_signed(note, origin, key):
    text, _, line = note.partition("\n\n")
    signed = b64decode(line.removeprefix(f"— {origin} "))
    key_id = sha256(f"{origin}\n\1".encode() + bytes.fromhex(key)).digest()[:4]
    return signed[:4] == key_id and is_signature(key, signed[4:].hex(), f"{text}\n".encode())


def check_trees(history, evidence):
    books, sizes = folds.ledgers(history.folded), {}
    trees = {club: Tree(books[club]) for club in {head.club for head in evidence.heads}}
    for club, note in evidence.heads:
        origin, (named, size, root) = f"kingas/ledger{f'/{club}' if club else ''}", note.split("\n")[:3]
        name, size = f"the head of {origin} at {size}", int(size)
        if named != origin or not _is_signed(note, origin, evidence.server_key):
            yield f"{name} is not signed by the server"
        if size > len(books[club]) or root != b64encode(trees[club].root(0, size)).decode():
            yield f"{name} is of another book than the stored one"
        if size < sizes.get(club, 0):
            yield f"{name} is shorter than one that came before it"
        sizes[club] = size
    for club, kind, number, size, hashes in evidence.proofs:
        if hashes != [it.hex() for it in getattr(trees[club], kind)(number, 0, size)]:
            yield f"the proof of {kind} of {number} in {size} of the book of {club} is wrong"
