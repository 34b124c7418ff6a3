"""Judging a file of two signed heads of a book, as a member's page saves it."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import Meta, ValidationError, convert

from kingas_domain.books.heads import SignedHead, TreeHead, open_head
from kingas_domain.books.tree import continues
from kingas_domain.proof.verifier.strict_json import Unreadable
from kingas_domain.values import Value

FORMAT = "kingas-heads/1"


class HeadsFile(Value, frozen=True):
    """`compared` is the server's head of the earlier one's size, as it gave that later."""

    earlier: SignedHead
    later: SignedHead
    proof: tuple[Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")], ...] = ()
    compared: SignedHead | None = None


class HeadsCheck(Value, frozen=True):
    name: Literal["signatures", "continuity"]
    ok: bool
    detail: str


class HeadsVerdict(Value, frozen=True):
    """`convicts` says that the signatures alone prove two histories, whoever made the file."""

    ok: bool
    book: str | None
    checks: tuple[HeadsCheck, ...]
    convicts: bool
    signers: tuple[str, ...]
    signer_proven: bool
    notes: tuple[str, ...] = ()


def is_heads(document: object) -> bool:
    return isinstance(document, dict) and document.get("format") == FORMAT


def read_heads(document: object) -> HeadsFile:
    try:
        return convert(document, HeadsFile)
    except ValidationError as error:
        raise Unreadable(f"It is not a whole file of heads. {error}.") from None


def verify_heads(file: HeadsFile, trusted: Collection[str] = ()) -> HeadsVerdict:
    signed = [file.earlier, file.later, *filter(None, [file.compared])]
    keys, heads = tuple(dict.fromkeys(it.key for it in signed)), list(filter(None, map(open_head, signed)))
    fault = None
    if len(heads) < len(signed):
        fault = "A head is not signed by the key that the file names for it."
    elif len({head.origin for head in heads}) > 1:
        fault = "The heads are of different books."
    elif trusted and not set(keys) <= set(trusted):
        fault = "A head is signed by a key that is not among those that you trust."
    if fault:
        return HeadsVerdict(False, None, (HeadsCheck("signatures", False, fault),), False, keys, False)
    ok, forked, detail = _continuity(heads, [bytes.fromhex(it) for it in file.proof])
    notes = {
        "The heads have different signers, so they are one server's only if both keys are.": len(keys) > 1,
        "A head has no time, and a proof no signature, so this rests on the word of whoever saved the file. "
        "`kingas audit --receipt` holds it against the server.": not (ok or forked),
        "Restoring a backup does this too.": not ok,
    }
    checks = (
        HeadsCheck("signatures", True, f"Each is a signed head of {heads[0].origin}."),
        HeadsCheck("continuity", ok, detail),
    )
    convicts, told = forked and (len(keys) == 1 or bool(trusted)), tuple(filter(notes.get, notes))
    return HeadsVerdict(ok, heads[0].origin, checks, convicts, keys, bool(trusted), told)


def _continuity(heads: list[TreeHead], proof: list[bytes]) -> tuple[bool, bool, str]:
    """Whether the later continues the earlier, whether two heads contradict each other, and a sentence."""
    earlier, later = heads[:2]
    if any(head.size == earlier.size and head.root != earlier.root for head in heads):
        return False, True, f"Two different books have been signed, each up to entry {earlier.size}."
    if later.size < earlier.size:
        return False, False, f"The book ended at entry {earlier.size}, and later at entry {later.size}."
    if not continues(earlier.size, earlier.root, later.size, later.root, proof):
        return False, False, f"The proof does not lead from entry {earlier.size} to entry {later.size}."
    return True, False, f"The book up to entry {later.size} begins with that up to entry {earlier.size}."
