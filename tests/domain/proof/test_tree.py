import json
import re
from base64 import b64decode
from hashlib import sha256

import pytest
from msgspec import to_builtins

from kingas_domain.books.heads import SignedHead, TreeHead, open_head, origin_of, sign_head
from kingas_domain.books.tree import (
    Edge,
    Span,
    consistency_path,
    continues,
    hash_of,
    inclusion_path,
    subtrees,
)
from kingas_domain.proof.verifier.heads import HeadsFile, read_heads, verify_heads
from kingas_domain.receipt import Signer
from tests.api.front.guide import ROOT
from tests.support.trees import root_of

SIGNER, STRANGER = Signer(bytes(range(32))), Signer(bytes(32))
HASHES = [sha256(bytes([number])).hexdigest() for number in range(1, 41)]
REWRITTEN = [HASHES[0], "0" * 64, *HASHES[2:]]


def stored(hashes):
    edge = Edge()
    return {span: hash for entry in hashes for span, hash in edge.add(entry).items()}


def proof(earlier, size, hashes=HASHES):
    known = stored(hashes[:size])
    return [hash_of(span, known) for span in consistency_path(earlier, size)]


def head(size, hashes=HASHES, signer=SIGNER, club=None):
    return SignedHead(sign_head(signer, TreeHead(origin_of(club), size, root_of(hashes[:size]))), signer.key)


def test_a_tree_grown_from_any_size_has_the_root_of_the_definition():
    known = stored(HASHES)
    for size in range(len(HASHES)):
        edge = Edge(size, {span: known[span] for span in subtrees(Span(0, size))})
        assert edge.root == root_of(HASHES[:size])
        assert edge.add(HASHES[size]).items() <= known.items()
        assert edge.root == root_of(HASHES[: size + 1])


def test_only_the_true_proof_leads_from_a_true_head_to_a_true_head():
    for size in range(1, 20):
        for earlier in range(1, size + 1):
            old, new, true = root_of(HASHES[:earlier]), root_of(HASHES[:size]), proof(earlier, size)
            assert continues(earlier, old, size, new, true)
            false = [[*true[:at], bytes(32), *true[at + 1 :]] for at in range(len(true) + 1)]
            assert not any(continues(earlier, old, size, new, it) for it in false)
            other = proof(earlier, size, REWRITTEN)
            assert continues(earlier, old, size, root_of(REWRITTEN[:size]), other) == (earlier < 2)


def test_a_proof_reads_few_subtrees():
    size = 2**40 - 1
    for path in (inclusion_path(1, size), inclusion_path(size, size), consistency_path(2**39 - 1, size)):
        assert len(path) <= 41 and sum(len(subtrees(span)) for span in path) <= 80


def test_no_change_to_a_note_or_its_key_opens():
    note = head(3).note
    assert open_head(head(3)) == TreeHead("kingas/ledger", 3, root_of(HASHES[:3]))
    changed = [
        note[:at] + ("1" if char != "1" else "2") + note[at + 1 :] for at, char in enumerate(note[:-3])
    ]
    assert not any(open_head(SignedHead(it, SIGNER.key)) for it in changed)
    assert not any(open_head(SignedHead(note, key)) for key in (STRANGER.key, "", "zz"))
    assert open_head(SignedHead(f"{note}— witness.example AAAA\n", SIGNER.key))


@pytest.mark.parametrize(
    ("file", "ok", "convicts"),
    [
        (HeadsFile(head(3), head(7), tuple(it.hex() for it in proof(3, 7))), True, False),
        (HeadsFile(head(0), head(7)), True, False),
        (HeadsFile(head(3), head(3, REWRITTEN)), False, True),
        (HeadsFile(head(4), head(7, REWRITTEN), compared=head(4, REWRITTEN)), False, True),
        # Anybody can leave out a proof, swap two honest heads, or sign one with a key of their own.
        (HeadsFile(head(3), head(7)), False, False),
        (HeadsFile(head(7), head(3)), False, False),
        (HeadsFile(head(3), head(3, REWRITTEN, STRANGER)), False, False),
        (HeadsFile(head(3), head(3, REWRITTEN, club="other")), False, False),
        (HeadsFile(head(3), SignedHead(head(3, REWRITTEN, STRANGER).note, SIGNER.key)), False, False),
    ],
)
@pytest.mark.parametrize("trusted", [[], [SIGNER.key]])
def test_two_heads_convict_only_their_own_signer(file, ok, convicts, trusted):
    verdict = verify_heads(read_heads(json.loads(json.dumps(to_builtins(file)))), trusted)
    assert (verdict.ok, verdict.convicts) == (ok, convicts)


def test_the_vectors_in_the_docs():
    section = (ROOT / "docs/formats.md").read_text().partition("\n## Tree\n")[2].partition("\n## ")[0]
    assert head(7).note in section and SIGNER.key in section
    assert b64decode(head(7).note.split("\n")[2]) == root_of(HASHES[:7])
    paths = (*inclusion_path(6, 7), *consistency_path(6, 7))
    vectors = section.partition(head(7).note)[2]
    assert re.findall(r"\b[0-9a-f]{64}\b", vectors) == [hash_of(it, stored(HASHES)).hex() for it in paths]
