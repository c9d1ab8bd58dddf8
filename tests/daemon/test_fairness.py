"""No client holds up another, and overload is answered. tests/bench/fairness has the timings."""

import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from wire import (QUERY, batch, connect_slow_reader, events, head, is_readable, metrics,
                  read_reply, read_to_end, request, wait_until, without_sanitizer)


def ask_all(socks):
    for sock in socks:
        sock.sendall(request())
    return [read_reply(sock) for sock in socks]


def send_together(client, socks, whole):
    """Holds back the last byte until the daemon has room for all the bodies."""
    for sock in socks:
        sock.sendall(whole[:-1])
    wait_until(lambda: metrics(client)["memory_bytes"] > 0.99 * len(socks) * len(whole))
    for sock in socks:
        sock.sendall(whole[-1:])


def is_paused(daemon):
    threads = Path(f"/proc/{daemon.process.pid}/task").glob("*/stat")
    return all(") T " in thread.read_text() for thread in threads)


@pytest.mark.concurrent
def test_more_connections_than_the_usual_descriptor_limit(start_daemon, connect):
    daemon = start_daemon(prefix=["prlimit", "--nofile=1024:"])
    assert {reply.status for reply in ask_all(connect(daemon, 1500))} == {200}


def test_a_hard_descriptor_limit_lowers_the_connection_limit(start_daemon, connect):
    daemon = start_daemon("--threads", 1, prefix=["prlimit", "--nofile=150"])
    limit = events(daemon, "connections_limited")[0]["connections"]
    statuses = []
    for sock in connect(daemon, 300):
        statuses.append(ask_all([sock])[0].status)
        if statuses[-1] == 503:
            sock.close()
    assert statuses == [200] * limit + [503] * (300 - limit)


@pytest.mark.parametrize("count", [127, 128, 256])
def test_a_burst_of_exactly_128_events_is_served(start_daemon, connect, count):
    daemon = start_daemon("--threads", 1)
    socks = connect(daemon, count)
    ask_all(socks)
    daemon.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: is_paused(daemon))
    for sock in socks:
        sock.sendall(request())
    daemon.process.send_signal(signal.SIGCONT)
    assert {read_reply(sock).status for sock in socks} == {200}


def test_connections_are_dealt_evenly(start_daemon, connect):
    daemon = start_daemon("--threads", 4)
    for _ in range(16):
        ask_all(connect(daemon, 1))
    watched = [info.read_text().count("tfd:")
               for info in Path(f"/proc/{daemon.process.pid}/fdinfo").iterdir()]
    # Each thread's own epoll watches its inbox, libmicrohttpd's epoll and its connections.
    assert watched.count(2 + 4) == 4


def test_past_the_connection_limit_comes_503_and_the_daemon_is_not_ready(start_daemon, connect):
    daemon = start_daemon("--max-connections", 2, "--threads", 1)
    held = connect(daemon, 2)
    ask_all(held)
    client = daemon.client()
    refusal = client.post("/visible", QUERY)
    assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
    assert "--max-connections" in refusal.error["message"]
    assert client.get("/healthz").status == 200
    assert client.get("/readyz").status == 503
    held[0].close()
    wait_until(lambda: client.post("/visible", QUERY).status == 200)


@pytest.mark.concurrent
def test_heavy_requests_queue_then_get_503_while_light_ones_pass(start_daemon, connect):
    daemon = start_daemon("--threads", 1, "--heavy-threads", 1, "--max-queue", 2)
    light, *heavy = connect(daemon, 9)
    send_together(daemon.client(), heavy, request(batch(300_000)))
    wait_until(lambda: any(map(is_readable, heavy)))

    assert ask_all([light])[0].status == 200
    assert not all(map(is_readable, heavy))
    replies = [read_reply(sock) for sock in heavy]
    assert {reply.status for reply in replies} == {200, 503}
    assert all(reply.headers["Retry-After"] for reply in replies if reply.status == 503)


@pytest.mark.concurrent
def test_a_small_job_for_the_heavy_threads_does_not_queue_behind_bulk(start_daemon, connect):
    daemon = start_daemon("--threads", 1, "--heavy-threads", 2)
    client = daemon.client()
    send_together(client, connect(daemon, 8), request(batch(150_000)))
    wait_until(lambda: metrics(client)["queued_requests"] >= 5)
    assert client.put("/maps/small", {"walls": []}).status == 201
    assert metrics(client)["queued_requests"] > 0
    daemon.kill()


def context_switches(daemon):
    statuses = Path(f"/proc/{daemon.process.pid}/task").glob("*/status")
    text = "".join(status.read_text() for status in statuses)
    return sum(map(int, re.findall(r"ctxt_switches:\s*(\d+)", text)))


@pytest.mark.concurrent
def test_bulk_work_beside_ticks_gives_the_same_bytes_and_then_the_daemon_rests(start_daemon):
    daemon = start_daemon("--threads", 2)
    game, bulk = daemon.client(), daemon.client()
    game.put("/worlds/match", {})
    body = batch(40_000)
    alone = bulk.post("/visible", body)
    assert alone.status == 200 and len(body) > 1024 * 1024 and len(alone.body) > 512 * 1024
    with ThreadPoolExecutor(1) as pool:
        beside = pool.submit(bulk.post, "/visible", body)
        while not beside.done():
            game.ask("/worlds/match/tick", {})
    assert beside.result().body == alone.body

    # A yield timer that was left running would wake its thread 200 times.
    def is_resting():
        before = context_switches(daemon)
        time.sleep(0.1)
        return context_switches(daemon) - before < 30

    wait_until(is_resting)


@pytest.mark.parametrize("start", [
    b"", b"POST /visible HTTP/1.1\r\nNote: ", head("Content-Length: 99999"),
], ids=["line", "header", "body"])
def test_a_trickle_meets_a_deadline_and_holds_up_nobody(start_daemon, start):
    daemon = start_daemon("--threads", 1, "--request-timeout", 0.5, "--idle-timeout", 0.5)
    client = daemon.client()
    with daemon.connect() as sock:
        sock.sendall(start)
        for _ in range(1000):
            if is_readable(sock, 0.02):
                break
            sock.sendall(b"a")
            assert client.post("/visible", QUERY).status == 200
        assert is_readable(sock) and read_to_end(sock) == b""


def test_a_connection_in_use_outlives_both_timeouts(start_daemon):
    with start_daemon("--request-timeout", 1, "--idle-timeout", 1).connect() as sock:
        for _ in range(15):
            assert ask_all([sock])[0].status == 200
            time.sleep(0.1)


def test_an_unread_reply_is_counted_until_its_deadline(start_daemon):
    daemon = start_daemon("--request-timeout", 2)
    client = daemon.client()
    with connect_slow_reader(daemon) as sock:
        sock.sendall(request(batch(300_000)))
        wait_until(lambda: is_readable(sock))
        held = metrics(client)["memory_bytes"]
        wait_until(lambda: metrics(client)["memory_bytes"] < held - 10e6)
        assert metrics(client)["timeouts_total"] == 1


def test_announcing_a_large_body_takes_no_memory(start_daemon, connect):
    daemon = start_daemon("--max-memory", "64M")
    for sock in connect(daemon, 100):
        sock.sendall(head("Content-Length: 50000000") + b"[")
    assert len(daemon.client().ask("/visible", batch(100_000))) == 100_000


def test_bodies_past_the_memory_limit_get_503_and_the_rest_goes_on(start_daemon):
    client = start_daemon("--max-memory", "16M").client()
    refusal = client.post("/visible", QUERY.ljust(20_000_000))
    assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
    assert client.post("/visible", QUERY.ljust(2_000_000)).status == 200


@without_sanitizer
def test_repeated_large_bodies_reuse_their_pages(start_daemon):
    daemon = start_daemon()
    client = daemon.client()

    def page_faults_after(requests):
        for _ in range(requests):
            client.ask("/visible", QUERY.ljust(3_000_000))
        return int(Path(f"/proc/{daemon.process.pid}/stat").read_text().split()[9])

    warm = page_faults_after(5)
    assert page_faults_after(20) - warm < 3_000_000 / 4096
