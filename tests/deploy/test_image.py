"""Builds the Dockerfile and queries the result, with buildah, so that no engine has to run.

The base is a minimal Debian from this machine's own apt mirror, or the image that
SIGHTLINE_BASE_IMAGE names."""

import json
import os
import re
import signal
import subprocess

import pytest

from commands import HIDDEN_BY_A_WALL, attempt, run
from harness import ROOT, TIMEOUT, Client

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not os.environ.get("SIGHTLINE_SLOW"), reason="slow; run tests/run --slow"),
    pytest.mark.skipif(os.geteuid() != 0, reason="debootstrap and buildah's chroot need root"),
]


def bootstrap_base(buildah, root):
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    if not mirrors:
        pytest.skip("apt has no Debian mirror; name a base in SIGHTLINE_BASE_IMAGE")
    run("debootstrap", "--variant=minbase", "bookworm", root, mirrors[0])
    container = run(*buildah, "from", "scratch").strip()
    run(*buildah, "add", container, root, "/")
    run(*buildah, "config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", container)
    run(*buildah, "commit", "--rm", container, "localhost/base")
    return "localhost/base"


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    """The command, with a store of its own that holds the image."""
    folder = tmp_path_factory.mktemp("image")
    command = ["env", "BUILDAH_ISOLATION=chroot", "buildah", "--storage-driver=vfs",
               f"--root={folder}/store", f"--runroot={folder}/state"]
    try:
        base = os.environ.get("SIGHTLINE_BASE_IMAGE") or bootstrap_base(command, folder / "base")
        run(*command, "bud", "--format=docker", f"--build-arg=BASE={base}", "--tag=sightline", ROOT)
        yield command
    finally:
        run("rm", "-rf", "--one-file-system", folder)


@pytest.fixture(scope="module")
def config(buildah):
    return json.loads(run(*buildah, "inspect", "--type=image", "sightline"))["Docker"]["config"]


@pytest.fixture(scope="module")
def inside(buildah):
    """The command that runs another in a container of the image."""
    container = run(*buildah, "from", "--pull-never", "localhost/sightline").strip()
    return [*buildah, "run", container, "--"]


def innermost_process(pid):
    children = attempt("ps", "--ppid", pid, "--format", "pid=").stdout.split()
    return innermost_process(int(children[0])) if children else pid


def test_it_is_not_root_and_has_no_compiler(inside):
    assert run(*inside, "id", "-u") == "7340\n"
    assert attempt(*inside, "sh", "-c", "command -v cc || command -v gcc").stdout == ""


def test_it_does_not_open_itself_to_the_network_unasked(inside, config):
    refused = attempt(*inside, *config["Entrypoint"], "--port", "0", timeout=TIMEOUT)
    assert refused.returncode != 0 and "--no-auth" in refused.stderr


def test_it_answers_stores_and_reports_its_health(inside, config):
    flags = ["--host", "127.0.0.1", "--port", "0", "--data", "/data"]
    with subprocess.Popen([*inside, *config["Entrypoint"], *flags], stdout=subprocess.PIPE,
                          stdin=subprocess.DEVNULL, text=True) as container:
        try:
            port = int(re.search(r"http://[\d.]+:(\d+)", container.stdout.readline())[1])
            probe = [*inside, "env", f"SIGHTLINE_PORT={port}", *config["Healthcheck"]["Test"][1:]]
            run(*probe)
            client = Client("127.0.0.1", port)
            assert client.ask("/visible", HIDDEN_BY_A_WALL)["reason"] == "wall"
            assert client.put("/maps/kept", {"walls": HIDDEN_BY_A_WALL["walls"]}).json["stored"]
            client.close()
        finally:
            os.kill(innermost_process(container.pid), signal.SIGTERM)
    assert container.returncode == 0
    assert attempt(*probe).returncode != 0
