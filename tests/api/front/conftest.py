import pytest

from tests.support.api import Partija


@pytest.fixture(scope="package")
def document(server):
    return server.anonymous.get("/openapi.json")


@pytest.fixture(scope="package")
def finished(server):
    """A shuffled partija of one player and three bots. Tests only read it."""
    partija = Partija(server, bots=3)
    partija.play()
    return partija
