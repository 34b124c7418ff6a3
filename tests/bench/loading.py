"""Loading a finished partija with no cache, beside the eventsourcing package with the same events."""

import time
from statistics import median

import uvloop

from kingas_domain.partija.decide import PARTIJA
from kingas_store.database import Database
from kingas_store.streams import Streams
from tests.bench.filling import fill, filled_partija
from tests.bench.peers import eventsourced
from tests.bench.report import show_aim
from tests.bench.setting import ROUNDS, kingas
from tests.bench.sizes import size
from tests.support.stores import shared_stores

PARTIJAS = size(100, 2)


async def _compare(database_url, peer, partijas):
    theirs_ids, ours, theirs = [peer.store(partija) for partija in partijas], [], []
    async with Database(database_url) as database:
        for _ in range(ROUNDS):
            tables = Streams(PARTIJA, database, writer=None)
            for partija, theirs_id in zip(partijas, theirs_ids, strict=True):
                began = time.perf_counter()
                our_table = await tables.current(partija.state.id)
                between = time.perf_counter()
                their_table = peer.repository.get(theirs_id)
                theirs.append(time.perf_counter() - between)
                ours.append(between - began)
                if not our_table.state.totals == their_table.state.totals == partija.state.totals:
                    raise RuntimeError("A partija was loaded wrongly")
    return 1000 * median(ours), 1000 * median(theirs)


def main():
    with shared_stores() as stores:
        with kingas(stores) as server:
            players = [player.id for player in fill(server, PARTIJAS)]
        partijas = [filled_partija(seed, players) for seed in range(PARTIJAS)]
        with eventsourced.Tables(stores.new_database(), cached=False) as peer:
            ours, theirs = uvloop.run(_compare(server.database_url, peer, partijas))
    print(
        f"  {median(p.head.seq for p in partijas):.0f} events: Kingas {ours:.2f} ms, eventsourcing {theirs:.2f} ms"
    )
    show_aim("times as fast", theirs / ours, at_least=3)
