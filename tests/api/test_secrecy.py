"""Two partijas that differ only in what a reader cannot see must look the same to that reader."""

import json
import re

import pytest
import redis

from kingas_domain.cards import PACK
from tests.support.api import Partija, example_partija, refusal
from tests.support.cases import EXAMPLE_MOVES, EXAMPLE_PACKS, FIRST_TURN, move_json
from tests.support.waiting import eventually

EVERY_MOVE = [move_json(word) for word in (*PACK, "pass", "cut:9", "name:S", "turn:S", "turn:highest")]
REFUSALS_OF_A_MOVE = {
    (401, "unauthenticated"),
    (403, "not_seated"),
    (409, "not_your_turn"),
    *(
        (422, code)
        for code in ("wrong_move", "card_not_held", "must_follow_suit", "must_trump", "does_not_fit")
    ),
}


def twins(server, deal, swap, moves):
    """The example, and a copy with two cards of one deal swapped and the packs after it reversed."""
    players = [server.player(name) for name in "ABCD"]
    changed = [list(pack) for pack in EXAMPLE_PACKS[:deal]] + [pack[::-1] for pack in EXAMPLE_PACKS[deal:]]
    one, other = map(changed[deal - 1].index, swap)
    changed[deal - 1][one], changed[deal - 1][other] = swap[1], swap[0]
    partijas = [
        Partija(server, players, arranged={"first_dealer": 0, "packs": packs}, visibility="public")
        for packs in (EXAMPLE_PACKS, changed)
    ]
    for partija in partijas:
        partija.seed_moves(EXAMPLE_MOVES[: FIRST_TURN[deal - 1]] + moves)
    server.caught_up()
    return partijas


def without_chance(text):
    """Ids, hashes, salts, signatures and times differ between any two partijas."""
    return re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "TIME", re.sub(r"[0-9a-f]{32,}", "HEX", text))


def all_it_can_learn(reader, partija, deal):
    view = partija.view()
    reads = [
        "",
        "/events?limit=1000",
        "/scoreboard",
        "/record",
        "/receipt",
        "/audit",
        f"/deals/{deal}",
        f"/deals/{deal}/analysis",
        "/deals/12",
    ]
    for seat in ("", *(f"seat={seat}" for seat in range(4))):
        reads += [
            f"/replay?deal={deal}&{seat}",
            f"/replay/{view['turn']}?{seat}",
            f"/replay/{view['turn'] + 1}?{seat}",
        ]
    responses = {read: reader.send("GET", partija.path + read) for read in reads}
    legal = reader.get(partija.path)["legal_moves"]
    for move in EVERY_MOVE:
        # In the rows a false pass would be accepted, and end the deal.
        if move not in legal and not (deal == 8 and legal and move["type"] == "pass"):
            response = reader.send("POST", f"{partija.path}/moves", {"turn": view["turn"], "move": move})
            assert refusal(response) in REFUSALS_OF_A_MOVE
            responses[json.dumps(move)] = response
    learned = {
        name: (response.status_code, without_chance(response.text)) for name, response in responses.items()
    }
    return learned | {"stream": without_chance(streamed(reader, partija))}


def streamed(reader, partija):
    text = ""
    with reader.server.http.stream("GET", f"{partija.path}/stream", headers=reader.headers) as response:
        for chunk in response.iter_text():
            text += chunk
            if "event: view" in text and text.endswith("\n\n"):
                return text
    raise AssertionError("the stream ended without a view")


@pytest.mark.parametrize(
    ("deal", "swap", "moves", "blind", "sighted"),
    [
        pytest.param(1, ("TC", "QS"), 4, (0, 1), 2, id="tricks"),
        pytest.param(7, ("7H", "8D"), 1, (2, 3), 0, id="count"),
        pytest.param(8, ("8H", "AH"), 2, (0, 3), 1, id="rows"),
        pytest.param(9, ("AS", "QS"), 0, (0, 1, 2, 3), None, id="the chooser's second packet"),
        pytest.param(9, ("AC", "QS"), 0, (0, 2, 3), 1, id="the chooser's first three"),
        pytest.param(9, ("TS", "QS"), 1, (0, 3), 1, id="a card that was not turned"),
    ],
)
def test_hidden_cards_make_no_difference_on_any_route_or_in_any_refusal(
    server, deal, swap, moves, blind, sighted
):
    first = FIRST_TURN[deal - 1]
    one, other = twins(server, deal, swap, EXAMPLE_MOVES[first : first + moves])
    readers = [one.players[seat] for seat in blind] + [
        server.admin,
        server.staff("arbiter"),
        server.anonymous,
    ]
    for reader in readers:
        assert all_it_can_learn(reader, one, deal) == all_it_can_learn(reader, other, deal)
    if sighted is not None:
        assert one.view(sighted)["deal"]["hand"] != other.view(sighted)["deal"]["hand"]
        holder = one.players[sighted]
        assert all_it_can_learn(holder, one, deal) != all_it_can_learn(holder, other, deal)


def test_the_chooser_sees_three_cards_and_nobody_else_any(server):
    partija = example_partija(server, moves=FIRST_TURN[8])
    deals = [partija.view(seat)["deal"] for seat in range(4)]
    assert [deal["hand"] for deal in deals] == [[], ["9H", "8D", "AC"], [], []]
    assert (deals[0]["phase"], deals[0]["cards_left"], deals[0]["turned"]) == ("trump", [0, 3, 0, 0], [])
    last_events = [player.items(f"{partija.path}/events")[-1] for player in partija.players]
    assert [event.get("private") for event in last_events] == [
        None,
        {"cards": ["AC", "8D", "9H"]},
        None,
        None,
    ]

    seen = partija.play_moves([move_json("turn:D")])["deal"]
    assert (seen["turned"], seen["trump"], seen["cards_left"]) == (["AS", "TD"], "D", [8] * 4)
    assert {"AS", "TD", "TS"} < set(seen["hand"])


def test_the_admin_sees_no_live_hand(server):
    partija = example_partija(server, moves=FIRST_TURN[1] + 1)
    deal = server.admin.get(partija.path)["deal"]
    assert (deal["hand"], deal["hands"]) == (None, None)
    assert refusal(server.admin.send("GET", f"{partija.path}/replay", deal=2, seat=0)) == (403, "forbidden")
    assert [f["view"]["deal"]["hands"] for f in server.admin.items(f"{partija.path}/replay", deal=2)] == [
        None,
        None,
    ]
    events = server.admin.get(f"{partija.path}/record")["events"]
    assert [event["data"]["deal"] for event in events if "secret" in event] == [1]


def test_no_secret_reaches_redis_or_the_log(server):
    partija = Partija(server)
    partija.play(until=lambda view: view["turn"] == 1)
    server.caught_up()
    stored = [
        json.loads(body) for (body,) in server.sql("SELECT body FROM secrets WHERE stream = %s", [partija.id])
    ]
    [opening], [dealing] = ([secret for secret in stored if name in secret] for name in ("seeds", "hands"))
    hidden = [*opening["seeds"][1:], opening["invite"], opening["salt"], dealing["salt"]]
    hidden += [player.token for player in partija.players] + [
        json.dumps(dealing["hands"][0], separators=(",", ":"))
    ]

    def carried():
        with redis.Redis.from_url(server.redis_url) as client:
            text = "".join(str(client.xrange(key)) for key in client.scan_iter("kingas:*"))
        return partija.view()["hash"] in text and text

    everything = eventually(carried) + server.output()
    assert [secret for secret in hidden if secret in everything] == []
