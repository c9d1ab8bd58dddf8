"""Runs the tests in isolated_*.py, each file with a network and mounts of its own.

HAProxy, Prometheus and the C library all ask the name server in /etc/resolv.conf, on port 53. In
such namespaces a test can replace that file and take that port, and nothing leaves loopback."""

import os
import sys
from pathlib import Path

import pytest

from commands import attempt, run

UNSHARE = ("unshare", "--map-root-user", "--net", "--mount")
# A new network starts with loopback down, and the tests' first fixture already needs it.
WITH_LOOPBACK = ("sh", "-c", 'ip link set lo up && exec "$@"', "sh")


@pytest.mark.parametrize("name", ["isolated_names.py", "isolated_scraping.py"])
def test_in_namespaces(name, tmp_path):
    probe = attempt(*UNSHARE, "true")
    if probe.returncode != 0:
        pytest.skip(f"needs user namespaces: {probe.stderr}")
    markers = "slow or not slow" if os.environ.get("SIGHTLINE_SLOW") else "not slow"
    report = run(*UNSHARE, *WITH_LOOPBACK, sys.executable, "-m", "pytest", "-q",
                 "-p", "no:cacheprovider", "-m", markers, f"--basetemp={tmp_path}",
                 Path(__file__).with_name(name), env={"SIGHTLINE_ISOLATED": "1"})
    if "SKIPPED" in report:
        pytest.skip(report[report.index("SKIPPED"):])
