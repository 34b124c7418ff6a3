import re

import pytest

from tests.support.api import EURO_CENT, Partija, refusal
from tests.support.cases import EXAMPLE_ARRANGED, EXAMPLE_PACKS


def test_a_new_table_has_the_defaults_and_seats_nobody(server):
    response = server.player().send("POST", "/v1/partijas")
    view = response.json()
    assert response.status_code == 201
    assert re.fullmatch(r"[\w-]{22}", view["invite"])
    expected = {
        "status": "open",
        "seq": 1,
        "turn": 0,
        "you": None,
        "rules": {"last_trick_penalty": False, "false_pass": "penalise"},
        "stake": None,
        "clock": None,
        "visibility": "private",
        "dispute_window_s": 3 * 86_400,
        "shuffle": "committed",
        "seats": [None] * 4,
        "deal": None,
        "legal_moves": [],
        "totals": [0] * 4,
    }
    assert {member: view[member] for member in expected} == expected


def test_a_stake_brings_a_clock_an_invite_and_no_bots(server):
    partija = Partija(server, [], stake={"per_point": 5, "currency": "jpy"}, visibility="public")
    view = partija.view()
    assert (view["stake"], view["clock"]) == (
        {"per_point": 5, "currency": "JPY"},
        {"move_s": 30, "reserve_s": 120},
    )
    assert refusal(partija.opener.send("POST", f"{partija.path}/bots")) == (422, "no_bots_for_stakes")
    assert refusal(server.player().send("POST", f"{partija.path}/seats")) == (403, "forbidden")
    assert server.player().post(f"{partija.path}/seats", {"invite": partija.invite})["you"] == 0


def test_a_private_table_is_404_without_its_invite(server):
    partija, stranger = Partija(server, [server.player()], stake=EURO_CENT), server.player()
    for read in (
        "",
        "/events",
        "/stream",
        "/scoreboard",
        "/replay",
        "/replay/0",
        "/deals/1",
        "/record",
        "/receipt",
    ):
        for caller in (stranger, server.anonymous, server.staff("frontend")):
            assert refusal(caller.send("GET", partija.path + read)) == (404, "not_found")
    assert refusal(stranger.send("GET", partija.path, invite="ž" * 22)) == (404, "not_found")
    assert refusal(stranger.send("POST", f"{partija.path}/seats", {"invite": "x" * 22})) == (404, "not_found")
    assert server.anonymous.get(partija.path, invite=partija.invite)["stake"] == EURO_CENT


def test_an_invite_shows_nothing_once_play_has_started(server):
    partija, late = Partija(server), server.player()
    assert refusal(late.send("GET", partija.path, invite=partija.invite)) == (404, "not_found")
    assert refusal(late.send("POST", f"{partija.path}/seats", {"invite": partija.invite})) == (
        409,
        "table_full",
    )


def test_sitting_again_is_200_and_leaving_frees_the_seat(server):
    a, b = server.player(), server.player()
    partija = Partija(server, [a], visibility="public")
    seats = f"{partija.path}/seats"
    assert [b.send("POST", seats, {"seat": 2}).status_code for _ in range(2)] == [201, 200]
    assert refusal(a.send("DELETE", f"{seats}/2")) == (403, "forbidden")
    assert a.post(f"{partija.path}/bots")["seats"][1] == {
        "player": None,
        "name": None,
        "bot": True,
        "reserve_ms": None,
    }
    assert refusal(b.send("POST", f"{partija.path}/bots")) == (403, "forbidden")
    assert refusal(b.send("DELETE", f"{seats}/1")) == (403, "forbidden")
    b.delete(f"{seats}/2")
    a.delete(f"{seats}/1")
    assert [seat and seat["player"] for seat in partija.view()["seats"]] == [a.id, None, None, None]


def test_only_an_open_table_can_be_left_or_cancelled(server):
    playing, waiting = Partija(server), Partija(server, [server.player(), server.player()])
    assert refusal(playing.opener.send("DELETE", playing.path)) == (409, "not_open")
    assert refusal(playing.opener.send("DELETE", f"{playing.path}/seats/0")) == (409, "not_open")
    assert refusal(waiting.players[1].send("DELETE", waiting.path)) == (403, "forbidden")
    waiting.opener.delete(waiting.path)
    assert waiting.view()["status"] == "cancelled"
    sitting = server.player().send("POST", f"{waiting.path}/seats", {"invite": waiting.invite})
    assert refusal(sitting) == (409, "not_open")


@pytest.mark.parametrize(
    ("role", "shuffled", "arranged"),
    [
        ("player", 201, 403),
        ("frontend", 201, 403),
        ("arbiter", 403, 201),
        ("auditor", 403, 403),
        ("admin", 201, 201),
    ],
)
def test_who_may_open_which_table(server, role, shuffled, arranged):
    caller = server.player() if role == "player" else server.staff(role)
    bodies = ({}, {"arranged": EXAMPLE_ARRANGED})
    assert [caller.send("POST", "/v1/partijas", body).status_code for body in bodies] == [shuffled, arranged]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"steak": EURO_CENT}, "steak"),
        ({"rules": {"false_pass": "ignore"}}, "false_pass"),
        ({"stake": {"per_point": 0, "currency": "EUR"}}, "per_point"),
        ({"stake": {"per_point": 1.5, "currency": "EUR"}}, "per_point"),
        ({"stake": {"per_point": 1, "currency": "ABC"}}, "ABC"),
        ({"arranged": {"first_dealer": 0, "packs": EXAMPLE_PACKS[:11]}}, "packs"),
        ({"arranged": {"first_dealer": 0, "packs": [["AS"] * 32, *EXAMPLE_PACKS[1:]]}}, "Pack 1"),
    ],
)
def test_bad_terms_are_400_and_name_the_cause(server, body, named):
    response = server.admin.send("POST", "/v1/partijas", body)
    assert refusal(response) == (400, "malformed")
    assert named in response.json()["detail"]


@pytest.mark.parametrize("entropy", ["a" * 65, "ž", "a b", "abc\n"])
def test_entropy_outside_its_alphabet_is_refused(server, entropy):
    partija = Partija(server, [], visibility="public")
    assert refusal(server.player().send("POST", f"{partija.path}/seats", {"entropy": entropy})) == (
        400,
        "malformed",
    )


def test_an_idempotency_key_belongs_to_one_caller_path_and_body(server, second_server):
    a, b = server.player(), server.player()
    first = a.post("/v1/partijas", {"visibility": "public"}, key="k")
    assert a.on(second_server).post("/v1/partijas", b'{ "visibility" : "public" }', key="k") == first
    assert b.post("/v1/partijas", {"visibility": "public"}, key="k")["id"] != first["id"]
    bots = f"/v1/partijas/{first['id']}/bots"
    assert refusal(a.send("POST", "/v1/partijas", {}, key="k")) == (422, "idempotency_mismatch")
    assert refusal(a.send("POST", bots, key="k")) == (422, "idempotency_mismatch")
    assert [sum(map(bool, a.post(bots, key=key)["seats"])) for key in ("one", "one", "two")] == [1, 1, 2]


def test_unknown_routes_methods_and_ids_are_problems_too(server):
    assert refusal(server.admin.send("GET", "/v1/nothing")) == (404, "not_found")
    assert refusal(server.admin.send("PUT", "/v1/partijas")) == (405, "method_not_allowed")
    assert refusal(server.admin.send("GET", "/v1/partijas/%00")) == (404, "not_found")
    assert refusal(server.admin.send("GET", "/v1/partijas", colour="red")) == (400, "malformed")


def test_the_invitation_is_for_the_opener_the_seats_and_its_holders(server):
    host, guest, stranger = server.player(), server.player(), server.player()
    partija = Partija(server, [guest], opener=host, visibility="public", stake=EURO_CENT)
    path, waiting = f"{partija.path}/invitation", {"invite": partija.invite, "status": "open"}
    assert host.get(path) == guest.get(path) == server.anonymous.get(path, invite=partija.invite) == waiting
    assert refusal(stranger.send("GET", path)) == (404, "not_found")
    assert refusal(stranger.send("GET", path, invite="x" * 22)) == (404, "not_found")

    server.caught_up()
    lists = [who.items("/v1/partijas", mine="true") for who in (host, guest, stranger, server.anonymous)]
    assert [[item["id"] for item in items] for items in lists] == [[partija.id], [partija.id], [], []]
    host.delete(partija.path)
    assert stranger.get(path, invite=partija.invite)["status"] == "cancelled"
