import pytest

from kingas_domain.timestamps import later
from tests.api.accounts.signing_in import WRONG, attempt, is_dead, link_code, sign_in
from tests.api.front.streams import stream
from tests.support.api import Caller, Partija, refusal
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def devices_of(player):
    return player.items(f"/v1/players/{player.id}/devices", limit=20)


def another_token(player):
    return Caller(player.server, player.post(f"/v1/players/{player.id}/tokens")["token"], player.id)


def test_a_player_revokes_one_device_or_all_the_others_on_every_node(nodes):
    first, second = nodes
    phone = first.player()
    made = second.anonymous.post(
        "/v1/sign-ins", {"code": link_code(phone)}, headers={"User-Agent": "Laptop/1"}
    )
    laptop, tablet = Caller(second, made["token"]), another_token(phone).on(second)
    assert not is_dead(laptop) and not is_dead(tablet)
    listed = {device["method"]: device for device in devices_of(phone)}
    assert {method: it["current"] for method, it in listed.items()} == {
        "sign_up": True,
        "link_code": False,
        "token": False,
    }
    assert listed["link_code"]["user_agent"] == "Laptop/1"

    stranger, code = first.player(), link_code(phone)
    for owner, answer in ((phone, (403, "forbidden")), (stranger, (404, "not_found"))):
        assert (
            refusal(stranger.send("DELETE", f"/v1/players/{owner.id}/devices/{listed['token']['id']}"))
            == answer
        )
    phone.delete(f"/v1/players/{phone.id}/devices/{listed['link_code']['id']}")
    eventually(lambda: is_dead(laptop))
    assert not is_dead(tablet) and refusal(attempt(first.anonymous, code=code)) == WRONG
    phone.delete(f"/v1/players/{phone.id}/devices")
    eventually(lambda: is_dead(tablet))
    assert [device["current"] for device in devices_of(phone)] == [True]


def test_a_revocation_leaves_other_players_cached_unless_the_chain_of_changes_is_broken(nodes):
    first, second = nodes
    revoked, bystander = first.player(), first.player().on(second)
    assert not is_dead(revoked.on(second)) and not is_dead(bystander)
    # With its row gone unannounced, the token works for just as long as it stays cached.
    first.sql("DELETE FROM tokens WHERE owner = %s", [bystander.id])
    revoked.delete(f"/v1/players/{revoked.id}/tokens")
    eventually(lambda: is_dead(revoked.on(second)))
    assert not is_dead(bystander)
    for path in ("tokens", "link-codes"):
        assert refusal(bystander.send("POST", f"/v1/players/{bystander.id}/{path}")) == (
            401,
            "unauthenticated",
        )
    first.sql("UPDATE identity_version SET version = gen_random_uuid()")
    eventually(lambda: is_dead(bystander))


def test_tokens_and_codes_without_end_only_replace_the_unused_ones_of_their_kind(nodes, clock):
    server = nodes[0]
    phone = server.player()
    maker, unused = another_token(phone), another_token(phone)
    clock.advance(seconds=1)
    newest = [another_token(maker) for _ in range(40)][-1]
    assert len(devices_of(phone)) == 1 + 32
    assert list(map(is_dead, (phone, maker, newest, unused))) == [False, False, False, True]
    codes = [link_code(phone) for _ in range(12)]
    assert server.sql("SELECT count(*) FROM link_codes WHERE player = %s", [phone.id]) == [(10,)]
    assert sign_in(server.anonymous, code=codes[-1]).id == phone.id


def test_use_is_noted_and_what_has_run_out_is_cleared(nodes, clock):
    server = nodes[0]
    player = server.player()
    (
        link_code(player),
        attempt(server.anonymous, code="wrong"),
        server.anonymous.post("/v1/passkey-challenges"),
    )
    clock.advance(hours=2)
    eventually(lambda: devices_of(player)[0]["last_used_at"] > later(server.now(), -60_000))
    left = "SELECT FROM link_codes UNION ALL SELECT FROM guesses UNION ALL SELECT FROM passkey_challenges"
    eventually(lambda: server.sql(f"SELECT count(*) FROM ({left}) AS rows") == [(0,)])


def test_a_key_expires_on_time_and_its_stream_closes(nodes, clock):
    server, expires_at = nodes[0], later(nodes[0].now(), 3_600_000)
    made = server.admin.post("/v1/keys", {"role": "arbiter", "name": "Guest", "expires_at": expires_at})
    key = Caller(server, made["token"])
    assert {
        "id": made["id"],
        "role": "arbiter",
        "name": "Guest",
        "expires_at": expires_at,
    } in server.admin.items("/v1/keys")
    with stream(key, Partija(server, [])) as messages:
        clock.advance_to(expires_at)
        assert is_dead(key)
        list(messages)
    assert made["id"] not in [listed["id"] for listed in server.admin.items("/v1/keys")]


@pytest.mark.parametrize(
    "at", ["2020-01-01T00:00:00Z", "2999-01-01T00:00:00", "9999-12-31T23:59:59-23:00", "soon"]
)
def test_an_expiry_is_a_time_with_a_zone_that_is_still_to_come(server, at):
    answer = server.admin.send("POST", "/v1/keys", {"role": "arbiter", "name": "Guest", "expires_at": at})
    assert refusal(answer) == (400, "malformed") and "expires_at" in answer.json()["detail"]
