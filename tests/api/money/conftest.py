import pytest

from tests.support.server import Server


@pytest.fixture(scope="module")
def club(stores):
    """A node with books that one module has to itself."""
    with Server(stores.new_database(), stores.redis_url) as running:
        yield running
