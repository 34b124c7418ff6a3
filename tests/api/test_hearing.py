"""Statements in a dispute, answers to them, and withdrawals."""

import pytest

from kingas_domain import read_record, verify
from tests.support.api import example_partija, refusal
from tests.support.cases import EXAMPLE_MOVES, FIRST_TURN
from tests.support.clubs import Club

DISMISS = {"outcome": "dismissed", "reason": "Nothing in it"}


def dispute(caller, path, reason="The line dropped"):
    return "/v1/disputes/" + caller.post(f"{path}/disputes", {"deal": 1, "reason": reason})["id"]


def texts(server, reader, partija, path):
    """The remarks that a reader gets. The dispute, the list and the record must agree, and the log hold none."""
    server.caught_up()
    found = reader.get(path)
    assert found in reader.items("/v1/disputes", partija=partija.id)
    shown = [remark["text"] for remark in found["remarks"]]
    record = reader.send("GET", f"{partija.path}/record")
    assert verify(read_record(record.content)).ok
    added = [event for event in record.json()["events"] if event["type"] == "remark_added"]
    assert [event.get("secret", {}).get("reason") for event in added] == shown
    assert "I hold" not in str(reader.items(f"{partija.path}/events"))
    return shown


def test_no_remark_reaches_another_seat_during_play_not_even_by_a_ruling(server):
    partija = example_partija(server, moves=FIRST_TURN[1] + 2, visibility="public")
    (a, b, c, _), stranger = partija.players, server.player()
    path = dispute(a, partija.path)
    for _ in range(2):
        a.post(f"{path}/remarks", {"text": "I hold the ace"}, key="once")
    b.post(f"{path}/remarks", {"text": "I hold the king"})
    assert texts(server, server.admin, partija, path) == ["I hold the ace", "I hold the king"]
    server.admin.post(f"{path}/ruling", DISMISS)
    assert texts(server, b, partija, path) == [None, "I hold the king"]
    assert texts(server, c, partija, path) == texts(server, stranger, partija, path) == [None, None]
    assert refusal(a.send("POST", f"{path}/remarks", {"text": "Late"})) == (409, "already_ruled")
    assert refusal(a.send("DELETE", path)) == (409, "already_ruled")
    partija.seed_moves(EXAMPLE_MOVES[FIRST_TURN[1] + 2 :])
    assert texts(server, stranger, partija, path) == ["I hold the ace", "I hold the king"]


def test_withdrawing_a_dispute_in_play_opens_no_text(server):
    partija = example_partija(server, moves=FIRST_TURN[1] + 2)
    a, b, *_ = partija.players
    path = dispute(a, partija.path, "I hold the queen")
    a.post(f"{path}/remarks", {"text": "I hold the ace"})
    a.delete(path)
    assert (texts(server, b, partija, path), b.get(path)["reason"]) == ([None], None)
    assert "I hold" not in b.send("GET", f"{partija.path}/record").text


@pytest.mark.slow
def test_after_play_the_seats_read_what_is_neither_withdrawn_nor_erased(server):
    partija = example_partija(server, visibility="public", stake=None)
    (a, b, c, _), stranger = partija.players, server.player()
    path = dispute(a, partija.path)
    for author, text in ((a, "One"), (a, "Two"), (b, "Three")):
        author.post(f"{path}/remarks", {"text": text})
    assert refusal(stranger.send("POST", f"{path}/remarks", {"text": "Me too"})) == (403, "not_seated")
    assert refusal(a.send("POST", f"{path}/remarks", {"text": " "})) == (400, "malformed")
    assert (
        refusal(b.send("DELETE", f"{path}/remarks/1"))
        == refusal(b.send("DELETE", path))
        == (403, "forbidden")
    )
    assert refusal(a.send("DELETE", f"{path}/remarks/4")) == (404, "not_found")
    for _ in range(2):
        a.delete(f"{path}/remarks/1")
    assert texts(server, c, partija, path) == [None, "Two", "Three"]
    assert texts(server, stranger, partija, path) == [None] * 3
    b.delete(f"/v1/players/{b.id}")
    assert texts(server, server.admin, partija, path) == ["One", "Two", None]


@pytest.mark.slow
def test_a_withdrawn_dispute_no_longer_keeps_money_contestable(server):
    partija = example_partija(server)
    a = partija.players[0]
    path = dispute(a, partija.path)

    def contestable_for_ever():
        server.caught_up()
        [(until,)] = server.sql("SELECT contestable_until FROM ledger_postings WHERE account = %s", [a.id])
        return until.startswith("9999")

    assert contestable_for_ever()
    for _ in range(2):
        a.delete(path)
    assert not contestable_for_ever()
    assert a.get(f"{partija.path}/scoreboard")["settlement"] == partija.view()["settlement"]
    assert partija.view()["settlement"]["open_disputes"] == 0
    assert [len(a.items("/v1/disputes", status=it)) for it in ("open", "ruled", "withdrawn")] == [0, 0, 1]
    assert refusal(server.admin.send("POST", f"{path}/ruling", DISMISS)) == (409, "already_withdrawn")
    assert dispute(a, partija.path) != path
    server.caught_up()
    assert server.admin.get(f"{partija.path}/audit")["ok"]


@pytest.mark.slow
def test_a_sheets_dispute_is_heard_and_audited_alike(server):
    club = Club(server)
    (a, b, *_), sheet = club.members, club.sheet()
    path = dispute(b, sheet)
    b.post(f"{path}/remarks", {"text": "One"})
    a.post(f"{path}/remarks", {"text": "Two"})
    b.delete(f"{path}/remarks/1")
    b.delete(path)
    assert [remark["text"] for remark in a.get(path)["remarks"]] == [None, "Two"]
    server.caught_up()
    assert a.get(sheet)["open_disputes"] == 0
    assert [check["ok"] for check in server.admin.get(f"{sheet}/audit")["checks"]] == [True, True]
