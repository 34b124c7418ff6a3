import re
import stat
import subprocess
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.system.deploy.rendered import PROJECT, ROOT, Deployment

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def services(deployment):
    return deployment.compose()


def test_only_the_proxy_is_published_and_only_on_loopback(services):
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert list(published) == ["proxy"]
    assert [port["host_ip"] for port in published["proxy"]] == ["127.0.0.1"]


def test_the_nodes_share_their_keys_trust_the_proxy_alone_and_lack_the_owners_password(services, deployment):
    assert services["node1"] == services["node2"]
    settings, secrets = services["node1"]["environment"], deployment.secrets()
    assert settings["KINGAS_SIGNING_KEY"] == secrets["KINGAS_SIGNING_KEY"]
    assert settings["KINGAS_TRUSTED_PROXIES"] == services["proxy"]["networks"]["default"]["ipv4_address"]
    owners = {name for name, service in services.items() if secrets["OWNER_PASSWORD"] in str(service)}
    assert owners == {"postgres", "migrate"}
    assert services["node1"]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"


def test_the_old_signing_key_reaches_the_nodes_of_either_set_of_files(tmp_path):
    deployment, name = Deployment.copied_to(tmp_path), "KINGAS_OLD_SIGNING_KEY"
    with (deployment.directory / ".env").open("a") as file:
        file.write(f"{name}={'ab' * 32}\n")
    assert deployment.compose()["node1"]["environment"][name] == "ab" * 32
    assert f"'key': '{name}'" in str([it for it in deployment.kubernetes() if it["kind"] == "Deployment"])


def test_the_projector_has_the_nodes_role_and_no_other_secret(services, deployment):
    projector, node = services["projector"], services["node1"]
    assert projector["environment"]["KINGAS_DATABASE_URL"] == node["environment"]["KINGAS_DATABASE_URL"]
    assert [name for name, it in deployment.secrets().items() if it in str(projector)] == ["NODE_PASSWORD"]
    assert projector["depends_on"]["migrate"] == node["depends_on"]["migrate"]


def test_redis_keeps_nothing(services):
    assert services["redis"]["command"][1:5] == ["--save", "", "--appendonly", "no"]
    assert "volumes" not in services["redis"]


def test_every_mounted_file_exists(services):
    volumes = [volume for service in services.values() for volume in service.get("volumes", [])]
    files = [Path(volume["source"]) for volume in volumes if volume["type"] == "bind"]
    assert files
    assert [file for file in files if not file.is_file()] == []


def test_there_are_no_default_secrets(tmp_path):
    deployment = Deployment.copied_to(tmp_path)
    (deployment.directory / ".env").unlink()
    with pytest.raises(ValueError, match="run deploy/new-secrets"):
        deployment.compose()


def test_new_secrets_are_private_distinct_and_never_replaced(deployment):
    secrets = deployment.secrets()
    assert all(re.fullmatch("[0-9a-f]{64}", secret) for secret in secrets.values())
    assert len(set(secrets.values())) == 5
    assert stat.S_IMODE((deployment.directory / ".env").stat().st_mode) == 0o600
    assert subprocess.run([deployment.directory / "new-secrets"], capture_output=True).returncode == 1
    assert deployment.secrets() == secrets


def test_every_image_is_pinned_and_ours_is_not_root(services):
    dockerfile = (ROOT / "deploy/Dockerfile").read_text()
    images = [service["image"] for service in services.values() if "build" not in service]
    images += [image for image in re.findall(r"^FROM (\S+)", dockerfile, re.MULTILINE) if image != "base"]
    assert [image for image in images if not re.search(r":\d+\.\d+", image)] == []
    assert re.findall(r"^USER (\d+)", dockerfile, re.MULTILINE) == ["10001"]


def test_the_build_context_holds_what_the_wheel_needs_and_no_secrets():
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]
    packages = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    needed = {"pyproject.toml", PROJECT["project"]["readme"], "deploy/constraints.txt"}
    assert rules[0] == "*"
    assert {rule[1:] for rule in rules if rule[0] == "!"} == needed | {
        path.split("/")[0] for path in packages
    }


def test_the_constraints_pin_every_dependency_by_name_and_version_alone():
    lines = [
        line.partition(";")[0]
        for line in (ROOT / "deploy/constraints.txt").read_text().splitlines()
        if line[0] != "#"
    ]
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
    pins = {canonicalize_name(line.split("==")[0]): line.split("==")[1] for line in lines}
    project = PROJECT["project"]
    for wanted in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        pin = pins.get(canonicalize_name(wanted.name))
        assert pin and pin in wanted.specifier, f"run `make constraints` to pin {wanted}"


def test_only_the_nodes_have_our_health_check_and_no_service_disables_one(services):
    assert "HEALTHCHECK" not in (ROOT / "deploy/Dockerfile").read_text()
    checks = {
        name: it["healthcheck"] for name, it in services.items() if "build" in it and "healthcheck" in it
    }
    assert {name: "/health/ready" in check["test"][-1] for name, check in checks.items()} == {
        "node1": True,
        "node2": True,
    }
