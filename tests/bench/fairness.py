"""A move's p99 while one caller hammers a route, beside the same while the caller fetches views.

`python -m tests.bench.fairness NAME ...` takes only the operations with these ids, or `socket`, `bots` or `docs`.
The measured node has the default limits. The scenes are set through a second node, which has none.
"""

import gc
import sys
from statistics import median

from tests.bench.hammering import MOVES_A_SECOND, moves_beside
from tests.bench.heavy_aims import HeavyAims
from tests.bench.report import p99_ms, show_aim
from tests.bench.scripts import open_tables
from tests.bench.setting import STAKED
from tests.bench.sizes import size
from tests.support.receiver import LOOPBACK, Receiver
from tests.support.server import KINGAS, Server
from tests.support.stores import shared_stores

MOST_TIMES = 3
TABLES, ROUND_S = 4, size(1, 0.04)
VIEWS_EVERY = 10
# In so short a round, one hiccup of the disk is the p99. A route over the aim is judged by the median of five.
MORE_ROUNDS = size(4, 0)


class Rounds:
    def __init__(self, node, backstage):
        self._node, self._backstage, self._left = node, backstage, [[]]

    def beside(self, hammer):
        """The moves' p99, and the statuses that the hammer got."""
        count = round(ROUND_S * MOVES_A_SECOND / TABLES)
        if min(map(len, self._left)) < count:
            self._left = [script.moves for script in open_tables(self._backstage, TABLES, **STAKED)]
        tables, self._left = [it[:count] for it in self._left], [it[count:] for it in self._left]
        latencies, statuses = moves_beside(self._node.port, hammer, tables)
        return p99_ms(latencies), statuses


def walk(rounds, makers, views):
    """Gives the p99 beside views, that beside each route, and the routes that were never served."""
    beside_views, p99s, unaimed = [rounds.beside(views)[0] for _ in range(5)], {}, []
    for number, (name, make) in enumerate(makers.items(), start=1):
        if number % VIEWS_EVERY == 0 and name != "bots":
            beside_views.append(rounds.beside(views)[0])
        try:
            hammer = make()
        except KeyError as missing:
            unaimed.append(f"{name} (lacks {missing})")
            continue
        first, statuses = rounds.beside(hammer)
        if not any(200 <= status < 300 or status == hammer.refused_with for status in statuses):
            unaimed.append(f"{name} (got only {sorted(statuses)})")
        again = MORE_ROUNDS if first > MOST_TIMES * median(beside_views) else 0
        each = [first, *(rounds.beside(hammer)[0] for _ in range(again))]
        p99s[name] = median(each)
        got = ", ".join(f"{count} × {status}" for status, count in sorted(statuses.items()))
        of = f"; the median of {' '.join(f'{it:.1f}' for it in each)}" if again else ""
        print(f"  {name:42} p99 {p99s[name]:6.1f} ms  ({got}{of})")
    return beside_views, p99s, unaimed


def main(*names):
    with shared_stores() as stores, Receiver() as receiver:
        both = {"command": KINGAS, "webhook_networks": LOOPBACK}
        urls = stores.new_database(), stores.redis_url
        # The first to start is the relay, and runs the projections.
        with Server(*urls, rate_limit=None, **both) as node, Server(*urls, **both) as backstage:
            every = HeavyAims(backstage, node, receiver).every()
            if unknown := set(names) - {name.split()[0] for name in every}:
                sys.exit(f"There is no route {', '.join(sorted(unknown))}.")
            makers = {name: make for name, make in every.items() if not names or name.split()[0] in names}
            backstage.caught_up()
            # A pause of this process's collector would count as the server's.
            gc.freeze()
            beside_views, p99s, unaimed = walk(Rounds(node, backstage), makers, every["get_view"]())
    base = median(beside_views)
    print(f"  beside views: p99 {base:.1f} ms, the median of {len(beside_views)} rounds", end=" ")
    print(f"({min(beside_views):.1f} to {max(beside_views):.1f})")
    print(
        f"  {sum(it <= MOST_TIMES * base for it in p99s.values())} of {len(p99s)} are within the aim. The worst:"
    )
    for place, name in enumerate(sorted(p99s, key=p99s.get, reverse=True)):
        if place < 5 or p99s[name] > MOST_TIMES * base:
            show_aim(f"{name} ÷ views", p99s[name] / base, at_most=MOST_TIMES)
    if unaimed:
        sys.exit(f"These have no aim that succeeds, and so were not measured: {', '.join(unaimed)}")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    main(*sys.argv[1:])
