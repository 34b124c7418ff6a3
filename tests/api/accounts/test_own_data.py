import subprocess

import pytest
import redis

from tests.api.accounts.authenticator import Authenticator
from tests.api.accounts.signing_in import PASSWORD, WRONG, attempt, link_code, put_password, sign_in
from tests.support.api import Partija, example_partija, refusal
from tests.support.programs import program
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def stored_and_logged(nodes):
    with redis.Redis.from_url(nodes[0].redis_url) as client:
        entries = [fields for key in client.scan_iter() for _, fields in client.xrange(key)]
    dump = subprocess.check_output([program("pg_dump"), nodes[0].database_url], text=True)
    return dump + repr(entries) + "".join(node.output() for node in nodes)


def test_a_new_name_shows_on_every_node(nodes):
    first, second = nodes
    partija = Partija(first)
    player, path = partija.players[0], f"/v1/players/{partija.players[0].id}/name"

    def shown():
        return player.on(second).get("/v1/me")["name"], player.on(second).get(partija.path)["seats"][0][
            "name"
        ]

    assert shown() == ("A", "A")
    assert refusal(player.send("PUT", path, {"name": "\u200b"})) == (400, "malformed")
    assert refusal(partija.players[1].send("PUT", path, {"name": "Kitas"})) == (403, "forbidden")
    assert player.send("PUT", path, {"name": "Austėja"}).status_code == 204
    eventually(lambda: shown() == ("Austėja", "Austėja"))


def test_the_download_has_all_that_is_the_players_and_no_secret(start_server, server):
    node = start_server(beside=server, timeouts={"ITEMS_AT_A_TIME": 1})
    partija = example_partija(node)
    player, winner = partija.players[1], partija.players[0]
    waiting = Partija(node, [player])
    put_password(player, player.id)
    phone = sign_in(node.anonymous, code=link_code(player))
    for deal, author in enumerate([player, player, winner], 1):
        author.post(f"{partija.path}/disputes", {"deal": deal, "reason": f"Look at deal {deal}"})
    paid = {"from": player.id, "to": winner.id, "amount": 8, "currency": "EUR", "reference": "Grynais"}
    node.admin.post("/v1/payments", paid)
    node.caught_up()

    answer = player.send("GET", f"/v1/players/{player.id}/data")
    data = answer.json()
    assert answer.headers["content-disposition"] == f'attachment; filename="kingas-{player.id}.json"'
    assert (data["account"]["login"], data["player"]["statistics"]["partijas"]) == (player.id, 1)
    assert sorted(device["method"] for device in data["devices"]) == ["link_code", "sign_up"]
    assert [listed["id"] for listed in data["partijas"]] == [waiting.id, partija.id]
    assert [it["text"] for it in data["texts"]] == ["Look at deal 1", "Look at deal 2"]
    assert [it["amount"] for it in data["balances"]] == [-40]
    assert [it["kind"] for it in data["ledger_entries"]] == ["settlement", "payment"]
    assert [it["reference"] for it in data["payments"]] == ["Grynais"]
    assert not any(secret in answer.text for secret in (player.token, phone.token, "argon2", waiting.invite))
    for stranger in (winner, node.admin):
        assert refusal(stranger.send("GET", f"/v1/players/{player.id}/data")) == (403, "forbidden")


def test_no_secret_is_ever_stored_or_logged_and_erasure_removes_every_credential(nodes):
    server, device = nodes[0], Authenticator()
    player, traces = server.player(), ["ieva.login", "chat-id-5521", "IevasPhone/7", device.id.hex()]
    body = {"login": "ieva.login", "password": PASSWORD}
    assert player.send("PUT", f"/v1/players/{player.id}/password", body, key="first").status_code == 204
    assert device.register(sign_in(server.anonymous, **body)).status_code == 201
    used, unused = link_code(player), link_code(player, server.admin)
    linked = sign_in(server.staff("frontend"), code=used, external_id="chat-id-5521")
    phone = server.anonymous.post("/v1/sign-ins", body, key="second", headers={"User-Agent": "IevasPhone/7"})
    attempt(server.anonymous, login="typed-in-the-wrong-field", password="almost-the-password")
    secrets = [PASSWORD, "typed-in-the-wrong-field", "almost-the-password", linked.token, phone["token"]]
    secrets += [spelled for code in (used, unused) for spelled in (code, code.replace("-", ""))]
    everything = stored_and_logged(nodes)
    assert [text for text in traces + secrets if text in everything] == traces
    assert server.sql("SELECT key FROM idempotency WHERE key IN ('first', 'second')") == []

    player.delete(f"/v1/players/{player.id}")
    everything = stored_and_logged(nodes)
    assert [text for text in traces if text in everything] == []
    for credentials in (body, {"code": unused}, {"passkey": device.get(server)}):
        assert refusal(attempt(server.anonymous, **credentials)) == WRONG
    assert refusal(server.admin.send("POST", f"/v1/players/{player.id}/link-codes")) == (404, "not_found")
    assert put_password(server.player(), "ieva.login").status_code == 204
