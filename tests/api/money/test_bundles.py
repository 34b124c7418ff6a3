"""Bundles, the printed report, and players' receipts."""

import json
import re
from hashlib import sha256
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from msgspec.json import encode

from kingas_domain.chain import Head
from kingas_domain.receipt import Signer
from kingas_tools.audit.workers import WORTH_WORKERS
from tests.api.money.books import as_superuser, audit, four_players, pay, played, rule, store
from tests.api.statements.months import close
from tests.support.api import EURO_CENT, Partija
from tests.support.clubs import Club
from tests.support.server import run_kingas

pytestmark = pytest.mark.slow

HOSTILE = "<script>alert(1)</script> שלום"


def offline(bundle, *options):
    """With no address and no token."""
    return run_kingas("audit", "--offline", bundle, "--json", *options, cwd=bundle.parent)


@pytest.fixture(scope="module")
def books(club, tmp_path_factory):
    """Partijas of 5 January and 14 February, then a ruling on the second, and enough payments to need workers."""
    players = four_players(club, [HOSTILE, "Rūta", "Jonas", "Ona"])
    january, february = (
        store(club, played(players)),
        store(club, played(players, seed=1, at="2026-02-14T18:00:00.000Z")),
    )
    rule(club, february, "adjusted", [0, -9, 0, 0])
    payment = pay(club, players[0], "house", 500, reference=HOSTILE)["id"]
    for _ in range(WORTH_WORKERS):
        pay(club, players[1], "house", 1)
    club.caught_up()
    bundle = tmp_path_factory.mktemp("auditor") / "all.zip"
    report = audit(club, "--bundle", bundle)
    return SimpleNamespace(january=january, february=february, payment=payment, bundle=bundle, report=report)


def test_a_bundle_gives_the_same_report_with_no_server(books):
    assert (books.report["ok"], books.report["partijas"]) == (True, 2)
    assert books.report["bundle_sha256"] == sha256(books.bundle.read_bytes()).hexdigest()
    result = offline(books.bundle)
    assert (result.returncode, result.stderr) == (0, "")
    assert json.loads(result.stdout) == books.report | {"offline": True, "saved_to": None}
    assert list(books.bundle.parent.iterdir()) == [books.bundle]
    assert offline(books.bundle, "--key", books.report["checkpoint"]["key"]).returncode == 0
    assert offline(books.bundle, "--key", "ab" * 32).returncode == 1
    record = ZipFile(books.bundle).read(f"records/{books.january}.json").decode()
    assert run_kingas("verify", "-", stdin=record).returncode == 0


def test_a_bundle_of_a_period_has_its_records_alone_and_the_whole_ledger(club, books, tmp_path):
    bundle, saved = tmp_path / "january.zip", tmp_path / "saved.json"
    period = ("--from", "2026-01-01", "--before", "2026-02-01", "--time-zone", "Europe/Vilnius")
    report = audit(club, "--bundle", bundle, *period, save=saved)
    assert report["period"] == {"since": "2025-12-31T22:00:00.000Z", "before": "2026-01-31T22:00:00.000Z"}
    assert (report["partijas"], report["payments"], report["entries"]) == (1, 0, books.report["entries"])
    assert [item["stream"] for item in report["review"]] == [books.january]
    assert [it for it in ZipFile(bundle).namelist() if "/" in it] == [f"records/{books.january}.json"]
    assert json.loads(offline(bundle).stdout) == report | {"offline": True, "saved_to": None}
    # What lay outside the period has yet to be reviewed.
    assert audit(club, "--since", saved)["review"] == books.report["review"]


def test_a_clubs_bundle_holds_its_sheets_and_statements(server, tmp_path):
    club = Club(server)
    club.example(), club.sheet(), club.pay(club.owner, "house", 5)
    server.caught_up()
    close(club)
    report = audit(server, "--club", club.id, "--bundle", tmp_path / "club.zip", token=club.owner.token)
    assert [report[it] for it in ("ok", "partijas", "sheets", "statements")] == [True, 2, 1, 1]
    assert json.loads(offline(tmp_path / "club.zip").stdout) == report | {"offline": True, "saved_to": None}


def altered(books, folder, member, change):
    with ZipFile(books.bundle) as source, ZipFile(folder / "altered.zip", "w") as target:
        for name in source.namelist():
            contents = source.read(name)
            if name == member.format(**vars(books)):
                contents = change(contents)
                assert contents != source.read(name)
            if contents is not None:
                target.writestr(name, contents)
    return folder / "altered.zip"


def replacing(old, new):
    return lambda contents: contents.replace(old, new, 1)


def without_the_last_line(contents):
    return b"".join(contents.splitlines(keepends=True)[:-1])


@pytest.mark.parametrize(
    ("member", "change", "check"),
    [
        ("records/{january}.json", replacing(b"[56,-48,", b"[57,-49,"), "chain"),
        ("records/{january}.json", lambda _: None, "chain"),
        ("entries.jsonl", replacing(b'"amount":56', b'"amount":65'), "ledger_chain"),
        ("entries.jsonl", without_the_last_line, "checkpoint"),
        ("sources.jsonl", replacing(b'"amount":500', b'"amount":5'), "payment"),
        ("balances.jsonl", without_the_last_line, "balances"),
        ("checkpoint.jsonl", replacing(b'"at":"2', b'"at":"1'), "checkpoint"),
        ("signing-keys.jsonl", lambda _: b"", "checkpoint"),
    ],
)
def test_a_bundle_that_was_tampered_with_is_not_sound(books, tmp_path, member, change, check):
    result = offline(altered(books, tmp_path, member, change))
    assert result.returncode == 1
    assert check in {fault["check"] for fault in json.loads(result.stdout)["faults"]}


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("bundle.json", replacing(b"bundle/1", b"bundle/2"), 'Its format is "kingas-bundle/2"'),
        ("bundle.json", lambda _: None, "not an audit's bundle"),
        ("entries.jsonl", lambda _: None, "It lacks entries.jsonl"),
        ("entries.jsonl", replacing(b'"postings"', b'"p"'), "missing required field `postings`"),
        ("entries.jsonl", replacing(b'"balances":[', b'"balances":[1,'), "a balance for each posting"),
        ("checkpoint.jsonl", lambda _: b"", "checkpoint.jsonl is empty"),
        ("sources.jsonl", lambda contents: contents[:100], "sources.jsonl is damaged"),
    ],
)
def test_a_bundle_that_cannot_be_read_says_why(books, tmp_path, member, change, cause):
    result = offline(altered(books, tmp_path, member, change))
    [line] = result.stderr.splitlines()
    assert (result.returncode, cause in line) == (2, True), line


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--offline cut.zip", "not a whole ZIP file"),
        ("--offline none.zip", "No such file"),
        ("--offline cut.zip --club c", "--offline does not go with --club"),
        ("--offline cut.zip --report cut.zip", "would overwrite"),
        ("--state s --bundle b.zip", "--state does not go with --bundle"),
        ("--state cut.zip", "Cannot keep the state"),
        ("--watch --every nan", "--every takes"),
        ("--from 01/02/2026", "--from must be a date"),
        ("--from 2026-02-01 --before 2026-01-01", "earlier than --before"),
        ("--receipt .", "has no .json files"),
        ("--receipt cut.zip", "Cannot read cut.zip"),
    ],
)
def test_options_that_cannot_work_are_refused_and_nothing_is_written(club, books, tmp_path, options, cause):
    (tmp_path / "cut.zip").write_bytes(books.bundle.read_bytes()[:-100])
    result = club.run("audit", *options.split(), cwd=tmp_path)
    [line] = result.stderr.splitlines()
    assert (result.returncode, cause in line) == (2, True), line
    assert [it.name for it in tmp_path.iterdir()] == ["cut.zip"]


def test_the_printed_report_stands_alone_and_keeps_users_text_as_text(books, tmp_path):
    assert offline(books.bundle, "--report", tmp_path / "report.html").returncode == 0
    page = (tmp_path / "report.html").read_text()
    assert not re.search(r"<script|src=|href=|url\(", page)
    isolated = "\u2068&lt;script&gt;alert(1)&lt;/script&gt; שלום\u2069"
    assert f"<dd>{isolated}</dd>" in page
    assert page.count("שלום") == page.count(isolated)
    assert page.count("<dl>") == len(books.report["review"])
    for words in ("SOUND: 2 staked", "-5.60 EUR</th><td>house", books.report["bundle_sha256"]):
        assert words in page


def test_receipts_hold_until_the_server_loses_or_changes_what_they_vouch_for(start_server, tmp_path):
    server = start_server()
    players = four_players(server)
    lost, cut, rewritten = (Partija(server, players, **terms) for terms in ({"stake": EURO_CENT}, {}, {}))
    for partija in (lost, cut):
        partija.play(until=lambda view: view["turn"] == 2)
    for name, path in {
        "lost": f"{lost.path}/record",
        "cut": f"{cut.path}/receipt",
        "kept": f"{rewritten.path}/receipt",
        "ledger": "/v1/ledger/checkpoint",
    }.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(players[0].get(path)))
    cut.play(until=lambda view: view["turn"] == 3)
    server.caught_up()
    report = audit(server, "--receipt", tmp_path, "--bundle", tmp_path / "bundle.zip")
    assert (report["ok"], report["receipts"], report["partijas"]) == (True, 4, 1)
    assert json.loads(offline(tmp_path / "bundle.zip").stdout)["receipts"] == 4

    server.stop()
    seq = json.loads((tmp_path / "cut.json").read_text())["seq"] - 1
    as_superuser(
        server,
        f"""
        DELETE FROM events WHERE stream = '{lost.id}' OR (stream = '{cut.id}' AND seq > {seq});
        DELETE FROM streams WHERE id = '{lost.id}';
        UPDATE streams SET (seq, hash) = (SELECT seq, hash FROM events WHERE stream = id AND seq = {seq})
        WHERE id = '{cut.id}'
        """,
    )
    server.start()
    signer = Signer(bytes.fromhex(server.settings["signing_key"]))
    for name, stream in (("other", rewritten.id), ("longer", "ledger")):
        (tmp_path / f"{name}.json").write_bytes(
            encode(signer.receipt(stream, Head(3, "f" * 64), server.now()))
        )
    assert audit(server)["ok"]
    faults = {it["stream"]: it["detail"] for it in audit(server, "--receipt", tmp_path)["faults"]}
    assert faults.keys() == {lost.id, cut.id, rewritten.id, None}
    assert "cannot be shown now" in faults[lost.id]
    assert f"now ends at seq {seq}" in faults[cut.id]
    assert "has been rewritten" in faults[rewritten.id]
    assert "had 3 entries" in faults[None]

    # A player's own forgery is not the server's fault.
    for name, old, new in (("lost", '"per_point": 1', '"per_point": 9'), ("kept", '"at": "2', '"at": "1')):
        (forged := tmp_path / f"{name}.json").write_text(forged.read_text().replace(old, new))
        result = server.run("audit", "--receipt", forged)
        assert (result.returncode, "vouches for nothing" in result.stderr) == (2, True)
