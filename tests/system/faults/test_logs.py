"""Logs are lines of JSON with request ids, and hold no secret even at the debug level."""

import json
import subprocess
import sys
from urllib.parse import urlsplit

import httpx
import pytest

from tests.support.api import Partija, refusal
from tests.support.server import ADMIN_KEY, SIGNING_KEY, Server
from tests.system.chaos.evidence import Evidence, read_log
from tests.system.chaos.judge import judge
from tests.system.faults.checks import deals_scored, following, log_lines, next_move, open_transaction

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def talkative(stores):
    with Server(stores.new_database(), stores.redis_url, log_level="debug") as server:
        yield server


def lines_of(server, response):
    return log_lines(server, request_id=response.headers["x-request-id"])


def test_each_request_is_logged_under_the_id_in_its_answer(talkative):
    partija = Partija(talkative)
    moved, refused = next_move(partija)(), talkative.anonymous.send("GET", partija.path)
    [line] = lines_of(talkative, moved)
    assert line.keys() >= {"at", "pid", "ms"}
    assert line.items() >= {
        "level": "debug", "method": "POST", "route": "/v1/partijas/{id}/moves", "status": 200
    }.items()  # fmt: skip
    [line] = lines_of(talkative, refused)
    assert (line["level"], line["route"], line["status"]) == ("info", "/v1/partijas/{id}", 404)


def test_only_a_trusted_proxy_chooses_the_request_id_and_only_a_plain_one(talkative, start_server):
    def id_for(server, given):
        return server.anonymous.send("GET", "/v1/me", headers={"X-Request-Id": given}).headers["x-request-id"]

    proxied = start_server(trusted_proxies="127.0.0.1")
    assert id_for(talkative, "from-the-proxy") != "from-the-proxy"
    assert id_for(proxied, "from-the-proxy") == "from-the-proxy"
    assert log_lines(proxied, request_id="from-the-proxy", status=401)
    assert '"' not in id_for(proxied, 'x","level":"error')


def test_a_failure_is_logged_with_its_place_under_the_request_id(talkative):
    talkative.sql("ALTER TABLE players ADD CONSTRAINT broken CHECK (name <> 'Aldona')")
    response = talkative.anonymous.send("POST", "/v1/players", {"name": "Aldona"})
    assert refusal(response) == (500, "internal")
    failure, request = lines_of(talkative, response)
    assert (failure["level"], failure["error"], request["status"]) == ("error", "CheckViolation", 500)
    assert any("players.py:" in place for place in failure["stack"])
    assert "Aldona" not in talkative.output()


def test_a_stream_that_an_outage_cuts_is_a_warning_and_no_error(start_server):
    server = start_server()
    partija = Partija(server)
    with following(server.admin, partija) as events, open_transaction(server, "LOCK players"):
        # The next view needs that table, once the node has forgotten the names.
        server.sql("UPDATE identity_version SET version = gen_random_uuid()")
        with pytest.raises(httpx.RemoteProtocolError):
            for turn, _ in enumerate(events):
                partija.seed_play(until=lambda state, turn=turn: state.turn > turn)
    assert log_lines(server, level="warning", message="A stream broke")
    assert log_lines(server, level="error") == []


def test_no_card_seed_token_ticket_invite_or_free_text_is_logged(talkative):
    partija = Partija(talkative)
    player, reason = partija.players[0], "a-reason-given-in-confidence"
    partija.play(lambda view: deals_scored(1)(view) and view["turn"] == 40)
    ticket = player.post(f"{partija.path}/tickets")["ticket"]
    with talkative.http.stream("GET", f"{partija.path}/stream", params={"ticket": ticket}) as stream:
        assert stream.status_code == 200
    player.get(partija.path, invite=partija.invite)
    player.post(f"{partija.path}/disputes", {"deal": 1, "reason": reason})
    mover, view = partija.mover()
    foreign = partija.view((view["you"] + 1) % 4)["deal"]["hand"][0]
    not_held = {"turn": 40, "move": {"type": "play", "card": foreign}}
    assert refusal(mover.send("POST", f"{partija.path}/moves", not_held)) == (422, "card_not_held")
    assert refusal(mover.send("POST", f"{partija.path}/moves", {foreign: player.token})) == (400, "malformed")
    for path, status in (
        (f"/{player.token}", 404),
        (f"/v1/partijas/{player.token}", 401),
        (f"/v1/me?token={player.token}", 401),
    ):
        assert talkative.http.get(path, headers={"Authorization": player.token}).status_code == status
    # Postgres quotes the refused row in its error, and that is a table's seeds.
    talkative.sql("ALTER TABLE secrets ADD CONSTRAINT broken CHECK (false) NOT VALID")
    assert refusal(player.send("POST", "/v1/partijas")) == (503, "unavailable")
    talkative.sql("ALTER TABLE secrets DROP CONSTRAINT broken")

    banner, *lines = talkative.output().splitlines()
    assert banner.startswith("Kingas is serving")
    assert len([json.loads(line) for line in lines]) > 100
    assert "commitments" not in talkative.output()
    passwords = [urlsplit(url).password for url in (talkative.database_url, talkative.redis_url)]
    credentials = {
        ADMIN_KEY,
        SIGNING_KEY,
        *ticket.split("."),
        *passwords,
        *(p.token for p in partija.players),
    }
    evidence = Evidence(
        logs={"the node": talkative.output()}, credentials=credentials, log=read_log(talkative.database_url)
    )
    assert judge(evidence, ["secrecy"]) == {"secrecy": []}


def test_what_a_library_reports_is_one_line_of_json_without_the_values_of_an_error():
    script = """
import asyncio, warnings
from kingas_server.monitoring.logs import configure_logs

async def fail():
    raise KeyError("QH")

async def main():
    asyncio.create_task(fail())
    await asyncio.sleep(0)

configure_logs("INFO")
asyncio.run(main())
warnings.warn("Mind this")
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr
    failure, warning = map(json.loads, output.splitlines())
    assert failure["error"] == "KeyError"
    assert "QH" not in output
    assert "Mind this" in warning["message"]
