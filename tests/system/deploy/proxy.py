"""nginx, running the proxy's real configuration in front of nodes on loopback."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kingas_local import scratch_data_dir
from kingas_local.account import unprivileged
from kingas_local.server import free_port
from tests.support.programs import program
from tests.support.waiting import eventually
from tests.system.deploy.rendered import ROOT
from tests.system.embedded.probes import listening

FILES = ROOT / "deploy/proxy"


@dataclass(frozen=True)
class Proxy:
    url: str
    log: Path


def nodes_on(ports):
    """Compose's list of nodes, with these ports in the place of its names, which only Docker resolves."""
    addresses = iter(ports)
    nodes = re.sub(r"resolver .*;", "", (FILES / "nodes-compose.conf").read_text())
    return re.sub(r"node\d:8000 resolve", lambda _: f"127.0.0.1:{next(addresses)}", nodes)


@contextmanager
def nginx(nodes, port, *options):
    """Yields the process and its log. It is started as the containers start it, and not as root."""
    with scratch_data_dir() as folder, (folder / "log").open("ab") as log:
        shutil.copy(FILES / "nginx.conf", folder)
        (folder / "nodes.conf").write_text(nodes)
        (folder / "listen.conf").write_text(
            (FILES / "listen.conf").read_text().replace("8080", f"127.0.0.1:{port}")
        )
        user = {}
        if account := unprivileged():
            account.take(folder)
            user = {"user": account.uid, "group": account.gid}
        command = [program("nginx"), "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf", *options]
        with subprocess.Popen(command, stdout=log, stderr=log, **user) as process:
            try:
                yield process, folder / "log"
            finally:
                process.terminate()


@contextmanager
def proxy_for(ports):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with nginx(nodes_on(ports), port) as (process, log):
        eventually(lambda: listening(url) or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield Proxy(url, log)
