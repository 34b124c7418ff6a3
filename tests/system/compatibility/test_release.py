"""The promises to the first release, held against the release itself."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from kingas_domain.standings import Skill, places_of, rate
from tests.api.money.books import audit, balances, entries, four_players, pay, reverse, rule, store
from tests.api.notices.hearing import notices
from tests.support.api import example_partija
from tests.support.cases import EXAMPLE_MOVES
from tests.support.offline import OfflinePartija
from tests.support.server import run_kingas
from tests.support.waiting import eventually
from tests.system.compatibility.club import assert_opens_whole, fill, serving
from tests.system.compatibility.release import release_program, run_release
from tests.system.faults.checks import following

pytestmark = pytest.mark.slow

# Who holds the lock by which the first release chooses its relay.
RELAY = f"""
    SELECT DISTINCT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND datname = current_database()
        AND classid::bigint << 32 | objid::bigint = {0x6B696E67_02}
"""


def test_the_release_runs_none_of_todays_sources(tmp_path):
    ask = [
        *release_program("python"),
        "-c",
        "import kingas_domain, kingas_services; print(kingas_domain.__file__)",
    ]
    assert re.search(
        r"release-c74841e.*/site-packages/", subprocess.check_output(ask, cwd=tmp_path, text=True)
    )


def test_its_data_directory_and_its_backup_open_whole(tmp_path):
    with serving(tmp_path / "data", command=release_program()) as old:
        club = fill(old)
        run_release("backup", tmp_path / "backup.zip", "--data-dir", tmp_path / "data")
    restored = run_kingas("restore", tmp_path / "backup.zip", "--data-dir", tmp_path / "restored")
    assert (restored.returncode, restored.stderr) == (0, "")
    for name in ("data", "restored"):
        with serving(tmp_path / name) as new:
            assert_opens_whole(new, club, tmp_path)


def test_its_play_verify_and_audit_work_against_todays_server(start_server, tmp_path):
    server = start_server()
    players = four_players(server)
    shown = run_release("play", "--bots", 3, typed="1\n" * 200, url=server.url, token=players[0].token)
    [result], [played] = re.findall(r"Result(.*)", shown), re.findall(r"/#/replay/(\w+)", shown)
    view = players[0].get(f"/v1/partijas/{played}")
    assert list(map(int, result.split())) == view["settlement"]["results"]

    staked = example_partija(server, players).id
    rule(server, staked, "adjusted", [0, -8, 0, 0])
    reverse(server, pay(server, players[1], players[0], 48, reference="Grynais", paid_on="2026-01-06"))
    server.caught_up()
    [signing] = server.anonymous.items("/v1/signing-keys")
    for partija in (played, staked):
        (tmp_path / "record.json").write_bytes(
            players[0].send("GET", f"/v1/partijas/{partija}/record").content
        )
        assert run_release("verify", tmp_path / "record.json", "--key", signing["key"]).startswith("SOUND")

    settings = {"url": server.url, "token": server.staff("auditor").token}
    report = json.loads(run_release("audit", "--json", "--save", tmp_path / "checkpoint.json", **settings))
    assert [report[name] for name in ("ok", "partijas", "payments", "entries")] == [True, 1, 1, 6]


def until_settled_again(events):
    heard = []
    while [event["type"] for event in heard[-2:]] != ["dispute_ruled", "partija_settled"]:
        heard.append(next(events))
    return heard


@pytest.mark.parametrize(("relay", "other"), [("old", "new"), ("new", "old")])
def test_an_old_and_a_new_node_serve_one_table(stores, start_server, tmp_path, relay, other):
    url, nodes = stores.new_database(), {}
    for name in (relay, other):
        options = {"command": release_program()} if name == "old" else {}
        nodes[name] = start_server(database_url=f"{url}?application_name={name}", **options)
        eventually(lambda: nodes[relay].sql(RELAY) == [(relay,)])
    old, new = nodes["old"], nodes["new"]
    old.projections = {"scoreboard", "leaderboard", "disputes", "ledger"}

    # The seats alternate between the nodes, so each node builds on what the other has appended.
    players = four_players(old, "AB") + four_players(new, "CD")
    players = [player.on((old, new)[seat % 2]) for seat, player in enumerate(players)]
    partija = example_partija(nodes[other], players, moves=0)
    with (
        following(old.admin, partija) as from_old,
        following(new.admin, partija) as from_new,
        ThreadPoolExecutor() as pool,
    ):
        # A node drops a stream that nobody reads for 10 s.
        heard = pool.map(until_settled_again, (from_old, from_new))
        partija.play_moves(EXAMPLE_MOVES)
        rule(nodes[relay], partija.id, "adjusted", [0, -8, 0, 0])
        log = new.admin.items(f"{partija.path}/events")
        assert list(heard) == [log, log]

    told = ["partija_started", "partija_settled", "dispute_opened", "dispute_ruled", "partija_settled"]
    assert [notice["type"] for notice in notices(players[0].on(new))] == told

    # Each node repeats and reverses a payment that the other has recorded.
    for key, (first, second) in enumerate([(old, new), (new, old)]):
        body = {"from": players[1].id, "to": "house", "amount": 5, "currency": "EUR"}
        payment = first.admin.post("/v1/payments", body, key=f"slip-{key}")
        assert second.admin.post("/v1/payments", body, key=f"slip-{key}")["id"] == payment["id"]
        reverse(second, payment)
    assert balances(old, players) == balances(new, players) == [88, -80, -20, 12]
    assert [entry["hash"] for entry in entries(old)] == [entry["hash"] for entry in entries(new)]
    assert new.sql(RELAY) == [(relay,)]
    run_release("audit", "--save", tmp_path / "checkpoint.json", url=old.url, token=old.admin.token)

    # The other node takes over the relay, and continues the ledger's chain.
    nodes[relay].stop()
    pay(nodes[other], "house", players[0], 88)
    assert balances(nodes[other], players) == [0, -80, -20, 12]
    report = audit(nodes[other], "--since", tmp_path / "checkpoint.json")
    assert (report["faults"], report["entries"]) == ([], 9)


def test_a_new_node_rates_what_the_release_has_stored_while_an_old_node_is_the_relay(stores, start_server):
    url = stores.new_database()
    old = start_server(database_url=f"{url}?application_name=old", command=release_program())
    players = four_players(old)
    void, kept = (OfflinePartija(seed, players=[player.id for player in players]).play() for seed in (1, 2))
    for partija in (void, kept):
        store(old, partija)
    rule(old, void.state.id, "void")
    old.caught_up()

    new = start_server(database_url=url)
    new.caught_up()
    expected = [skill.rating for skill in rate([Skill()] * 4, places_of(kept.state.totals))]
    assert [new.admin.get(f"/v1/players/{player.id}")["rating"] for player in players] == expected
    assert len(old.admin.items("/v1/leaderboard")) == len(new.admin.items("/v1/leaderboard")) == 4
    assert new.sql(RELAY) == [("old",)]
