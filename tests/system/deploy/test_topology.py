import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice, pairwise

import httpx
import psycopg
import pytest

from tests.support.api import Partija, example_partija, refusal
from tests.support.projector import claimed
from tests.support.sockets import Socket
from tests.support.waiting import eventually
from tests.system.deploy.load import Entrance, lost_moves, playing
from tests.system.deploy.topology import topology
from tests.system.faults.checks import assert_equal_to_a_fresh_fold

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def running(deployment):
    with topology(deployment) as started:
        yield started


@pytest.fixture
def entrance(running):
    entrance = Entrance(running.proxy.url)
    with entrance.http:
        yield entrance


def seqs(stream):
    return (int(line.removeprefix("id: ")) for line in stream.iter_lines() if line.startswith("id: "))


def test_each_event_passes_the_proxy_at_once_and_no_ticket_or_invite_is_logged(running, entrance):
    partija = Partija(entrance, [running.nodes[0].player(name).on(entrance) for name in "ABCD"])
    ticket = partija.players[0].post(f"{partija.path}/tickets")["ticket"]
    partija.players[0].get(partija.path, invite=partija.invite)
    with entrance.http.stream("GET", f"{partija.path}/stream?ticket={ticket}", timeout=30) as stream:
        arriving = seqs(stream)
        # No move is made until the last has arrived, so nothing would ever fill a buffer.
        for turn in range(1, 6):
            assert partija.play(until=lambda view, turn=turn: view["turn"] == turn)["seq"] in arriving
    eventually(lambda: f"{partija.path}/stream" in running.proxy.log.read_text())
    for log in (running.proxy.log.read_text(), *(node.output() for node in running.nodes)):
        assert ticket not in log
        assert partija.invite not in log


def test_the_proxy_passes_a_socket(running, entrance):
    partija = Partija(entrance, [running.nodes[0].player(name).on(entrance) for name in "ABCD"])
    mover, view = partija.mover()
    with Socket(running.proxy.url, mover.token) as live:
        live.send("move", id=1, partija=partija.id, turn=0, move=view["legal_moves"][0])
        assert live.receive()["answer"]["view"]["turn"] == 1


@pytest.mark.parametrize(
    ("headers", "scheme"), [({}, "http://"), ({"X-Forwarded-Proto": "https"}, "https://")]
)
def test_links_have_the_scheme_that_ended_in_front_of_the_proxy(running, entrance, headers, scheme):
    player = running.nodes[0].player().on(entrance)
    assert player.post(f"/v1/players/{player.id}/link-codes", headers=headers)["url"].startswith(scheme)


def test_the_proxy_and_the_node_log_a_request_under_one_id(running, entrance):
    request_id = entrance.http.get("/v1/me").headers["x-request-id"]
    eventually(lambda: request_id in running.proxy.log.read_text())
    eventually(lambda: any(request_id in node.output() for node in running.nodes))


@pytest.mark.parametrize("path", ["/metrics", "/metrics/", "//metrics", "/%6detrics", "/metrics?x=1"])
def test_metrics_are_for_those_who_reach_a_node(running, path):
    assert running.nodes[0].metrics()
    assert refusal(httpx.get(running.proxy.url + path)) == (404, "not_found")


def test_callers_behind_the_proxy_are_limited_apart_whatever_address_they_claim(running):
    def sign_ups(address):
        with httpx.Client(
            base_url=running.proxy.url, transport=httpx.HTTPTransport(local_address=address)
        ) as http:
            for number in range(250):
                headers = {"X-Forwarded-For": f"192.0.2.{number}"}
                yield http.post("/v1/players", json={"name": "Ona"}, headers=headers).status_code

    assert (429, 429) in pairwise(sign_ups("127.0.0.2"))
    assert list(islice(sign_ups("127.0.0.3"), 10)) == [201] * 10


def follow(entrance, partija, seen, ending):
    """Read a stream as a browser does, resuming whenever it ends. Gives the number of times that it did."""
    ends = 0
    while True:
        headers = partija.opener.headers | {"Last-Event-ID": str(seen[-1] if seen else 0)}
        with (
            suppress(httpx.TransportError),
            entrance.http.stream("GET", f"{partija.path}/stream", headers=headers) as stream,
        ):
            for seq in seqs(stream):
                seen.append(seq)
        if ending.is_set():
            return ends
        ends += 1


def test_a_rolling_restart_during_play_loses_no_move_and_no_event(deployment):
    seen, ending = [], threading.Event()
    # Stopping the nodes ends the last stream, before the pool waits for its reader.
    with ThreadPoolExecutor(1) as threads, topology(deployment) as running:
        try:
            with playing(running) as load:
                watched = load.partijas[0]
                reader = threads.submit(follow, Entrance(running.proxy.url), watched, seen, ending)
                eventually(lambda: seen)
                for node in running.nodes:
                    assert node.stop() == 0
                    load.goes_on()
                    node.start()
                load.goes_on()
            assert lost_moves(load, running.postgres.url) == set()
            events = watched.opener.on(running.nodes[0]).items(f"{watched.path}/events")
            eventually(lambda: seen[-1] == events[-1]["seq"])
            assert seen == [event["seq"] for event in events]
        finally:
            ending.set()
    assert reader.result() >= 1


def test_the_nodes_take_over_from_a_projector_that_is_killed_during_play(deployment):
    with topology(deployment) as running:
        with playing(running) as load:
            load.goes_on()
            running.projector.kill()
            load.goes_on()
        assert claimed(running.nodes[1]) == set()
        assert_equal_to_a_fresh_fold(running.nodes[0])


@pytest.mark.parametrize("table", ["events", "feed"])
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE {} SET stream = 'other'",
        "DELETE FROM {}",
        "TRUNCATE {}",
        "DROP TABLE {} CASCADE",
        "ALTER TABLE {} DISABLE TRIGGER append_only",
        "DROP TRIGGER append_only ON {}",
    ],
)
def test_the_nodes_role_cannot_alter_the_log(running, table, statement):
    # Refused for want of the right, before the trigger that guards against every role is reached.
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match=r"permission denied|must be owner"):
        running.nodes[0].sql(statement.format(table))


@pytest.mark.parametrize(
    "statement",
    [
        "SET session_replication_role = replica",
        "DROP FUNCTION refuse_change CASCADE",
        "UPDATE secrets SET body = '{}'",
        "DELETE FROM secrets",
        "DELETE FROM streams",
        "DELETE FROM migrations",
        "DELETE FROM signing_keys",
    ],
)
def test_the_nodes_role_cannot_lift_the_guard_or_change_what_the_log_rests_on(running, statement):
    Partija(running.nodes[0])
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        running.nodes[0].sql(statement)


def test_the_nodes_role_can_do_all_of_a_nodes_work(running, entrance, tmp_path):
    node = running.nodes[0]
    admin, players = node.admin.on(entrance), [node.player(name).on(entrance) for name in "ABCD"]
    partija = example_partija(entrance, players, opener=admin, over_http=True)
    a, b, *_ = players
    admin.post("/v1/payments", {"from": b.id, "to": a.id, "amount": 48, "currency": "EUR"}, key="paid")
    dispute = b.post(f"{partija.path}/disputes", {"deal": 6, "reason": "Ne mano karalius"})
    ruling = {"outcome": "adjusted", "scores": [0, -8, 0, 0], "reason": "Upheld"}
    admin.post(f"/v1/disputes/{dispute['id']}/ruling", ruling)
    reasons = "SELECT count(*) FROM secrets WHERE body LIKE '%Ne mano karalius%'"
    assert node.sql(reasons) == [(1,)]
    admin.delete(f"/v1/players/{b.id}", force="true")
    assert node.sql(reasons) == [(0,)]

    rebuild = node.run("rebuild")
    assert rebuild.returncode == 0, rebuild.stderr
    node.caught_up()
    assert admin.get(f"{partija.path}/scoreboard")["settlement"]["amounts"] == [88, -80, -20, 12]
    balances = {item["account"]: item["amount"] for item in admin.items("/v1/ledger/balances")}
    assert [balances[player.id] for player in players] == [40, -32, -20, 12]
    audit = node.run("audit", "--save", tmp_path / "checkpoint.json")
    assert audit.returncode == 0, audit.stdout + audit.stderr
    logged = [
        json.loads(line) for each in running.nodes for line in each.output().splitlines() if line[0] == "{"
    ]
    assert [line for line in logged if line["level"].lower() == "error"] == []


def test_a_node_on_shared_stores_does_not_start_without_the_signing_key(running, tmp_path):
    refused = running.nodes[0].run("serve", "--port", 0, signing_key=None, data_dir=tmp_path)
    assert refused.returncode == 2
    [line] = refused.stderr.splitlines()
    assert "KINGAS_SIGNING_KEY" in line
