"""A member's device watches the books."""

import json

import pytest
from playwright.sync_api import expect

from kingas_domain.books.heads import TreeHead, sign_head
from kingas_domain.books.tree import Edge, consistency_path, hash_of, inclusion_path
from kingas_domain.receipt import Signer
from tests.domain.proof.test_tree import HASHES
from tests.support.clubs import Club
from tests.support.server import SIGNING_KEY, Server, run_kingas
from tests.support.trees import cut_off, head_of, root_of

pytestmark = pytest.mark.slow

WELL = "All is well."


@pytest.fixture(scope="module")
def node(stores):
    """Its books are tampered with, so no other test may share it."""
    with Server(stores.new_database(), stores.redis_url) as running:
        yield running


@pytest.fixture
def club(node):
    club = Club(node)
    for amount in (1, 2, 3):
        club.pay(club.members[1], "house", amount)
    return club


def watching(visit, club, **options):
    visitor = visit(f"/#/clubs/{club.id}", at=club.server, player=club.members[1], **options)
    visitor.sees(WELL)
    return visitor


def again(visitor):
    visitor.page.reload()
    return visitor.settled()


def verdict_on(visitor):
    done = run_kingas("verify", "--json", visitor.download("Save the evidence"))
    return done.returncode, json.loads(done.stdout)["convicts"]


def test_a_book_that_grows_is_well_and_only_new_entries_are_proved(visit, club):
    visitor, asked = watching(visit, club), []
    for payer in (1, 2, 2):
        club.pay(club.members[payer], "house", 5)
    visitor.page.on("request", lambda request: asked.append(request.url.partition("/v1/ledger/tree/")[2]))
    again(visitor).sees(WELL)
    assert list(filter(None, asked)) == [
        f"consistency?club={club.id}&from=3&size=6",
        f"inclusion?club={club.id}&number=4&size=6",
    ]
    visitor.page.locator("#books button").click()
    assert visitor.download("Kauno kingas").read_text() == head_of(club.owner, club=club.id)


def test_a_restore_shows_and_stays_until_the_change_is_accepted(visit, club):
    visitor = watching(visit, club)
    cut_off(club.server, club, after=2)
    again(visitor).sees("Entries that this device saw are gone")
    expect(visitor.page.locator("#books")).to_be_empty()
    assert verdict_on(visitor) == (1, False)
    for path in ("/#/inbox", "/"):
        visitor.open(path).sees("Something is wrong with the books: Kauno kingas")
    visitor.button("Accept the change").click()
    visitor.page.get_by_role("dialog").get_by_role("button", name="Accept the change").click()
    visitor.sees(WELL)


def test_a_rewritten_book_convicts_the_server_and_the_audit_finds_it(visit, club, tmp_path):
    visitor = watching(visit, club)
    cut_off(club.server, club, after=2)
    for amount in (30, 40):
        club.pay(club.members[2], "house", amount)
    again(visitor).sees("not those that this device saw before")
    assert verdict_on(visitor) == (1, True)
    done = club.server.run(
        "audit", "--json", "--club", club.id, "--receipt", visitor.download("Save the evidence")
    )
    assert [it["entry"] for it in json.loads(done.stdout)["faults"] if it["check"] == "receipt"] == [3]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("UPDATE ledger_balances SET amount = amount - 1 WHERE {}", "do not add up to the balance"),
        ("DELETE FROM ledger_balances WHERE {}", "do not add up to the balance"),
        ("UPDATE ledger_postings SET amount = 0 WHERE number = 2 AND {}", "not those of the signed books"),
        ("DELETE FROM ledger_postings WHERE number = 2 AND {}", "not those of the signed books"),
    ],
)
def test_a_change_to_the_players_own_figures_shows(visit, club, change, told):
    visitor = watching(visit, club)
    club.server.sql(change.format(f"book = '{club.id}'"))
    again(visitor).sees(told)


def test_an_entry_that_is_not_in_the_tree_shows_on_a_first_visit(visit, club):
    club.server.caught_up()
    club.server.sql(f"UPDATE ledger_tree SET hash = repeat('0', 64) WHERE book = '{club.id}' AND last = 3")
    visit("/", at=club.server, player=club.members[1]).sees("not those of the signed books")


def test_a_new_key_is_trusted_only_on_the_old_ones_word(visit, start_server):
    server = start_server()
    club = Club(server)
    club.sheet()
    visitor = watching(visit, club, tolerating="ERR_|WebSocket")

    def restarted(**keys):
        server.stop()
        server.settings |= keys
        server.start()
        return again(visitor)

    restarted(signing_key="02" * 32, old_signing_key=SIGNING_KEY).sees(WELL)
    restarted(signing_key="03" * 32, old_signing_key=None).sees("its old key has not vouched for it")
    expect(visitor.button("Accept the change")).to_have_count(1)
    visitor.button("Accept the change").click()
    visitor.page.get_by_role("dialog").get_by_role("button", name="Accept the change").click()
    visitor.sees(WELL)


def test_the_browser_checks_every_proof_of_small_trees_as_the_domain_makes_them(visit):
    signer, edge = Signer(bytes(32)), Edge()
    known = {span: hash for entry in HASHES for span, hash in edge.add(entry).items()}
    notes = [sign_head(signer, TreeHead("kingas/ledger", n, root_of(HASHES[:n]))) for n in range(18)]
    cases = [
        [
            at,
            size,
            *(
                [hash_of(it, known).hex() for it in path(at, size)]
                for path in (inclusion_path, consistency_path)
            ),
        ]
        for size in range(1, 18)
        for at in range(1, size + 1)
    ]
    script = """async ([notes, key, hashes, cases]) => {
        const { openHead, includes, continues } = await import("/static/js/check/tree.js");
        const heads = await Promise.all(notes.map((note) => openHead(note, "kingas/ledger", [key])));
        return Promise.all(cases.map(([at, size, inclusion, consistency]) => Promise.all([
            includes(heads[size], at, hashes[at - 1], inclusion),
            continues(heads[at], heads[size], consistency),
            includes(heads[size], at, hashes[at], inclusion),
            continues({ ...heads[at], root: hashes[0] }, heads[size], consistency),
            openHead(notes[size], "kingas/ledger/other", [key]),
        ])));
    }"""
    found = visit().page.evaluate(script, [notes, signer.key, HASHES, cases])
    assert found == [[True, True, False, False, None]] * 153
