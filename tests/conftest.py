import os
import signal
import sys
from contextlib import ExitStack

import pytest

# Without cached bytecode, every process that the tests start would compile the sources again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

pytest.register_assert_rewrite("tests.support", "tests.system.faults.checks")

from tests.support.server import Server  # noqa: E402
from tests.support.stores import shared_stores  # noqa: E402
from tests.support.timing import Clock  # noqa: E402

# A shell's background job ignores SIGINT, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def stores():
    with shared_stores(durable=False) as running:
        yield running


@pytest.fixture(scope="session")
def server(stores):
    """A node that tests share, and so must leave in good order."""
    with Server(stores.new_database(), stores.redis_url) as running:
        yield running


@pytest.fixture(scope="session")
def second_server(server):
    """Another node on the stores of `server`."""
    with Server(server.database_url, server.redis_url) as running:
        yield running


@pytest.fixture
def clock(tmp_path_factory):
    """For `start_server(clock=clock)`, after which `clock.advance(days=14)` moves that node's time of day."""
    return Clock(tmp_path_factory.mktemp("clock") / "offset")


@pytest.fixture
def start_server(stores):
    """Starts nodes of the test's own: on a new database, or with `beside=node` on that node's stores."""
    with ExitStack() as stack:

        def start(*, beside=None, **settings):
            if "database_url" not in settings:
                settings["database_url"] = beside.database_url if beside else stores.new_database()
            settings.setdefault("redis_url", beside.redis_url if beside else stores.redis_url)
            settings.setdefault("clock", beside and beside.clock)
            return stack.enter_context(Server(**settings))

        yield start
