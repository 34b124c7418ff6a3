"""What the audit finds after a database superuser has been at the books."""

import json
import os
from types import SimpleNamespace

import pytest

from tests.api.money.books import as_superuser, audit, four_players, pay, played, reverse, rule, store

TABLES = (
    "streams",
    "events",
    "secrets",
    "ledger_entries",
    "ledger_postings",
    "ledger_balances",
    "checkpoints",
)


@pytest.fixture(scope="module")
def made(club, tmp_path_factory):
    """Entries 1 and 2 settle two partijas, 3 to 5 are payments, and 6 to 8 come from a ruling on the first."""
    a, b, _, _ = players = four_players(club)
    ruled, other = store(club, played(players)), store(club, played(players, 5, seed=1))
    payment = pay(club, b, a, 48, reference="Cash")["id"]
    reverse(club, pay(club, a, "house", 7))
    club.caught_up()
    club.sql("CREATE SCHEMA unruled; CREATE TABLE unruled.balances AS TABLE ledger_balances")
    rule(club, ruled, "adjusted", [0, -8, 0, 0])
    club.caught_up()
    checkpoint = tmp_path_factory.mktemp("auditor") / "checkpoint.json"
    assert audit(club, save=checkpoint)["entries"] == 8
    club.sql("CREATE SCHEMA kept;" + "".join(f"CREATE TABLE kept.{t} AS TABLE {t};" for t in TABLES))
    return SimpleNamespace(a=a.id, b=b.id, ruled=ruled, other=other, payment=payment, checkpoint=checkpoint)


@pytest.fixture
def books(club, made):
    yield made
    as_superuser(club, "".join(f"DELETE FROM {t}; INSERT INTO {t} TABLE kept.{t};" for t in TABLES))


def faults(server, *options):
    return {(f["check"], f["stream"], f["entry"]) for f in audit(server, *options)["faults"]}


def failed_checks(server, partija):
    answer = server.admin.get(f"/v1/partijas/{partija}/audit")
    failed = [check["name"] for check in answer["checks"] if not check["ok"]]
    assert answer["ok"] == (not failed)
    return failed


def cut_off_the_ruling(partija):
    """The example ends at seq 492, and the dispute is seq 493."""
    return f"""
        DELETE FROM events WHERE stream = '{partija}' AND seq > 493;
        DELETE FROM secrets WHERE stream = '{partija}' AND seq > 493;
        UPDATE streams SET (seq, hash) = (SELECT seq, hash FROM events WHERE stream = id AND seq = 493)
        WHERE id = '{partija}';
    """


def test_edited_events_are_all_found_each_in_its_place(club, books):
    as_superuser(
        club,
        f"""
        UPDATE events SET body = replace(body, '[56,-48,', '[57,-49,') WHERE stream = '{books.ruled}';
        UPDATE events SET body = replace(body, '"by":"player"', '"by":"clock"')
        WHERE stream = '{books.other}' AND seq = 10;
        UPDATE events SET body = replace(body, '"amount":48', '"amount":84') WHERE stream = '{books.payment}';
        """,
    )
    found = {(fault["check"], fault["stream"], fault["seq"]) for fault in audit(club)["faults"]}
    assert found == {("chain", books.ruled, 492), ("chain", books.other, 10), ("payment", books.payment, 1)}
    assert failed_checks(club, books.ruled) == ["chain"]


def test_a_cut_off_ruling_leaves_entries_without_their_events(club, books):
    as_superuser(club, cut_off_the_ruling(books.ruled))
    assert faults(club) == {("ledger", books.ruled, number) for number in (6, 7, 8)}
    assert failed_checks(club, books.ruled) == ["ledger"]


def test_a_ruling_cut_from_the_log_and_the_ledger_alike_fails_against_a_checkpoint(club, books, tmp_path):
    as_superuser(
        club,
        f"""{cut_off_the_ruling(books.ruled)}
        DELETE FROM ledger_entries WHERE number > 5; DELETE FROM ledger_postings WHERE number > 5;
        DELETE FROM ledger_balances; INSERT INTO ledger_balances TABLE unruled.balances;
        """,
    )
    assert faults(club) == set()
    result = club.run("audit", "--since", books.checkpoint, "--save", tmp_path / "new.json")
    assert result.returncode == 1
    assert "NOT SOUND: 1 fault" in result.stdout
    assert "had 8 entries" in result.stdout
    assert not (tmp_path / "new.json").exists()


def test_a_deleted_partija_and_a_deleted_payment_are_found(club, books):
    gone = f"('{books.other}', '{books.payment}')"
    as_superuser(club, f"DELETE FROM events WHERE stream IN {gone}; DELETE FROM streams WHERE id IN {gone}")
    assert faults(club) == {
        *(("chain", books.other, None), ("ledger", books.other, 2)),
        *(("chain", books.payment, None), ("ledger", books.payment, 3)),
    }
    assert failed_checks(club, books.other) == ["chain", "ledger"]


def test_a_partija_that_cannot_be_loaded_is_a_fault_and_the_audit_goes_on(club, books):
    as_superuser(
        club,
        f"""
        UPDATE events SET body = replace(body, 'card_played', 'card_burnt') WHERE stream = '{books.other}';
        DELETE FROM events WHERE stream = '{books.ruled}' AND seq = 100;
        UPDATE secrets SET body = replace(body, 'Cash', 'Gift') WHERE stream = '{books.payment}';
        """,
    )
    # A node that has yet to fold them refuses to, where one that has would serve what is stored.
    club.stop()
    club.start()
    assert club.admin.send("GET", f"/v1/partijas/{books.other}/record").status_code == 503
    assert {(check, stream) for check, stream, entry in faults(club) if entry is None} == {
        ("chain", books.other),
        ("chain", books.ruled),
        ("payment", books.payment),
    }
    assert failed_checks(club, books.other) == ["chain", "ledger"]


def test_edited_ledger_rows_fail_the_chain_their_events_and_a_checkpoint(club, books):
    club.sql("""
        UPDATE ledger_postings SET amount = amount + 1 - 2 * place WHERE number = 2 AND place < 2;
        UPDATE ledger_entries SET reverses = 2 WHERE number = 7
    """)
    assert faults(club, "--since", books.checkpoint) == {
        *(("ledger_chain", books.other, 2), ("ledger", books.other, 2), ("ledger", books.ruled, 7)),
        *(("balances", None, 2), ("balances", None, None), ("since", None, 8)),
    }
    assert failed_checks(club, books.other) == ["ledger"]


def test_edited_missing_and_invented_balances_are_found(club, books):
    club.sql(f"""
        UPDATE ledger_balances SET amount = amount + 1 WHERE account = '{books.a}';
        DELETE FROM ledger_balances WHERE account = '{books.b}';
        INSERT INTO ledger_balances VALUES ('house', 'JPY', 5, 99, '');
        UPDATE ledger_postings SET balance = 0 WHERE number = 4 AND account = 'house'
    """)
    found = audit(club)["faults"]
    assert [fault["check"] for fault in found] == ["balances"] * 4
    for words in (
        f"of {books.a} (EUR) is",
        f"of {books.b} (EUR) is missing",
        "no postings",
        "Entry 4 gives house",
    ):
        assert sum(words in fault["detail"] for fault in found) == 1


def test_entries_that_are_missing_or_posted_twice_are_found(club, books):
    club.sql("""
        DELETE FROM ledger_entries WHERE number = 2;
        UPDATE ledger_entries SET (stream, seq, kind) = (SELECT stream, seq, kind FROM ledger_entries WHERE number = 3)
        WHERE number = 4
    """)
    details = " ".join(fault["detail"] for fault in audit(club)["faults"])
    assert "Entry 3 follows entry 1" in details
    assert "The settlement that seq" in details
    assert "posts again what entry 3 has posted" in details
    assert failed_checks(club, books.other) == ["ledger"]


def test_a_partija_cannot_hide_from_the_audit_by_losing_its_stake(club, books):
    as_superuser(
        club,
        f"""
        UPDATE events SET body = regexp_replace(body, '"stake":[^}}]*.', '"stake":null') WHERE stream = '{books.other}';
        DELETE FROM ledger_entries WHERE number = 2
        """,
    )
    assert ("chain", books.other, None) in faults(club)


def test_an_emptied_ledger_is_not_mistaken_for_one_that_is_behind(club, books):
    club.sql("DELETE FROM ledger_entries; DELETE FROM ledger_postings; DELETE FROM ledger_balances")
    report = audit(club)
    assert (len(report["faults"]), report["behind"]) == (8, 0)


def test_a_rebuild_mends_edited_amounts_but_never_changes_a_hash(club, books):
    club.sql("UPDATE ledger_postings SET amount = 1; UPDATE ledger_balances SET amount = 2")
    assert club.run("rebuild", "ledger").returncode == 0
    assert faults(club, "--since", books.checkpoint) == set()

    as_superuser(club, "UPDATE events SET body = replace(body, '\"amount\":48', '\"amount\":84')")
    result = club.run("rebuild", "ledger")
    assert result.returncode == 2
    assert "entry 3 would change" in result.stderr
    assert club.sql("TABLE ledger_postings EXCEPT TABLE kept.ledger_postings") == []


def test_a_forged_checkpoint_and_an_untrusted_key_are_faults(club, books, tmp_path):
    saved = json.loads(books.checkpoint.read_text())
    (tmp_path / "forged.json").write_text(json.dumps(saved | {"at": "2020-01-01T00:00:00.000Z"}))
    assert faults(club, "--since", tmp_path / "forged.json", "--key", saved["key"].upper()) == {
        ("since", None, 8)
    }
    assert {check for check, _, _ in faults(club, "--key", os.urandom(32).hex())} == {"checkpoint", "receipt"}
