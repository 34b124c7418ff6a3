"""A process that holds embedded stores, as `kingas serve` does, for tests to signal and kill."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import kingas_domain
import kingas_local
import kingas_migrations
import kingas_projections
import kingas_store
from kingas_local.account import unprivileged
from kingas_local.binaries import postgres_programs, redis_program
from kingas_local.conda import installed

# On Ctrl-C it writes one more row before it lets go of the stores.
SCRIPT = """
import json, pathlib, select, signal, sys, psycopg, redis
from kingas_local import embedded_stores
signal.signal(signal.SIGINT, signal.default_int_handler)
with embedded_stores(pathlib.Path(sys.argv[1])) as stores, psycopg.connect(stores.database_url) as connection:
    try:
        print(json.dumps([stores.database_url, stores.redis_url]), flush=True)
        # Python would not notice a signal that came just before a read without end.
        while not select.select([sys.stdin], [], [], 0.1)[0]:
            pass
    except KeyboardInterrupt:
        redis.from_url(stores.redis_url).ping()
        connection.execute("CREATE TABLE farewell AS SELECT 'viso gero'")
"""


@contextmanager
def parent(data_dir, python=sys.executable, **options):
    """Yields the process, the database's URL and Redis's."""
    command = [python, "-c", SCRIPT, data_dir]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True, **options) as process:
        yield process, *json.loads(process.stdout.readline())


@contextmanager
def ordinary_user(home):
    """Options for `parent` that run it as someone other than root, whose home this becomes."""
    account = unprivileged()
    if account is None:
        yield {}
        return
    # The checkout and its Python may lie in root's home, so the user gets its own way to each.
    for package in (kingas_domain, kingas_local, kingas_migrations, kingas_projections, kingas_store):
        shutil.copytree(Path(package.__file__).parent, home / package.__name__)
    account.take(home)
    packages = os.open(sysconfig.get_path("purelib"), os.O_RDONLY)
    try:
        yield {
            "python": installed(f"python {sysconfig.get_python_version()}.*") / "bin/python",
            "user": account.uid,
            "group": account.gid,
            "cwd": home,
            "pass_fds": [packages],
            "env": {
                "HOME": str(home),
                "PATH": f"{postgres_programs()}:{redis_program().parent}:/usr/bin:/bin",
                "PYTHONPATH": f"/proc/self/fd/{packages}",
            },
        }
    finally:
        os.close(packages)
