import pytest

from tests.system.deploy.rendered import Deployment


@pytest.fixture(scope="session")
def deployment(tmp_path_factory):
    return Deployment.copied_to(tmp_path_factory.mktemp("checkout"))
