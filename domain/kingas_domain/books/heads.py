"""The signed head of a book's tree: a C2SP tlog-checkpoint, in a C2SP signed note.

kingas/ledger/CLUB
SIZE
base64(ROOT)

— kingas/ledger/CLUB base64(KEY ID, SIGNATURE)
"""

import re
from base64 import b64decode, b64encode
from hashlib import sha256

from kingas_domain.receipt import Signer, is_signature
from kingas_domain.values import Value

_NOTE = re.compile(
    r"((kingas/ledger(?:/[0-9a-z]{1,64})?)\n(0|[1-9][0-9]{0,14})\n([A-Za-z0-9+/]{43}=)\n)\n((?:— \S+ \S+\n){1,16})"
)


class TreeHead(Value, frozen=True):
    origin: str
    size: int
    root: bytes


class SignedHead(Value, frozen=True):
    """A note has only four bytes of its key's hash, so the key is kept beside it."""

    note: str
    key: str


def origin_of(club: str | None) -> str:
    """It holds neither the server's address nor its key, since a book outlives both."""
    return f"kingas/ledger/{club}" if club else "kingas/ledger"


def _key_id(origin: str, key: str) -> bytes:
    return sha256(origin.encode() + b"\n\1" + bytes.fromhex(key)).digest()[:4]


def sign_head(signer: Signer, head: TreeHead) -> str:
    text = f"{head.origin}\n{head.size}\n{b64encode(head.root).decode()}\n"
    signature = _key_id(head.origin, signer.key) + signer.sign(text.encode())
    return f"{text}\n— {head.origin} {b64encode(signature).decode()}\n"


def is_note(text: str) -> bool:
    return _NOTE.fullmatch(text) is not None


def open_head(signed: SignedHead) -> TreeHead | None:
    """None unless it is a head that the key has signed. Others' signatures beside that one are passed over."""
    if not (found := _NOTE.fullmatch(signed.note)) or not re.fullmatch("[0-9a-f]{64}", signed.key):
        return None
    text, origin, size, root, lines = found.groups()
    for encoded in re.findall(rf"^— {origin} ([A-Za-z0-9+/]{{91}}=)$", lines, re.MULTILINE):
        id, signature = b64decode(encoded)[:4], b64decode(encoded)[4:]
        if id == _key_id(origin, signed.key) and is_signature(signed.key, signature.hex(), text.encode()):
            return TreeHead(origin, int(size), b64decode(root))
    return None


def vouching_for(key: str) -> bytes:
    """What an old signing key signs, to say that this one follows it."""
    return f"kingas-key/1\n{key}\n".encode()
