import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest
import redis

from kingas_domain import read_record, verify
from tests.support.api import Caller, Partija, example_partija, refusal
from tests.support.programs import program
from tests.support.waiting import eventually


def sign_up(caller, **body):
    made = caller.post("/v1/players", {"name": "Ona"} | body)
    return Caller(caller.server, made["token"], made["id"])


def is_dead(caller):
    return caller.send("GET", "/v1/me").status_code == 401


def dump(server):
    return subprocess.check_output([program("pg_dump"), server.database_url])


def test_anyone_can_sign_up_and_the_token_is_stored_only_as_a_hash(server):
    player = sign_up(server.anonymous)
    assert player.get("/v1/me") == {"id": player.id, "role": "player", "name": "Ona"}
    [(digest, row)] = server.sql("SELECT digest, tokens::text FROM tokens WHERE owner = %s", [player.id])
    assert digest == sha256(player.token.encode()).digest()
    assert player.token not in row


def test_a_known_external_id_gives_the_same_player_and_a_new_token_also_in_a_race(server, second_server):
    frontend, body = server.staff("frontend", "racing"), {"name": "Ona", "external_id": "42"}
    with ThreadPoolExecutor(8) as pool:
        nodes = [server, second_server] * 4
        answers = list(pool.map(lambda node: frontend.on(node).send("POST", "/v1/players", body), nodes))
    assert sorted(answer.status_code for answer in answers) == [200] * 7 + [201]
    tokens = {answer.json()["token"] for answer in answers}
    assert len(tokens) == 8
    assert {Caller(server, token).get("/v1/me")["id"] for token in tokens} == {answers[0].json()["id"]}


def test_a_frontends_new_key_keeps_its_players_and_partijas_and_another_frontend_gets_neither(server):
    old, rival = server.staff("frontend", "club"), server.staff("frontend", "rival")
    player, partija = sign_up(old, external_id="7"), Partija(server, [], opener=old)
    new = server.staff("frontend", "club")
    server.admin.delete(f"/v1/keys/{old.id}")
    server.caught_up()
    assert is_dead(old) and not is_dead(player)
    assert sign_up(new, external_id="7").id == player.id != sign_up(rival, external_id="7").id
    assert [listed["id"] for listed in new.items("/v1/partijas") if listed["visibility"] == "private"] == [
        partija.id
    ]
    assert new.post(f"/v1/players/{player.id}/tokens")["id"] == player.id
    assert refusal(rival.send("GET", partija.path)) == (404, "not_found")
    for method, path in (("POST", "/tokens"), ("DELETE", "/tokens"), ("DELETE", "")):
        assert refusal(rival.send(method, f"/v1/players/{player.id}{path}")) == (403, "forbidden")


def test_only_a_frontend_may_give_an_external_id(server):
    for caller in (server.anonymous, server.player(), server.admin):
        assert refusal(caller.send("POST", "/v1/players", {"name": "Ona", "external_id": "1"})) == (
            403,
            "forbidden",
        )


def test_a_second_device_takes_the_same_seat_and_revoking_ends_both_on_every_node(server, second_server):
    partija = Partija(server)
    phone, tokens = partija.players[2], f"/v1/players/{partija.players[2].id}/tokens"
    laptop = Caller(second_server, phone.post(tokens)["token"])
    assert laptop.get(partija.path)["you"] == 2
    # An admin who could make a player's token could see that player's hand.
    for stranger in (partija.players[0], server.admin, server.staff("arbiter")):
        assert refusal(stranger.send("POST", tokens)) == (403, "forbidden")
    server.admin.delete(tokens)
    assert is_dead(phone)
    eventually(lambda: is_dead(laptop), within_s=5)
    assert not is_dead(partija.players[0])


def test_with_sign_up_closed_only_frontends_and_admins_make_players(start_server, server):
    closed = start_server(beside=server, signup="closed")
    member, body = sign_up(closed.staff("frontend"), external_id="1"), {"name": "Jonas"}
    assert not is_dead(sign_up(closed.admin))
    assert refusal(closed.anonymous.send("POST", "/v1/players", body)) == (401, "unauthenticated")
    assert refusal(member.send("POST", "/v1/players", body)) == (403, "forbidden")
    for path in ("/v1/leaderboard", f"/v1/players/{member.id}"):
        assert refusal(closed.anonymous.send("GET", path)) == (401, "unauthenticated")
        assert member.send("GET", path).status_code == 200


# An auditor changes nothing. These admit the role, and then only hand out a ticket or demand a seat.
FOR_ANY_READER_OR_SEAT = {
    "create_ticket",
    "make_move",
    "mark_away",
    "come_back",
    "ask_to_end",
    "bind_key",
    "withdraw_vote",
    "join_rematch",
    # These two only read the file that they are sent.
    "preview_bank_statement",
    "read_first_rows",
}


def test_each_operation_turns_away_the_roles_that_the_schema_does_not_name(server, document):
    callers = {role: server.staff(role) for role in ("frontend", "arbiter", "auditor")}
    callers |= {"anonymous": server.anonymous, "player": server.player(), "admin": server.admin}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            if method != "get":
                assert (
                    "auditor" not in operation["x-roles"]
                    or operation["operationId"] in FOR_ANY_READER_OR_SEAT
                )
            for role in callers.keys() - operation["x-roles"]:
                answer = callers[role].send(method.upper(), re.sub(r"\{\w+\}", "1", path))
                assert refusal(answer) == (
                    (401, "unauthenticated") if role == "anonymous" else (403, "forbidden")
                )


def test_keys_are_listed_without_their_tokens_until_they_are_revoked(server):
    key = server.staff("arbiter", "Teisėja")
    listed = {"id": key.id, "role": "arbiter", "name": "Teisėja"}
    assert listed in server.admin.items("/v1/keys", limit=2)
    server.admin.delete(f"/v1/keys/{key.id}")
    assert is_dead(key)
    assert listed not in server.admin.items("/v1/keys")
    assert refusal(server.admin.send("DELETE", "/v1/keys/nobody")) == (404, "not_found")


def test_after_erasure_the_name_is_nowhere_in_postgres_or_redis_and_the_chain_still_holds(start_server):
    traces = name, external_id, reason = "Ieva Ištrintoji", "member-no-7731", "Ieva saw a revoke"
    server = start_server()
    other, frontend = start_server(beside=server), server.staff("frontend")
    ieva = sign_up(frontend, name=name, external_id=external_id)
    partija = Partija(
        server, [ieva, *(server.player() for _ in range(3))], opener=frontend, visibility="public"
    )
    partija.seed_play()
    dispute = ieva.post(f"{partija.path}/disputes", {"deal": 1, "reason": reason}, key="first")
    server.admin.post(f"/v1/disputes/{dispute['id']}/ruling", {"outcome": "dismissed", "reason": "None"})
    server.caught_up()
    paths = [partija.path, *(f"{partija.path}/{part}" for part in ("record", "scoreboard", "replay/5"))]
    paths += ["/v1/partijas", "/v1/leaderboard", f"/v1/players/{ieva.id}", "/v1/disputes"]

    def shown():
        answers = [node.admin.send("GET", path) for node in (server, other) for path in paths]
        assert all(answer.is_success for answer in answers)
        return "".join(answer.text for answer in answers)

    assert name in shown() and reason in shown()
    assert all(trace.encode() in dump(server) for trace in traces)
    head = partija.view()["hash"]

    for _ in range(2):
        frontend.delete(f"/v1/players/{ieva.id}")

    eventually(lambda: is_dead(ieva.on(other)) and not any(trace in shown() for trace in traces), within_s=5)
    with redis.Redis.from_url(server.redis_url) as client:
        entries = [fields for key in client.scan_iter() for _, fields in client.xrange(key)]
    in_redis = b"".join(value for fields in entries for value in fields.values())
    assert partija.id.encode() in in_redis
    stored = dump(server) + in_redis + server.output().encode()
    assert [trace for trace in traces if trace.encode() in stored] == []
    assert server.admin.get(f"/v1/players/{ieva.id}")["name"] is None
    assert partija.view()["hash"] == head
    assert verify(read_record(server.admin.send("GET", f"{partija.path}/record").content)).ok
    assert refusal(frontend.send("POST", f"/v1/players/{ieva.id}/tokens")) == (404, "not_found")
    assert sign_up(frontend, external_id=external_id).id != ieva.id


@pytest.mark.parametrize("bots", [0, 3])
def test_a_player_at_a_table_cannot_be_erased_even_by_force(server, bots):
    player = server.player()
    Partija(server, [player], bots=bots)
    assert refusal(player.send("DELETE", f"/v1/players/{player.id}")) == (409, "still_playing")
    assert refusal(server.admin.send("DELETE", f"/v1/players/{player.id}", force=True)) == (
        409,
        "still_playing",
    )
    assert not is_dead(player)


def test_a_player_who_has_left_their_seat_can_erase_themselves_which_cancels_their_own_table(server):
    player = server.player()
    own, other = Partija(server, [player]), Partija(server, [server.player(), player])
    player.delete(f"{own.path}/seats/0")
    player.delete(f"{other.path}/seats/1")
    player.delete(f"/v1/players/{player.id}")
    assert [server.admin.get(table.path)["status"] for table in (own, other)] == ["cancelled", "open"]
    assert is_dead(player)


def test_a_balance_stops_an_erasure_until_it_is_paid_for_good_or_an_admin_forces_it(server):
    winner, loser, third, _ = example_partija(server).players
    for player in (winner, loser):
        assert refusal(player.send("DELETE", f"/v1/players/{player.id}")) == (409, "balance_outstanding")
    assert refusal(loser.send("DELETE", f"/v1/players/{loser.id}", force=True)) == (
        409,
        "balance_outstanding",
    )
    assert refusal(server.admin.send("DELETE", f"/v1/players/{third.id}")) == (409, "balance_outstanding")
    server.admin.post("/v1/payments", {"from": loser.id, "to": winner.id, "amount": 48, "currency": "EUR"})
    assert refusal(loser.send("DELETE", f"/v1/players/{loser.id}")) == (409, "money_contestable")
    server.admin.delete(f"/v1/players/{loser.id}", force=True)
    server.admin.delete(f"/v1/players/{third.id}", force=True)
    assert is_dead(loser) and is_dead(third)
    assert [row["amount"] for row in server.admin.items("/v1/ledger/balances", player=third.id)] == [-20]
