"""What an operator sees: metrics, the log, readiness, and a stop that loses nothing."""

import http.client
import re
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT, TIMEOUT
from wire import (QUERY, batch, connect_slow_reader, events, exchange, head, metrics, read_reply,
                  read_to_end, request, wait_until)

NASTY = b'"}\\\\%0A\xe9\x1b[31m'


@pytest.fixture
def used(start_daemon):
    daemon = start_daemon("--threads", 2, "--log-level", "debug")
    first, second = daemon.client(), daemon.client()
    first.ask("/visible", QUERY)
    second.ask("/visible", b"[%s,{},%s]" % (QUERY, QUERY))
    first.post("/visible", b"{")
    second.put("/maps/counted", {"walls": []})
    exchange(daemon, b"GET /" + NASTY + b" HTTP/1.0\r\n\r\n")
    return daemon


def test_metrics_count_what_happened(used):
    samples = metrics(used.client())
    assert samples['requests_total{route="visible",status="200"}'] == 2
    assert samples['requests_total{route="visible",status="400"}'] == 1
    assert samples['queries_total{route="visible"}'] >= 4
    assert samples['errors_total{route="visible"}'] == 2
    assert samples['request_duration_seconds_count{route="visible"}'] == 3
    assert samples['request_duration_seconds_bucket{route="visible",le="30"}'] == 3
    assert (samples["maps"], samples["worlds"]) == (1, 0)
    assert 0 < samples["memory_bytes"] < samples["memory_limit_bytes"]
    assert samples["resident_memory_bytes"] > 1e6
    assert not any("counted" in name or "31m" in name for name in samples)


def test_promtool_accepts_the_metrics(used):
    if not shutil.which("promtool"):
        pytest.skip("needs promtool, from the prometheus package")
    scrape = used.client().get("/metrics").body
    result = subprocess.run(["promtool", "check", "metrics"], input=scrape, capture_output=True)
    assert (result.returncode, result.stdout + result.stderr) == (0, b"")


def test_the_manual_lists_every_metric(used):
    served = re.findall(r"# TYPE (\S+)", used.client().get("/metrics").body.decode())
    listed = re.findall(r"^\| `(sightline_\w+)", (ROOT / "docs/operations.md").read_text(), re.M)
    assert sorted(served) == sorted(listed)


def test_the_log_is_json_lines_and_a_path_stays_text(used):
    used.stop()
    requests = events(used, "request")
    assert [entry["status"] for entry in requests] == [200, 200, 400, 201, 404]
    assert requests[-1]["path"] == '/"}\\\\%0A\ufffd\x1b[31m'
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", requests[0]["time"])


def test_requests_are_not_logged_by_default(start_daemon):
    daemon = start_daemon()
    daemon.client().ask("/visible", QUERY)
    daemon.stop()
    assert events(daemon, "started")[0]["address"] == daemon.url
    assert not events(daemon, "request")


def begin_to_stop(daemon):
    daemon.stopped = True
    daemon.process.send_signal(signal.SIGTERM)
    wait_until(lambda: '"stopping"' in daemon.log())


def test_a_delayed_stop_serves_but_is_not_ready_and_a_second_signal_ends_it(start_daemon):
    daemon = start_daemon("--stop-delay", 600)
    assert daemon.client().get("/readyz").status == 200
    begin_to_stop(daemon)
    client = daemon.client()
    assert client.get("/readyz").status == 503
    assert client.get("/healthz").status == client.post("/visible", QUERY).status == 200
    daemon.process.send_signal(signal.SIGTERM)
    assert daemon.process.wait(TIMEOUT) == 0


@pytest.mark.concurrent
def test_a_stop_finishes_requests_at_every_stage(start_daemon):
    daemon = start_daemon("--heavy-threads", 1, "--stop-timeout", 600)
    large = request(batch(200_000))
    with (daemon.connect() as idle, daemon.connect() as uploading, daemon.connect() as working,
          daemon.connect() as queued, connect_slow_reader(daemon) as reading):
        reading.sendall(large)
        assert reading.recv(1, socket.MSG_PEEK) == b"H"
        uploading.sendall(large[:1000])
        working.sendall(large)
        queued.sendall(large)
        begin_to_stop(daemon)

        assert read_to_end(idle) == b""
        uploading.sendall(large[1000:])
        replies = [read_reply(sock) for sock in (uploading, working, queued, reading)]
        assert [reply.body.count(b"distance") for reply in replies] == [200_000] * 4
        assert replies[0].headers["Connection"] == "close"
        assert daemon.process.wait(TIMEOUT) == 0


def test_a_stalled_client_cannot_keep_the_daemon_alive(start_daemon):
    daemon = start_daemon("--stop-timeout", 0.2, "--request-timeout", 600)
    with daemon.connect() as sock:
        sock.sendall(head("Content-Length: 10"))
        daemon.stop()


@pytest.mark.concurrent
def test_busy_clients_lose_no_reply_in_a_stop(start_daemon):
    daemon = start_daemon("--log-level", "debug", "--stop-timeout", 600)

    def ask_until_told_to_close(count):
        answered = 0
        with daemon.connect() as sock:
            while True:
                sock.sendall(request(batch(count)))
                try:
                    reply = read_reply(sock)
                except (http.client.RemoteDisconnected, ConnectionResetError):
                    return answered  # closed while idle, so the log must not show this one
                assert len(reply.json) == count
                answered += 1
                if reply.headers["Connection"] == "close":
                    return answered

    with ThreadPoolExecutor(6) as pool:
        clients = [pool.submit(ask_until_told_to_close, n) for n in (1, 1, 10, 10, 5000, 5000)]
        wait_until(lambda: daemon.log().count('"queries":5000') > 10)
        daemon.stop()
    assert sum(client.result() for client in clients) == len(events(daemon, "request"))
