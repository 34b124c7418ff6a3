import json
import socket

import jsonschema_rs
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.api import Caller, Partija
from tests.support.clubs import Club
from tests.support.sockets import Socket, socket_of
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def close_code(open_socket):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            open_socket.receive()
    return closed.value.rcvd.code


def players_of(frontend, count=4):
    made = [frontend.post("/v1/players", {"name": f"P{number}"}) for number in range(count)]
    return [Caller(frontend.server, player["token"], player["id"]) for player in made]


def test_a_socket_gives_what_http_gives_and_its_messages_are_those_described(server, second_server):
    partija = Partija(server).seed_play(until=lambda state: state.turn == 3)
    mover, view = partija.mover()
    move, seen = {"partija": partija.id, "turn": 3, "move": view["legal_moves"][0]}, []
    with socket_of(mover.on(second_server)) as live:
        live.send("follow", partija=partija.id, after=2)
        seen += (caught_up := live.until("view"))
        assert [it["event"] for it in caught_up[:-1]] == mover.items(f"{partija.path}/events", after=2)
        assert caught_up[-1] == {"type": "view", "partija": partija.id, "view": view}

        live.send("move", id="one", **move)
        seen += live.until("view")
        if "answer" not in [it["type"] for it in seen]:
            seen += live.until("answer")
        [answer] = [it for it in seen if it["type"] == "answer"]
        assert (answer["id"], answer["answer"]["replayed"]) == ("one", False)
        assert [it["event"]["seq"] for it in seen if it["type"] == "event"] == list(
            range(3, answer["answer"]["seq"] + 1)
        )

        live.send("unfollow", partija=partija.id)
        live.send("move", id=2, **move)
        again = mover.post(f"{partija.path}/moves", {"turn": 3, "move": move["move"]})
        assert live.receive() == {"type": "answer", "id": 2, "answer": again}

        partija.play(until=lambda view: view["turn"] == 5)
        live.send("move", id=3, **move | {"turn": 99})
        seen.append(live.receive())
        over_http = mover.send("POST", f"{partija.path}/moves", {"turn": 99, "move": move["move"]})
        assert seen[-1] == {"type": "problem", "id": 3, "problem": over_http.json()}

    document = server.anonymous.get("/asyncapi.json")
    described = document["channels"]["socket"]["messages"]
    assert document["asyncapi"] == "3.0.0"
    for message in (*seen, {"type": "hello", "token": "t"}, {"type": "move", "id": 1, **move}):
        schema = described[message["type"]]["payload"] | {"components": document["components"]}
        validator = jsonschema_rs.Draft7Validator(schema)
        validator.validate(message)
        assert not validator.is_valid(message | {"type": "other"})


@pytest.mark.parametrize(
    ("text", "id", "cause"),
    [
        ("{", None, "not JSON"),
        ('{"type": "dance", "id": 7}', 7, "dance"),
        ('{"type": "move", "id": "a", "partija": "x", "turn": "3", "move": {"type": "pass"}}', "a", "turn"),
        ('{"type": "follow", "partija": "x\\u0000"}', None, "partija"),
        ('{"type": "follow", "partija": "x", "after": 1, "after": 2}', None, "after"),
    ],
)
def test_a_bad_message_is_refused_with_its_cause_and_the_socket_lives_on(server, text, id, cause):
    with socket_of(server.player()) as live:
        live.connection.send(text)
        refused = live.receive()
        assert (refused["id"], refused["problem"]["code"]) == (id, "malformed")
        assert cause in refused["problem"]["detail"]
        live.send("follow", partija="nothing")
        assert live.refusal() == (404, "not_found")


def test_a_socket_without_a_good_hello_or_with_a_huge_message_is_closed(server):
    for first, refusal in (
        ({"type": "hello", "token": "kg_wrong"}, (401, "unauthenticated")),
        ({"type": "follow", "partija": "x"}, (400, "malformed")),
    ):
        with Socket(server.url, hello=False) as live:
            live.send(**first)
            assert (live.refusal(), close_code(live)) == (refusal, 1008)
    with socket_of(server.player()) as live:
        live.connection.send(" " * (64 * 1024 + 1))
        assert close_code(live) == 1009
    with pytest.raises(InvalidStatus, match="404"):
        connect(server.url.replace("http", "ws") + "/v1/sockets", proxy=None)
    assert "kg_wrong" not in server.output()


def test_nobody_but_the_seat_gets_its_cards(server):
    frontend, other = server.staff("frontend", "cards"), server.staff("frontend", "another")
    players = players_of(frontend)
    partija = Partija(server, players, opener=frontend, visibility="public")
    partija.seed_play(until=lambda state: state.turn == 2)
    for onlooker in (server.anonymous, server.admin, frontend):
        with socket_of(onlooker) as live:
            live.send("follow", partija=partija.id)
            *events, last = live.until("view")
            assert last["view"]["deal"]["hand"] is None
            assert not [it for it in events if "private" in it["event"]]
    for impostor in (other, players[1], server.admin):
        with socket_of(impostor) as live:
            live.send("follow", partija=partija.id, player=players[0].id)
            assert live.receive()["problem"]["code"] == "forbidden"
            live.send("move", id=1, partija=partija.id, player=players[0].id, turn=2, move={"type": "pass"})
            assert live.refusal() == (403, "forbidden")
    with socket_of(frontend) as live:
        live.send("follow", partija=partija.id, player=players[2].id)
        last = live.until("view")[-1]
        assert (last["player"], last["view"]) == (players[2].id, partija.view(2))


def test_a_revocation_closes_the_socket_and_an_unlinking_ends_what_was_followed_for_that_player(
    server, second_server
):
    club = Club(server)
    key = club.owner.post(f"{club.path}/keys", {"name": "chat"})
    frontend, b = Caller(second_server, key["token"]), club.members[1]
    frontend.post(
        "/v1/sign-ins",
        {"code": b.post(f"/v1/players/{b.id}/link-codes", {"allow": ["seats"]})["code"], "external_id": "b"},
    )
    inside, outside = Partija(server, club.members, club=club.id), Partija(server, club.members)
    with socket_of(frontend) as live:
        live.send("follow", partija=outside.id, player=b.id)
        assert live.receive()["problem"]["code"] == "not_found"
        live.send("follow", partija=inside.id, player=b.id)
        assert live.until("view")[-1]["view"]["you"] == 1

        [link] = b.get(f"/v1/players/{b.id}/account")["frontends"]
        b.delete(f"/v1/players/{b.id}/frontends", name=link["name"])
        ended = live.receive()
        assert (ended["problem"]["code"], ended["partija"], ended["player"]) == ("forbidden", inside.id, b.id)

        club.owner.delete(f"{club.path}/keys/{key['id']}")
        assert (live.refusal(), close_code(live)) == ((401, "unauthenticated"), 1008)


def test_moves_are_rate_limited_sockets_are_counted_and_a_stop_closes_them(start_server, server):
    node = start_server(beside=server, rate_limit=1, streams_per_caller=1)
    player = server.player().on(node)
    with socket_of(player) as live:
        with Socket(node.url, hello=False) as second:
            second.send("hello", token=player.token)
            assert (second.refusal(), close_code(second)) == ((429, "too_many_streams"), 1013)
        for number in range(6):
            live.send("move", id=number, partija="x", turn=0, move={"type": "pass"})
        limited = [it for it in (live.receive() for _ in range(6)) if it["problem"]["code"] == "rate_limited"]
        assert limited
        assert limited[0]["retry_after_s"] == 1
        assert node.stop() == 0
        assert close_code(live) == 1012
    assert '"level":"error"' not in node.output()


def test_a_socket_that_says_nothing_or_reads_nothing_is_dropped(start_server, server):
    node = start_server(beside=server, timeouts={"HELLO_WITHIN_S": 0.2, "STALL_S": 1})
    with Socket(node.url, hello=False) as silent:
        assert (silent.refusal(), close_code(silent)) == ((400, "malformed"), 1008)

    tables = [Partija(server, visibility="public").seed_play() for _ in range(3)]
    raw = socket.socket()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    raw.connect(("127.0.0.1", node.port))
    with Socket(node.url, sock=raw, max_queue=1) as deaf:
        for table in tables:
            deaf.send("follow", partija=table.id)
        eventually(lambda: node.metrics()["kingas_open_streams"] == 4)
        eventually(lambda: node.metrics()["kingas_open_streams"] == 0)


class Bot:
    """A frontend that plays every seat of its tables. Only `cursors` outlives a socket."""

    def __init__(self, frontend, tables, last_turn):
        self.frontend, self.tables, self.last_turn = frontend, tables, last_turn
        self.cursors = {(table.id, player.id): 0 for table in tables for player in table.players}
        self.done, self.turns_seen = set(), set()

    def serve(self, most_answers=None):
        answers = 0
        # A ping would wait behind thousands of messages, and time out on a busy machine.
        with socket_of(self.frontend, max_queue=None, ping_interval=None) as live:
            for (partija, player), cursor in self.cursors.items():
                live.send("follow", partija=partija, player=player, after=cursor)
            while len(self.done) < len(self.cursors) and answers != most_answers:
                match message := live.receive():
                    case {"type": "event", "partija": partija, "player": player, "event": event}:
                        assert event["seq"] == self.cursors[partija, player] + 1
                        self.cursors[partija, player] = event["seq"]
                    case {"type": "view", "partija": partija, "player": player, "view": view}:
                        if view["turn"] == self.last_turn:
                            self.done.add((partija, player))
                        elif view["legal_moves"]:
                            self.turns_seen.add((partija, view["turn"]))
                            move = {"turn": view["turn"], "move": view["legal_moves"][0]}
                            live.send("move", id=0, partija=partija, player=player, **move)
                    case _:
                        assert message["type"] == "answer", json.dumps(message)
                        answers += 1
            # No goodbye, as when a process is killed.
            live.connection.socket.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize("count", [40, pytest.param(1000, marks=pytest.mark.slow)])
def test_one_frontend_serves_many_tables_over_one_socket_is_killed_resumes_and_misses_no_turn(
    start_server, count
):
    server = start_server()
    frontend = server.staff("frontend")
    players = players_of(frontend, 20)
    tables = [Partija(server, (players * 2)[number % 20 :][:4], opener=frontend) for number in range(count)]
    bot = Bot(frontend, tables, last_turn=6)
    bot.serve(most_answers=2 * count)
    assert len(bot.turns_seen) < 6 * count
    bot.serve()
    assert bot.turns_seen == {(table.id, turn) for table in tables for turn in range(6)}
    heads = dict(server.sql("SELECT id, seq FROM streams"))
    assert all(cursor == heads[partija] for (partija, _), cursor in bot.cursors.items())
    eventually(lambda: server.metrics()["kingas_open_streams"] == 0)


def test_tables_that_are_followed_at_once_are_each_current_and_a_damaged_one_fails_alone(start_server):
    server = start_server()
    stale, fresh, damaged, *cold = tables = [Partija(server) for _ in range(6)]
    server.sql(f"SET session_replication_role = replica; DELETE FROM secrets WHERE stream = '{damaged.id}'")
    other = start_server(beside=server)
    for table in (stale, fresh):
        server.admin.on(other).get(table.path)
    stale.play(until=lambda view: view["turn"] == 1)
    with socket_of(server.admin.on(other)) as live:
        for partija in ["nothing", *(table.id for table in tables)]:
            live.send("follow", partija=partija, after=10**6)
        got = {it["partija"]: it for it in (live.receive() for _ in range(1 + len(tables)))}
    assert [got[it]["problem"]["code"] for it in ("nothing", damaged.id)] == ["not_found", "unknown_event"]
    for table in (stale, fresh, *cold):
        assert got[table.id]["view"] == server.admin.get(table.path)
