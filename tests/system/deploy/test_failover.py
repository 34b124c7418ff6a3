import shutil
import subprocess

import pytest

from kingas_local import Postgres
from tests.support.programs import program
from tests.support.projector import claimed
from tests.support.waiting import eventually
from tests.system.deploy.load import lost_moves, playing
from tests.system.deploy.topology import topology
from tests.system.embedded.probes import sql

pytestmark = pytest.mark.slow


def follow_synchronously(standby, primary):
    """Replicate as the manifests ask CloudNativePG to: a commit waits for any one standby."""
    copy = [f"--dbname={primary.url}", f"--pgdata={standby.directory / 'data'}", "--checkpoint=fast"]
    subprocess.run([program("pg_basebackup"), *copy, "--write-recovery-conf"], check=True)
    shutil.copy(primary.directory / "password", standby.directory)
    standby.start()
    sql(primary.url, "ALTER SYSTEM SET synchronous_standby_names = 'ANY 1 (*)'")
    sql(primary.url, "SELECT pg_reload_conf()")
    eventually(
        lambda: sql(primary.url, "SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'quorum'")
    )


@pytest.mark.parametrize("cut_off", [False, True], ids=["in step", "cut off first"])
def test_promoting_the_standby_under_load_loses_no_acknowledged_move(deployment, tmp_path, cut_off):
    standby = Postgres(tmp_path)
    with topology(deployment, standby_port=standby.port) as running:
        try:
            follow_synchronously(standby, running.postgres)
            with playing(running) as load:
                if cut_off:
                    # The primary now has commits that the standby lacks. A node must give up on them, and
                    # must not confirm them when they are sent again.
                    standby.stop()
                    eventually(lambda: len(load.entrance.unavailable) > len(load.tables), within_s=90)
                running.postgres.kill()
                if cut_off:
                    standby.start()
                assert sql(standby.url, "SELECT pg_promote()")
                load.goes_on()
            assert lost_moves(load, standby.url) == set()

            node = running.nodes[0]
            eventually(lambda: "ledger" in claimed(node))
            node.caught_up()
            for partija in load.partijas:
                opener = partija.opener.on(node)
                assert (
                    opener.get(f"{partija.path}/scoreboard")["scores"] == opener.get(partija.path)["scores"]
                )
                assert opener.get(f"{partija.path}/audit")["ok"]
        finally:
            standby.stop()
