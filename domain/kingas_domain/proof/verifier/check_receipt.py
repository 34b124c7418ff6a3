"""Check 2: the last event is signed for, and the record continues every receipt saved earlier."""

import re
from collections.abc import Collection, Sequence

from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.proof.verifier.check_chain import is_hash, is_time
from kingas_domain.proof.verifier.strict_json import quote
from kingas_domain.proof.verifier.verdict import Fault
from kingas_domain.receipt import Receipt, is_signed


def check_receipt(
    log: Sequence[PartijaEnvelope], receipt: Receipt | None, keys: Collection[str], earlier: Sequence[Receipt]
) -> Receipt:
    last = log[-1]
    if receipt is None:
        raise Fault("receipt", last.seq, "The record has no receipt, so nobody vouches for it.")
    _require_signed(receipt, "The receipt's", last.seq)
    if (receipt.stream, receipt.seq) != (last.stream, last.seq):
        signed = f"seq {receipt.seq}" if receipt.stream == last.stream else f"stream {quote(receipt.stream)}"
        raise Fault("receipt", last.seq, f"The record ends here, but its receipt is for {signed}.")
    if receipt.hash != last.hash:
        raise Fault("receipt", last.seq, "The receipt is for another history: this one has been rewritten.")
    if keys and receipt.key not in keys:
        raise Fault("receipt", last.seq, f"It is signed by {receipt.key}, which is not a key that you trust.")
    for saved in earlier:
        _check_earlier(log, saved)
    return receipt


def _require_signed(receipt: Receipt, whose: str, seq: int) -> None:
    if not is_time(receipt.at):
        raise Fault("receipt", seq, f"{whose} time, {quote(receipt.at)}, is not as a server writes it.")
    in_hex = is_hash(receipt.key) and re.fullmatch("[0-9a-f]{128}", receipt.signature)
    if not (in_hex and is_signed(receipt)):
        raise Fault("receipt", seq, f"{whose} signature is not good.")


def _check_earlier(log: Sequence[PartijaEnvelope], saved: Receipt) -> None:
    # Any key will do: the reader has kept this receipt, and the server may have changed its key since.
    last = log[-1]
    _require_signed(saved, "The saved receipt's", last.seq)
    if saved.stream != last.stream or saved.seq < 1:
        raise Fault("receipt", 1, f"The saved receipt is for {quote(saved.stream)}, not for this partija.")
    if saved.seq > last.seq:
        raise Fault(
            "receipt",
            last.seq + 1,
            f"The record ends at seq {last.seq}, but the receipt of {saved.at} is for seq {saved.seq}: "
            "its end has been cut off, or it is older than the receipt.",
        )
    if saved.hash != log[saved.seq - 1].hash:
        raise Fault(
            "receipt",
            saved.seq,
            f"The receipt of {saved.at} has another hash for this event: "
            "the history up to here has been rewritten since.",
        )
