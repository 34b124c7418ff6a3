"""Moves a second over HTTP at 64 tables, beside an empty Litestar handler and the eventsourcing package."""

import sys
from collections import defaultdict

from tests.bench.load import play
from tests.bench.peers.eventsourced import Tables
from tests.bench.report import show_aim, show_rates
from tests.bench.scripts import open_tables, script_from, signing
from tests.bench.setting import ROUNDS, STAKED, TABLES, kingas, python_peer
from tests.support.offline import OfflinePartija
from tests.support.stores import shared_stores

OURS, STAKES, SIGNED, ROUTED, EMPTY, PEER = (
    "Kingas",
    "Kingas, with stakes and clocks",
    "Kingas, with stakes and signed moves",
    "Kingas without the fast path",
    "an empty Litestar handler",
    "eventsourcing",
)


def main():
    rounds = defaultdict(list)
    with (
        shared_stores() as stores,
        kingas(stores) as server,
        kingas(stores, [sys.executable, "-m", "tests.bench.peers.routed"]) as routed,
        python_peer("empty") as empty_port,
    ):
        peers_database = stores.new_database()
        with (
            Tables(peers_database, cached=False) as peer,
            python_peer("eventsourced", peers_database) as peer_port,
        ):
            for number in range(ROUNDS):
                for name, node, terms in ((ROUTED, routed, {}), (OURS, server, {}), (STAKES, server, STAKED)):
                    scripts = open_tables(node, TABLES, **terms)
                    rounds[name].append(play(node.port, scripts))
                    node.caught_up()
                rounds[SIGNED].append(
                    play(server.port, signing(server, open_tables(server, TABLES, **STAKED)))
                )
                server.caught_up()
                rounds[EMPTY].append(play(empty_port, scripts))
                opened = [OfflinePartija(number * TABLES + table) for table in range(TABLES)]
                scripts = [script_from(p.state, p.head.seq, str(peer.store(p)), [""] * 4) for p in opened]
                rounds[PEER].append(play(peer_port, scripts))
    rates = show_rates(rounds)
    show_aim(f"{OURS} ÷ {ROUTED}", rates[OURS] / rates[ROUTED], at_least=1.15)
    show_aim(f"{SIGNED} ÷ {STAKES}", rates[SIGNED] / rates[STAKES], at_least=0.55)
    for ours in (OURS, STAKES):
        show_aim(f"{ours} ÷ {EMPTY}", rates[ours] / rates[EMPTY], at_least=0.5)
        show_aim(f"{ours} ÷ {PEER}", rates[ours] / rates[PEER], at_least=2)
