"""The receipts, records, checkpoints and heads that players have kept."""

import json
from collections.abc import Collection

from kingas_domain import Receipt, Unreadable, read_receipt, read_record, verify
from kingas_domain.books.heads import SignedHead, is_note, open_head
from kingas_domain.proof.verifier.heads import is_heads, read_heads
from kingas_domain.proof.verifier.strict_json import read_json
from kingas_domain.receipt import is_signed


def as_note(data: bytes) -> str:
    """Without what a shell, an editor or a mail program does to a text."""
    text = data.decode(json.detect_encoding(data), "replace")
    return "".join(f"{line.strip()}\n" for line in text.strip().splitlines())


def read_kept(data: bytes, keys: Collection[str]) -> list[Receipt | SignedHead]:
    """A head counts only if one of these keys has signed it, since anybody can make one up with a key of their own."""
    if is_note(text := as_note(data)):
        notes = [text]
    elif is_heads(document := read_json(data)):
        file = read_heads(document)
        notes = [it.note for it in (file.earlier, file.later, file.compared) if it]
    else:
        return [_read_vouched(data)]
    if not (heads := [it for note in notes for key in keys if open_head(it := SignedHead(note, key))]):
        raise Unreadable(
            "No key of this server's has signed it. If it had another key then, give that with --key."
        )
    return [*heads]


def _read_vouched(data: bytes) -> Receipt:
    """A file that is not sound in itself vouches for nothing, so it is refused and not held against the server."""
    receipt = read_receipt(data)
    if not is_signed(receipt):
        raise Unreadable("Its signature is not good, so it vouches for nothing.")
    if receipt.stream.startswith("statement:"):
        raise Unreadable("It is a statement's receipt. `kingas verify` checks a statement.")
    if receipt.stream.startswith("club:"):
        raise Unreadable("It is for a club's history. An audit's checkpoint keeps that: give it to --since.")
    if receipt.seq < (0 if receipt.stream.startswith("ledger") else 1):
        raise Unreadable("It names no event.")
    if "events" in read_json(data) and (failure := verify(read_record(data)).failure):
        raise Unreadable(f"It is not a sound record, so it vouches for nothing. {failure}")
    return receipt
