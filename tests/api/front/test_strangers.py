"""What one careless or ill-meaning caller sends must cost the others nothing."""

import asyncio
import gc
import json

import pytest

from kingas_domain.partija.commands import LeaveSeat, TakeSeat
from kingas_domain.partija.seating import MOST_SEATING_EVENTS
from kingas_server import policy
from kingas_server.accounts import lookups
from kingas_server.http.request_log import REFUSALS_IN_A_BURST
from tests.api.front.streams import stream
from tests.support.api import Caller, Partija, refusal
from tests.support.offline import OfflinePartija
from tests.support.seeding import store
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def test_a_stranger_who_keeps_leaving_is_shut_out_and_the_table_goes_on(server):
    partija, stranger = Partija(server, [server.player()], visibility="public"), server.player()
    for _ in range(policy.tables.MOST_TIMES_SEATED):
        stranger.post(f"{partija.path}/seats", {"seat": 1})
        stranger.delete(f"{partija.path}/seats/1")
    assert refusal(stranger.send("POST", f"{partija.path}/seats", {})) == (409, "too_many")
    assert [server.player().post(f"{partija.path}/seats", {})["status"] for _ in range(3)][-1] == "playing"


def test_many_strangers_leave_room_for_the_invited(server):
    crowded = OfflinePartija(seed=499, players=(), visibility="public")
    for n in range(policy.tables.MOST_LEAVINGS_WITHOUT_INVITE):
        crowded.do(TakeSeat(f"stranger-{n}", 0))
        crowded.do(LeaveSeat(0, f"stranger-{n}"))
    assert crowded.head.seq < MOST_SEATING_EVENTS - 100
    seats, player = f"/v1/partijas/{store(server, crowded)}/seats", server.player()
    assert refusal(player.send("POST", seats, {})) == (409, "too_many")
    assert player.post(seats, {"invite": crowded.state.secret.invite})["you"] == 0


def test_the_rules_still_take_one_player_499_times_as_older_records_may_have_it():
    partija = OfflinePartija(players=())
    for _ in range(499):
        partija.do(TakeSeat("stranger", 0))
        partija.do(LeaveSeat(0, "stranger"))
    assert partija.head.seq == 999


@pytest.mark.parametrize(
    ("path", "body", "member"),
    [
        ("/v1/payments", '{"from":"house","to":"x","currency":"EUR","amount":1,"amount":999}', "amount"),
        ("/v1/partijas", '{"stake":{"per_point":1,"per_point":9,"currency":"EUR"}}', "per_point"),
        ("/v1/players", r'{"name":"A","n\u0061me":"B"}', "name"),
        ("/v1/players", r'{"name":"A","name":"\u003a"}', "name"),
        ("/v1/partijas/abc/moves", '{"turn":0,"turn":0,"move":{"type":"cut","at":5}}', "turn"),
        ("/v1/partijas/abc/moves", '{"turn":0,"move":{"type":"cut","at":5,"at":6}}', "at"),
    ],
)
def test_a_member_given_twice_is_refused_by_name(server, path, body, member):
    answer = server.admin.send("POST", path, body.encode())
    assert refusal(answer) == (400, "malformed")
    assert f"`{member}` is given twice" in answer.json()["detail"]


def test_text_that_only_looks_like_a_second_member_is_taken(server):
    assert server.admin.post("/v1/players", {"name": 'a","name":"b'})["name"] == 'a","name":"b'


def test_head_answers_as_get_does_without_the_body(server):
    partija = Partija(server, [])
    for path in ("/health/ready", "/", "/v1/me", "/v1/nothing", "/v1/ledger/entries?format=csv"):
        head, get = (server.admin.send(method, path) for method in ("HEAD", "GET"))
        assert (head.status_code, head.content) == (get.status_code, b"")
        assert head.headers["content-type"] == get.headers["content-type"]
    assert server.anonymous.send("HEAD", "/v1/me").status_code == 401
    assert server.admin.send("HEAD", f"{partija.path}/moves").status_code == 405
    # More than the streams that a caller may have open, so each must have ended.
    assert {server.admin.send("HEAD", f"{partija.path}/stream").status_code for _ in range(40)} == {200}


def test_false_tokens_shut_out_no_true_credential_from_their_address(server, start_server):
    partija = Partija(server, [server.player()])
    ticket, newcomer = partija.opener.post(f"{partija.path}/tickets")["ticket"], server.player()
    node = start_server(beside=server, rate_limit=0.01)
    assert [Caller(node, f"false-{n}").send("GET", "/v1/me").status_code for n in range(55)][-1] == 429
    assert node.anonymous.send("GET", f"{partija.path}/stream", ticket="u0.0").status_code == 429
    assert newcomer.on(node).get("/v1/me")["id"] == newcomer.id
    assert [node.anonymous.send("GET", "/v1/signing-keys").status_code for _ in range(5)] == [200] * 4 + [429]
    with stream(node.anonymous, partija, ticket=ticket) as messages:
        assert next(messages).kind == "event"


def test_a_crowd_that_comes_one_by_one_shares_its_queries(monkeypatch):
    monkeypatch.setattr(lookups, "LOOKUPS_A_SECOND", 1)
    queries = []

    async def find_all(keys):
        queries.append(keys)
        return {key: -key for key in keys}

    async def crowd():
        found = lookups.Lookups(find_all)
        return await asyncio.gather(*map(found.find, range(300)))

    assert asyncio.run(crowd()) == [-key for key in range(300)]
    assert list(map(len, queries)) == [1] * lookups.BURST + [300 - lookups.BURST]


def test_an_outage_that_nobody_waits_for_any_more_is_not_logged_as_a_bug(monkeypatch, caplog):
    monkeypatch.setattr(lookups, "MOST_QUERIES_AT_ONCE", 0)

    async def hang_up():
        asked = asyncio.Event()

        async def find_all(keys):
            asked.set()
            raise ConnectionError

        waiting = asyncio.create_task(lookups.Lookups(find_all).find("key"))
        await asyncio.sleep(0)
        waiting.cancel()
        await asked.wait()

    asyncio.run(hang_up())
    gc.collect()
    assert "never retrieved" not in caplog.text


def test_a_flood_of_false_credentials_shares_few_queries_and_a_true_one_is_still_found():
    queries = []

    async def find_all(keys):
        queries.append(keys)
        await asyncio.sleep(0)
        return {key: "Ona" for key in keys if key == "true"}

    async def flood():
        found = lookups.Lookups(find_all)
        assert await found.find("true") == "Ona"
        assert (await asyncio.gather(*map(found.find, [*range(300), "true"])))[-2:] == [None, "Ona"]
        assert len(queries) == 1 + lookups.MOST_QUERIES_AT_ONCE + 1
        for _ in range(300):
            found.missed()
        await asyncio.gather(*map(found.find, range(3)))
        assert queries[-1] == [0, 1, 2]

    asyncio.run(flood())


def test_a_flood_of_unknown_paths_gets_few_lines_which_count_the_rest_and_hide_nothing_else(
    start_server, server
):
    node, sent = start_server(beside=server, timeouts={"REFUSALS_A_SECOND": 2}), 0

    def ask():
        nonlocal sent
        sent += 1
        node.anonymous.send("GET", f"/no/such/{sent}")

    def lines(status):
        return [json.loads(line) for line in node.output().splitlines() if f'"status":{status}' in line]

    for _ in range(3 * REFUSALS_IN_A_BURST):
        ask()
    node.anonymous.send("GET", "/v1/me")
    assert len(lines(401)) == 1
    assert len(lines(404)) < 2 * REFUSALS_IN_A_BURST
    eventually(lambda: ask() or sum(1 + line.get("omitted", 0) for line in lines(404)) == sent)
