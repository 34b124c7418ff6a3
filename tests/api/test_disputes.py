from functools import partial

import pytest

from tests.support.api import example_partija, refusal
from tests.support.cases import EXAMPLE_MOVES, FIRST_TURN
from tests.support.racing import at_once

KING_TO_B = {"outcome": "adjusted", "scores": [0, -8, 0, 0], "reason": "B had the king"}
DISMISS = {"outcome": "dismissed", "reason": "Nothing in it"}
VOID = {"outcome": "void", "reason": "A marked pack"}


@pytest.fixture(scope="module")
def arbiter(server):
    return server.staff("arbiter")


def dispute(caller, partija, deal, **more):
    return caller.post(f"{partija.path}/disputes", {"deal": deal, "reason": "Nutrūko ryšys"} | more)


def ruling_path(opened):
    return f"/v1/disputes/{opened['id']}/ruling"


def test_a_ruling_makes_a_new_settlement_and_leaves_the_play_as_it_was(server, arbiter):
    partija = example_partija(server)
    a, first = partija.players[0], partija.view()["settlement"]
    frames = a.items(f"{partija.path}/replay")
    opened = dispute(a, partija, 6, turn=FIRST_TURN[5] + 13)
    assert (opened["status"], opened["ruling"], opened["opened_by"]) == ("open", None, a.id)
    assert partija.view()["settlement"]["open_disputes"] == 1

    preview = arbiter.send("POST", ruling_path(opened), KING_TO_B, preview="true")
    assert (preview.status_code, a.get(f"/v1/disputes/{opened['id']}")) == (200, opened)
    ruled = arbiter.post(ruling_path(opened), KING_TO_B)
    assert ruled["amount_changes"] == preview.json()["amount_changes"] == [32, -32, 0, 0]
    assert ruled["settlement"] == preview.json()["settlement"] == partija.view()["settlement"]
    assert (ruled["settlement"]["revision"], ruled["settlement"]["amounts"]) == (2, [88, -80, -20, 12])
    assert ruled["settlement"]["contestable_until"] == first["contestable_until"]
    assert ruled["dispute"] == a.get(f"/v1/disputes/{opened['id']}")

    deal = a.get(f"{partija.path}/deals/6")
    assert (deal["scores"], deal["ruled_scores"]) == ([-8, 0, 0, 0], [0, -8, 0, 0])
    assert a.items(f"{partija.path}/replay") == frames
    server.caught_up()
    board = a.get(f"{partija.path}/scoreboard")
    assert (board["scores"][5], board["settlement"]) == ([0, -8, 0, 0], ruled["settlement"])


def test_a_ruling_during_play_is_part_of_the_first_settlement(server, arbiter):
    partija = example_partija(server, moves=FIRST_TURN[6] + 2)
    path = ruling_path(dispute(partija.players[0], partija, 6))
    for ruled in (arbiter.post(path, KING_TO_B, preview=True), arbiter.post(path, KING_TO_B)):
        assert (ruled["settlement"], ruled["amount_changes"]) == (None, [32, -32, 0, 0])
    partija.seed_moves(EXAMPLE_MOVES[FIRST_TURN[6] + 2 : -1])
    settlement = partija.play_moves(EXAMPLE_MOVES[-1:])["settlement"]
    assert (settlement["revision"], settlement["amounts"]) == (1, [88, -80, -20, 12])


def test_players_may_dispute_until_the_window_closes_and_an_arbiter_after_that(start_server, clock):
    server = start_server(clock=clock)
    partija = example_partija(server, dispute_window_s=14 * 86_400)
    clock.advance(days=13, hours=23)
    assert dispute(partija.players[0], partija, 1)["status"] == "open"
    clock.advance(hours=1)
    late = partija.players[1].send("POST", f"{partija.path}/disputes", {"deal": 1, "reason": "r"})
    assert refusal(late) == (409, "window_closed")
    assert dispute(server.staff("arbiter"), partija, 1)["status"] == "open"


def test_who_may_dispute_what(server, arbiter):
    partija = example_partija(server, moves=FIRST_TURN[1] + 1, visibility="public")
    a, b = partija.players[:2]

    def attempt(caller, **body):
        return refusal(caller.send("POST", f"{partija.path}/disputes", {"deal": 1, "reason": "r"} | body))

    assert attempt(a, deal=2) == attempt(arbiter, deal=3) == (409, "not_scored")
    assert attempt(server.player()) == (403, "not_seated")
    assert attempt(server.staff("auditor")) == (403, "forbidden")
    assert attempt(a, turn=32) == (422, "turn_not_in_deal")
    assert attempt(a, reason=" ") == attempt(a, reason="a\0") == attempt(a, deal=13) == (400, "malformed")
    opened = dispute(a, partija, 1)
    assert attempt(a) == (409, "already_open")
    assert dispute(b, partija, 1)["id"] != opened["id"]
    assert refusal(a.send("POST", ruling_path(opened), DISMISS)) == (403, "forbidden")
    in_play = dispute(arbiter, partija, 2)
    assert refusal(arbiter.send("POST", ruling_path(in_play), KING_TO_B)) == (409, "not_scored")
    assert refusal(arbiter.send("POST", ruling_path(opened), DISMISS | {"scores": [0] * 4})) == (
        400,
        "malformed",
    )


def test_a_reason_is_hidden_from_other_seats_during_play_whatever_the_ruling(server, arbiter):
    partija = example_partija(server, moves=FIRST_TURN[1])
    a, b = partija.players[:2]
    opened = dispute(a, partija, 1, reason="I hold the ace of hearts")

    def places_with_it(reader):
        paths = (
            f"/v1/disputes/{opened['id']}",
            f"/v1/disputes?partija={partija.id}",
            f"{partija.path}/record",
        )
        return sum(
            "ace of hearts" in reader.send("GET", path).text for path in (*paths, f"{partija.path}/events")
        )

    assert [places_with_it(reader) for reader in (a, arbiter, b, server.player())] == [3, 3, 0, 0]
    arbiter.post(ruling_path(opened), DISMISS)
    assert (places_with_it(b), b.get(f"/v1/disputes/{opened['id']}")["ruling"]["reason"]) == (
        0,
        DISMISS["reason"],
    )
    waiting = dispute(a, partija, 1, reason="And the king")
    partija.seed_play()
    # The list learns from the scoreboards that play is over.
    server.caught_up()
    assert [places_with_it(reader) for reader in (b, server.player())] == [3, 0]
    assert b.get(f"/v1/disputes/{waiting['id']}")["reason"] == "And the king"


def test_the_queue_holds_what_the_caller_may_read_at_once(server, arbiter):
    one, other = (example_partija(server, moves=FIRST_TURN[1]) for _ in range(2))
    first, second, third = (
        dispute(one.players[0], one, 1),
        dispute(one.players[1], one, 1),
        dispute(arbiter, other, 1),
    )
    arbiter.post(ruling_path(first), DISMISS)

    def ids(caller, **query):
        return [item["id"] for item in caller.items("/v1/disputes", **query)]

    assert ids(one.players[3], limit=1) == ids(arbiter, partija=one.id) == [first["id"], second["id"]]
    assert ids(arbiter, status="open")[-2:] == [second["id"], third["id"]]
    assert ids(one.players[3], status="ruled") == [first["id"]]
    assert ids(one.players[3], partija=other.id) == []


def test_a_void_ends_play_and_leaves_only_dismissal(server, arbiter):
    partija = example_partija(server, moves=FIRST_TURN[1] + 1)
    player, view = partija.mover()
    remaining = dispute(player, partija, 1)
    arbiter.post(ruling_path(dispute(arbiter, partija, 2)), VOID)
    assert (partija.view()["status"], partija.view()["to_move"]) == ("void", None)
    move = {"turn": view["turn"], "move": view["legal_moves"][0]}
    assert refusal(player.send("POST", f"{partija.path}/moves", move)) == (409, "not_playing")
    assert all(frame["view"]["deal"]["hands"] for frame in player.items(f"{partija.path}/replay", deal=2))
    for ruling in (KING_TO_B, VOID):
        assert refusal(arbiter.send("POST", ruling_path(remaining), ruling)) == (409, "already_void")
    assert arbiter.post(ruling_path(remaining), DISMISS)["dispute"]["status"] == "ruled"


def test_two_rulings_racing_give_one(server, second_server, arbiter):
    partija = example_partija(server, moves=FIRST_TURN[1])
    path = ruling_path(dispute(partija.players[0], partija, 1))
    responses = at_once(
        [
            partial(arbiter.send, "POST", path, KING_TO_B),
            partial(arbiter.on(second_server).send, "POST", path, VOID),
        ]
    )
    assert [refusal(response) for response in responses if response.status_code != 201] == [
        (409, "already_ruled")
    ]
    assert [event["type"] for event in arbiter.items(f"{partija.path}/events")].count("dispute_ruled") == 1


def test_a_repeated_dispute_or_ruling_gives_the_first_answer(server, arbiter):
    partija = example_partija(server)
    body, a = {"deal": 6, "reason": "r"}, partija.players[0]
    opened, again = at_once([partial(a.post, f"{partija.path}/disputes", body, key="d")] * 2)
    assert opened == again
    ruled = arbiter.post(ruling_path(opened), KING_TO_B, key=opened["id"])
    arbiter.post(ruling_path(dispute(arbiter, partija, 1)), VOID)
    assert arbiter.post(ruling_path(opened), KING_TO_B, key=opened["id"]) == ruled
