"""`kingas project` as a real process."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

from kingas_projections.registry import PROJECTIONS
from tests.support.forked import Forked
from tests.support.server import environment


@contextmanager
def projector(database_url, *names, timeouts=None, **settings):
    """It is given no Redis and no key. Its log goes to standard error."""
    env = environment(database_url=database_url, **settings)
    with Path(os.devnull).open() as nothing:
        streams = {"stdin": nothing, "stdout": sys.__stderr__, "stderr": sys.__stderr__}
        process = Forked(["project", *names], env=env, timeouts=timeouts, **streams)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def claimed(node):
    """The projections that run in processes of their own, as the node's metrics say."""
    metrics = node.metrics()
    return {name for name in PROJECTIONS if metrics[f'kingas_projection_claimed{{projection="{name}"}}']}
