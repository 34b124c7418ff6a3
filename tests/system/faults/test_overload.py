"""More requests than Postgres can take: the surplus gets 503 at once, and memory stays bounded."""

import asyncio
import json
import resource
from collections import Counter

import pytest

from kingas_local.server import HOST
from kingas_server.http.admission import MOST_IN_FLIGHT
from tests.support.api import Partija
from tests.system.chaos.processes import status
from tests.system.faults.checks import assert_equal_to_a_fresh_fold, open_transaction, until_accepted

pytestmark = pytest.mark.slow

CLIENTS = MOST_IN_FLIGHT + 300
REFUSALS = 10_000
# Each request is near the largest allowed, so that 10,000 kept anywhere would take 600 MB.
BODY = b"{}" + b" " * 60_000
MOST_GROWTH_MB = 250


def peak_mb(server):
    return int(status(server.process.pid)["VmHWM"].split()[0]) / 1024


async def flood(server, token):
    """Each client opens a table again and again, heeding no Retry-After, until enough have been refused."""
    head = (
        f"POST /v1/partijas HTTP/1.1\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(BODY)}\r\n\r\n"
    )
    answers, enough = Counter(), asyncio.Event()

    async def client():
        reader, writer = await asyncio.open_connection(HOST, server.port)
        try:
            while True:
                writer.write(head.encode() + BODY)
                lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = dict(line.split(": ", 1) for line in lines[1:])
                problem = json.loads(await reader.readexactly(int(headers["content-length"])))
                answers[problem["status"], problem.get("code"), headers.get("retry-after")] += 1
                if answers.total() >= REFUSALS:
                    enough.set()
        finally:
            writer.transport.abort()

    async with asyncio.timeout(120), asyncio.TaskGroup() as group:
        clients = [group.create_task(client()) for _ in range(CLIENTS)]
        await enough.wait()
        for task in clients:
            task.cancel()
    return answers


def test_overload_gets_503_with_bounded_memory_and_then_play_goes_on(start_server):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 2 * CLIENTS)), hard))
    # The requests that were let in open their tables once the lock is gone, and could use up the opener's limit.
    server = start_server(log_level="warning", tables_per_caller=0)
    partija, before = Partija(server), peak_mb(server)
    with open_transaction(server, "LOCK streams IN SHARE MODE"):
        answers = asyncio.run(flood(server, partija.opener.token))
        assert server.anonymous.get("/health/live") == {"status": "ok"}
        assert server.metrics()['kingas_responses_total{status="5xx"}'] >= REFUSALS
    assert answers[503, "overloaded", "1"] > 0
    assert answers.keys() <= {(503, "overloaded", "1"), (503, "unavailable", "1")}
    assert peak_mb(server) - before < MOST_GROWTH_MB
    until_accepted(lambda: partija.opener.send("POST", "/v1/partijas"))
    assert partija.play(lambda view: view["turn"] == 5)["turn"] == 5
    assert_equal_to_a_fresh_fold(server)
