from base64 import b64decode
from contextlib import ExitStack
from functools import partial

import pytest
import redis
from standardwebhooks import Webhook, WebhookVerificationError

from kingas_domain.timestamps import to_ms
from kingas_server.webhooks.webhooks import MOST_WEBHOOKS
from tests.api.accounts.signing_in import link_code, sign_in
from tests.api.notices.hearing import move, new_frontend, noticed, notices, players_of
from tests.support.api import Caller, Partija, refusal
from tests.support.clubs import Club
from tests.support.receiver import LOOPBACK, Receiver
from tests.support.server import Server
from tests.support.timing import SHORT
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

QUICK = SHORT | {"IDLE_STEP_S": 0.02, "LOCK_POLL_S": 0.05}


@pytest.fixture(scope="module")
def server(stores):
    with Server(stores.new_database(), stores.redis_url, webhook_networks=LOOPBACK, timeouts=QUICK) as node:
        yield node


@pytest.fixture
def hook():
    """Gives a receiver with a webhook, whose `path` and `secret` it has. The webhook is gone before it is."""
    with ExitStack() as stack:

        def make(frontend, *types, answer=204):
            receiver = stack.enter_context(Receiver())
            receiver.answer = answer
            made = frontend.send("POST", "/v1/webhooks", {"url": receiver.url, "types": types or None})
            assert made.status_code == 201
            receiver.path, receiver.secret = f"/v1/webhooks/{made.json()['id']}", made.json()["secret"]
            stack.callback(frontend.server.sql, "DELETE FROM webhooks WHERE id = %s", [made.json()["id"]])
            return receiver

        yield make


def failures(frontend, receiver):
    return frontend.items(f"{receiver.path}/failures")


def all_tried(server, receiver):
    noticed(server)
    waiting = "SELECT 1 FROM webhooks w JOIN notices n USING (reader) WHERE w.url = %s AND n.id > sent_id"
    eventually(lambda: not server.sql(waiting, [receiver.url]))


def test_each_notice_of_the_wanted_types_comes_signed_and_a_rebuild_sends_nothing(server, hook):
    frontend = new_frontend(server)
    everything, only_turns = hook(frontend), hook(frontend, "your_turn")
    partija = Partija(server, players_of(frontend))
    verified = [Webhook(everything.secret).verify(it.body, it.headers) for it in everything.wait_for(5)]
    told = notices(frontend)
    assert sorted(verified, key=lambda notice: notice["id"]) == told
    assert all(it.headers["webhook-id"] == it.notice["id"] for it in everything.got)
    [turn] = only_turns.wait_for()
    with pytest.raises(WebhookVerificationError):
        Webhook(everything.secret).verify(turn.body, turn.headers)

    assert server.run("rebuild").returncode == 0
    assert notices(frontend) == told
    move(partija)
    everything.wait_for(turn=1)
    only_turns.wait_for(turn=1)
    assert (len(everything.got), len(only_turns.got)) == (6, 2)

    with redis.Redis.from_url(server.redis_url) as client:
        seen = repr([client.xrange(key) for key in client.scan_iter()]) + server.output()
    seen += repr(frontend.items("/v1/webhooks"))
    spelled = everything.secret.removeprefix("whsec_")
    assert spelled not in seen
    assert b64decode(spelled).hex() not in seen


def test_a_new_webhook_starts_with_the_open_turns_and_no_history(server, hook):
    frontend = new_frontend(server)
    partija = Partija(server, players_of(frontend))
    noticed(server)
    receiver = hook(frontend)
    receiver.wait_for(turn=0)
    move(partija)
    assert [it.notice["turn"] for it in receiver.wait_for(2)] == [0, 1]


def test_after_a_new_secret_both_sign_for_a_while(server, hook):
    frontend = new_frontend(server)
    receiver = hook(frontend, "your_turn")
    second, third = (frontend.post(f"{receiver.path}/secret")["secret"] for _ in range(2))
    Partija(server, players_of(frontend))
    [delivery] = receiver.wait_for()
    for secret in (second, third):
        assert Webhook(secret).verify(delivery.body, delivery.headers) == delivery.notice
    with pytest.raises(WebhookVerificationError):
        Webhook(receiver.secret).verify(delivery.body, delivery.headers)


def test_a_hanging_receiver_holds_up_no_move_and_no_other_receiver(server, hook):
    frontend = new_frontend(server)
    hanging, healthy = hook(frontend), hook(frontend)
    hanging.answering.clear()
    partija = Partija(server, players_of(frontend))
    hanging.wait_for(5)
    for turn in (1, 2, 3):
        move(partija)
        healthy.wait_for(turn=turn)
    assert (len(hanging.got), failures(frontend, hanging)) == (5, [])
    hanging.answering.set()
    assert [it.notice["turn"] for it in hanging.wait_for(6)[5:]] == [3]


def test_retries_back_off_for_a_day_and_a_failure_can_be_sent_again(start_server, clock, hook):
    server = start_server(clock=clock, webhook_networks=LOOPBACK, timeouts=QUICK | {"FIRST_RETRY_S": 100})
    frontend = new_frontend(server)
    receiver = hook(frontend, "partija_started", answer=503)
    frontend.post(f"{receiver.path}/secret")
    Partija(server, players_of(frontend, "A"), bots=3)

    def failure(attempts):
        return eventually(lambda: [it for it in failures(frontend, receiver) if it["attempts"] == attempts])[
            0
        ]

    waits, last = [], failure(1)
    while last["next_attempt_at"]:
        waits.append((to_ms(last["next_attempt_at"]) - to_ms(last["last_attempt_at"])) // 1000)
        clock.advance_to(last["next_attempt_at"])
        last = failure(len(waits) + 1)
    longest = [100, 300, 900, 2700, *[3600] * (len(waits) - 4)]
    assert all(0.75 * most - 1 <= wait <= most for wait, most in zip(waits, longest, strict=True))
    assert len(set(waits[4:])) > 10
    assert sum(waits[:-1]) < 24 * 3600 <= sum(waits) + 120
    assert (last["status"], last["error"]) == (503, "The answer was 503.")

    receiver.answer = 200
    assert frontend.send("POST", f"{receiver.path}/failures/{last['notice']['id']}/retry").status_code == 204
    eventually(lambda: not failures(frontend, receiver))
    assert [it.notice for it in receiver.got] == [last["notice"]] * (len(waits) + 2)
    assert {it.headers["webhook-id"] for it in receiver.got} == {last["notice"]["id"]}
    signatures = [len(it.headers["webhook-signature"].split()) for it in receiver.got]
    assert (signatures[0], signatures[-1]) == (2, 1)


def test_410_stops_a_webhook_until_a_failure_is_sent_again(server, hook):
    frontend = new_frontend(server)
    gone, witness = hook(frontend, "partija_started", answer=410), hook(frontend, "partija_started")
    players = players_of(frontend, "A")
    Partija(server, players, bots=3)
    [failure] = eventually(lambda: failures(frontend, gone))
    assert (failure["status"], failure["next_attempt_at"]) == (410, None)
    assert [it["stopped_at"] for it in frontend.items("/v1/webhooks")] == [failure["last_attempt_at"], None]
    Partija(server, players, bots=3)
    all_tried(server, witness)
    assert len(gone.got) == 1

    gone.answer = 204
    frontend.post(f"{gone.path}/failures/{failure['notice']['id']}/retry")
    assert {it.body for it in gone.wait_for(3)} == {it.body for it in witness.got}
    assert [it["stopped_at"] for it in frontend.items("/v1/webhooks")] == [None, None]


def test_resuming_a_stopped_webhook_sends_all_that_got_410(server, hook):
    frontend = new_frontend(server)
    gone = hook(frontend, "partija_started", answer=500)
    Partija(server, players_of(frontend, "AB"), bots=2)
    eventually(lambda: len(failures(frontend, gone)) == 2)
    gone.answer = 410
    stopping = eventually(lambda: [it for it in failures(frontend, gone) if it["status"] == 410])
    [other] = [it for it in failures(frontend, gone) if it["notice"] != stopping[0]["notice"]]

    gone.answer = 204
    frontend.post(f"{gone.path}/failures/{other['notice']['id']}/retry")
    eventually(lambda: not failures(frontend, gone))


def test_429_and_retry_after_pause_the_whole_webhook(start_server, clock, hook):
    server = start_server(clock=clock, webhook_networks=LOOPBACK, timeouts=QUICK | {"FIRST_RETRY_S": 100})
    for status, header, least_s, most_s in (
        (429, b"", 75, 100),
        (429, b"retry-after: 500\r\n", 500, 500),
        (503, b"retry-after: 99999999999999999999\r\n", 86_400, 86_400),
    ):
        frontend = new_frontend(server)
        busy = hook(frontend, "partija_started", answer=b"HTTP/1.1 %d So\r\n%b\r\n" % (status, header))
        witness, players = hook(frontend, "partija_started"), players_of(frontend, "A")
        Partija(server, players, bots=3)
        [failure] = eventually(partial(failures, frontend, busy))
        until = frontend.items("/v1/webhooks")[0]["paused_until"]
        assert until == failure["next_attempt_at"]
        assert least_s <= (to_ms(until) - to_ms(failure["last_attempt_at"])) / 1000 <= most_s
        Partija(server, players, bots=3)
        all_tried(server, witness)
        assert len(busy.got) == 1
        busy.answer = 204
        clock.advance_to(until)
        assert {it.body for it in busy.wait_for(3)} == {it.body for it in witness.got}


def test_no_retry_is_made_of_a_turn_that_is_over_or_for_a_player_who_has_unlinked(start_server, clock, hook):
    server = start_server(clock=clock, webhook_networks=LOOPBACK, timeouts=QUICK | {"FIRST_RETRY_S": 100})
    frontend, linked = new_frontend(server), server.player()
    sign_in(frontend, code=link_code(linked), external_id="linked")
    noticed(server)
    receiver = hook(frontend, answer=500)
    partija = Partija(server, [linked, *players_of(frontend, "BCD")])
    eventually(lambda: len(failures(frontend, receiver)) == 5)
    linked.delete(f"/v1/players/{linked.id}/frontends", name=frontend.get("/v1/me")["name"])
    receiver.answer = 200
    server.admin.post(f"{partija.path}/ending")
    all_tried(server, receiver)
    clock.advance(seconds=100)
    eventually(lambda: not server.sql("TABLE webhook_retries"))
    again = sorted((it.notice["type"], it.notice["player"]) for it in receiver.got[5:])
    assert again == sorted(
        (kind, player.id) for kind in ("partija_started", "partija_settled") for player in partija.players[1:]
    )


def test_another_node_repeats_what_a_killed_one_had_not_heard_answered(start_server, hook):
    # All five go out in one round, however slow the machine is.
    first = start_server(webhook_networks=LOOPBACK, timeouts=QUICK | {"delivery.FRESH_FOR_S": 60})
    frontend = new_frontend(first)
    receiver, players = hook(frontend), players_of(frontend)
    # The first is the sender by now, and will not give up on an answer while the others start.
    noticed(first)
    others = [start_server(beside=first, webhook_networks=LOOPBACK, timeouts=QUICK) for _ in range(2)]
    receiver.answering.clear()
    Partija(first, players)
    unanswered = sorted(it.body for it in receiver.wait_for(5))
    first.kill()
    receiver.answering.set()
    all_tried(others[0], receiver)
    assert sorted(it.body for it in receiver.got[5:]) == unanswered


def test_a_clubs_webhook_gets_that_clubs_notices_until_its_last_key_is_revoked(server, hook):
    club = Club(server)
    key = club.owner.post(f"{club.path}/keys", {"name": "bot"})
    frontend, witness = Caller(server, key["token"]), new_frontend(server)
    for each in (frontend, witness):
        sign_in(each, code=link_code(club.owner), external_id="owner")
    receiver, other = hook(frontend, "partija_started"), hook(witness, "partija_started")
    Partija(server, club.members)
    inside = Partija(server, club.members, club=club.id)
    all_tried(server, receiver)
    club.owner.delete(f"{club.path}/keys/{key['id']}")
    Partija(server, club.members, club=club.id)
    all_tried(server, other)
    assert (len(other.got), [it.notice["partija"] for it in receiver.got]) == (3, [inside.id])


def test_webhooks_belong_to_all_the_keys_of_one_frontend_and_are_limited(server, hook):
    frontend, stranger = new_frontend(server), new_frontend(server)
    receiver = hook(frontend, "your_turn")
    body = {"url": receiver.url}
    for caller in (server.player(), server.admin):
        assert refusal(caller.send("POST", "/v1/webhooks", body)) == (403, "forbidden")
    for wrong in ({"types": []}, {"types": ["gossip"]}, {"url": "hook"}):
        assert refusal(frontend.send("POST", "/v1/webhooks", body | wrong)) == (400, "malformed")
    for method, path in (
        ("DELETE", ""),
        ("POST", "/secret"),
        ("GET", "/failures"),
        ("POST", "/failures/1/retry"),
    ):
        assert refusal(stranger.send(method, receiver.path + path)) == (404, "not_found")
    assert refusal(frontend.send("POST", f"{receiver.path}/failures/x/retry")) == (404, "not_found")
    assert stranger.items("/v1/webhooks") == []

    second_key = server.staff("frontend", frontend.get("/v1/me")["name"])
    for _ in range(MOST_WEBHOOKS - 1):
        second_key.post("/v1/webhooks", body)
    assert refusal(frontend.send("POST", "/v1/webhooks", body)) == (409, "too_many")
    second_key.delete(receiver.path)
    assert [it["types"] for it in frontend.items("/v1/webhooks", limit=4)] == [None] * (MOST_WEBHOOKS - 1)


def test_loopback_is_refused_unless_it_is_listed(start_server):
    with Receiver() as receiver:
        answer = new_frontend(start_server()).send("POST", "/v1/webhooks", {"url": receiver.url})
    assert refusal(answer) == (422, "address_not_public")
