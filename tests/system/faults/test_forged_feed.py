"""What is written to Redis, or taken out of it, changes no ledger, no table and no stream."""

import json
from contextlib import contextmanager
from itertools import islice

import pytest
import redis

from kingas_store.feed import Authenticator, redis_key
from tests.api.money.books import balances, four_players, pay
from tests.support.api import EURO_CENT, Partija
from tests.support.server import SIGNING_KEY, Server
from tests.support.stores import private_redis
from tests.support.waiting import eventually
from tests.system.faults.checks import assert_equal_to_a_fresh_fold, following, log_lines, next_move

pytestmark = pytest.mark.slow

RELAY = Authenticator(bytes.fromhex(SIGNING_KEY))


@pytest.fixture(scope="module")
def node(stores):
    with private_redis() as own, Server(stores.new_database(), own.url) as server:
        yield server


class Feed:
    """The stream in Redis, once the node has read all of it."""

    def __init__(self, node, client):
        node.caught_up()
        [(self.epoch, self.head)] = node.sql("SELECT feed_epoch(), max(position) FROM feed")
        self._client, self._key = client, redis_key(self.epoch)
        eventually(lambda: client.xrange(self._key, self.head))

    def last_entry(self):
        return self._client.xrevrange(self._key, count=1)[0][1]

    def add(self, append, mac=lambda appends: None):
        """As the next position, which also keeps the relay from adding the true one."""
        appends = json.dumps([[self.head + 1, *append]]).encode()
        entry = {"appends": appends, "mac": mac(appends)}
        self._client.xadd(self._key, {k: v for k, v in entry.items() if v}, id=f"{self.head + 1}-0")


@contextmanager
def feed_of(node):
    with redis.from_url(node.redis_url) as client:
        yield Feed(node, client)


def refusals(node):
    return [line for line in log_lines(node, logger="kingas.feed") if "forged" in line["message"]]


MACS = {
    "none": lambda feed, appends: None,
    "that of a true entry": lambda feed, appends: feed.last_entry()[b"mac"],
    "another key's": lambda feed, appends: Authenticator(bytes(32)).mac(feed.epoch, appends),
    "another history's": lambda feed, appends: RELAY.mac("1-2-3", appends),
    # The ledger does not rest on the MAC: it never reads Redis.
    "the relay's own": lambda feed, appends: RELAY.mac(feed.epoch, appends),
}


@pytest.mark.parametrize("mac", MACS)
def test_a_forged_payment_is_not_booked_and_the_true_one_that_it_displaces_is(node, mac):
    payer, payee, *_ = players = four_players(node)
    pay(node, payer, payee, 5)
    with feed_of(node) as feed:
        _, _, [event], kind, club = json.loads(feed.last_entry()[b"appends"])[-1]
        event |= {"stream": "f" * 32, "data": event["data"] | {"amount": 50_000}}
        feed.add([event["stream"], [event], kind, club], lambda appends: MACS[mac](feed, appends))
    pay(node, payer, payee, 7)
    assert balances(node, players) == [12, -12, None, None]
    assert_equal_to_a_fresh_fold(node)


def test_a_payment_that_redis_leaves_out_is_booked(node):
    payer, payee, *_ = players = four_players(node)
    pay(node, payer, payee, 1)
    with feed_of(node), redis.from_url(node.redis_url) as client:
        client.execute_command("ACL", "SETUSER", "default", "-xadd")
        pay(node, payer, payee, 20)
        eventually(lambda: log_lines(node, logger="kingas.relay", level="warning"))
        client.execute_command("ACL", "SETUSER", "default", "+@all")
    pay(node, payer, payee, 300)
    assert balances(node, players) == [321, -321, None, None]


@pytest.mark.parametrize("mac", list(MACS)[:-1])
def test_a_forged_event_reaches_no_stream_and_no_cached_table(node, mac):
    partija = Partija(node, stake=EURO_CENT)
    last = partija.opener.items(f"{partija.path}/events")[-1]
    seen = len(refusals(node))
    with following(partija.opener, partija) as events, feed_of(node) as feed:
        # It follows on from the table's head, and keeps its hash, so that Postgres would take the next move.
        forged = {name: last[name] for name in ("stream", "at", "hash")} | {
            "seq": last["seq"] + 1,
            "type": "seat_went_away",
            "data": {"seat": 0, "marked_by": 1},
            "sealed": None,
            "prev": last["hash"],
        }
        feed.add([partija.id, [forged], "partija", None], lambda appends: MACS[mac](feed, appends))
        eventually(lambda: len(refusals(node)) > seen)
        assert next_move(partija)().is_success
        log = partija.opener.items(f"{partija.path}/events")
        assert list(islice(events, len(log))) == log
    assert not partija.view().get("away")
    assert_equal_to_a_fresh_fold(node)
