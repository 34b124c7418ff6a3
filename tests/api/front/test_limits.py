"""Each stated limit: accepted at the limit, and refused with its cause just past it."""

import json
import re
import select
import socket
from http.client import HTTPResponse

import pytest

from tests.api.front.memory import cap_growth, resident_mb
from tests.api.front.streams import connect
from tests.support.api import Caller, Partija, refusal
from tests.support.server import Server

pytestmark = pytest.mark.slow

KIB = 1024


@pytest.fixture(scope="module")
def capped(server):
    """A node that cannot grow by more than 64 MB."""
    with Server(server.database_url, server.redis_url) as node:
        Partija(node).play(until=lambda view: view["turn"] == 2)
        before = resident_mb(node)
        cap_growth(node, 64)
        yield node
        assert resident_mb(node) - before < 32
        assert '"level":"error"' not in node.output()


def exchange(server, *parts):
    """Send raw bytes, for as long as the server takes them, and read the status and the JSON of its answer."""
    with connect(server) as connection:
        try:
            for part in parts:
                connection.sendall(part)
        except ConnectionError:
            pass
        response = HTTPResponse(connection)
        response.begin()
        return response.status, json.loads(response.read())


def assert_malformed(answer, cause):
    assert refusal(answer) == (400, "malformed")
    assert cause in answer.json()["detail"]
    assert len(answer.content) < 600


def assert_range(send, field, lowest, highest):
    for value in (lowest, highest):
        assert send(value).is_success, value
    for value in (lowest - 1, highest + 1, 10**30, highest - 0.5):
        assert_malformed(send(value), field)


@pytest.mark.parametrize(
    ("field", "lowest", "highest", "terms"),
    [
        ("per_point", 1, 10**6, lambda n: {"stake": {"per_point": n, "currency": "EUR"}}),
        ("move_s", 1, 86_400, lambda n: {"clock": {"move_s": n}}),
        ("reserve_s", 0, 86_400, lambda n: {"clock": {"reserve_s": n}}),
        ("dispute_window_s", 60, 30 * 86_400, lambda n: {"dispute_window_s": n}),
    ],
)
def test_the_terms_of_a_table_have_their_ranges(capped, field, lowest, highest, terms):
    assert_range(lambda n: capped.admin.send("POST", "/v1/partijas", terms(n)), field, lowest, highest)


def test_a_page_holds_1_to_1000_items_and_100_by_default(capped, finished):
    assert_range(lambda n: capped.admin.send("GET", f"{finished.path}/events", limit=n), "limit", 1, 1000)
    assert len(capped.admin.get(f"{finished.path}/events")["items"]) == 100


def test_a_payment_is_1_to_a_million_millions(capped):
    body = {"from": capped.player().id, "to": capped.player().id, "currency": "EUR"}
    assert_range(
        lambda n: capped.admin.send("POST", "/v1/payments", body | {"amount": n}), "amount", 1, 10**12
    )


def test_a_reason_has_2000_characters_and_a_ruled_score_is_within_100(capped):
    partija, admin = Partija(capped), capped.admin
    partija.play(until=lambda view: view["scores"])
    path = f"{partija.path}/disputes"
    for reason in ("ž" * 2001, "a\0b", " "):
        assert_malformed(admin.send("POST", path, {"deal": 1, "reason": reason}), "reason")
    dispute = admin.post(path, {"deal": 1, "reason": "🂡" * 2000})
    assert dispute["reason"] == "🂡" * 2000

    def rule(score):
        body = {"outcome": "adjusted", "scores": [score, 0, 0, 0], "reason": "So"}
        return admin.send("POST", f"/v1/disputes/{dispute['id']}/ruling", body, preview=True)

    assert_range(rule, "scores", -100, 100)


def test_entropy_external_ids_and_idempotency_keys_have_their_lengths(capped):
    player, frontend = capped.player(), capped.staff("frontend")
    seats = f"{Partija(capped, [], opener=player).path}/seats"
    for entropy in ("a" * 65, "a\n", "ž"):
        assert_malformed(player.send("POST", seats, {"entropy": entropy}), "entropy")
    assert player.post(seats, {"entropy": "a" * 64})["you"] == 0
    assert frontend.post("/v1/players", {"name": "Ona", "external_id": "🂡" * 255})["name"] == "Ona"
    assert_malformed(
        frontend.send("POST", "/v1/players", {"name": "Ona", "external_id": "a" * 256}), "external_id"
    )
    assert player.post("/v1/partijas", key="k" * 255)["status"] == "open"
    assert_malformed(player.send("POST", "/v1/partijas", key="k" * 256), "Idempotency-Key")


@pytest.mark.parametrize(
    "name",
    [
        "Žilvinas",
        "李",
        "<b>",
        "=1+1",
        "[red]x[/red]",
        "Robert'); --",
        "%s {0}",
        "a\u2028b",
        " e\u0301 ",
        "🂡" * 60,
    ],
)
def test_a_name_comes_back_as_the_same_text_everywhere(capped, name):
    made = capped.anonymous.post("/v1/players", {"name": name})
    player = Caller(capped, made["token"], made["id"])
    partija = Partija(capped, [player])
    capped.caught_up()
    assert {
        made["name"],
        player.get("/v1/me")["name"],
        player.get(f"/v1/players/{player.id}")["name"],
        partija.view()["seats"][0]["name"],
        player.get("/v1/partijas", player=player.id)["items"][0]["seats"][0]["name"],
        player.get(f"{partija.path}/record")["names"][player.id],
    } == {name}


@pytest.mark.parametrize("name", ["\x1b[2J", "\x9b2J", "a\nb", "a\0b", "", "  ", "a" * 61, 7, None])
def test_a_name_that_could_do_harm_or_is_none_is_refused_with_the_cause(capped, name):
    assert_malformed(capped.anonymous.send("POST", "/v1/players", {"name": name}), "name")
    assert_malformed(capped.admin.send("POST", "/v1/keys", {"role": "auditor", "name": name}), "name")


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/v1/players", rb'{"name": "\ud800"}', "surrogate"),
        ("/v1/players", rb'{"name": "a\udc00b"}', "surrogate"),
        ("/v1/players", b'{"name": "\xff"}', "UTF-8"),
        ("/v1/players", b'{"name": "Ona", "nmae": 1}', "nmae"),
        ("/v1/players", b'{"name": "Ona"', "not JSON"),
        ("/v1/players", b"[" * 60_000, "object"),
        ("/v1/players", b'{"%b": 1}' % (b"k" * 60_000), "unknown field"),
        ("/v1/partijas/x/moves", b'{"move": {"card": ' + b"[" * 60_000, "nested too deeply"),
        ("/v1/partijas/x/moves", b'{"turn": %b}' % (b"9" * 60_000), "range"),
        ("/v1/partijas/x/moves", b'{"turn": 1e999999}', "range"),
        ("/v1/partijas/x/moves", b'{"turn": "3", "move": {"type": "pass"}}', "turn"),
        ("/v1/partijas", b'{"stake": {"per_point": 1, "currency": "EUR\\n"}}', "currency"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_hostile_body_is_refused_with_a_short_cause(capped, path, body, cause):
    assert_malformed(capped.admin.send("POST", path, body), cause)


def test_a_giant_number_in_a_path_or_a_query_is_refused(capped, finished):
    giant = "9" * 20_000
    assert_malformed(capped.admin.send("GET", f"{finished.path}/replay/{giant}"), "turn")
    for path in (f"{finished.path}/events", "/v1/partijas", "/v1/leaderboard", "/v1/keys"):
        for cursor in (giant, "9" * 19, "²"):
            assert_malformed(capped.admin.send("GET", path, after=cursor), "after")


def test_a_body_may_have_64_kib_and_not_a_byte_more(capped):
    body = b'{"name": "Ona"}'.ljust(64 * KIB)
    assert capped.anonymous.send("POST", "/v1/players", body).status_code == 201
    assert refusal(capped.anonymous.send("POST", "/v1/players", body + b" ")) == (413, "too_large")


POST = b"POST /v1/players HTTP/1.1\r\nHost: kingas\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
MIB = b"a" * KIB * KIB


@pytest.mark.parametrize(
    ("parts", "status"),
    [
        ([POST + b"Content-Length: 1000000000000\r\n\r\n"], 413),
        ([POST + b"Content-Length: %d\r\n\r\n" % (128 * len(MIB)), *[MIB] * 128], 413),
        ([CHUNKED, *[b"100000\r\n" + MIB + b"\r\n"] * 128], 413),
        ([POST + b"X-Long: ", *[MIB] * 128], 431),
        ([CHUNKED + b"1\r\n{\r\n0\r\nX-Trailer: ", *[MIB] * 128], 431),
    ],
    ids=["promised", "sent", "chunked", "header", "trailer"],
)
def test_a_huge_request_is_refused_without_being_held(capped, parts, status):
    answered, problem = exchange(capped, *parts)
    assert (answered, problem["code"]) == (status, "too_large")


def test_the_url_and_headers_may_have_32_kib_and_not_a_byte_more(capped):
    def head(size):
        return b"GET /health/live HTTP/1.1\r\nX-Filler: ".ljust(size - 4, b"a") + b"\r\n\r\n"

    assert exchange(capped, head(32 * KIB))[0] == 200
    assert exchange(capped, head(32 * KIB + 1))[0] == 431


@pytest.mark.parametrize(
    "request_",
    [b"\x16\x03\x01\x02\x00", b"CONNECT kingas:80 HTTP/1.1\r\n\r\n", b"GET /\xff HTTP/1.1\r\n\r\n"],
)
def test_what_is_not_a_request_of_ours_gets_a_problem_too(capped, request_):
    status, problem = exchange(capped, request_)
    assert (status, problem["code"]) == (400, "malformed")


def test_a_request_that_offers_http2_keeps_its_body(capped):
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
    status, made = exchange(capped, POST + offer + b'Content-Length: 15\r\n\r\n{"name": "Ona"}')
    assert (status, made["name"]) == (201, "Ona")


@pytest.mark.parametrize("size", [1, 50, 1000])
def test_pipelined_requests_that_offer_http2_are_all_answered_however_they_are_split(capped, size):
    offer = POST + b"Connection: Upgrade\r\nUpgrade: h2c\r\n"
    requests = (
        offer + b'Content-Length: 15\r\n\r\n{"name": "Ona"}'
        + offer + b'Transfer-Encoding: chunked\r\n\r\nf\r\n{"name": "Ona"}\r\n0\r\n\r\n'
        + b"HEAD /v1/nothing HTTP/1.1\r\nHost: kingas\r\nConnection: close\r\n\r\n"
    )  # fmt: skip
    with connect(capped) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start in range(0, len(requests), size):
            connection.sendall(requests[start : start + size])
        assert re.findall(rb"HTTP/1.1 (\d+)", connection.makefile("rb").read()) == [b"201", b"201", b"404"]


def test_a_client_that_waits_for_100_continue_gets_it(capped):
    with connect(capped) as connection:
        connection.sendall(POST + b"Expect: 100-continue\r\nContent-Length: 15\r\n\r\n")
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(b'{"name": "Ona"}')
        assert connection.recv(12) == b"HTTP/1.1 201"


def test_a_steady_upload_may_take_longer_than_a_stalled_one(server, start_server):
    node = start_server(beside=server, timeouts={"STALL_S": 2})
    with connect(node) as steady:
        steady.sendall(POST + b"Content-Length: 60000\r\n\r\n")
        sent = 0
        # Each of these is dropped two seconds after it began, and the steady one outlives both.
        for _ in range(2):
            with connect(node) as stalled:
                stalled.sendall(POST + b"Content-Length: 15\r\n\r\n{")
                while not select.select([stalled], [], [], 0.1)[0]:
                    sent += steady.send(b" ")
                    assert sent < 600
        steady.sendall(b'{"name": "Ona"}'.ljust(60000 - sent))
        assert steady.recv(12) == b"HTTP/1.1 201"


def test_a_trailer_is_not_taken_for_a_header(capped):
    head = b"POST /v1/partijas HTTP/1.1\r\nTransfer-Encoding: chunked\r\n"
    body, token = b"\r\n2\r\n{}\r\n0\r\n", b"Authorization: Bearer %b\r\n" % capped.admin.token.encode()
    assert exchange(capped, head + body + token + b"\r\n")[0] == 401
    assert exchange(capped, head + token + body + b"Idempotency-Key: \xff\r\n\r\n")[0] == 201


def test_a_file_is_not_waited_for_without_a_token(capped):
    head = b"POST /v1/clubs/x/bank-statements HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n"
    assert exchange(capped, head)[0] == 401
