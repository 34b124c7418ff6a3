"""Web push, to a push service on loopback."""

import time
from contextlib import ExitStack

import pytest

from tests.api.accounts.signing_in import link_code, sign_in
from tests.api.front.streams import stream, until_view
from tests.api.notices.hearing import move, new_frontend, noticed, notices
from tests.support.api import Partija, example_partija, refusal
from tests.support.clubs import Club
from tests.support.pushing import PushService, vapid_claims
from tests.support.receiver import LOOPBACK
from tests.support.server import Server
from tests.support.timing import SHORT
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

QUICK = SHORT | {"IDLE_STEP_S": 0.02, "HOLD_S": 0.05}


@pytest.fixture(scope="module")
def server(stores):
    with Server(stores.new_database(), stores.redis_url, webhook_networks=LOOPBACK, timeouts=QUICK) as node:
        yield node


def path_of(player):
    return f"/v1/players/{player.id}/push-subscriptions"


@pytest.fixture
def phone():
    """Gives the push service of a new subscription, which is gone before the service is."""
    with ExitStack() as stack:

        def subscribe(player):
            service = stack.enter_context(PushService())
            service.id = player.post(path_of(player), service.subscription)["id"]
            stack.callback(player.server.sql, "DELETE FROM webhooks WHERE id = %s", [service.id])
            return service

        yield subscribe


def all_tried(server):
    noticed(server)
    waiting = """
        SELECT 1 FROM webhooks w JOIN notices n USING (reader) WHERE n.id > sent_id
        UNION ALL SELECT 1 FROM webhook_retries WHERE attempts = 0
    """
    eventually(lambda: not server.sql(waiting))


def test_a_turn_comes_encrypted_and_signed_and_a_newer_one_has_the_same_topic(server, phone):
    players = [server.player(name) for name in "ABCD"]
    service, partija = phone(players[1]), Partija(server, players, clock={"move_s": 3600})
    for _ in range(2):
        move(partija)
        partija.play(until=lambda view: view["to_move"] == 1)
        all_tried(server)
        assert service.pushed()[-1:] == notices(players[1], "your_turn")
    assert {it["type"] for it in service.pushed(2)} == {"your_turn"}
    [topic] = {it.headers["topic"] for it in service.got}
    headers = service.got[-1].headers
    assert len(topic) <= 32
    assert partija.id[:8] not in repr(service.got)
    assert (headers["content-encoding"], headers["urgency"]) == ("aes128gcm", "high")
    assert 3500 < int(headers["ttl"]) <= 3600 + 120
    claims = vapid_claims(headers["authorization"], server.anonymous.get("/v1/site")["push_key"])
    assert (claims["aud"], claims["sub"]) == (service.url.removesuffix("/hook"), "mailto:kingas@127.0.0.1")
    assert 0 < claims["exp"] - time.time() <= 24 * 3600

    other = Partija(server, players)
    other.play(until=lambda view: view["to_move"] == 1)
    all_tried(server)
    assert service.got[-1].headers["topic"] != topic


def test_a_sheet_and_another_players_dispute_are_pushed_and_what_can_wait_is_not(server, phone):
    club = Club(server)
    member, partija = club.members[1], example_partija(server, club.members)
    noticed(server)
    service = phone(member)
    club.owner.put(f"{club.path}/members/{member.id}", {"roles": ["auditor"]})
    member.post(f"{partija.path}/disputes", {"deal": 1, "reason": "A revoke"})
    theirs = club.owner.post(f"{partija.path}/disputes", {"deal": 2, "reason": "A revoke"})["id"]
    sheet = club.sheet(confirmed=False).rpartition("/")[2]
    all_tried(server)
    assert sorted((it["type"], it["dispute"] or it["sheet"]) for it in service.pushed()) == [
        ("dispute_opened", theirs),
        ("sheet_to_confirm", sheet),
    ]


def test_a_turn_is_held_for_as_long_as_its_table_is_open_at_any_node(start_server, clock, phone):
    settings = {
        "webhook_networks": LOOPBACK,
        "timeouts": QUICK | {"HOLD_S": 600, "LOOK_AT_HELD_EVERY_S": 0.02},
    }
    leader = start_server(clock=clock, **settings)
    partija = Partija(leader)
    mover, _ = partija.mover()
    noticed(leader)
    other = start_server(beside=leader, **settings)

    def held_for_s():
        [(seconds,)] = leader.sql(
            "SELECT extract(epoch FROM next_at - %s) FROM webhook_retries", [leader.now()]
        )
        return seconds

    with stream(mover.on(other), partija) as messages:
        until_view(messages)
        service = phone(mover)
        for _ in range(3):
            clock.advance(seconds=400)
            eventually(lambda: held_for_s() > 500)
        assert service.got == []
    eventually(lambda: clock.advance(seconds=601) or service.got)
    assert service.pushed() == notices(mover, "your_turn")


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_ends_when_the_push_service_says_so(server, phone, status):
    club = Club(server)
    gone, failing = phone(member := club.members[1]), phone(member)
    gone.answer, failing.answer = status, 500
    club.sheet(confirmed=False)
    eventually(lambda: [it["id"] for it in member.items(path_of(member))] == [failing.id])
    first, again, *_ = failing.pushed(2)
    assert (first, len(gone.got)) == (again, 1)


def test_a_subscription_ends_with_its_device_or_its_player_and_is_in_their_download(server, phone):
    player = server.player()
    second = sign_in(server.anonymous, code=link_code(player))
    kept, lost = phone(player), phone(second)
    assert player.post(path_of(player), kept.subscription)["id"] == kept.id
    listed = player.items(path_of(player), limit=1)
    assert [it["endpoint"] for it in listed] == [kept.url, lost.url]
    assert player.get(f"/v1/players/{player.id}/data")["push_subscriptions"] == listed
    player.delete(f"/v1/players/{player.id}/devices/{listed[1]['device']}")
    player.delete(f"{path_of(player)}/{phone(player).id}")
    assert player.items(path_of(player)) == listed[:1]
    player.delete(f"/v1/players/{player.id}")
    assert server.sql("SELECT id FROM webhooks WHERE reader = %s", [player.id]) == []


def test_only_the_player_subscribes_with_sound_keys_and_the_newest_twenty_are_kept(server, phone):
    player, frontend = server.player(), new_frontend(server)
    service, path = phone(player), path_of(player)
    body = service.subscription
    linked = sign_in(frontend, code=link_code(player), external_id="a")
    for caller in (stranger := server.player(), frontend, linked, server.admin):
        assert (
            refusal(caller.send("POST", path, body))
            == refusal(caller.send("GET", path))
            == (403, "forbidden")
        )
    assert refusal(stranger.send("DELETE", f"{path_of(stranger)}/{service.id}")) == (404, "not_found")
    for wrong in ({"p256dh": "B" + "A" * 86}, {"p256dh": "short"}, {"auth": "A" * 21}, {"auth": "!" * 22}):
        assert refusal(player.send("POST", path, body | {"keys": body["keys"] | wrong})) == (400, "malformed")
    assert "`endpoint`" in player.send("POST", path, body | {"endpoint": "push"}).json()["detail"]
    endpoints = [f"{service.url}/{number}" for number in range(21)]
    for endpoint in endpoints:
        player.post(path, body | {"endpoint": endpoint})
    assert [it["endpoint"] for it in player.items(path)] == endpoints[1:]


def test_the_key_outlasts_a_restore_and_loopback_is_refused_unless_it_is_listed(stores, start_server):
    first = start_server()
    key, player = first.anonymous.get("/v1/site")["push_key"], first.player()
    with PushService() as service:
        assert refusal(player.send("POST", path_of(player), service.subscription)) == (
            422,
            "address_not_public",
        )
    first.stop()
    restored = start_server(database_url=stores.new_database(copy_of=first.database_url))
    assert restored.anonymous.get("/v1/site")["push_key"] == key
    assert start_server(signing_key="ab" * 32).anonymous.get("/v1/site")["push_key"] != key
