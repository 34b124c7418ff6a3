import json

import pytest

from kingas_domain.analysis.results import METHOD
from tests.support.api import Partija, example_partija, refusal
from tests.support.clubs import Club


def keep_analysis(server, partija, deal, costs):
    body = json.dumps({"moves": [{"seat": seat, "cost": cost} for seat, cost in costs]})
    server.sql("INSERT INTO analyses VALUES (%s, %s, %s, %s)", [partija.id, deal, METHOD, body])


def test_luck_counts_the_hands_as_dealt_and_splits_a_partija_once_all_of_it_is_analysed(server):
    partija = Partija(server).seed_play(until=lambda state: len(state.played) == 2)
    partija.vote(0, 1, 2, 3)
    server.caught_up()
    player = partija.players[1]
    path = f"/v1/players/{player.id}/luck"
    dealt = [event for event in player.items(f"{partija.path}/events") if event["type"] == "cards_dealt"]
    first, second = (event["private"]["cards"] for event in dealt)
    luck = player.get(path)
    assert [(it["holding"], it["count"], it["mean"]) for it in luck["dealt"]] == [
        ("high_in_penalties", sum(card[0] in "AK" for card in first + second), 4),
        ("low_in_penalties", sum(card[0] in "78" for card in first + second), 4),
        ("hearts", sum(card[1] == "H" for card in second), 2),
    ]
    keep_analysis(server, partija, 1, [(1, 1.5), (1, 0.5), (2, 1.5)])
    luck = player.get(path)
    assert (luck["split"]["partijas"], luck["unanalysed"]) == (0, [{"partija": partija.id, "deals": [2]}])
    keep_analysis(server, partija, 2, [])
    result = partija.view()["settlement"]["results"][1]
    assert player.get(path)["split"] == {"partijas": 1, "result": result, "cards": result + 6, "play": -6}


@pytest.mark.slow
def test_luck_covers_only_shuffled_finished_partijas_that_the_caller_may_read(server):
    club = Club(server, "ABCDM")
    *players, member = club.members
    for visibility in ("public", "private"):
        Partija(server, players, visibility=visibility).seed_play()
        club.played(visibility=visibility)
    example_partija(server, players, visibility="public")
    Partija(server, players, visibility="public").seed_play(until=lambda state: state.played)
    server.caught_up()
    path, stranger = f"/v1/players/{players[0].id}/luck", server.player()
    readers = (players[0], players[1], member, stranger, server.anonymous)
    assert [reader.get(path)["partijas"] for reader in readers] == [4, 2, 1, 1, 1]
    assert [reader.get(path, club=club.id)["partijas"] for reader in readers[:3]] == [2, 2, 1]
    assert refusal(stranger.send("GET", path, club=club.id)) == (404, "not_found")
    assert refusal(stranger.send("GET", "/v1/players/nobody/luck")) == (404, "not_found")
