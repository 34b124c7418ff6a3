import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kingas_domain import read_record, verify
from kingas_domain.timestamps import to_ms
from tests.api.front.streams import events_of, stream, until_view
from tests.support.api import Partija, refusal
from tests.support.stores import private_postgres
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

QUICK = {"move_s": 1, "reserve_s": 0}


def events(partija):
    return partija.opener.items(f"{partija.path}/events")


def moves(partija):
    return [event for event in events(partija) if "by" in event["data"]]


def stop(partija):
    """Void it, so that its clock does not go on ticking on a shared server."""
    admin = partija.opener.server.admin
    dispute = admin.post(f"{partija.path}/disputes", {"deal": 1, "reason": "The test is over"})
    admin.post(f"/v1/disputes/{dispute['id']}/ruling", {"outcome": "void", "reason": "Agreed"})


def is_sound(partija):
    return verify(read_record(partija.opener.send("GET", f"{partija.path}/record").content)).ok


def wait_for(timestamp, plus_s=0):
    eventually(lambda: time.time() >= to_ms(timestamp) / 1000 + plus_s)


def test_when_time_runs_out_the_clock_cuts_at_16_and_then_lays_the_lowest_card(server):
    partija = Partija(server, clock=QUICK)
    with stream(server.admin, partija) as messages:
        until_view(messages, lambda view: view["turn"] >= 2)
    stop(partija)
    cut, lead = moves(partija)[:2]
    hand = server.admin.get(f"{partija.path}/replay/1")["view"]["deal"]["hands"][lead["data"]["seat"]]
    assert cut["data"]["at"] == 16
    assert lead["data"]["card"] == min(
        hand, key=lambda card: ("789TJQKA".index(card[0]), "CDHS".index(card[1]))
    )
    for move in (cut, lead):
        assert (move["data"]["by"], move["data"]["reserve_ms"]) == ("clock", 0)
        assert move["at"] >= move["data"]["deadline"]
    assert is_sound(partija)


def test_only_time_beyond_a_moves_own_comes_out_of_that_seats_reserve(server):
    partija = Partija(server, clock={"move_s": 1, "reserve_s": 600})
    view, started = partija.view(), events(partija)[-1]["at"]
    assert to_ms(view["deadline"]) == to_ms(started) + 601_000
    wait_for(started, plus_s=1.3)
    after = partija.play(until=lambda view: view["turn"] == 1)
    stop(partija)
    [move] = moves(partija)
    left = 601_000 - (to_ms(move["at"]) - to_ms(started))
    assert left <= 599_700
    assert move["data"]["reserve_ms"] == left
    reserves = [seat["reserve_ms"] for seat in after["seats"]]
    assert reserves == [left if seat == view["to_move"] else 600_000 for seat in range(4)]


def test_a_move_sent_after_the_clock_has_moved_is_stale_even_if_it_is_the_same(server):
    partija = Partija(server, clock=QUICK)
    cut = eventually(lambda: moves(partija))[0]["data"]
    body = {"turn": 0, "move": {"type": "cut", "at": 16}}
    assert refusal(partija.players[cut["seat"]].send("POST", f"{partija.path}/moves", body)) == (
        409,
        "stale_turn",
    )
    stop(partija)


def test_with_two_nodes_a_deadline_fires_exactly_once_also_when_a_late_move_races_it(server, second_server):
    def race(number):
        partija = Partija(server, clock={"move_s": 2, "reserve_s": 0})
        started = events(partija)[6]
        player = partija.players[(started["data"]["dealer"] + 3) % 4].on([server, second_server][number % 2])
        # Every fourth table is left to the two clocks. The rest are late by up to a poll of the deadlines.
        answer = None
        if number % 4:
            wait_for(started["at"], plus_s=1.97 + 0.015 * number)
            answer = player.send(
                "POST", f"{partija.path}/moves", {"turn": 0, "move": {"type": "cut", "at": 5}}
            )
        eventually(lambda: moves(partija))
        stop(partija)
        return partija, answer

    with ThreadPoolExecutor(16) as pool:
        for partija, answer in pool.map(race, range(16)):
            [cut] = [event["data"] for event in moves(partija) if event["data"]["turn"] == 0]
            if answer is not None and answer.is_success:
                assert (cut["by"], cut["at"]) == ("player", 5)
            else:
                assert answer is None or refusal(answer) == (409, "stale_turn")
                assert (cut["by"], cut["at"]) == ("clock", 16)
            assert is_sound(partija)


def assert_time_was_given_afresh(partija, seconds):
    move = eventually(lambda: moves(partija))[0]
    restart = events(partija)[move["seq"] - 2]
    assert (restart["type"], restart["data"]["turn"], move["data"]["by"]) == ("clock_restarted", 0, "clock")
    assert to_ms(move["data"]["deadline"]) == to_ms(restart["at"]) + 1000 * seconds
    assert move["at"] >= move["data"]["deadline"]
    assert is_sound(partija)


def test_after_a_kill_before_the_deadline_play_goes_on_unasked_with_that_moves_time_afresh(start_server):
    server = start_server()
    partija = Partija(server, clock={"move_s": 2, "reserve_s": 1})
    server.kill()
    assert server.sql("SELECT seq FROM streams") == [(7,)]
    server.start()
    eventually(lambda: server.sql("SELECT seq FROM streams")[0][0] > 8)
    assert_time_was_given_afresh(partija, 3)


def test_a_frozen_node_charges_nobody_for_the_time_that_it_was_away(start_server):
    server = start_server()
    slow = Partija(server, clock={"move_s": 1, "reserve_s": 600})
    silent = Partija(server, clock={"move_s": 2, "reserve_s": 0})
    deadline = silent.view()["deadline"]
    server.process.send_signal(signal.SIGSTOP)
    wait_for(deadline, plus_s=1.5)
    server.process.send_signal(signal.SIGCONT)
    view = slow.play(until=lambda view: view["turn"] == 1)
    assert [seat["reserve_ms"] for seat in view["seats"]] == [600_000] * 4
    assert is_sound(slow)
    assert_time_was_given_afresh(silent, 2)


def test_a_deadline_that_passes_while_postgres_is_down_does_not_count(start_server):
    with private_postgres() as postgres:
        partija = Partija(start_server(database_url=postgres.url), clock={"move_s": 2, "reserve_s": 0})
        deadline = partija.view()["deadline"]
        postgres.stop()
        wait_for(deadline)
        postgres.start()
        partija.opener.server.wait_until_ready()
        assert_time_was_given_afresh(partija, 2)
        partija.opener.server.stop()


def test_a_table_still_open_after_a_day_is_cancelled_and_no_other(start_server, clock):
    server = start_server(clock=clock)
    stale, playing = Partija(server, [server.player()]), Partija(server)
    clock.advance(hours=12)
    young = Partija(server, [server.player()])
    with stream(stale.opener, stale) as messages:
        assert until_view(messages)[-1].data["status"] == "open"
        clock.advance(hours=12)
        [cancelled] = events_of(until_view(messages))
    assert (cancelled["type"], cancelled["data"]) == ("partija_cancelled", {"cancelled_by": None})
    assert [table.view()["status"] for table in (stale, playing, young)] == ["cancelled", "playing", "open"]
    answer = server.player().send("POST", f"{stale.path}/seats", {"invite": stale.invite})
    assert refusal(answer) == (409, "not_open")


def test_bots_make_all_their_moves_unasked_and_are_recorded_as_bots(finished):
    assert {(event["data"]["seat"], event["data"]["by"]) for event in moves(finished)} == {
        (0, "player"),
        (1, "bot"),
        (2, "bot"),
        (3, "bot"),
    }
    assert [(seat["bot"], seat["player"]) for seat in finished.view()["seats"][1:]] == [(True, None)] * 3
    assert is_sound(finished)


def test_tables_of_bots_do_not_hold_up_another_table_and_go_on_after_a_kill(start_server):
    server = start_server()
    people = Partija(server)
    tables = [Partija(server, [], bots=3) for _ in range(4)]
    for table in tables:
        table.opener.post(f"{table.path}/bots")
    people.play(until=lambda view: view["turn"] == 3)
    server.kill()
    unfinished = "SELECT count(*) FROM streams WHERE due_at < now() + interval '1 day'"
    assert server.sql(unfinished) == [(4,)]
    server.start()
    eventually(lambda: server.sql(unfinished) == [(0,)], within_s=120)
    assert [table.view()["status"] for table in tables] == ["finished"] * 4


def test_after_a_restart_no_reserve_drains_although_nobody_moves(start_server, clock):
    server = start_server(clock=clock)
    in_reserve = Partija(server, clock={"move_s": 30, "reserve_s": 600})
    in_time = Partija(server, clock={"move_s": 300, "reserve_s": 600})
    server.kill()
    clock.advance(seconds=100)
    server.start()

    def assert_restarted(partija, seconds):
        [restart] = eventually(lambda: [e for e in events(partija) if e["type"] == "clock_restarted"])
        assert to_ms(partija.view()["deadline"]) == to_ms(restart["at"]) + 1000 * seconds
        assert is_sound(partija)

    assert_restarted(in_reserve, 630)
    assert events(in_time)[-1]["type"] == "deal_started"
    clock.advance(seconds=200)
    assert_restarted(in_time, 900)
    # The first table's new turn was not interrupted, so what it takes now is charged.
    assert_restarted(in_reserve, 630)
    view = in_reserve.play(until=lambda view: view["turn"] == 1)
    assert min(seat["reserve_ms"] for seat in view["seats"]) <= 430_000
