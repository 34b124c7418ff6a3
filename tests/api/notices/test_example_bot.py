import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from kingas_local.server import free_port
from tests.api.front.guide import ROOT
from tests.api.notices.hearing import new_frontend
from tests.support.receiver import LOOPBACK
from tests.support.server import environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

BOT = ROOT / "examples" / "webhook_bot.py"
# More than the streams that one caller may have open.
TABLES = 33


def test_the_example_bot_serves_many_tables_and_carries_on_after_it_is_killed(start_server, tmp_path):
    assert len(BOT.read_text().splitlines()) < 60
    server, port, output = start_server(webhook_networks=LOOPBACK), free_port(), tmp_path / "output"
    frontend, url = new_frontend(server), f"http://127.0.0.1:{port}/"

    @contextmanager
    def bot(tables):
        command, env = (
            [sys.executable, BOT, str(port), url, str(tables)],
            environment(url=server.url, token=frontend.token),
        )
        with output.open("a") as file, subprocess.Popen(command, env=env, stdout=file) as process:
            try:
                yield
            finally:
                process.kill()

    def own_moves():
        """At each table at which it has moved."""
        by_player = (
            """SELECT stream, count(*) FROM events WHERE strpos(body, '"by":"player"') > 0 GROUP BY 1"""
        )
        return dict(server.sql(by_player))

    with bot(TABLES):
        eventually(lambda: len(own_moves()) == TABLES, within_s=60)
    before = own_moves()
    with bot(0):
        eventually(
            lambda: all(count > before[table] + 1 for table, count in own_moves().items()), within_s=60
        )
        assert httpx.post(url, json={"type": "your_turn"}, trust_env=False).status_code == 401
        server.admin.post(f"/v1/partijas/{(table := min(before))}/ending")
        eventually(lambda: f"{table} is over" in output.read_text())
    assert len(frontend.items("/v1/webhooks")) == 1
