import pytest

from tests.support.api import Partija, example_partija, refusal
from tests.support.cases import EXAMPLE, EXAMPLE_MOVES, FIRST_TURN, move_json


def attempt(player, partija, turn, word):
    return player.send("POST", f"{partija.path}/moves", {"turn": turn, "move": move_json(word)})


def test_refusals_come_in_their_order_and_change_nothing(server):
    partija = example_partija(server, moves=1, visibility="public")
    a, _, c, _ = partija.players
    before = partija.view()
    assert refusal(attempt(server.anonymous, partija, 1, "8D")) == (401, "unauthenticated")
    assert refusal(attempt(server.player(), partija, 9, "pass")) == (403, "not_seated")
    assert refusal(attempt(server.admin, partija, 1, "8D")) == (403, "not_seated")
    assert refusal(attempt(a, partija, 0, "pass")) == (409, "stale_turn")
    assert refusal(attempt(c, partija, 2, "8D")) == (409, "stale_turn")
    assert refusal(attempt(a, partija, 1, "pass")) == (409, "not_your_turn")
    for word in ("pass", "cut:5", "name:S", "turn:highest"):
        assert refusal(attempt(c, partija, 1, word)) == (422, "wrong_move")
    assert refusal(attempt(c, partija, 1, "AS")) == (422, "card_not_held")
    assert refusal(attempt(c, partija, 1, "TC")) == (422, "must_follow_suit")
    assert partija.view() == before


@pytest.mark.parametrize("clock", [None, {"move_s": 30}])
def test_a_table_that_is_not_in_play_takes_no_move(server, clock):
    partija = Partija(server, [server.player()], clock=clock)
    assert refusal(attempt(partija.players[0], partija, 0, "cut:5")) == (409, "not_playing")
    assert refusal(attempt(server.player(), partija, 0, "cut:5")) == (404, "not_found")


def test_a_retry_gets_the_first_answer_however_late(server):
    partija = example_partija(server, moves=31)
    player, _ = partija.mover()
    first = attempt(player, partija, 31, "AC").json()
    caused = [event for event in player.items(f"{partija.path}/events") if event["seq"] > first["seq"] - 5]
    assert [event["type"] for event in caused] == [
        "card_played",
        "trick_taken",
        "deal_scored",
        "deal_started",
        "cards_dealt",
    ]
    assert (first["replayed"], first["hash"]) == (False, caused[-1]["hash"])
    assert first["view"]["previous_deal"]["scores"] == EXAMPLE["deals"][0]["scores"]
    assert first["view"]["previous_deal"]["last_move"] == {
        "seat": first["view"]["you"],
        "move": move_json("AC"),
    }

    end = partija.seed_moves(EXAMPLE_MOVES[32:]).view()
    again = attempt(player, partija, 31, "ac").json()
    assert again == first | {"replayed": True, "view": player.get(partija.path)}
    assert again["view"]["seq"] == end["seq"]
    someone_else = next(other for other in partija.players if other is not player)
    assert refusal(attempt(someone_else, partija, 31, "AC")) == (409, "stale_turn")
    assert refusal(attempt(player, partija, end["turn"], "AC")) == (409, "not_playing")


def test_cards_are_read_in_any_spelling_and_written_in_one(server):
    partija = example_partija(server, moves=7)
    view = attempt(partija.mover()[0], partija, 7, "10d").json()["view"]
    assert view["deal"]["last_trick"]["cards"][-1]["card"] == "TD"


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"turn": "0", "move": move_json("7D")}, "turn"),
        ({"turn": -1, "move": move_json("7D")}, "turn"),
        ({"turn": 0}, "move"),
        ({"turn": 0, "move": move_json("7D"), "seat": 1}, "seat"),
        ({"turn": 0, "move": {"type": "play", "card": "7D", "x": 1}}, "`x`"),
        ({"turn": 0, "move": move_json("6D")}, "card"),
        ({"turn": 0, "move": move_json("7ſ")}, "card"),
        ({"turn": 0, "move": move_json("cut:32")}, "at"),
        ({"turn": 0, "move": move_json("name:X")}, "suit"),
        ({"turn": 0, "move": {"type": "resign"}}, "resign"),
        (b'{"turn": 0', "not JSON"),
    ],
)
def test_a_malformed_move_is_400_and_names_the_cause(server, body, named):
    partija = example_partija(server, moves=0)
    response = partija.players[1].send("POST", f"{partija.path}/moves", body)
    assert refusal(response) == (400, "malformed")
    assert named in response.json()["detail"]


def test_the_view_shows_the_count_and_the_rows(server):
    partija = example_partija(server, moves=FIRST_TURN[6] + 3)
    deal = partija.view()["deal"]
    laid = [{"seat": 3, "card": "9D"}, {"seat": 0, "card": "JH"}, {"seat": 1, "card": "TH"}]
    assert (deal["count"], deal["trick"], deal["rows"]) == ({"total": 12, "cards": laid}, [], None)

    deal = partija.seed_moves(EXAMPLE_MOVES[FIRST_TURN[6] + 3 : FIRST_TURN[7] + 7]).view()["deal"]
    rows = {
        "S": {"low": "T", "high": "K"},
        "H": None,
        "D": {"low": "J", "high": "J"},
        "C": {"low": "J", "high": "Q"},
    }
    assert (deal["rows"], deal["count"], deal["trick"]) == (rows, None, [])


@pytest.mark.parametrize("rule", ["penalise", "refuse"])
def test_a_false_pass_follows_the_house_rule(server, rule):
    partija = example_partija(server, moves=FIRST_TURN[7], rules={"false_pass": rule})
    player, view = partija.mover()
    assert move_json("pass") not in view["legal_moves"]
    assert refusal(attempt(player, partija, view["turn"], "QH")) == (422, "does_not_fit")
    response = attempt(player, partija, view["turn"], "pass")
    if rule == "refuse":
        assert refusal(response) == (422, "must_lay")
    else:
        charges = response.json()["view"]["previous_deal"]["charges"]
        assert charges == [{"seat": 0, "points": -8, "reason": "false_pass", "turn": view["turn"]}]


def test_a_shuffled_partija_begins_with_the_cut_and_plays_to_the_end(server):
    partija = Partija(server, rules={"last_trick_penalty": True})
    _, view = partija.mover()
    assert (view["deal"]["phase"], view["deal"]["hand"]) == ("cut", [])
    assert view["to_move"] == (view["deal"]["dealer"] + 3) % 4
    assert view["legal_moves"] == [{"type": "cut", "at": at} for at in range(1, 32)]
    end = partija.play()
    assert (end["status"], end["to_move"], end["deal"]["phase"], len(end["scores"])) == (
        "finished",
        None,
        "scored",
        12,
    )
    assert (end["settlement"]["amounts"], end["settlement"]["currency"]) == ([0] * 4, None)
