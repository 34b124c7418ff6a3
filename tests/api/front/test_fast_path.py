"""Moves on one connection, which go round Litestar when they can. A client must not be able to tell."""

import json
import re
import socket
from contextlib import contextmanager
from http.client import HTTPResponse

import psycopg
import pytest

from tests.api.front.streams import connect
from tests.support.api import example_partija
from tests.support.cases import EXAMPLE_MOVES
from tests.support.waiting import eventually


def first_moves(server, count):
    """The example's first moves as raw requests, for a partija in which none has been made."""
    played = example_partija(server, moves=count)
    seats = [it["data"]["seat"] for it in played.opener.items(f"{played.path}/events") if "by" in it["data"]]
    partija, requests = example_partija(server, moves=0), []
    for turn, seat in enumerate(seats):
        body = json.dumps({"turn": turn, "move": EXAMPLE_MOVES[turn]})
        head = f"POST {partija.path}/moves HTTP/1.1\r\nAuthorization: Bearer {partija.players[seat].token}"
        requests.append(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
    return requests


def in_a_chunk(request):
    """A body of unknown length takes the ordinary route."""
    head, _, body = request.partition(b"\r\n\r\n")
    head = re.sub(rb"Content-Length: \d+", b"Transfer-Encoding: chunked", head)
    return b"%b\r\n\r\n%x\r\n%b\r\n0\r\n\r\n" % (head, len(body), body)


def answer_on(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response, json.loads(response.read())


@contextmanager
def move_held_up(node):
    """A connection whose move waits for Postgres until the block ends."""
    [move] = first_moves(node, 1)
    with connect(node) as connection, psycopg.connect(node.database_url) as holder:
        holder.execute("LOCK events IN SHARE MODE")
        connection.sendall(move)
        waiting = (
            "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
        )
        eventually(lambda: node.sql(waiting))
        yield connection, holder


def is_listening(node):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", node.port)) == 0


@pytest.mark.parametrize("size", [1, 70, 190, 10_000])
def test_moves_among_other_requests_are_answered_in_order_however_they_are_split(server, size):
    [move] = first_moves(server, 1)
    too_large = b"POST /v1/players HTTP/1.1\r\nContent-Length: 70000\r\n\r\n" + b" " * 70_000
    live, last = (b"GET /health/live HTTP/1.1\r\n%b\r\n" % it for it in (b"", b"Connection: close\r\n"))
    requests = move + live + move + move + b"GET /nothing HTTP/1.1\r\n\r\n" + move + last
    with connect(server) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # It is refused before all of it has come, and its last bytes then arrive with a move.
        connection.sendall(too_large[:-10])
        assert answer_on(connection)[0].status == 413
        connection.sendall(too_large[-10:] + requests[:size])
        for start in range(size, len(requests), size):
            connection.sendall(requests[start : start + size])
        answers = connection.makefile("rb").read()
    assert re.findall(rb"HTTP/1.1 (\d+)", answers) == [b"200"] * 4 + [b"404", b"200", b"200"]
    assert re.findall(rb'"replayed":(\w+)', answers) == [b"false", b"true", b"true", b"true"]


def test_a_request_behind_a_move_waits_for_its_answer(server):
    with move_held_up(server) as (connection, holder):
        connection.sendall(b"GET /nothing HTTP/1.1\r\nConnection: close\r\n\r\n")
        server.anonymous.get("/health/live")
        holder.commit()
        assert re.findall(rb"HTTP/1.1 (\d+)", connection.makefile("rb").read()) == [b"200", b"404"]


def test_both_ways_give_the_same_headers_and_the_same_refusals(server):
    [move, second] = first_moves(server, 2)
    nobody = re.sub(rb"Bearer \S+", b"Bearer nobody", move)
    with connect(server) as connection:
        for request, status in ((second, 409), (nobody, 401), (move.replace(b'"turn"', b'"nrut"'), 400)):
            connection.sendall(request)
            fast, problem = answer_on(connection)
            connection.sendall(in_a_chunk(request))
            routed, same_problem = answer_on(connection)
            assert (fast.status, routed.status, problem) == (status, status, same_problem)
            assert sorted(fast.headers) == sorted(routed.headers)


@pytest.mark.parametrize("allowed", ["https://club.example", "*"])
def test_both_ways_let_the_same_origins_read_the_answer(server, start_server, allowed):
    node = start_server(beside=server, cors_origins=allowed)
    [move] = first_moves(node, 1)

    def leave_for(origin, sent=bytes):
        with connect(node) as connection:
            connection.sendall(sent(move.replace(b"\r\n", b"\r\nOrigin: %b\r\n" % origin, 1)))
            response, _ = answer_on(connection)
        assert response.status == 200
        return [response.headers[f"access-control-{name}"] for name in ("allow-origin", "expose-headers")]

    club, other = b"https://club.example", b"https://club.example.evil"
    assert leave_for(club) == leave_for(club, in_a_chunk) == [allowed, leave_for(club)[1]]
    assert leave_for(other)[0] == leave_for(other, in_a_chunk)[0] == ("*" if allowed == "*" else None)


def test_a_connection_lasts_while_moves_come_and_is_closed_once_idle(server, start_server):
    node = start_server(beside=server, timeouts={"KEEP_ALIVE_S": 1})
    [move] = first_moves(node, 1)
    with connect(node) as busy, connect(node) as idle:
        for connection in (busy, idle):
            connection.sendall(b"GET /health/live HTTP/1.1\r\n\r\n")
            answer_on(connection)
        idle.setblocking(False)

        def idle_is_closed():
            busy.sendall(move)
            assert answer_on(busy)[0].status == 200
            try:
                return idle.recv(1) == b""
            except BlockingIOError:
                return False

        eventually(idle_is_closed)
        assert idle_is_closed()
        assert busy.recv(1) == b""


@pytest.mark.slow
@pytest.mark.parametrize(("released", "status"), [(True, 200), (False, 503)])
def test_a_stopping_node_lets_a_move_finish_or_else_says_that_it_is_stopping(start_server, released, status):
    node = start_server()
    with move_held_up(node) as (connection, holder):
        node.process.terminate()
        eventually(lambda: not is_listening(node))
        if released:
            holder.commit()
        response, body = answer_on(connection)
        assert (response.status, response.headers["connection"]) == (status, "close")
        assert released or "stopping" in body["detail"]
    assert node.process.wait(30) == 0
