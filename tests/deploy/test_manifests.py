"""The Compose, Kubernetes and systemd files, checked as far as can be without their engines."""

import re

import pytest
import yaml

from commands import attempt, run
from harness import BINARY, ROOT, Daemon

DEPLOY = ROOT / "deploy"
PROXY_VARIABLES = set(re.findall(r'"\$(\w+)"', (DEPLOY / "haproxy.cfg").read_text()))
PLAIN_TYPES = {"str": str, "int": int, "bool": bool, "object": (str, int)}


def assert_are_settings(variables):
    flags = re.findall(r"^  --([\w-]+)", run(BINARY, "--help"), re.MULTILINE)
    settings = {"SIGHTLINE_" + flag.upper().replace("-", "_") for flag in flags}
    assert variables and set(variables) <= settings


def assert_fits(value, type_name, models, where):
    """Checks names, types and required fields against the models of Kubernetes' own client."""
    if type_name in PLAIN_TYPES:
        assert isinstance(value, PLAIN_TYPES[type_name]), where
    elif inner := re.fullmatch(r"list\[(.*)\]|dict[(\[]str, (.*)[)\]]", type_name):
        for item in value if inner[1] else value.values():
            assert_fits(item, inner[1] or inner[2], models, where)
    else:
        model = getattr(models, type_name)
        attributes = {field: name for name, field in model.attribute_map.items()}
        assert value.keys() <= attributes.keys(), where
        for field, item in value.items():
            assert_fits(item, model.openapi_types[attributes[field]], models, f"{where}.{field}")
        model(**{attributes[field]: item for field, item in value.items()})


@pytest.fixture(scope="module")
def resources():
    return list(yaml.safe_load_all(run("kubectl", "kustomize", DEPLOY)))


def only(resources, kind):
    (resource,) = (resource for resource in resources if resource["kind"] == kind)
    return resource


def environment_of(workload):
    (container,) = workload["spec"]["template"]["spec"]["containers"]
    return {variable["name"]: variable.get("value") for variable in container["env"]}


def test_kubernetes_resources_fit_the_api(resources):
    models = pytest.importorskip("kubernetes.client.models")
    for resource in resources:
        assert_fits(resource, "V1" + resource["kind"], models, resource["kind"])


@pytest.mark.parametrize("kind", ["StatefulSet", "Deployment"])
def test_kubernetes_pods_are_probed_bounded_and_not_root(resources, kind):
    pod = only(resources, kind)["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    assert pod["securityContext"]["runAsNonRoot"]
    assert container["securityContext"]["readOnlyRootFilesystem"]
    assert container["resources"]["limits"]["memory"]
    assert container["livenessProbe"] and container["readinessProbe"]


def test_kubernetes_proxy_names_every_daemon(resources):
    daemons, proxy = only(resources, "StatefulSet"), environment_of(only(resources, "Deployment"))
    name, count = daemons["metadata"]["name"], daemons["spec"]["replicas"]
    assert only(resources, "ConfigMap")["data"]["haproxy.cfg"] == (
        DEPLOY / "haproxy.cfg").read_text()
    assert PROXY_VARIABLES <= proxy.keys()
    assert proxy["FOLLOW_DNS"] == "1"
    assert proxy["DOMAIN"].startswith(daemons["spec"]["serviceName"] + ".")
    assert {proxy[variable] for variable in PROXY_VARIABLES - {"LISTEN"}} == {
        f"{name}-{index}.$(DOMAIN):7340" for index in range(count)}
    assert_are_settings(environment_of(daemons))


def test_kubernetes_asks_nothing_of_a_daemon_that_needs_the_token(resources, tmp_path):
    """Neither a probe nor a scrape by annotation sends one."""
    pod = only(resources, "StatefulSet")["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    paths = [container[probe]["httpGet"]["path"]
             for probe in ("startupProbe", "livenessProbe", "readinessProbe")]
    if "prometheus.io/scrape" in pod["metadata"].get("annotations", {}):
        paths.append("/metrics")
    (tmp_path / "token").write_text("a-token-for-the-probes")
    daemon = Daemon("--token-file", tmp_path / "token")
    try:
        assert [path for path in paths if daemon.client().get(path).status != 200] == []
    finally:
        daemon.stop()


def test_the_scrape_job_names_the_daemons_service(resources):
    (job,) = yaml.safe_load((DEPLOY / "kubernetes/prometheus.yaml").read_text())["scrape_configs"]
    (service,) = (each for each in resources if each.get("spec", {}).get("clusterIP") == "None")
    (port,) = service["spec"]["ports"]
    assert job["dns_sd_configs"] == [{"names": [
        f"_{port['name']}._tcp.{service['metadata']['name']}.default.svc.cluster.local"]}]


def test_compose_proxy_names_every_daemon(tmp_path):
    (tmp_path / "token").write_text("secret")
    services = yaml.safe_load(run(
        "docker-compose", "--file", DEPLOY / "compose.yaml", "config",
        env={"MAPS": str(tmp_path), "TOKEN_FILE": str(tmp_path / "token")}))["services"]
    proxy = services.pop("proxy")["environment"]
    assert proxy.pop("FOLLOW_DNS") == "1"
    assert proxy.keys() == PROXY_VARIABLES
    assert {proxy[variable] for variable in PROXY_VARIABLES - {"LISTEN"}} == {
        f"{name}:7340" for name in services}
    for daemon in services.values():
        assert_are_settings(daemon["environment"])


def test_systemd_accepts_the_unit_and_finds_it_hardened(tmp_path):
    text = (DEPLOY / "sightline.service").read_text()
    assert_are_settings(re.findall(r"^Environment=(\w+)", text, re.MULTILINE))
    (recipe,) = re.findall(r"```ini\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.DOTALL)
    assert_are_settings(re.findall(r"(SIGHTLINE_\w+)=", recipe))
    text += recipe
    assert "%d" not in text, "needs systemd 251, and Ubuntu 22.04 has 249"
    unit = tmp_path / "sightline.service"
    unit.write_text(text.replace("ExecStart=sightline", f'ExecStart="{BINARY}"'))
    verified = attempt("systemd-analyze", "verify", "--man=no", unit)
    assert verified.returncode == 0 and unit.name not in verified.stderr, verified.stderr
    # Exposure runs from 0 to 100, and a service with no hardening has 96.
    run("systemd-analyze", "security", "--offline=true", "--threshold=15", unit)
