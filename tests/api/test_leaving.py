"""Going away, coming back and ending early, over HTTP."""

from importlib.resources import files

import pytest

from kingas_domain import read_record, verify
from tests.api.money.books import audit, balances, entries, rule
from tests.support.api import EURO_CENT, Partija, example_partija, refusal
from tests.support.clubs import Club
from tests.support.racing import at_once
from tests.support.timing import SHORT
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def in_deal(number):
    return lambda state: state.deal.number == number and len(state.deal.tricks) == 1


def moves_of(partija, seat):
    events = partija.opener.items(f"{partija.path}/events")
    return [event["data"] for event in events if "by" in event["data"] and event["data"]["seat"] == seat]


def verdict_on(partija):
    return verify(read_record(partija.opener.send("GET", f"{partija.path}/record").content))


@pytest.mark.parametrize(("stake", "by"), [(EURO_CENT, "clock"), (None, "bot")])
def test_the_server_moves_at_once_for_an_away_seat_which_is_told_of_it_on_coming_back(server, stake, by):
    partija = Partija(server, stake=stake).seed_play(lambda state: state.turn == 5)
    assert partija.leave(3)["away"] == partija.leave(3)["away"] == [3]
    partija.play(until=lambda view: view["turn"] > 16 and view["to_move"] != 3)
    partija.players[3].delete(f"{partija.path}/seats/3/away")
    view, made = partija.view(3), [it for it in moves_of(partija, 3) if it["turn"] >= 5]
    assert (view["away"], {move["by"] for move in made}) == ([], {by})
    assert [move["turn"] for move in view["missed"]] == [move["turn"] for move in made]
    frame = partija.players[3].get(f"{partija.path}/replay/{made[-1]['turn']}")
    assert (frame["move"]["away"], frame["move"]["move"]) == (True, view["missed"][-1]["move"])
    partija.play(until=lambda now: now["turn"] > view["turn"] + 8)
    assert moves_of(partija, 3)[-1]["by"] == "player"
    server.admin.post(f"{partija.path}/ending")
    assert verdict_on(partija).ok


@pytest.mark.parametrize("terms", [{"stake": EURO_CENT}, {}], ids=["clock", "no clock"])
def test_another_seat_marks_a_seat_away_only_once_it_has_kept_them_waiting(start_server, clock, terms):
    partija = Partija(start_server(clock=clock, timeouts=SHORT), **terms).seed_play(in_deal(1))
    view = partija.view()
    seat = view["to_move"]
    other, path = partija.players[seat - 1], f"{partija.path}/seats/{seat}/away"
    assert refusal(other.send("PUT", path)) == (409, "too_early")
    clock.advance_to(view["deadline"] or view["markable"][0]["after"])
    eventually(lambda: partija.view()["markable"])
    assert other.send("PUT", path).json()["away"] == [seat]
    assert refusal(other.send("DELETE", path)) == (403, "forbidden")
    assert refusal(partija.players[seat].send("POST", f"{partija.path}/ending")) == (409, "seat_away")


def test_only_seats_leave_and_vote_and_only_in_play(server):
    public, private, waiting = (
        Partija(server, visibility="public"),
        Partija(server),
        Partija(server, [server.player()]),
    )
    stranger, arbiter = server.player(), server.staff("arbiter")
    for method, path in [
        ("PUT", "seats/0/away"),
        ("DELETE", "seats/0/away"),
        ("POST", "ending"),
        ("DELETE", "ending"),
    ]:
        assert refusal(stranger.send(method, f"{public.path}/{path}")) == (403, "not_seated")
        assert refusal(arbiter.send(method, f"{private.path}/{path}")) == (403, "not_seated")
        assert refusal(stranger.send(method, f"{private.path}/{path}")) == (404, "not_found")
    assert refusal(waiting.opener.send("PUT", f"{waiting.path}/seats/0/away")) == (409, "not_playing")
    assert refusal(server.admin.send("POST", f"{waiting.path}/ending")) == (409, "not_playing")


def test_bots_wait_while_their_only_person_is_away(server):
    partija = Partija(server, bots=3)
    turn = partija.leave(0)["turn"]
    due = "SELECT due_at > now() + interval '12 days' FROM streams WHERE id = %s"
    assert (server.sql(due, [partija.id]), partija.view()["turn"]) == ([(True,)], turn)
    partija.opener.delete(f"{partija.path}/seats/0/away")
    partija.play(until=lambda view: view["turn"] > turn + 4)


def test_votes_sent_at_once_to_two_nodes_settle_once_on_the_deals_scored(server, second_server):
    partija = example_partija(server, moves=0).seed_play(in_deal(3))
    before = partija.leave(3)
    partija.vote(0)
    partija.players[0].delete(f"{partija.path}/ending")
    assert partija.view()["votes"] == []
    voters = [player.on(node) for player in partija.players[:3] for node in (server, second_server)]
    at_once(lambda voter=voter: voter.post(f"{partija.path}/ending") for voter in voters)
    view = partija.view()
    assert (view["status"], view["ended"], view["scores"]) == ("finished", "vote", before["scores"])
    due = [4 * total - sum(before["totals"]) for total in before["totals"]]
    assert balances(server, partija.players) == view["settlement"]["amounts"] == due
    assert [entry["kind"] for entry in entries(server, partija=partija.id)] == ["settlement"]
    sheet = partija.opener.get(f"{partija.path}/scoreboard")
    assert (sheet["status"], sheet["away"], sheet["ended"]) == ("finished", [3], "vote")
    last = partija.opener.items(f"{partija.path}/replay", deal=3)[-1]["view"]
    assert (last["status"], sum(map(len, last["deal"]["hands"]))) == (
        "finished",
        sum(last["deal"]["cards_left"]),
    )


def test_rulings_work_while_a_seat_is_away_and_after_an_early_end_and_the_audit_agrees(start_server):
    server = start_server()
    ruled, voided = (example_partija(server, moves=0).seed_play(in_deal(2)) for _ in range(2))
    unscored = Partija(server, stake=EURO_CENT)
    for partija in (ruled, voided):
        partija.leave(1)
    rule(server, voided.id, "void", deal=2)
    rule(server, ruled.id, "adjusted", [-8, 0, 0, 0], deal=1)
    ruled.vote(0, 2, 3)
    assert balances(server, ruled.players) == [-24, 8, 8, 8]
    rule(server, ruled.id, "adjusted", [0, -8, 0, 0], deal=1)
    assert balances(server, ruled.players) == [8, -24, 8, 8]
    rule(server, ruled.id, "void", deal=2)
    assert balances(server, ruled.players) == [0, 0, 0, 0]

    view = server.admin.post(f"{unscored.path}/ending")
    assert (view["status"], view["ended"], view["settlement"]["transfers"]) == ("finished", "admin", [])
    assert entries(server, partija=unscored.id) == []
    rule(server, unscored.id, "void", deal=1)
    server.caught_up()
    report = audit(server)
    assert (report["faults"], report["partijas"]) == ([], 3)


def standings(partija):
    partija.server.caught_up()
    return [player.get(f"/v1/players/{player.id}") for player in partija.players]


@pytest.mark.parametrize("ending", ["vote", "last deal"])
def test_a_seat_that_is_away_at_the_end_is_rated_last_whatever_a_ruling_gives_it(server, ending):
    partija = Partija(server).seed_play(in_deal(2))
    partija.leave(2)
    partija.players[2].delete(f"{partija.path}/seats/2/away")
    if ending == "vote":
        partija.vote(0)
        partija.leave(0)
        partija.vote(1, 2, 3)
    else:
        partija.seed_play(lambda state: state.deal.number == 12 and len(state.deal.tricks) == 7)
        partija.leave(0)
        partija.play()
    for scores in (None, [100, -100, 0, -50]):
        if scores:
            rule(server, partija.id, "adjusted", scores, deal=1)
        leaver, *others = standings(partija)
        assert leaver["rating"] < min(other["rating"] for other in others)
        assert [each["statistics"]["losses"] for each in (leaver, *others)] == [1, 0, 0, 0]
    assert partija.view()["settlement"]["winners"] == [0]
    assert [each["wins"] for each in (leaver, *others)] == [0, 0, 1, 0]


def test_with_no_deal_scored_nobody_is_rated_or_counted(server):
    partija = Partija(server).seed_play(in_deal(1))
    before = standings(partija)
    partija.leave(0)
    partija.vote(1, 2, 3)
    assert (partija.view()["status"], standings(partija)) == ("finished", before)


def test_a_clubs_standings_put_a_leaver_last_and_pass_over_an_unscored_partija(server):
    club = Club(server)
    scored, unscored = (Partija(server, club.members, club=club.id).seed_play(in_deal(n)) for n in (2, 1))
    totals = scored.view()["totals"]
    leader = totals.index(max(totals))
    for partija in (scored, unscored):
        partija.leave(leader)
        server.admin.post(f"{partija.path}/ending")
    server.caught_up()
    rows = club.owner.items("/v1/leaderboard", club=club.id)
    assert (rows[-1]["player"], {row["partijas"] for row in rows}) == (club.members[leader].id, {1})


def test_a_partija_ends_14_days_after_its_last_move_also_as_the_first_release_stored_it(start_server, clock):
    server = start_server(clock=clock, timeouts=SHORT)
    idle, old, active = (Partija(server).seed_play(in_deal(2)) for _ in range(3))
    paused = Partija(server, stake=EURO_CENT).seed_play(in_deal(1))
    for seat in range(4):
        paused.leave(seat)
    server.sql("UPDATE streams SET due_at = NULL WHERE id = %s", [old.id])
    server.caught_up()
    server.sql((files("kingas_migrations") / "sql/0019_tables.sql").read_text().split(";")[0])
    clock.advance(days=14, minutes=-1)
    active.seed_play(in_deal(3))
    waiting = "SELECT count(*) FROM streams WHERE due_at > %s"
    eventually(lambda: server.sql(waiting, [server.now()]) == [(4,)])
    assert {partija.view()["status"] for partija in (idle, old, paused)} == {"playing"}
    clock.advance(minutes=1)
    eventually(lambda: [partija.view()["ended"] for partija in (idle, old, paused)] == ["idle"] * 3)
    assert (active.view()["status"], len(old.view()["scores"]), verdict_on(old).ok) == ("playing", 1, True)
