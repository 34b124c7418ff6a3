"""Ratings through a random history of partijas and rulings."""

import random

from kingas_domain.standings import Skill, places_of, rate
from tests.api.money.books import rule, store
from tests.support.offline import OfflinePartija


def test_ratings_are_as_if_every_partija_had_ended_as_it_now_stands(server):
    chance, players = random.Random(5), [server.player().id for _ in range(9)]
    seated, totals = {}, {}
    for number in range(8):
        partija = OfflinePartija(f"{players[0]}{number}", players=chance.sample(players, 4)).play()
        stored = store(server, partija)
        seated[stored], totals[stored] = partija.state.players, partija.state.totals
        if number % 2:
            server.caught_up()
            ruled = chance.choice(list(totals))
            if number % 4 == 1:
                answer = rule(server, ruled, "adjusted", chance.sample([-100, -50, 50, 100], 4))
                totals[ruled] = answer["settlement"]["totals"]
            else:
                rule(server, ruled, "void")
                del totals[ruled]
    skills = dict.fromkeys(players, Skill())
    for partija, final in totals.items():
        rated = rate([skills[player] for player in seated[partija]], places_of(final))
        skills |= dict(zip(seated[partija], rated, strict=True))
    server.caught_up()
    for player, skill in skills.items():
        assert server.admin.get(f"/v1/players/{player}")["rating"] == skill.rating


def test_an_erased_player_is_unlisted_and_takes_no_place(server):
    players = [server.player() for _ in range(4)]
    store(server, OfflinePartija(players[0].id, players=[player.id for player in players]).play())
    server.caught_up()
    before = [row["player"] for row in server.admin.items("/v1/leaderboard")]
    players[0].delete(f"/v1/players/{players[0].id}")
    board = server.admin.items("/v1/leaderboard", limit=3)
    assert players[0].id in set(before) - {row["player"] for row in board}
    assert [row["place"] for row in board] == [
        1 + sum(o["rating"] > r["rating"] for o in board) for r in board
    ]
