import pytest

from tests.support.stores import private_postgres, private_redis


@pytest.fixture
def postgres():
    """A Postgres that the test may harm."""
    with private_postgres(shared_buffers="32MB") as running:
        yield running


@pytest.fixture
def own_redis():
    """A Redis that the test may harm."""
    with private_redis() as running:
        yield running
