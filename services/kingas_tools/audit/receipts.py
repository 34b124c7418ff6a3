"""The receipts, records and checkpoints that players have kept."""

from kingas_domain import Receipt, Unreadable, read_receipt, read_record, verify
from kingas_domain.proof.verifier.strict_json import read_json
from kingas_domain.receipt import is_signed


def read_vouched(data: bytes) -> Receipt:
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
