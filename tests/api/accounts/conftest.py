import pytest

from tests.support.server import Server
from tests.support.timing import CHEAP_PASSWORDS, SHORT, Clock


@pytest.fixture(scope="package")
def shared_clock(tmp_path_factory):
    return Clock(tmp_path_factory.mktemp("clock") / "offset")


@pytest.fixture(scope="package")
def two_nodes(stores, shared_clock):
    quick = SHORT | CHEAP_PASSWORDS | {"EXPIRY_POLL_S": 0.05, "UPKEEP_S": 0.1}
    url, options = stores.new_database(), {"clock": shared_clock, "timeouts": quick, "log_level": "debug"}
    with (
        Server(url, stores.redis_url, **options) as first,
        Server(url, stores.redis_url, **options) as second,
    ):
        yield [first, second]


@pytest.fixture
def clock(shared_clock):
    return shared_clock


@pytest.fixture
def nodes(two_nodes, clock):
    """Two nodes with cheap hashes, a day later than the test before, so that its wrong guesses no longer count."""
    clock.advance(days=1)
    return two_nodes
