import base64
import copy
import re

import kubernetes_validate
import pytest

from tests.system.deploy.rendered import PROJECT

pytestmark = pytest.mark.slow

KUBERNETES = "1.34"


@pytest.fixture(scope="module")
def objects(deployment):
    return {(found["kind"], found["metadata"]["name"]): found for found in deployment.kubernetes()}


def of_kind(objects, *kinds):
    return {name: found for (kind, name), found in objects.items() if kind in kinds}


def pods(objects):
    return {name: found["spec"]["template"] for name, found in of_kind(objects, "Deployment", "Job").items()}


def container(pod):
    [only] = pod["spec"]["containers"]
    return only


def test_every_object_but_the_operators_fits_the_schema_of_kubernetes(objects):
    for (kind, _), found in objects.items():
        if kind != "Cluster":
            kubernetes_validate.validate(found, KUBERNETES, strict=True)
    misspelt = copy.deepcopy(objects["Deployment", "kingas-node"])
    container(misspelt["spec"]["template"])["readynessProbe"] = {}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, KUBERNETES, strict=True)


def test_every_secret_setting_and_variable_that_a_pod_names_exists(objects):
    # The operator makes this one.
    secrets = of_kind(objects, "Secret") | {"kingas-postgres-app": {"data": {"uri": ""}}}
    for pod in pods(objects).values():
        defined = set()
        for variable in container(pod).get("env", []):
            if source := variable.get("valueFrom", {}).get("secretKeyRef"):
                assert source.get("optional") or source["key"] in secrets[source["name"]]["data"]
            assert set(re.findall(r"\$\((\w+)\)", variable.get("value", ""))) <= defined
            defined.add(variable["name"])
        maps = [source["configMapRef"] for source in container(pod).get("envFrom", [])]
        maps += [volume["configMap"] for volume in pod["spec"].get("volumes", []) if "configMap" in volume]
        assert {found["name"] for found in maps} <= set(of_kind(objects, "ConfigMap"))


def test_every_service_and_budget_selects_a_pod(objects):
    by_app = {pod["metadata"]["labels"]["app"]: pod for pod in pods(objects).values()}
    for service in of_kind(objects, "Service").values():
        ports = container(by_app[service["spec"]["selector"]["app"]])["ports"]
        assert {port["targetPort"] for port in service["spec"]["ports"]} == {port["name"] for port in ports}
    budgets = of_kind(objects, "PodDisruptionBudget").values()
    assert {budget["spec"]["selector"]["matchLabels"]["app"] for budget in budgets} == {
        name for name, found in of_kind(objects, "Deployment").items() if found["spec"].get("replicas", 1) > 1
    }


def test_the_nodes_run_as_the_restricted_role_and_only_the_job_as_the_owner(objects, deployment):
    [role] = objects["Cluster", "kingas-postgres"]["spec"]["managed"]["roles"]
    secret = objects["Secret", role["passwordSecret"]["name"]]
    assert secret["stringData"]["username"] == role["name"]
    assert base64.b64decode(secret["data"]["password"]).decode() == deployment.secrets()["NODE_PASSWORD"]
    assert f"postgresql://{role['name']}:$(NODE_PASSWORD)@" in str(pods(objects)["kingas-node"])
    assert container(pods(objects)["kingas-migrate"])["args"] == ["migrate", "--grant", role["name"]]
    assert [name for name, pod in pods(objects).items() if "kingas-postgres-app" in str(pod)] == [
        "kingas-migrate"
    ]


def test_the_projector_is_that_of_compose_with_the_nodes_role_and_no_other_secret(objects, deployment):
    projector, node = (container(pods(objects)[f"kingas-{name}"]) for name in ("projector", "node"))
    assert projector["args"] == deployment.compose()["projector"]["command"]
    assert projector["env"] == [
        it for it in node["env"] if it["name"] in ("NODE_PASSWORD", "KINGAS_DATABASE_URL")
    ]


def test_no_pod_is_root_and_the_images_are_those_of_compose(objects, deployment):
    assert all(pod["spec"]["securityContext"]["runAsNonRoot"] for pod in pods(objects).values())
    services = deployment.compose()
    expected = {
        services["redis"]["image"],
        services["proxy"]["image"],
        f"kingas:{PROJECT['project']['version']}",
    }
    assert {container(pod)["image"] for pod in pods(objects).values()} == expected


def test_two_releases_never_run_side_by_side(objects):
    for name in ("kingas-node", "kingas-projector"):
        assert objects["Deployment", name]["spec"]["strategy"] == {"type": "Recreate"}
