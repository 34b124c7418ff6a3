"""Each book's Merkle tree: its routes, the upgrade, new keys, and heads in an audit."""

import json
import os
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest

from kingas_domain.books.heads import TreeHead, origin_of, sign_head, vouching_for
from kingas_domain.canonical import digest
from kingas_domain.receipt import Signer, is_signature
from tests.support.clubs import Club
from tests.support.programs import program
from tests.support.server import SIGNING_KEY
from tests.support.trees import head_of, root_of, size_and_root

SIZE = 13
SIGNER = Signer(bytes.fromhex(SIGNING_KEY))


@pytest.fixture(scope="module")
def book(club):
    """A club whose second member paid at entries 1, 4, 7 and so on. `heads` are those that they were shown."""
    book = Club(club)
    book.heads = [head_of(book.members[1], club=book.id)]
    for number in range(SIZE):
        book.pay(book.members[1 + number % 3], "house", number + 1)
        book.heads.append(head_of(book.members[1], club=book.id))
    book.hashes = [it["hash"] for it in book.owner.items("/v1/ledger/entries", club=book.id)]
    return book


def test_each_head_is_that_of_the_entries_so_far(book):
    assert list(map(size_and_root, book.heads)) == [(n, root_of(book.hashes[:n])) for n in range(SIZE + 1)]
    assert head_of(book.members[2], club=book.id, size=5) == book.heads[5]
    assert head_of(book.members[2]).startswith("kingas/ledger\n0\n")


def test_a_member_can_work_out_the_hash_of_each_entry_of_their_own(book):
    own = book.members[1].items("/v1/ledger/entries", club=book.id)
    hashed = ("number", "at", "kind", "partija", "source", "currency", "postings")
    assert [digest([it["prev"], {name: it[name] for name in hashed}]) for it in own] == book.hashes[::3]


@pytest.mark.slow
def test_gos_sumdb_packages_accept_every_note_and_proof_and_no_false_one(book, tmp_path):
    def proofs(route, name):
        return [
            {"at": at, "size": size}
            | book.members[1].get(f"/v1/ledger/tree/{route}", club=book.id, size=size, **{name: at})
            for size in range(1, SIZE + 1)
            for at in range(1, size + 1)
        ]

    given = {"origin": origin_of(book.id), "key": SIGNER.key, "notes": book.heads, "entries": book.hashes}
    given |= {"inclusion": proofs("inclusion", "number"), "consistency": proofs("consistency", "from")}
    # Every Go carries golang.org/x/mod, with which it checks its own downloads.
    home = subprocess.check_output([program("go"), "env", "GOROOT"], text=True).strip()
    (tmp_path / "src").symlink_to(Path(home) / "src/cmd/vendor")
    env = os.environ | {"GO111MODULE": "off", "GOPATH": str(tmp_path), "CGO_ENABLED": "0"}
    source, checker = Path(__file__).with_name("tlog") / "main.go", tmp_path / "tlog"
    subprocess.run([program("go"), "build", "-o", checker, source], env=env, check=True)

    def checked(**changes):
        return subprocess.run([checker], input=json.dumps(given | changes), capture_output=True, text=True)

    assert checked().stdout == "14 91 91\n"
    assert checked(entries=book.hashes[::-1]).returncode == 1
    assert checked(notes=[it.replace("\n3\n", "\n4\n") for it in book.heads]).returncode == 1


@pytest.mark.parametrize(
    ("route", "query", "status"),
    [
        ("", {"size": SIZE + 1}, 404),
        ("/inclusion", {"number": 1, "size": 2**53 - 1}, 404),
        ("/inclusion", {"number": 0, "size": 3}, 400),
        ("/inclusion", {"number": 4, "size": 3}, 400),
        ("/consistency", {"from": 4, "size": 3}, 400),
        ("/consistency", {"from": 0, "size": 3}, 200),
    ],
)
def test_sizes_out_of_range_and_strangers_are_refused(club, book, route, query, status):
    def asked(caller):
        headers = {"Authorization": f"Bearer {caller.token}"} if caller.token else {}
        return club.http.get(f"/v1/ledger/tree{route}", params=query | {"club": book.id}, headers=headers)

    assert (asked(book.members[3]).status_code, asked(club.anonymous).status_code) == (status, 401)
    assert asked(club.player()).status_code in (400, 404)


def test_the_migration_and_a_rebuild_make_the_same_trees(club, book):
    Club(club).sheet()
    club.caught_up()
    before = club.sql("TABLE ledger_tree ORDER BY 1, 2, 3")
    assert len({row[0] for row in before}) == 2
    migration = files("kingas_migrations").joinpath("sql/0027_trees.sql").read_text()
    club.sql(f"DELETE FROM ledger_tree; {migration[migration.index('INSERT') :].partition(';')[0]}")
    assert club.sql("TABLE ledger_tree ORDER BY 1, 2, 3") == before
    club.sql("DELETE FROM ledger_tree WHERE last = 8")
    assert club.run("rebuild", "ledger").returncode == 0
    assert club.sql("TABLE ledger_tree ORDER BY 1, 2, 3") == before


def test_an_audit_holds_members_heads_against_the_book(club, book, tmp_path):
    def audit(*options):
        done = club.run("audit", "--json", "--save", tmp_path / "saved", *options)
        return done.returncode, json.loads(done.stdout)

    def kept(name, size, hashes, signer=SIGNER, of=book.id):
        (tmp_path / name).write_text(sign_head(signer, TreeHead(origin_of(of), size, root_of(hashes))))
        return "--club", book.id, "--receipt", tmp_path / name

    (heads := tmp_path / "heads").mkdir()
    (heads / "notes.txt").write_text("From the members")
    for size, encoding, end in ((0, "utf-8-sig", "\r\n"), (6, "utf-16", "\r"), (SIZE, "utf-8", " \n")):
        (heads / f"{size}.txt").write_bytes(book.heads[size].replace("\n", end).encode(encoding))
    assert "audit --receipt" in club.run("verify", heads / "0.txt").stderr
    status, report = audit("--club", book.id, "--receipt", heads)
    assert (status, report["receipts"]) == (0, 3)

    other, longer = kept("other", 6, book.hashes[1:7]), kept("longer", SIZE + 1, book.hashes)
    bundle = tmp_path / "bundle.zip"
    for status, report in (audit(*other, *longer[2:], "--bundle", bundle), audit("--offline", bundle)):
        faults = [(it["check"], it["entry"]) for it in report["faults"]]
        assert (status, faults) == (1, [("receipt", 6), ("receipt", SIZE + 1)])
    assert "No key of this server" in audit(*kept("forged", 6, [], Signer(bytes(32))))[1]["unreadable"]
    assert "another book" in audit(*kept("servers", 0, [], of=None))[1]["unreadable"]


def test_the_old_signing_key_vouches_for_the_new_if_it_is_given(start_server):
    server, (second, third) = start_server(), (Signer(bytes([n]) * 32) for n in (2, 3))
    start_server(beside=server, signing_key="02" * 32, old_signing_key=SIGNING_KEY)
    start_server(beside=server, signing_key="03" * 32, old_signing_key="04" * 32)
    first, vouched, alone = server.anonymous.items("/v1/signing-keys")
    assert (first, vouched["key"], alone) == ({"key": SIGNER.key}, second.key, {"key": third.key})
    [voucher] = vouched["vouchers"]
    assert is_signature(SIGNER.key, voucher["signature"], vouching_for(second.key))
