"""The loss of the database with its standby, and a restore from a restic repository."""

from contextlib import ExitStack, suppress

import httpx

from kingas_local import backup_stream, scratch_data_dir
from kingas_local.postgres import cluster_version
from kingas_local.restic import Repository
from tests.support.waiting import eventually
from tests.system.chaos.evidence import Restore, read_streams

PASSWORD = "the-password-of-the-simulators-backups"
_HEADS = "SELECT id, seq FROM streams"


def lose_and_restore(cluster, random):
    """The clients see nothing between the backup and the restore, so all that they were told must come back.

    The nodes do see the history that is lost, and those that are not killed keep it in their caches.
    """
    repository = Repository(str(cluster.folder / "repository"), PASSWORD)
    cluster.evidence.credentials.add(PASSWORD)
    if not repository.directory.exists():
        repository.create()
    with ExitStack() as parted, scratch_data_dir() as directory:
        for wire in (cluster.to_receiver, cluster.to_phone, *(node.from_clients for node in cluster.nodes)):
            parted.enter_context(wire.severed())
        before, postgres = dict(cluster.sql(_HEADS)), cluster.postgres
        repository.save("chaos", backup_stream.source(postgres.url, cluster_version(postgres.directory), {}))
        _make_history_to_lose(cluster)
        for node in cluster.nodes:
            parted.enter_context(node.to_postgres.severed())
            if random.random() < 0.3:
                node.kill()
        changed = [stream for stream, seq in cluster.sql(_HEADS) if before.get(stream) != seq]
        lost = read_streams(postgres.url, changed)
        cluster.replicas.lose_both()
        arguments = ("restore", "--from", repository.location, "--data-dir", directory)
        with cluster.kingas(*arguments, backup_password=PASSWORD) as (restore, output):
            assert restore.wait(300) == 0, output.read_text()
        cluster.replicas.begin_anew(directory / "postgres")
        cluster.evidence.restores.append(Restore(lost, dict(cluster.sql(_HEADS)), output.read_text()))


def _make_history_to_lose(cluster):
    """The admin ends every partija in play, which shows its cards, and records a payment at each node."""
    [(player,)] = cluster.sql("SELECT id FROM players LIMIT 1")
    payment = {"from": "house", "to": player, "amount": 1, "currency": "EUR"}
    playing = cluster.sql("SELECT id FROM scoreboards WHERE status = 'playing'")

    def asks(admin):
        with suppress(httpx.TransportError):
            for (partija,) in playing:
                admin.send("POST", f"/v1/partijas/{partija}/ending")
            return admin.send("POST", "/v1/payments", payment).is_success

    for node in cluster.nodes:
        eventually(lambda node=node: asks(node.server.admin), within_s=60)
    cluster.nodes[0].server.caught_up()
