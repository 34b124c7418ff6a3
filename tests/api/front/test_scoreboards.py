"""The lobby, histories, statistics and the leaderboard."""

from types import SimpleNamespace
from unittest.mock import ANY

import pytest

from kingas_domain.standings import Skill, places_of, rate
from tests.support.api import EURO_CENT, Partija, example_partija, refusal
from tests.support.server import Server


@pytest.fixture(scope="module")
def club(stores):
    """Five players on a server of their own, after two rated partijas and two that are not."""
    with Server(stores.new_database(), stores.redis_url) as server:
        a, b, c, d, e = players = [server.player(name) for name in "ABCDE"]
        rated = [Partija(server, [a, b, c, d]), Partija(server, [e, c, b, a])]
        unrated = [example_partija(server, [a, b, c, d], moves=None), Partija(server, [a], bots=3)]
        for seed, partija in enumerate([*rated, unrated[1]]):
            partija.seed_play(seed=seed)
        server.caught_up()
        yield SimpleNamespace(server=server, players=players, rated=rated, unrated=unrated)


def ids(caller, **query):
    return [listed["id"] for listed in caller.items("/v1/partijas", **query)]


def tally(player, partijas):
    """A player's statistics, from the settlements in the views."""
    sums = dict.fromkeys(["partijas", "wins", "losses", "points", "result"], 0)
    for partija in partijas:
        if player in partija.players and (settled := partija.view()["settlement"]):
            seat = partija.players.index(player)
            sums["partijas"] += 1
            sums["wins"] += seat in settled["winners"]
            sums["losses"] += seat in settled["losers"]
            sums["points"] += settled["totals"][seat]
            sums["result"] += settled["results"][seat]
    return sums


def ratings(club):
    """As if the partijas had been played as they now stand, and the void ones not at all."""
    skills = {}
    for partija in club.rated:
        if settled := partija.view()["settlement"]:
            ids = [player.id for player in partija.players]
            rated = rate([skills.get(player, Skill()) for player in ids], places_of(settled["totals"]))
            skills |= dict(zip(ids, rated, strict=True))
    return {player.id: skills.get(player.id, Skill()).rating for player in club.players}


def assert_figures_follow_the_settlements(club):
    board = {row["player"]: row for row in club.server.anonymous.items("/v1/leaderboard")}
    for player in club.players:
        shown, rated = player.get(f"/v1/players/{player.id}"), tally(player, club.rated)
        assert shown["statistics"] == tally(player, club.rated + club.unrated)
        figures = {name: rated[name] for name in ("partijas", "wins", "result")}
        assert shown["rating"] == ratings(club)[player.id]
        assert figures.items() <= shown.items()
        row = {"player": player.id, "name": shown["name"], "rating": shown["rating"], "place": ANY} | figures
        assert board.pop(player.id, None) == (row if rated["partijas"] else None)
    assert board == {}


def test_the_leaderboard_counts_only_shuffled_partijas_without_bots_and_statistics_count_all(club):
    assert_figures_follow_the_settlements(club)
    first = club.server.anonymous.get(f"/v1/players/{club.players[0].id}")
    assert (first["partijas"], first["statistics"]["partijas"]) == (2, 4)


@pytest.mark.parametrize("by", ["rating", "wins", "result"])
def test_the_leaderboard_is_ordered_and_paged_by_each_of_its_figures(club, by):
    whole = club.server.anonymous.items("/v1/leaderboard", by=by)
    assert [row[by] for row in whole] == sorted((row[by] for row in whole), reverse=True)
    assert club.server.anonymous.items("/v1/leaderboard", by=by, limit=1) == whole
    assert len(whole) == 5
    assert [row["place"] for row in whole] == [1 + sum(o[by] > row[by] for o in whole) for row in whole]
    assert by != "wins" or len({row["place"] for row in whole}) < 5


def test_a_history_holds_a_players_partijas_newest_first_as_far_as_the_reader_may_see(club):
    a, _, _, d, e = club.players
    every = [partija.id for partija in reversed(club.rated + club.unrated)]
    assert ids(a, player=a.id) == ids(a, player=a.id, limit=1) == ids(club.server.admin, player=a.id) == every
    assert ids(e, player=a.id) == [club.rated[1].id]
    assert ids(d, player=e.id) == ids(club.server.anonymous, player=a.id) == []
    newest = a.get("/v1/partijas", player=a.id, limit=1)["items"][0]
    view = club.unrated[1].view()
    shared = newest.keys() - {"opened_at", "amounts", "open_disputes", "rulings"}
    assert {name: view[name] for name in shared}.items() <= newest.items()


def test_rulings_change_every_figure_and_a_rebuild_gives_the_same(club):
    server, admin = club.server, club.server.admin

    def everything():
        server.caught_up()
        players = [admin.get(f"/v1/players/{player.id}") for player in club.players]
        return players, admin.items("/v1/leaderboard"), admin.items("/v1/partijas")

    def rule(partija, **ruling):
        dispute = admin.post(f"{partija.path}/disputes", {"deal": 1, "reason": "A revoke"})
        admin.post(f"/v1/disputes/{dispute['id']}/ruling", ruling | {"reason": "Seen"})

    before = [player["rating"] for player in everything()[0]]
    [loser, *_] = club.rated[0].view()["settlement"]["losers"]
    rule(club.rated[0], outcome="adjusted", scores=[100 if seat == loser else -100 for seat in range(4)])
    assert [player["rating"] for player in everything()[0]] != before
    assert_figures_follow_the_settlements(club)
    rule(club.rated[1], outcome="void")
    ruled = everything()
    assert club.rated[0].view()["settlement"]["winners"] == [loser]
    assert_figures_follow_the_settlements(club)
    assert [player["rating"] for player in ruled[0]][4] == 0

    server.sql("UPDATE standings SET listed = false; DELETE FROM scoreboards")
    assert everything() != ruled
    assert server.run("rebuild").returncode == 0
    assert everything() == ruled


def test_the_lobby_lists_what_the_caller_may_read_by_status_and_newest_first(start_server):
    server = start_server()
    ona, jonas = server.player("Ona"), server.player("Jonas")
    public = Partija(server, [ona], visibility="public", stake=EURO_CENT)
    private = Partija(server, [ona])
    left = Partija(server, [ona, jonas])
    playing = Partija(server, [jonas], bots=3, visibility="public")
    cancelled = Partija(server, [ona], visibility="public")
    jonas.delete(f"{left.path}/seats/1")
    ona.delete(cancelled.path)
    server.caught_up()
    assert ids(server.anonymous) == ids(jonas, limit=1) == [cancelled.id, playing.id, public.id]
    assert ids(jonas, status="open") == [public.id]
    assert ids(ona, status="open", limit=2) == [left.id, private.id, public.id]
    assert ids(server.staff("auditor"), status="open") == [left.id, private.id, public.id]
    assert ids(ona, status="playing") == ids(ona, player=jonas.id) == [playing.id]
    assert ids(ona, status="cancelled") == [cancelled.id]
    [listed] = server.anonymous.items("/v1/partijas", status="open")
    assert [seat and seat["name"] for seat in listed["seats"]] == ["Ona", None, None, None]
    assert (listed["stake"], listed["clock"]) == (EURO_CENT, {"move_s": 30, "reserve_s": 120})
    assert public.invite not in str(listed)
    assert refusal(ona.send("GET", "/v1/partijas", status="over")) == (400, "malformed")
