"""No statement on the way of a move depends on the planner's statistics.

A real node plays, and every plan that it causes is judged, so a new statement is covered without being listed.
"""

from contextlib import contextmanager

import psycopg
import pytest

from kingas_domain.feed import PAGE
from kingas_migrations.apply import migrate
from tests.api.front.streams import stream
from tests.api.notices.hearing import new_frontend, players_of
from tests.support.api import Partija, example_partija
from tests.support.cases import EXAMPLE_MOVES
from tests.support.clubs import Club
from tests.support.pushing import PushService
from tests.support.receiver import LOOPBACK, Receiver
from tests.support.server import Server
from tests.support.stores import NOT_DURABLE, SharedStores, private_postgres
from tests.support.timing import SHORT
from tests.support.waiting import eventually
from tests.system.store.plans import EXPLAINED, EXPLAINING, logged_plans, rows_touched, whole_scans

QUICK = SHORT | {"HOLD_S": 0.5, "LOOK_AT_HELD_EVERY_S": 0.02}
_CLAIM = "UPDATE pg_class SET relpages = {}, reltuples = {} WHERE relnamespace = 'public'::regnamespace"
# What ANALYZE leaves behind when it finds a table in such a state.
STATISTICS = {
    "never analysed": "SELECT",
    "emptied, with pages left": _CLAIM.format(50, 0),
    "one row": _CLAIM.format(1, 1),
    "far more rows than now": _CLAIM.format(1, 1_000_000),
}


@pytest.fixture(scope="module")
def postgres():
    with private_postgres(**NOT_DURABLE | EXPLAINING, autovacuum="off") as running:
        yield running


@pytest.fixture
def explained(postgres, stores):
    @contextmanager
    def node(*statements):
        """Gives a node on a database prepared with the statements, and a list that gets its plans at the end."""
        url, log, plans = SharedStores(postgres.url, "").new_database(), postgres.directory / "server.log", []
        with psycopg.connect(url, autocommit=True) as connection:
            migrate(connection)
            for statement in statements:
                connection.execute(statement)
        start = log.stat().st_size
        with Server(url + EXPLAINED, stores.redis_url, timeouts=QUICK, webhook_networks=LOOPBACK) as server:
            server.database_url = url
            yield server, plans
        plans += logged_plans(log.read_bytes()[start:].decode())

    return node


def deliver_notices(server):
    frontend = new_frontend(server)
    with Receiver() as receiver:
        receiver.answer = 500
        webhook = frontend.post("/v1/webhooks", {"url": receiver.url})["id"]
        Partija(server, players_of(frontend))
        eventually(lambda: len(frontend.items(f"/v1/webhooks/{webhook}/failures")) == 5)
        assert len(frontend.items("/v1/notices")) == 5
        frontend.delete(f"/v1/webhooks/{webhook}")
    partija = Partija(server)
    mover, _ = partija.mover()
    with PushService() as service:
        with stream(mover, partija) as messages:
            next(messages)
            mover.post(f"/v1/players/{mover.id}/push-subscriptions", service.subscription)
            held = eventually(lambda: server.sql("SELECT next_at FROM webhook_retries"))
            eventually(lambda: server.sql("SELECT next_at FROM webhook_retries") != held)
        service.pushed()
    mover.put("/v1/inbox/seen", {"cursor": mover.get("/v1/inbox")["cursor"]})


def play_and_pay(server):
    partija = example_partija(server, moves=len(EXAMPLE_MOVES) - 8, clock={"move_s": 3600, "reserve_s": 0})
    player = partija.players[0]
    with stream(player, partija) as messages:
        next(messages)
        partija.play_moves(EXAMPLE_MOVES[-8:])
    ticket = player.post(f"{partija.path}/tickets")["ticket"]
    with server.http.stream("GET", f"{partija.path}/stream", params={"ticket": ticket}) as answer:
        assert answer.status_code == 200
    server.caught_up()
    dispute = player.post(f"{partija.path}/disputes", {"deal": 1, "reason": "A revoke"})
    server.caught_up()
    server.admin.post(f"/v1/disputes/{dispute['id']}/ruling", {"outcome": "void", "reason": "It was"})
    payment = {"from": player.id, "to": "house", "amount": 5, "currency": "EUR"}
    for _ in range(2):
        server.admin.post("/v1/payments", payment, key="once")
    assert len(server.admin.items("/v1/ledger/entries")) == 4
    club = Club(server)
    in_the_club = club.played()
    club.pay(club.owner, "house", 5)
    server.caught_up()
    club.owner.post(f"{in_the_club.path}/disputes", {"deal": 1, "reason": "A revoke"})
    Partija(server, bots=3).play(lambda view: view["turn"] > 8)
    server.caught_up()
    assert server.anonymous.get("/health/ready")["status"] == "ok"


@pytest.mark.parametrize(
    "statistics",
    [name if "emptied" in name else pytest.param(name, marks=pytest.mark.slow) for name in STATISTICS],
)
def test_every_statement_finds_its_rows_by_key(explained, statistics):
    with explained(STATISTICS[statistics]) as (server, plans):
        play_and_pay(server)
        deliver_notices(server)
    texts = " ".join(plan["Query Text"] for plan in plans)
    for part in (
        "UPDATE streams",
        "DELETE FROM outbox",
        "FROM tokens",
        "UPDATE ledger_postings",
        "idempotency",
        "INSERT INTO webhook_retries",
    ):
        assert part in texts
    # Making the frontend's key only sets the scene.
    found = whole_scans(
        server, [plan for plan in plans if "INSERT INTO staff_keys" not in plan["Query Text"]]
    )
    assert not found, "\n".join(found)


def test_the_relay_works_off_a_backlog_in_an_outbox_that_was_analysed_while_empty(explained):
    fill = "INSERT INTO outbox (stream, first_seq, last_seq) SELECT 'none', 1, 1 FROM generate_series(1, {})"
    quiet_day = [fill.format(5000), "DELETE FROM outbox", "VACUUM ANALYZE outbox"]
    with explained(*quiet_day, fill.format(2 * PAGE)) as (server, plans):
        eventually(lambda: server.sql("SELECT count(*) FROM feed") == [(2 * PAGE,)])
    runs = [rows_touched(plan) for plan in plans if "DELETE FROM outbox" in plan["Query Text"]]
    assert PAGE < max(runs) < 20 * PAGE
