"""The shared library and the installed WebAssembly engine give the daemon's replies exactly."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from harness import LIBRARY, ROOT, Daemon
from installed import run
from sightline import Engine

from script import script

pytestmark = pytest.mark.skipif(bool(os.environ.get("SIGHTLINE_SANITIZER")),
                                reason="Python cannot load a sanitized library")

TOOLS = ROOT / "tests" / "tools"
FILE_SERVER = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1"]


@pytest.fixture(scope="module")
def requests():
    return script()


@pytest.fixture(scope="module")
def expected(requests):
    daemon = Daemon()
    try:
        # The bare connection skips the check against OpenAPI, which would take most of the time.
        connection = daemon.client().connection
        replies = []
        for method, path, text in requests:
            connection.request(method, path, text.encode())
            reply = connection.getresponse()
            replies.append([reply.status, reply.read().decode()])
        return replies
    finally:
        daemon.stop()


@pytest.fixture
def check(requests, expected):
    def compare(report):
        for place, replies in report.items():
            for request, reply, wanted in zip(requests, replies, expected, strict=True):
                assert reply == wanted, f"{place}: {str(request)[:2000]}"

    return compare


@pytest.fixture
def site(node_project, tmp_path):
    folder = shutil.copytree(node_project, tmp_path / "site")
    shutil.copytree(Path(__file__).with_name("replay"), folder, dirs_exist_ok=True)
    return folder


@pytest.fixture(scope="module")
def vite():
    run(ROOT, ROOT / "tests" / "npm-install", TOOLS)
    return TOOLS / "node_modules" / ".bin" / "vite"


def replay_in(browser, requests, folder, *server):
    """`server` is a command that takes a port last, and prints its URL when it is ready."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    with subprocess.Popen([*server, port], cwd=folder, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert any(port in line for line in child.stdout)
            browser.open(f"http://127.0.0.1:{port}/")
            # In parts, so that no one call outlasts the browser's patience.
            parts = [browser.run("return replayEverywhere(arguments[0])", requests[at:at + 250])
                     for at in range(0, len(requests), 250)]
            return {place: [reply for part in parts for reply in part[place]]
                    for place in ("main", "worker")}
        finally:
            child.terminate()


def test_the_script_has_answers_and_errors(requests, expected):
    ticks = [reply for (_, path, _), reply in zip(requests, expected) if "match/tick" in path]
    assert {status for status, _ in ticks} == {200}
    assert not any('"error"' in body for _, body in ticks)
    events = {event["event"] for _, body in ticks for event in json.loads(body)["projectiles"]}
    assert events == {"bounce", "hit", "wall", "lock", "expired"}
    assert {200, 201, 400, 404, 405, 409} <= {status for status, _ in expected}


def test_the_shared_library(requests, check):
    with Engine(library=LIBRARY) as engine:
        replies = [engine.request(*request) for request in requests]
    check({"library": [[status, body.decode()] for status, body in replies]})


def test_node_and_its_worker(requests, site, check):
    (site / "script.json").write_text(json.dumps(requests))
    check(json.loads(run(site, "node", "in-node.mjs")))


def test_a_page_and_its_worker_with_plain_modules(browser, requests, site, check):
    for module in site.glob("*.mjs"):
        module.write_text(module.read_text().replace(
            "sightline-client/engine", "./node_modules/sightline-client/dist/web/engine-web.js"))
    check(replay_in(browser, requests, site, *FILE_SERVER))


@pytest.mark.slow
def test_a_page_and_its_worker_built_by_vite(browser, requests, site, vite, check):
    run(site, vite, "build")
    check(replay_in(browser, requests, site / "dist", *FILE_SERVER))


@pytest.mark.slow
def test_a_page_and_its_worker_served_by_vite(browser, requests, site, vite, check):
    check(replay_in(browser, requests, site, vite, "--host", "127.0.0.1", "--strictPort", "--port"))
