from ipaddress import ip_network

import pytest

from kingas_server.core import rate_limits
from kingas_server.core.errors import Throttled
from kingas_server.core.rate_limits import Buckets, client_address
from tests.support.api import Caller, refusal
from tests.support.server import Server
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

# So slow that nothing refills during a test. A caller's burst is then 1, and an address's 4.
TRICKLE = 0.01


@pytest.fixture(scope="module")
def behind_a_proxy(server):
    with Server(
        server.database_url, server.redis_url, rate_limit=TRICKLE, trusted_proxies="127.0.0.1"
    ) as node:
        yield node


def statuses(caller, forwarded_for, method="GET", path="/v1/signing-keys", body=None):
    return [
        caller.send(method, path, body, headers={"X-Forwarded-For": hop}).status_code for hop in forwarded_for
    ]


def test_behind_a_trusted_proxy_each_client_has_its_own_allowance(behind_a_proxy):
    assert statuses(behind_a_proxy.anonymous, ["192.0.2.1"] * 5 + ["192.0.2.2"]) == [200] * 4 + [429, 200]


def test_what_a_client_writes_before_its_own_address_gains_it_nothing(behind_a_proxy):
    assert statuses(behind_a_proxy.anonymous, [f"198.51.100.{n}, 192.0.2.3" for n in range(5)])[-1] == 429


def test_a_token_has_one_allowance_at_any_address_and_takes_nothing_from_others(server, behind_a_proxy):
    greedy, other = (server.player().on(behind_a_proxy) for _ in range(2))
    assert statuses(greedy, ["192.0.2.4", "192.0.2.5"]) == [200, 429]
    assert statuses(other, ["192.0.2.4"]) == statuses(behind_a_proxy.anonymous, ["192.0.2.4"]) == [200]
    second_device = Caller(behind_a_proxy, greedy.on(server).post(f"/v1/players/{greedy.id}/tokens")["token"])
    assert statuses(second_device, ["192.0.2.6"]) == [429]


def test_wrong_tokens_count_against_their_address(behind_a_proxy):
    assert statuses(Caller(behind_a_proxy, "wrong"), ["192.0.2.7"] * 5) == [401] * 4 + [429]


def test_new_players_cannot_sign_up_more_players_to_get_round_the_limit(behind_a_proxy):
    caller, headers, made = behind_a_proxy.anonymous, {"X-Forwarded-For": "192.0.2.8"}, 0
    while (
        made < 9
        and (answer := caller.send("POST", "/v1/players", {"name": "Ona"}, headers=headers)).is_success
    ):
        caller, made = Caller(behind_a_proxy, answer.json()["token"]), made + 1
    assert (made, refusal(answer)) == (4, (429, "rate_limited"))


def test_health_checks_are_never_limited(behind_a_proxy):
    assert statuses(behind_a_proxy.anonymous, ["192.0.2.9"] * 9, path="/health/ready") == [200] * 9


def test_without_a_trusted_proxy_the_header_counts_for_nothing_and_waiting_helps(start_server, server):
    node = start_server(beside=server, rate_limit=2)
    assert 429 in statuses(node.anonymous, [f"192.0.2.{n}" for n in range(20)])
    answer = eventually(lambda: (sent := node.anonymous.send("GET", "/v1/signing-keys")).is_error and sent)
    assert refusal(answer) == (429, "rate_limited")
    assert 1 <= int(answer.headers["retry-after"]) <= 3
    eventually(lambda: node.anonymous.send("GET", "/v1/signing-keys").is_success, within_s=5)


def test_calls_without_a_token_are_limited_more_tightly_and_sign_ups_most(monkeypatch):
    now = 0.0
    monkeypatch.setattr(rate_limits.time, "monotonic", lambda: now)

    def allowed(buckets):
        for count in range(1000):
            try:
                buckets.take("someone")
            except Throttled:
                return count
        return None

    limits = rate_limits.RateLimits(100)
    every = (limits.callers, limits.anonymous, limits.signups)
    assert list(map(allowed, every)) == [200, 50, 20]
    now += 1.001
    assert list(map(allowed, every)) == [100, 20, 2]


def test_a_flood_of_addresses_neither_fills_memory_nor_frees_the_greediest(monkeypatch):
    monkeypatch.setattr(rate_limits, "MOST_BUCKETS", 100)
    buckets = Buckets(TRICKLE, 2)
    for key in ["greedy", "greedy", *map(str, range(1000))]:
        buckets.take(key)
    assert len(buckets._full_at) <= 100
    with pytest.raises(Throttled):
        buckets.take("greedy")


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("192.0.2.1", "198.51.100.1", "192.0.2.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "198.51.100.1, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("::ffff:10.0.0.1", "192.0.2.1:4711", "192.0.2.1"),
        ("10.0.0.1", "[2001:db8::1]:4711", "2001:db8::/64"),
        ("10.0.0.1", "2001:db8::2", "2001:db8::/64"),
        ("10.0.0.1", "192.0.2.1, unknown", "10.0.0.1"),
    ],
)
def test_the_client_is_the_nearest_hop_that_is_not_a_trusted_proxy(peer, forwarded_for, client):
    assert client_address(peer, forwarded_for, [ip_network("10.0.0.0/8")]) == client
