"""A node keeps a club's standings between reads, and they stay those of a fold from the start."""

import random

from tests.api.clubs.test_sheets import WHY
from tests.support.clubs import Club


def test_standings_follow_late_sheets_corrections_and_voids(start_server):
    server = start_server(timeouts={"RESULTS_APART": 2})
    club, chance, paths = Club(server, "ABCDR", R=["arbiter"]), random.Random(1), []
    arbiter = club.members[4]
    for step in range(14):
        totals = chance.sample([16, -10, -3, 5], 4)
        if step % 7 == 3:
            arbiter.post(f"{chance.choice(paths)}/corrections", {"totals": totals} | WHY)
        elif step % 7 == 6:
            arbiter.post(f"{paths.pop(chance.randrange(len(paths)))}/void", WHY)
        else:
            paths.append(club.sheet(totals=totals, played_on=f"2026-01-{step + chance.randint(1, 6):02}"))
        server.caught_up()
        kept = arbiter.items("/v1/leaderboard", club=club.id)
        # A period that has not been asked for before is folded from the start.
        assert kept == arbiter.items("/v1/leaderboard", club=club.id, since=f"{2000 + step}-01-01")
        assert kept[0]["partijas"] == len(paths)
