"""What notices and one webhook for every player cost the moves a second.

For other sizes: `python -m tests.bench.notices --pairs 6 --tables 64 500`.
"""

import argparse
import resource
from collections import defaultdict
from dataclasses import replace
from statistics import median

import httpx

from tests.api.notices.hearing import noticed
from tests.bench.load import play
from tests.bench.report import show_aim, show_rates
from tests.bench.scripts import open_tables
from tests.bench.setting import TABLES, python_peer
from tests.bench.sizes import size
from tests.support.receiver import LOOPBACK
from tests.support.server import Server
from tests.support.stores import shared_stores
from tests.support.waiting import eventually

WITH, WITHOUT = "with notices and a webhook", "without"
PAIRS = size(12, 1)
# The more tables share the moves, the longer each turn lasts, and the more of them are worth a notice.
SIZES = size((TABLES, 1000), (4,))
MOVES_IN_A_ROUND = size(6000, 4)
# No partija is over in fewer.
MOVES_AT_A_TABLE = 200
# No setting turns notices off, so the notifier sleeps after its first step.
ASLEEP = dict.fromkeys(("SHORTEST_STEP_S", "LONGEST_STEP_S"), 10**6)
_UNSENT = "SELECT 1 FROM webhooks w JOIN notices n USING (reader) WHERE n.id > sent_id LIMIT 1"


def _rounds_at(server, frontend, tables, count):
    """The scripts of one round after another. A set of tables serves for as many rounds as it lasts."""
    each = max(1, MOVES_IN_A_ROUND // tables)
    lasts = max(1, min(count, MOVES_AT_A_TABLE // each))
    while True:
        scripts = open_tables(server, tables, lasts * each, frontend=frontend)
        for start in range(0, lasts * each, each):
            yield [replace(script, moves=script.moves[start : start + each]) for script in scripts]


def _compare(stores, tables, pairs):
    def node(timeouts):
        settings = {"rate_limit": 10**6, "webhook_networks": LOOPBACK}
        return Server(stores.new_database(), stores.redis_url, timeouts=timeouts, **settings)

    def posts_once_idle():
        for server in servers.values():
            server.caught_up()
        noticed(noticing)
        eventually(lambda: not noticing.sql(_UNSENT))
        return int(httpx.get(url, trust_env=False).text)

    with python_peer("receiver") as port, node(None) as noticing, node(ASLEEP) as silent:
        servers, url = {WITH: noticing, WITHOUT: silent}, f"http://127.0.0.1:{port}/"
        frontends = {name: server.staff("frontend") for name, server in servers.items()}
        frontends[WITH].post("/v1/webhooks", {"url": url})
        supply = {name: _rounds_at(servers[name], frontends[name], tables, 1 + pairs) for name in servers}
        rounds, delivered = defaultdict(list), 0
        for number in range(1 + pairs):
            scripts = {name: next(supply[name]) for name in servers}
            for name in list(servers)[:: 1 if number % 2 else -1]:
                before = posts_once_idle()
                result = play(servers[name].port, scripts[name])
                # The first pair only warms the servers up.
                if number:
                    rounds[name].append(result)
                    delivered += posts_once_idle() - before
        if silent.sql("SELECT 1 FROM notices LIMIT 1") or not delivered:
            raise RuntimeError("The two servers do not differ as they should")
    print(
        f"  {tables} tables: {delivered / sum(len(it.latencies) for it in rounds[WITH]):.2f} deliveries a move"
    )
    show_rates(rounds)
    ratio = median(ours.rate / base.rate for ours, base in zip(rounds[WITH], rounds[WITHOUT], strict=True))
    show_aim("% fewer moves a second", 100 * (1 - ratio), at_most=10)


def main(pairs=PAIRS, tables=SIZES):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 16_384), hard))
    with shared_stores() as stores:
        for count in tables:
            _compare(stores, count, pairs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=PAIRS, help="rounds of each server")
    parser.add_argument(
        "--tables", type=int, nargs="+", default=SIZES, help="tables at once, from 30 to 1000"
    )
    main(**vars(parser.parse_args()))
