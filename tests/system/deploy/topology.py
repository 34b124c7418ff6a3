"""The Compose file's services as processes on loopback."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from psycopg.conninfo import make_conninfo

from kingas_projections.registry import PROJECTIONS
from tests.support.programs import program
from tests.support.projector import claimed, projector
from tests.support.server import Server, run_kingas
from tests.support.stores import private_postgres, private_redis
from tests.support.waiting import eventually
from tests.system.deploy.proxy import Proxy, proxy_for
from tests.system.embedded.probes import sql


@dataclass(frozen=True)
class Topology:
    postgres: object
    nodes: list[Server]
    projector: object
    proxy: Proxy


@contextmanager
def topology(deployment, *, standby_port=None):
    """With `standby_port`, the nodes use whichever Postgres takes writes, as a Service would lead them to."""
    services = deployment.compose()
    variables = services["node1"]["environment"]
    settings = {name.removeprefix("KINGAS_").lower(): value for name, value in variables.items()}
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(private_postgres()), stack.enter_context(private_redis())
        _set_up(postgres, services)
        role, ports = urlsplit(settings["database_url"]), [postgres.port, *filter(None, [standby_port])]
        addresses = ",".join(f"127.0.0.1:{port}" for port in ports)
        settings |= {
            "database_url": role._replace(netloc=f"{role.username}:{role.password}@{addresses}").geturl(),
            "redis_url": redis.url,
            "trusted_proxies": "127.0.0.1",
            # A container's files are read-only, so a node must need no data directory.
            "data_dir": os.devnull,
        }
        nodes = [stack.enter_context(Server(**settings)) for name in services if name.startswith("node")]
        command, *names = services["projector"]["command"]
        assert command == "project"
        apart = stack.enter_context(projector(settings["database_url"], *names, data_dir=os.devnull))
        eventually(lambda: claimed(nodes[0]) == set(PROJECTIONS))
        yield Topology(postgres, nodes, apart, stack.enter_context(proxy_for([node.port for node in nodes])))


def _set_up(postgres, services):
    [script] = [volume["source"] for volume in services["postgres"]["volumes"] if volume["type"] == "bind"]
    subprocess.run(
        [program("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", f"--file={script}", postgres.url],
        env=os.environ | services["postgres"]["environment"],
        check=True,
    )
    # CloudNativePG's owner is no superuser, so neither is this one.
    sql(postgres.url, "CREATE ROLE owner LOGIN PASSWORD 'owner'; ALTER DATABASE kingas OWNER TO owner")
    owner = make_conninfo(postgres.url, user="owner", password="owner")
    migration = run_kingas(*services["migrate"]["command"], database_url=owner, data_dir=os.devnull)
    assert migration.returncode == 0, migration.stderr
