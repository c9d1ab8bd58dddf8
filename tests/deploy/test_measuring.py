"""The load test and the benchmarks run, and fail when they should. No speed is asserted."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from commands import attempt, find_program, run
from harness import BINARY, ROOT, Daemon

LOAD = (ROOT / "tests/load/run", "--seconds", 1, "--connections", 1)
ONE_ROW = ("--endpoint", "visible", "--batch", 1000, "--no-node")


@pytest.fixture(autouse=True)
def use_the_built_daemon(monkeypatch):
    find_program("wrk")
    monkeypatch.setenv("SIGHTLINE_BINARY", str(BINARY))


def test_the_load_test_checks_all_five_endpoints_and_node():
    output = run(*LOAD, "--batch", 100, "--min-qps", 1)
    for row in ("/visible", "/reflect", "/nearest", "/overlap", "/home", "node:http"):
        assert f"| {row} " in output
    assert "Every answer was right." in output


def test_the_load_test_takes_a_url_cleans_up_and_fails_when_short(tmp_path):
    (tmp_path / "token").write_text("a-token-for-the-load-test\n")
    daemon = Daemon("--token-file", tmp_path / "token")
    try:
        client = daemon.client({"Authorization": "Bearer a-token-for-the-load-test"})
        maps = client.get("/maps").json
        short = attempt(*LOAD, *ONE_ROW, "--url", daemon.url, "--token-file", tmp_path / "token",
                        "--min-qps", 1e12)
        assert short.returncode == 1 and "/visible at batch size 1000" in short.stderr
        assert client.get("/maps").json == maps
    finally:
        daemon.stop()


class SeesEverything(BaseHTTPRequestHandler):
    def do_POST(self):
        queries = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "[]")
        self.send_response(200)
        self.end_headers()
        answers = [{"visible": True, "distance": 0, "angle": 0} for _ in queries]
        self.wfile.write(json.dumps(answers).encode())

    do_PUT = do_DELETE = do_POST


def test_the_load_test_notices_wrong_answers():
    with ThreadingHTTPServer(("127.0.0.1", 0), SeesEverything) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        wrong = attempt(*LOAD, *ONE_ROW, "--url", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
    assert wrong.returncode == 1 and "wrongly" in wrong.stderr


@pytest.mark.slow
def test_every_benchmark_runs_and_its_peers_agree():
    output = run(ROOT / "tests/bench/run", "--quick", "--rounds", 1)
    tables = re.findall(r"^### ([\w ]*\w)", output, re.MULTILINE)
    assert tables == [
        "Scene", "Scene", "Scene", "The daemon", "Projectiles and crowds",
        "Ticks of 16 matches at 60 Hz", "A tick of 1", "Growth at ten times the size",
        "Cost cliffs", "Motion", "Motion", "A horde of 1", "Missiles", "The engine in process",
        "Culling", "The arena", "Paths"]
