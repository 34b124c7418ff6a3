"""The checker in JavaScript, held against the frozen records and against the verifier in Python."""

import base64
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from playwright.sync_api import expect

from tests.domain.proof import test_forged_play, test_forged_table
from tests.domain.proof.forging import Forgery, receipt_for, resigned, verdict_on
from tests.pages import engines
from tests.pages.visitor import Visitor
from tests.support.api import Partija, example_partija
from tests.support.cases import VECTORS
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

RECORDS = Path(__file__).parent.parent / "fixtures/records"
CHECKS = ["chain", "receipt", "shuffle"]
FORGERIES = [*test_forged_play.forgery, *test_forged_table.forgery]
CHECK = """async ([encoded, earlier]) => {
    const { readRecord } = await import("/static/js/check/read.js");
    const { checkRecord } = await import("/static/js/check/record.js");
    try {
        return await checkRecord(readRecord(Uint8Array.from(atob(encoded), it => it.charCodeAt(0))), earlier);
    } catch (error) {
        if (!error.reason) throw error;
        return { unreadable: error.reason };
    }
}"""
DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "record.json"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
REPORT = """() => {
    const headline = document.querySelector(".report h2")?.textContent;
    const lines = [...document.querySelectorAll(".checks li")].map(line => [
        line.querySelector("b").textContent,
        `${line.className}: ${line.querySelector("small").textContent}`,
    ]);
    return headline ? { headline, ...Object.fromEntries(lines) } : null;
}"""


def frozen(name):
    return json.loads((RECORDS / name).read_bytes())


@pytest.fixture(
    scope="module",
    params=["chromium", *(pytest.param(name, marks=pytest.mark.slow) for name in ("firefox", "webkit"))],
)
def page(request, server):
    """The check page. Each engine has its own WebCrypto, so each must come to the same verdicts."""
    if request.param == "chromium":
        visitor = Visitor(request.getfixturevalue("browser"), server).open("/#/check")
        yield visitor.page
        visitor.page.context.close()
    else:
        with getattr(engines, request.param)(f"{server.url}/#/check") as driven:
            eventually(lambda: driven.evaluate("() => document.querySelector('.drop') !== null"))
            yield driven


@pytest.fixture
def report(page, tmp_path):
    """What the page says of a file chosen on it: its `headline`, and each line's look and text by its name."""

    def report(record):
        (path := tmp_path / "record.json").write_text(json.dumps(record))
        page.evaluate("() => document.querySelector('.report').replaceChildren()")
        page.set_input_files("input[type=file]", path)
        return eventually(lambda: page.evaluate(REPORT))

    return report


@pytest.fixture
def check(page):
    def check(record, earlier=()):
        content = record if isinstance(record, bytes) else json.dumps(record).encode()
        return page.evaluate(CHECK, [base64.b64encode(content).decode(), list(earlier)])

    return check


def test_the_shuffle_gives_the_published_vectors(page):
    vector = VECTORS["shuffle"]
    script = """async ({ seed, partija, entropy }) => {
        const { dice, shuffled } = await import("/static/js/check/shuffle.js");
        const pack = async n => (await shuffled(await dice(seed, partija, n, entropy))).join(" ");
        return [await (await dice(seed, partija, 0, entropy))(4), await pack(1), await pack(12)];
    }"""
    expected = [vector[name] for name in ("first_dealer_as_seed_0", "pack_as_seed_1", "pack_as_seed_12")]
    assert page.evaluate(script, vector) == expected


@pytest.mark.parametrize(
    ("name", "deals"),
    [
        ("shuffled", 12),
        ("ruled", 12),
        ("voided", 2),
        ("unfinished", 1),
        ("cancelled", 0),
        ("ended", 2),
        ("rematch", 1),
        ("idle", 2),
        ("heard", 1),
    ],
)
def test_a_frozen_record_is_sound(check, name, deals):
    verdict = check((RECORDS / f"{name}.json").read_bytes())
    is_staked = frozen(f"{name}.json")["events"][0]["data"]["stake"] is not None
    assert [seat["signed"] for seat in verdict.pop("signatures")] == [0] * 4 * is_staked
    passed = CHECKS + ["signatures"] * is_staked
    assert verdict == {"passed": passed, "skipped": [], "failure": None, "deals": deals}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_both_checkers_agree_on_a_forgery_by_the_keys_holder(check, forgery):
    """What takes the rules to notice passes here, and the page says that it has not checked those."""
    kind, forge, caught_by, _ = forgery
    forged = Forgery(kind())
    at_fault = forge(forged)
    failure = check(resigned(forged.record))["failure"]
    if caught_by in CHECKS:
        assert (failure["check"], failure["seq"]) == (caught_by, at_fault["seq"])
    else:
        assert failure is None


@pytest.mark.parametrize(
    ("tamper", "reason"),
    [
        (lambda f: f.first("card_played", 3)["data"].update(seat=9), "hash"),
        (lambda f: f.events.pop(100), "order"),
        (lambda f: f.first("cards_dealt", 2)["secret"]["hands"].reverse(), "seal"),
        (lambda f: f.events[50].update(prev="0" * 64), "order"),
        (lambda f: f.events.pop(), "not_last"),
        (lambda f: f.record["receipt"].update(at="2030-01-01T00:00:00.000Z"), "signature"),
        (lambda f: f.record["receipt"].update(key="ff" * 32), "signature"),
    ],
)
def test_both_checkers_find_tampering_at_the_same_event(check, tamper, reason):
    tamper(forged := Forgery(frozen("shuffled.json")))
    ours, theirs = check(forged.record)["failure"], verdict_on(forged.record).failure
    assert (ours["reason"], ours["check"], ours["seq"]) == (reason, theirs.check, theirs.seq)


def test_a_consistent_rewrite_fails_against_an_earlier_receipt(check):
    saved, forged = frozen("ruled.receipt"), Forgery(frozen("ruled.json"))
    assert check(forged.record, [saved])["failure"] is None
    forged.events[0]["data"]["dispute_window_s"] += 1
    assert check(resigned(forged.record))["failure"] is None
    failure = check(resigned(forged.record), [saved])["failure"]
    assert (failure["reason"], failure["seq"]) == ("rewritten", saved["seq"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_layout_and_encoding_make_no_difference(check, encoding):
    text = json.dumps(frozen("ruled.json"), indent=2, sort_keys=True, ensure_ascii=False).replace(
        "\n", "\r\n"
    )
    assert check(text.encode(encoding))["passed"] == [*CHECKS, "signatures"]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda text: text[: len(text) // 2], "not_json"),
        (lambda text: "", "not_json"),
        (lambda text: '{"openapi": "3.1.0"}', "not_record"),
        (lambda text: "[" * 5000 + "]" * 5000, "not_record"),
        (lambda text: text.replace('"seq": 1,', '"seq": 1, "note": "unhashed",'), "not_record"),
        (lambda text: text.replace("kingas-record/1", "kingas-record/2"), "unknown"),
        (lambda text: text.replace("kingas/1", "kingas/2"), "unknown"),
        (lambda text: text.replace("seat_taken", "constructor"), "unknown"),
        (lambda text: text.replace('"seq": 1,', '"seq": 7, "s\\u0065q": 1,'), "twice"),
        (lambda text: text.replace('"seq": 1,', '"seq": 1.0,'), "number"),
        (lambda text: text.replace('"seq": 1,', '"seq": 9007199254740993,'), "number"),
        (lambda text: text.replace("private", "\\ud800"), "encoding"),
    ],
)
def test_what_is_no_record_is_unreadable_with_its_cause(check, spoil, reason):
    assert check(spoil(json.dumps(frozen("unfinished.json"))).encode()) == {"unreadable": reason}


def test_a_downloaded_record_is_checked_on_the_page_which_says_what_it_left_out(visit, server):
    partija = example_partija(server, moves=40)
    ona = visit(f"/#/table/{partija.id}", player=partija.players[0])
    expect(ona.button("Download my receipt")).to_be_visible()
    saved = ona.download("Download the record")
    ona.open("/#/check").page.locator("input[type=file]").set_input_files(saved)
    expect(ona.page.locator(".passed b")).to_have_text(
        ["Chain", "Signature", "Shuffle", "Signer", "Your receipt", "Names"]
    )
    expect(ona.page.locator(".unmade b")).to_have_text(["Moves", "Scores and money"])
    ona.sees("arranged by an arbiter")
    ona.sees("kingas verify")

    forged = Forgery(json.loads(saved.read_bytes()))
    forged.events[0]["data"]["stake"]["per_point"] = 100
    ona.page.evaluate(DROP, json.dumps(resigned(forged.record)))
    ona.sees("so the history has been rewritten")


def test_a_file_dropped_on_any_page_gets_its_fault_and_place_named(visit):
    guest, forged = visit(), Forgery(frozen("shuffled.json"))
    event = forged.first("card_played", 3)
    event["data"]["seat"] = 9
    guest.page.evaluate(DROP, json.dumps(forged.record))
    guest.sees(f"Event {event['seq']}, deal 3, turn {event['data']['turn']}: it has been changed")
    guest.page.evaluate(DROP, '{"format": "kingas-rec')
    guest.sees("It is not JSON, or only part of it is here.")


def test_a_strangers_signature_is_called_unproven_and_its_names_unconfirmed(report):
    record = frozen("unfinished.json")
    record["receipt"] = receipt_for(record["events"][-1], Ed25519PrivateKey.generate())
    said = report(record)
    assert said["Signer"].startswith("unmade: Unproven")
    assert said["Names"].startswith("unmade: Names are not signed")


def test_swapped_names_are_caught_by_those_that_the_server_has(report, example):
    record = example.opener.get(f"{example.path}/record")
    said = report(record)
    assert said["headline"] == "The chain, signature and shuffle hold"
    assert said["Names"].startswith("passed: Names are not signed")

    winner, loser = (player.id for player in example.players[:2])
    record["names"] |= {winner: "Žilvinas", loser: "Ona"}
    said = report(record)
    assert said["headline"] == "The events hold, but the names are not this server’s"
    assert said["Names"].startswith("failed:")
    assert f"Žilvinas {winner} is Ona here." in said["Names"]


@pytest.mark.parametrize(
    ("entropies", "finding"),
    [
        ("abcd", "passed: All four seats gave entropy to the shuffle."),
        (["a", "", "c", ""], "unmade: No entropy came from: B, D."),
        ([""] * 4, "unmade: No seat gave entropy (A, B, C, D), so the server’s seeds alone"),
    ],
)
def test_the_seats_that_gave_no_entropy_are_named(report, server, entropies, finding):
    partija = Partija(server, [])
    for name, entropy in zip("ABCD", entropies, strict=True):
        body = {"invite": partija.invite} | ({"entropy": entropy} if entropy else {})
        server.player(name).post(f"{partija.path}/seats", body)
    assert report(partija.opener.get(f"{partija.path}/record"))["The players’ entropy"].startswith(finding)
