"""Receipts: the server's signature on the head of a stream, or of the ledger."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from kingas_domain.canonical import canonical
from kingas_domain.chain import Head
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Value


class Receipt(Value, frozen=True):
    """At the time `at`, the holder of `key` vouched that event `seq` of `stream` has this `hash`."""

    stream: str
    seq: int
    hash: str
    at: Timestamp
    key: str
    signature: str


def _message(stream: str, head: Head, at: Timestamp, key: str) -> bytes:
    members = {"stream": stream, "seq": head.seq, "hash": head.hash, "at": at, "key": key}
    return b"kingas-receipt/1\n" + canonical(members)


class Signer:
    def __init__(self, private_key: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(private_key)
        self.key = self._private.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> bytes:
        """Each kind of message begins with a line of its own, so that none passes for another."""
        return self._private.sign(message)

    def receipt(self, stream: str, head: Head, at: Timestamp) -> Receipt:
        signature = self.sign(_message(stream, head, at, self.key))
        return Receipt(stream, head.seq, head.hash, at, self.key, signature.hex())


def is_signed(receipt: Receipt) -> bool:
    """Whether the signature is good for the key that the receipt itself names."""
    message = _message(receipt.stream, Head(receipt.seq, receipt.hash), receipt.at, receipt.key)
    return is_signature(receipt.key, receipt.signature, message)


def is_signature(key: str, signature: str, message: bytes) -> bool:
    """The key and the signature are in hex."""
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True
