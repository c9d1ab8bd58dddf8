"""The scrape job for Kubernetes, run by the real Prometheus. test_isolated.py runs this file."""

import json
import subprocess
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml

from cluster import wait_until
from commands import find_program
from name_server import serve_names
from harness import ROOT, TIMEOUT, Daemon

SERVICE = "sightline-daemon.default.svc.cluster.local."
PROMETHEUS_PORT = 9090  # free, as this network is the test's own
TARGETS_URL = f"http://127.0.0.1:{PROMETHEUS_PORT}/api/v1/targets"


@pytest.fixture
def token(tmp_path):
    (tmp_path / "token").write_text("a-token-for-the-scrape\n")
    return tmp_path / "token"


@pytest.fixture
def daemon(token, tmp_path):
    """A daemon with a token, and the records that Kubernetes gives to a pod of the Service."""
    with serve_names(tmp_path) as names:
        started = Daemon("--token-file", token)
        names.publish(f"_http._tcp.{SERVICE} SRV 0 100 {started.port} sightline-daemon-0.{SERVICE}",
                      f"sightline-daemon-0.{SERVICE} A 127.0.0.1")
        yield started
        started.stop()


@pytest.fixture
def prometheus(daemon, token, tmp_path):
    config = yaml.safe_load((ROOT / "deploy/kubernetes/prometheus.yaml").read_text())
    config["global"] = {"scrape_interval": "1s"}
    config["scrape_configs"][0]["authorization"]["credentials_file"] = str(token)
    (tmp_path / "prometheus.yaml").write_text(yaml.safe_dump(config))
    with subprocess.Popen([find_program("prometheus"), f"--config.file={tmp_path}/prometheus.yaml",
                           f"--storage.tsdb.path={tmp_path}/series",
                           f"--web.listen-address=127.0.0.1:{PROMETHEUS_PORT}"]) as process:
        yield
        process.kill()


def scraped_targets():
    try:
        with build_opener(ProxyHandler({})).open(TARGETS_URL, timeout=TIMEOUT) as reply:
            targets = json.load(reply)["data"]["activeTargets"]
    except URLError:  # it is not listening, or not ready
        return []
    return [target for target in targets if target["health"] != "unknown"]


def test_prometheus_finds_a_daemon_and_scrapes_it_with_the_token(daemon, prometheus):
    assert daemon.client().get("/metrics").status == 401
    wait_until(scraped_targets)
    (target,) = scraped_targets()
    assert (target["health"], target["lastError"]) == ("up", "")
