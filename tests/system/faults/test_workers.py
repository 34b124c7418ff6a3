"""A node with `--workers 2`: its metrics, and how it ends."""

import signal
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from kingas_projections.registry import PROJECTIONS
from tests.support.api import Partija
from tests.support.waiting import eventually
from tests.system.chaos.processes import crash, frozen, send, status, workers_of
from tests.system.faults.checks import (
    assert_equal_to_a_fresh_fold,
    following,
    log_lines,
    next_move,
    until_accepted,
)

pytestmark = pytest.mark.slow


def two_workers(server):
    return eventually(lambda: len(found := workers_of(server.process.pid)) == 2 and found)


def at_each_worker(server, work):
    """Runs `work` once for each worker, with the other frozen so that it cannot take the connections."""
    results = []
    for other in two_workers(server):
        with frozen(other):
            results.append(work())
    return results


@pytest.fixture
def pair(start_server):
    server = start_server(workers=2)
    # A kept connection would stay with a worker that is frozen or dead by its next use.
    server.http.headers["Connection"] = "close"
    return server


@contextmanager
def streams_at_both(server, partija):
    with ExitStack() as stack:
        yield at_each_worker(server, lambda: stack.enter_context(following(partija.opener, partija)))


def test_each_worker_reports_the_metrics_of_both(pair):
    partija = Partija(pair)
    before = pair.metrics()
    at_each_worker(pair, lambda: [until_accepted(next_move(partija)) for _ in range(5)])
    at_each_worker(pair, lambda: pair.anonymous.send("GET", "/v1/me"))
    pair.caught_up()
    with streams_at_both(pair, partija):
        for metrics in at_each_worker(pair, pair.metrics):
            grown = {name: value - before[name] for name, value in metrics.items()}
            assert grown["kingas_move_seconds_count"] == grown['kingas_move_seconds_bucket{le="+Inf"}'] == 10
            assert grown["kingas_move_seconds_sum"] > 0
            assert grown["kingas_batch_size_sum"] == grown['kingas_batch_size_bucket{le="1.0"}'] >= 10
            assert grown['kingas_responses_total{status="4xx"}'] == 2
            assert metrics["kingas_open_streams"] == 2
            assert metrics['kingas_projection_lag{projection="scoreboard"}'] == 0
    eventually(lambda: pair.metrics()["kingas_open_streams"] == 0)


def test_one_worker_and_two_offer_the_same_series(server, pair):
    buckets = {
        "move_seconds": "0.001 0.0025 0.005 0.01 0.025 0.05 0.1 0.25 0.5 1.0 2.5 5.0 +Inf",
        "batch_size": "1.0 2.0 4.0 8.0 16.0 32.0 64.0 128.0 256.0 +Inf",
    }
    released = {"open_streams", "open_connections", "tasks", "cached_tables", "postgres_up", "redis_up"}
    released |= {f'responses_total{{status="{digit}xx"}}' for digit in "245"}
    for name, bounds in buckets.items():
        released |= {
            f"{name}_sum",
            f"{name}_count",
            *(f'{name}_bucket{{le="{le}"}}' for le in bounds.split()),
        }
    for name in PROJECTIONS:
        released |= {f'projection_{what}{{projection="{name}"}}' for what in ("lag", "stopped")}
    added = {
        "standby_missing",
        *(f'behind_seconds{{reader="{name}"}}' for name in ("feed", "notices", *PROJECTIONS)),
    }
    added |= {f'projection_claimed{{projection="{name}"}}' for name in PROJECTIONS}
    assert set(server.metrics()) == set(pair.metrics()) == {f"kingas_{name}" for name in released | added}


def test_workers_know_a_clients_address_and_have_no_secret_on_their_command_lines(start_server):
    server = start_server(workers=2, trusted_proxies="127.0.0.1")
    answer = server.anonymous.send("GET", "/v1/me", headers={"X-Request-Id": "from-the-proxy"})
    assert answer.headers["x-request-id"] == "from-the-proxy"
    for worker in two_workers(server):
        command = Path(f"/proc/{worker}/cmdline").read_text()
        assert not any(
            server.settings[name] in command for name in ("admin_key", "signing_key", "database_url")
        )


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=lambda n: n.name)
def test_the_end_of_the_parent_ends_the_workers_and_their_streams_and_frees_the_port(pair, number):
    partija, workers = Partija(pair), two_workers(pair)
    with streams_at_both(pair, partija) as streams:
        pair.process.send_signal(number)
        assert pair.process.wait(30) == (-number if number == signal.SIGKILL else 0)
        assert [len(list(events)) for events in streams] == [7, 7]
    eventually(lambda: not any(map(status, workers)))
    assert log_lines(pair, level="error") == []
    assert "Traceback" not in pair.output()
    pair.start()
    assert next_move(partija)().is_success


def test_a_killed_worker_is_replaced_and_its_counts_are_kept_but_not_its_streams(pair):
    partija, workers = Partija(pair), two_workers(pair)
    at_each_worker(pair, lambda: until_accepted(next_move(partija)))
    with streams_at_both(pair, partija):
        send(signal.SIGKILL, workers[0])
        eventually(lambda: set(two_workers(pair)) - set(workers))
        eventually(lambda: pair.metrics()["kingas_open_streams"] == 1)
    at_each_worker(pair, lambda: until_accepted(next_move(partija)))
    assert pair.metrics()["kingas_move_seconds_count"] == 4
    [line] = log_lines(pair, level="error")
    assert line["message"] == f"Worker {workers[0]} died, and is replaced"
    assert_equal_to_a_fresh_fold(pair)


def test_a_worker_that_cannot_start_without_postgres_says_so_in_json_and_is_tried_again(
    postgres, start_server
):
    server = start_server(database_url=postgres.url, workers=2)
    workers = two_workers(server)
    crash(postgres)
    send(signal.SIGKILL, *workers)
    eventually(lambda: log_lines(server, message="A worker cannot go on"), within_s=120)
    postgres.start()
    server.wait_until_ready()
    assert "Traceback" not in server.output()
