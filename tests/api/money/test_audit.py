"""Sound books pass, whatever else is going on."""

import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from kingas_local.server import free_port
from tests.api.money.books import (
    audit,
    four_players,
    ledger_held_back,
    pay,
    played,
    reverse,
    rule,
    store,
)
from tests.support.api import EURO_CENT, Partija, refusal
from tests.support.server import KINGAS, environment
from tests.support.waiting import eventually


def test_an_audit_saves_a_checkpoint_that_the_next_one_continues(start_server, tmp_path):
    server = start_server()
    token = server.staff("auditor").token

    def run(*options):
        settings = environment(url=server.url, token=token)
        return subprocess.run(
            [*KINGAS, "audit", *options], cwd=tmp_path, env=settings, capture_output=True, text=True
        )

    assert run().returncode == 0
    [first] = tmp_path.iterdir()
    assert json.loads(first.read_text()).items() >= {"stream": "ledger", "seq": 0, "hash": "0" * 64}.items()

    players = four_players(server)
    store(server, played(players))
    Partija(server, players, stake=EURO_CENT)
    Partija(server, players)
    pay(server, players[1], players[0], 48)
    server.caught_up()
    result = run("--since", first.name, "--save", first.name)

    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("SOUND: 2 staked partijas, 1 payment and 4 balances, up to entry 2,")
    assert "Each club has its own" in result.stdout
    assert list(tmp_path.iterdir()) == [first]
    assert json.loads(first.read_text())["seq"] == 2


def test_a_ledger_that_is_behind_is_no_fault_but_one_that_has_stopped_is(start_server):
    server = start_server(timeouts={"CATCH_UP_S": 0.2})
    players = four_players(server)
    earlier = store(server, played(players))
    server.caught_up()
    with ledger_held_back(server):
        later = store(server, played(players))
        rule(server, earlier, "void")
        payment = pay(server, players[0], "house", 5)
        report = audit(server)
        assert (report["ok"], report["entries"], report["behind"]) == (True, 1, 4)
        one = server.admin.get(f"/v1/partijas/{later}/audit")
        assert one["ok"]
        assert "yet to reach" in one["checks"][-1]["detail"]
    server.caught_up()
    assert audit(server)["behind"] == 0

    server.sql(f"DELETE FROM ledger_sources WHERE id = '{payment['id']}'")
    reverse(server, payment)
    eventually(lambda: server.sql("SELECT 1 FROM checkpoints WHERE stopped IS NOT NULL"))
    [fault] = audit(server)["faults"]
    assert "has stopped" in fault["detail"]
    assert server.run("rebuild", "ledger").returncode == 0
    assert audit(server)["entries"] == 6


@pytest.mark.slow
def test_audits_pass_under_a_rate_limit_while_rulings_and_payments_go_on(start_server):
    server = start_server()
    limited = start_server(beside=server, rate_limit=1, log_level="debug")
    players, done = four_players(server), threading.Event()
    partijas = [store(server, played(players, seed=seed)) for seed in range(4)]

    def keep_busy():
        for number in range(150):
            rule(server, partijas[number % 4], "adjusted", [number % 9, 0, -3, 0], deal=1 + number % 12)
            reverse(server, pay(server, players[number % 4], "house", 1 + number))
            if done.wait(0.1):
                return

    with ThreadPoolExecutor() as pool:
        busy = pool.submit(keep_busy)
        try:
            reports = [audit(limited), audit(server)]
        finally:
            done.set()
        busy.result()
    assert [report["faults"] for report in reports] == [[], []]
    assert reports[0]["entries"] < reports[1]["entries"]
    logged = [json.loads(line) for line in limited.output().splitlines() if line.startswith("{")]
    assert {line["status"] for line in logged if line["message"] == "request"} == {200, 429}


def test_a_partija_is_audited_for_its_readers_alone(server):
    players = four_players(server)
    path = f"/v1/partijas/{store(server, played(players))}/audit"
    for reader in (players[2], server.staff("arbiter"), server.staff("auditor")):
        assert reader.get(path)["ok"]
    assert refusal(server.player().send("GET", path)) == (404, "not_found")
    assert refusal(server.admin.send("GET", f"/v1/partijas/{'0' * 32}/audit")) == (404, "not_found")
    assert server.admin.get(f"{Partija(server).path}/audit")["ok"]


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("no token", "Set KINGAS_TOKEN"),
        ("a player", "has the role player"),
        ("no server", "Cannot reach the server"),
        ("a receipt", "not a checkpoint of the ledger"),
        ("no directory", "a directory that exists"),
    ],
)
def test_an_audit_that_cannot_be_made_says_why_in_one_line(server, tmp_path, trouble, cause):
    receipt = tmp_path / "receipt.json"
    receipt.write_text(json.dumps(server.admin.get(f"{Partija(server).path}/receipt")))
    options, settings = {
        "no token": ([], {"token": None}),
        "a player": ([], {"token": server.player().token}),
        "no server": ([], {"url": f"http://127.0.0.1:{free_port()}"}),
        "a receipt": (["--since", receipt], {}),
        "no directory": (["--save", tmp_path / "none" / "new.json"], {}),
    }[trouble]
    result = server.run("audit", "--json", *options, **settings)
    assert result.returncode == 2
    [line] = result.stderr.splitlines()
    assert cause in line
    assert cause in json.loads(result.stdout)["unreadable"]
