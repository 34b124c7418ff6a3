"""A projection that cannot apply an event stops and says so. It never skips, and play goes on."""

import json
from itertools import islice

import pytest

from tests.support.api import Partija
from tests.support.waiting import eventually
from tests.system.chaos.judge.history import GENESIS, digest
from tests.system.faults.checks import assert_equal_to_a_fresh_fold, deals_scored, following, log_lines

pytestmark = pytest.mark.slow

ALL = ["clubs", "disputes", "leaderboard", "ledger", "ratings", "scoreboard", "sheets"]
STRAY = "f" * 32


def envelope(kind, data):
    at = "2026-01-05T18:00:00.000Z"
    return {"at": at, "data": data, "prev": GENESIS, "sealed": None, "seq": 1, "stream": STRAY, "type": kind}


def append_stray(server, event):
    """As a faulty or a later release might. Gives the position that it gets."""
    server.caught_up()
    [(position,)] = server.sql("SELECT coalesce(max(position), 0) + 1 FROM feed")
    server.sql(
        """
        WITH head AS (INSERT INTO streams VALUES (%(id)s, 'partija', 1, %(hash)s)),
            stored AS (INSERT INTO events VALUES (%(id)s, 1, %(hash)s, %(body)s))
        INSERT INTO outbox (stream, first_seq, last_seq) VALUES (%(id)s, 1, 1)
        """,
        {"id": STRAY, "hash": digest(event), "body": json.dumps(event)},
    )
    return position


def await_stopped(server, names):
    eventually(lambda: server.anonymous.get("/health/ready")["stopped_projections"] == names)


def assert_play_and_streams_go_on(partija):
    with following(partija.opener, partija) as events:
        last = partija.play(deals_scored(1))["seq"]
        assert [event["seq"] for event in islice(events, last)] == list(range(1, last + 1))


def test_only_the_projection_that_cannot_apply_an_event_stops_and_it_does_so_loudly(start_server):
    server = start_server()
    partija = Partija(server)
    position = append_stray(server, envelope("deal_scored", {"deal": 1, "scores": "QH"}))
    await_stopped(server, ["scoreboard"])
    assert_play_and_streams_go_on(partija)

    eventually(lambda: server.metrics()['kingas_projection_lag{projection="leaderboard"}'] == 0)
    metrics = server.metrics()
    assert [name for name in ALL if metrics[f'kingas_projection_stopped{{projection="{name}"}}']] == [
        "scoreboard"
    ]
    assert metrics['kingas_projection_lag{projection="scoreboard"}'] == 1 + partija.view()["turn"]
    assert server.anonymous.get("/health/ready")["status"] == "degraded"
    [line] = log_lines(server, level="error")
    assert f"scoreboard projection has stopped: it cannot apply feed position {position} " in line["message"]
    assert STRAY in line["message"]
    assert "QH" not in server.output()

    before = server.sql("TABLE scoreboards")
    result = server.run("rebuild")
    assert result.returncode == 2
    assert (
        f"scoreboard was left as it is: cannot apply feed position {position} (stream {STRAY})"
        in result.stderr
    )
    assert "Rebuilt leaderboard" in result.stdout
    assert server.sql("TABLE scoreboards") == before
    assert server.sql("SELECT position FROM checkpoints WHERE stopped IS NOT NULL") == [(position - 1,)]


@pytest.mark.parametrize(
    ("event", "cause"),
    [(envelope("card_eaten", {}), "'card_eaten' is not one"), ({"seq": "one"}, "unreadable")],
    ids=["an unknown type", "no envelope"],
)
def test_an_event_that_none_can_read_stops_them_all_until_it_is_repaired(start_server, event, cause):
    server = start_server()
    partija = Partija(server)
    append_stray(server, event)
    # The list of sheets passes over a partija's events, unless it cannot even tell what they are.
    await_stopped(server, [name for name in ALL if name != "sheets" or "type" not in event])
    assert all(cause in why for (why,) in server.sql("SELECT stopped FROM checkpoints") if why)
    assert_play_and_streams_go_on(partija)

    harmless = json.dumps(envelope("clock_restarted", {"turn": 0}))
    server.sql(
        f"SET session_replication_role = replica; UPDATE events SET body = '{harmless}' WHERE stream = '{STRAY}'"
    )
    await_stopped(server, [])
    server.caught_up()
    assert len(partija.opener.get(f"{partija.path}/scoreboard")["scores"]) == 1


@pytest.mark.parametrize("error", ["check_violation", "program_limit_exceeded"])
def test_a_projection_whose_rows_are_refused_stops_and_goes_on_once_they_are_not(start_server, error):
    server = start_server()
    server.sql(f"""
        CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE {error}; END $$;
        CREATE TRIGGER refuse BEFORE INSERT ON standing_sources EXECUTE FUNCTION refuse()
    """)
    Partija(server).play(deals_scored(1))
    await_stopped(server, ["leaderboard"])
    server.sql("DROP TRIGGER refuse ON standing_sources")
    assert_equal_to_a_fresh_fold(server)
    await_stopped(server, [])
