"""A stored event never gains a member, and a request may."""

from hashlib import sha256

import pytest
from msgspec.json import decode
from msgspec.structs import asdict

from kingas_client.wire.books import NewPayment
from kingas_client.wire.disputes import NewDispute, NewRuling
from kingas_client.wire.tables import NewBot, NewPartija
from kingas_server.http.idempotency import fingerprint
from tests.support.api import Partija, refusal
from tests.support.waiting import eventually

# A body, and the text that release 0.1.0 hashed for it.
RELEASED = [
    (
        NewPartija,
        '{"stake": {"per_point": 1, "currency": "eur"}, "clock": {}, "dispute_window_s": 1800}',
        '{"rules":{"last_trick_penalty":false,"false_pass":"penalise"},"stake":{"per_point":1,"currency":"EUR"},'
        '"clock":{"move_s":30,"reserve_s":120},"visibility":"private","dispute_window_s":1800,"arranged":null}',
    ),
    (NewBot, "{}", '{"seat":null}'),
    (NewDispute, '{"reason": "So", "deal": 1}', '{"deal":1,"reason":"So","turn":null}'),
    (NewRuling, '{"outcome": "void", "reason": "So"}', '{"outcome":"void","reason":"So","scores":null}'),
    (
        NewPayment,
        '{"from": "a", "to": "b", "amount": 1, "currency": "eur"}',
        '{"from":"a","to":"b","amount":1,"currency":"eur","paid_on":null,"reference":null}',
    ),
]


@pytest.mark.parametrize(
    ("shape", "body", "hashed"), RELEASED, ids=[shape.__name__ for shape, *_ in RELEASED]
)
def test_a_fingerprint_is_the_released_one_also_after_the_request_gains_an_optional_member(
    shape, body, hashed
):
    grown = type(shape.__name__, (shape,), {"__annotations__": {"colour": str}, "colour": "red"})
    released = sha256(f'["/path",{hashed}]'.encode()).hexdigest()
    assert fingerprint("/path", decode(body, type=shape)) == released
    assert fingerprint("/path", decode(body, type=grown)) == released
    assert fingerprint("/path", grown(**asdict(decode(body, type=shape)), colour="blue")) != released


def store_event(server, stream, kind, seq, body):
    server.sql(
        """
        WITH row AS (
            INSERT INTO streams VALUES (%(stream)s, %(kind)s, %(seq)s, 'h') ON CONFLICT (id) DO UPDATE SET seq = %(seq)s
        ), stored AS (INSERT INTO events VALUES (%(stream)s, %(seq)s, 'h', %(body)s))
        INSERT INTO outbox VALUES (DEFAULT, %(stream)s, %(seq)s, %(seq)s)
        """,
        {"stream": stream, "kind": kind, "seq": seq, "body": body},
    )


def test_a_node_refuses_an_unknown_member_and_passes_over_a_kind_of_stream_that_it_does_not_read(
    start_server,
):
    server = start_server()
    partija = Partija(server, [], opener=server.player())
    body = '{"at":"2026-01-05T18:00:00.000Z","data":%s,"prev":"p","sealed":null,"seq":%d,"stream":"%s","type":"%s"}'
    store_event(server, "t1", "tournament", 1, body % ("{}", 1, "t1", "tournament_begun"))
    server.caught_up()
    assert server.anonymous.get("/health/ready")["stopped_projections"] == []

    seated = '{"entropy":"","hat":1,"player":null,"seat":0}'
    store_event(server, partija.id, "partija", 2, body % (seated, 2, partija.id, "seat_taken"))
    assert refusal(partija.opener.send("GET", partija.path)) == (503, "unknown_event")
    eventually(lambda: "scoreboard" in server.anonymous.get("/health/ready")["stopped_projections"])
