"""Nobody loses money at a table while they are not there, or on cards that others have seen."""

import json

import pytest

from kingas_domain.partija.commands import MarkAway
from kingas_domain.terms import Stake
from tests.api.money.books import audit, balances, entries
from tests.api.test_leaving import in_deal, verdict_on
from tests.support.api import EURO_CENT, Partija, refusal
from tests.support.clubs import Club
from tests.support.offline import OfflinePartija
from tests.support.seeding import store_by_command
from tests.support.server import run_kingas
from tests.support.timing import SHORT
from tests.support.waiting import eventually


def notices(player, kind):
    return [notice for notice in player.items("/v1/notices") if notice["type"] == kind]


def types(reader, path):
    return [event["type"] for event in reader.items(f"{path}/events")]


def paused(server):
    """All four have stepped away, the one to move last, and that one is back."""
    partija = Partija(server, stake=EURO_CENT).seed_play(in_deal(2))
    mover = partija.view()["to_move"]
    for seat in (1, 2, 3, 0):
        partija.leave((mover + seat) % 4)
    partija.players[mover].delete(f"{partija.path}/seats/{mover}/away")
    return partija, partija.players[mover]


def test_the_first_one_back_starts_a_notice_that_an_outage_starts_afresh(start_server, clock):
    server = start_server(clock=clock, timeouts=SHORT)
    partija, first = paused(server)
    view, others = first.get(partija.path), [it for it in partija.players if it is not first]
    move = {"turn": view["turn"], "move": {"type": "play", "card": view["deal"]["hand"][0]}}
    for route, body in (("moves", move), ("ending", None)):
        assert refusal(first.send("POST", f"{partija.path}/{route}", body)) == (409, "paused")
    for other in others:
        [notice] = eventually(lambda other=other: notices(other, "play_resuming"))
        assert (notice["partija"], notice["deadline"]) == (partija.id, view["resumes_at"])
    assert notices(first, "play_resuming") == notices(first, "your_turn") == []

    server.kill()
    clock.advance(minutes=11)
    server.start()
    eventually(lambda: len(notices(others[0], "play_resuming")) == 2)
    again = partija.view()["resumes_at"]
    assert again > server.now()
    clock.advance_to(again)
    eventually(lambda: notices(first, "your_turn"))
    assert first.post(f"{partija.path}/ending")["status"] == "finished"
    assert verdict_on(partija).ok


def test_a_quick_clock_takes_nothing_from_people_who_are_not_looking_and_screening_shows_who_tries(server):
    club = Club(server)
    *others, cheat = club.members[:4]
    terms = {"club": club.id, "stake": EURO_CENT, "clock": {"move_s": 1, "reserve_s": 0}}
    tables = [Partija(server, [*others, cheat], **terms) for _ in range(3)]
    eventually(lambda: {partija.view()["status"] for partija in tables} == {"void"})
    view = tables[0].view()
    assert (view["abandoned"]["cause"], view["turn"]) == ("first_move", 0)
    eventually(lambda: len(notices(others[0], "partija_voided")) == 3)
    server.caught_up()
    assert cheat.items("/v1/ledger/entries", club=club.id) == []
    assert audit(server, "--club", club.id)["faults"] == []
    screening = club.owner.get(f"/v1/clubs/{club.id}/screening")
    [found] = [it for it in screening["voids"] if it["player"] == cheat.id]
    assert (found["absent"] + found["started"], found["flagged"], cheat.id in screening["names"]) == (
        3,
        True,
        True,
    )


def test_stepping_away_before_ones_first_move_voids_it_and_the_record_names_the_seat(server, tmp_path):
    partija = Partija(server, stake=EURO_CENT)
    partija.leave(seat := partija.view()["to_move"])
    assert eventually(lambda: partija.view()["abandoned"]) == {"cause": "first_move", "seat": seat}
    (record := tmp_path / "record.json").write_bytes(
        partija.opener.send("GET", f"{partija.path}/record").content
    )
    voids = json.loads(run_kingas("screen", "--json", record).stdout)["voids"]
    assert [it["player"] for it in voids if it["absent"]] == [partija.players[seat].id]


def test_a_table_from_before_the_safeguards_adopts_them(server):
    players = [server.player() for _ in range(4)]
    old = OfflinePartija(
        1912, players=[it.id for it in players], stake=Stake(1, "EUR"), at=server.now(), safeguarded=False
    )
    for seat in range(4):
        old.do(MarkAway(seat, seat))
    path = f"/v1/partijas/{store_by_command(server, old)}"
    players[0].delete(f"{path}/seats/0/away")
    assert refusal(players[0].send("POST", f"{path}/ending")) == (409, "paused")
    assert types(players[0], path)[-2:] == ["table_safeguarded", "seat_came_back"]


@pytest.mark.slow
def test_after_a_restore_staked_tables_are_void_or_cancelled_and_the_others_go_on(start_server):
    server = start_server()
    playing, over = (Partija(server, stake=EURO_CENT).seed_play(it) for it in (in_deal(3), lambda _: False))
    waiting, free, (resting, _) = (
        Partija(server, [server.player()], stake=EURO_CENT),
        Partija(server),
        paused(server),
    )
    server.stop()
    done = server.run("after-restore")
    assert (done.returncode, done.stderr) == (0, "")
    assert sorted(done.stdout.splitlines()[1:]) == sorted(
        [*(f"Voided the partija {it.id}" for it in (playing, resting)), f"Cancelled the table {waiting.id}"]
    )
    assert server.run("after-restore").stdout == "No table with a stake was open or in play.\n"
    server.start()
    statuses = [it.view()["status"] for it in (playing, resting, waiting, over, free)]
    assert statuses == ["void", "void", "cancelled", "finished", "playing"]
    eventually(lambda: notices(playing.players[1], "partija_voided"))
    assert (balances(server, playing.players), entries(server, partija=playing.id)) == ([None] * 4, [])
    assert "restored from a backup" in verdict_on(playing).notes[1]
    report = audit(server)
    assert report["faults"] == []
    assert [it["amount"] > 0 for it in report["review"] if it["stream"] == playing.id] == [True]
