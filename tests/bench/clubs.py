"""What one club's pages ask for, on a server with that club alone and on one with 1,000."""

import time
from collections import defaultdict
from statistics import median

from tests.bench.report import show_aim
from tests.bench.setting import kingas
from tests.bench.sizes import size
from tests.support.clubs import Club
from tests.support.stores import shared_stores

CLUBS = size(1000, 2)
SHEETS = size(20, 1)
REQUESTS = size(30, 1)


def _own_club(server):
    club = Club(server)
    for seed in range(3):
        club.played(seed=seed)
    for _ in range(SHEETS):
        club.sheet()
    return club


def _add_others(server):
    """Each has four members, a sheet and a payment, and every tenth an online partija."""
    for number in range(CLUBS - 1):
        club = Club(server)
        club.sheet()
        club.pay(club.owner, "house", 5)
        if number % 10 == 0:
            club.played(seed=number)


def _paths(club):
    own = ("", "/members", "/results", "/sheets", "/statements")
    lists = (
        "leaderboard",
        "partijas",
        "disputes",
        "payments",
        "ledger/entries",
        "ledger/balances",
        "ledger/transfers",
    )
    return {
        "/v1/clubs": "/v1/clubs",
        **{f"/v1/clubs/{{id}}{path}": club.path + path for path in own},
        **{f"/v1/{path}?club=": f"/v1/{path}?club={club.id}" for path in lists},
    }


def main():
    with shared_stores() as stores, kingas(stores) as alone, kingas(stores) as crowded:
        clubs = [_own_club(alone), _own_club(crowded)]
        _add_others(crowded)
        crowded.caught_up()
        seconds = defaultdict(list)
        for _ in range(REQUESTS):
            for side, club in enumerate(clubs):
                for name, path in _paths(club).items():
                    began = time.perf_counter()
                    club.owner.get(path)
                    seconds[name, side].append(time.perf_counter() - began)
    ratios = []
    for name in _paths(clubs[0]):
        one, many = (1000 * median(seconds[name, side]) for side in (0, 1))
        ratios.append(many / one)
        print(f"  {name:32} {one:6.1f} ms alone, {many:6.1f} ms among {CLUBS:,}")
    show_aim("the worst ratio", max(ratios), at_most=1.25)
