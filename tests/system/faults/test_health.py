"""/health/ready fails without Postgres, and only reports a missing Redis."""

import pytest

from tests.support.api import Partija
from tests.support.waiting import eventually
from tests.system.chaos.processes import crash
from tests.system.faults.checks import (
    assert_equal_to_a_fresh_fold,
    assert_unavailable,
    deals_scored,
    until_accepted,
)

pytestmark = pytest.mark.slow

WELL = {"status": "ok", "postgres": True, "redis": True, "stopped_projections": []}


def readiness(server):
    return server.anonymous.get("/health/ready")


def test_without_postgres_a_node_is_live_but_not_ready_and_it_recovers_by_itself(postgres, start_server):
    server = start_server(database_url=postgres.url)
    eventually(lambda: readiness(server) == WELL)
    crash(postgres)
    assert_unavailable(server.anonymous.send("GET", "/health/ready"))
    assert server.anonymous.get("/health/live") == {"status": "ok"}
    assert server.metrics()["kingas_postgres_up"] == 0
    postgres.start()
    eventually(lambda: readiness(server) == WELL)
    assert server.metrics()["kingas_postgres_up"] == 1
    until_accepted(lambda: server.admin.send("POST", "/v1/partijas"))


def test_without_redis_a_node_is_ready_but_says_so_and_play_goes_on(own_redis, start_server):
    server = start_server(redis_url=own_redis.url)
    own_redis.kill()
    eventually(lambda: readiness(server) == WELL | {"status": "degraded", "redis": False})
    assert server.metrics()["kingas_redis_up"] == 0
    Partija(server).play(deals_scored(1))
    assert_equal_to_a_fresh_fold(server)
    own_redis.start()
    eventually(lambda: readiness(server) == WELL)
    assert server.metrics()["kingas_redis_up"] == 1
