import socket
import struct
import time
from contextlib import ExitStack, suppress

import pytest

from tests.api.front.memory import resident_mb
from tests.api.front.streams import bare_stream, connect, stream, until_view
from tests.support.api import Partija, refusal
from tests.support.timing import SHORT
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

RESET_ON_CLOSE = struct.pack("ii", 1, 0)


def gauges(server):
    metrics = server.metrics()
    return {name: metrics[f"kingas_{name}"] for name in ("tasks", "open_connections", "open_streams")}


def test_after_a_thousand_aborted_streams_tasks_and_connections_are_back_where_they_were(start_server):
    server = start_server()
    partija = Partija(server)
    # The notifier starts tasks of its own once it has its lock.
    eventually(lambda: server.sql("SELECT 1 FROM notices"))
    eventually(lambda: gauges(server)["open_connections"] == 1)
    before = gauges(server)
    for number in range(1000):
        with bare_stream(partija.players[number % 4], partija) as connection:
            # Some go before the answer begins and some after; some with a reset and some in good order.
            if number % 3:
                assert connection.recv(12) == b"HTTP/1.1 200"
            if number % 2:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)

    def back_where_they_were():
        now = gauges(server)
        assert all(now[name] <= before[name] for name in now), (before, now)
        return True

    eventually(back_where_they_were)
    others = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'"
    )
    eventually(lambda: server.sql(others) == [(0,)])
    assert '"level":"error"' not in server.output()
    with stream(partija.players[0], partija) as messages:
        assert until_view(messages)[-1].data["you"] == 0


def test_clients_that_never_read_or_never_finish_asking_are_dropped_while_a_quiet_one_gets_heartbeats(
    start_server,
):
    server = start_server(streams_per_caller=0)
    partija = Partija(server, [], bots=4)
    with ExitStack() as stack:
        quiet = stack.enter_context(stream(server.admin, partija))
        until_view(quiet, lambda view: view["status"] == "finished")
        before = resident_mb(server)
        # Each is owed the whole partija, about 200 kB: 40 MB in all if the server were to hold it for them.
        for _ in range(200):
            stack.enter_context(bare_stream(server.admin, partija, receive_buffer=1024))
        unfinished = [
            b"",
            b"GET / HTTP/1.1\r\nHo",
            b"POST /v1/players HTTP/1.1\r\nContent-Length: 9\r\n\r\n{",
        ]
        slow = [stack.enter_context(connect(server)) for _ in unfinished]
        for connection, start in zip(slow, unfinished, strict=True):
            connection.sendall(start)
        eventually(lambda: gauges(server)["open_streams"] == 201)
        sizes = []
        eventually(
            lambda: sizes.append(resident_mb(server)) or gauges(server)["open_streams"] == 1, within_s=60
        )
        assert max(sizes) - before < 25
        eventually(lambda: gauges(server)["open_connections"] == 2)
        assert next(quiet).kind == "heartbeat"


def test_an_unfinished_request_is_dropped_and_a_quiet_stream_is_not(start_server, server, finished):
    node = start_server(beside=server, timeouts=SHORT)
    with stream(node.admin, finished) as quiet, connect(node) as unfinished:
        until_view(quiet)
        unfinished.sendall(b"GET / HTTP/1.1\r\nHo")
        with suppress(ConnectionResetError):
            assert unfinished.recv(1) == b""
        assert gauges(node)["open_streams"] == 1
        assert next(quiet).kind == "heartbeat"


def test_sigterm_with_streams_open_ends_them_and_exits_within_seconds(start_server, server, finished):
    node = start_server(beside=server)
    player = finished.players[0].on(node)
    with stream(player, finished) as messages, bare_stream(player, finished, receive_buffer=1024):
        until_view(messages)
        eventually(lambda: gauges(node)["open_streams"] == 2)
        began = time.monotonic()
        assert node.stop() == 0
        assert time.monotonic() - began < 10
        assert [message for message in messages if message.kind != "heartbeat"] == []
    assert "Traceback" not in node.output()


def test_a_caller_may_have_only_so_many_streams_whatever_their_tokens_and_tickets(start_server, server):
    node = start_server(beside=server, streams_per_caller=2)
    partija = Partija(node, visibility="public")
    player, path = partija.players[0], f"{partija.path}/stream"
    ticket = player.post(f"{partija.path}/tickets")["ticket"]
    with stream(player, partija):
        with stream(node.anonymous, partija, ticket=ticket):
            answer = player.send("GET", path)
            assert refusal(answer) == (429, "too_many_streams")
            assert int(answer.headers["retry-after"]) > 0
            with (
                stream(partija.players[1], partija),
                stream(node.anonymous, partija),
                stream(node.anonymous, partija),
            ):
                assert refusal(node.anonymous.send("GET", path)) == (429, "too_many_streams")
        eventually(lambda: gauges(node)["open_streams"] == 1)
        with stream(player, partija) as messages:
            assert until_view(messages)[-1].data["you"] == 0
