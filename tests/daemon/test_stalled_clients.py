"""Clients that stall or wait never keep memory or a connection from a tick."""

import contextlib
import json

import pytest

from wire import (QUERY, batch, connect_slow_reader, head, is_readable, metrics, read_reply,
                  read_to_end, request, wait_until)

MIB = 1 << 20
WATCHERS = [{"id": number, "position": [3 * (number % 50), 3 * (number // 50)], "range": 7,
             "watch": True} for number in range(2000)]
TICK = json.dumps({"upsert": WATCHERS}).encode().ljust(600_000)


def start_with_world(start_daemon, *flags):
    daemon = start_daemon("--request-timeout", 600, "--threads", 2, *flags)
    client = daemon.client()
    assert client.put("/worlds/w", {"entities": WATCHERS}).status == 201
    return daemon, client


def assert_ticks_pass(client):
    assert client.get("/readyz").status == 200
    for _ in range(3):
        assert client.post("/worlds/w/tick", TICK).status == 200


def stall(socks, length, sent, target="POST /visible"):
    for sock in socks:
        sock.sendall(head(f"Content-Length: {length}", target=target) + QUERY.ljust(sent))


def fill_memory_with_worlds(client):
    """Returns the names of the worlds, which leave less room than another would need."""
    body, names = json.dumps({"entities": WATCHERS[:500]}), []
    while client.put(f"/worlds/filler{len(names)}", body).status == 201:
        names.append(f"filler{len(names)}")
    return names


@pytest.mark.concurrent
@pytest.mark.parametrize("target", ["POST /visible", "POST /worlds/w/tick"])
@pytest.mark.parametrize("length", [300_001, MIB, 3 * MIB])
def test_stalled_bodies_leave_room_for_ticks(start_daemon, connect, length, target):
    daemon, client = start_with_world(start_daemon, "--max-memory", "48M")
    stall(connect(daemon, 200), length, 300_000, target)
    assert_ticks_pass(client)
    daemon.kill()


def test_a_flood_of_new_connections_does_not_evict_a_tick_that_is_arriving(start_daemon, connect):
    daemon, client = start_with_world(start_daemon, "--max-memory", "48M")
    match, *flood = connect(daemon, 31)
    tick = request(TICK, target="POST /worlds/w/tick")
    match.sendall(tick)
    assert read_reply(match).status == 200
    match.sendall(tick[:-1])
    stall(flood, MIB, 300_000, "POST /worlds/w/tick")
    wait_until(lambda: metrics(client)["evictions_total"] >= 10)
    match.sendall(tick[-1:])
    assert read_reply(match).status == 200
    daemon.kill()


def test_an_evicted_sender_is_told_why_and_keeps_its_connection(start_daemon, connect):
    daemon = start_daemon("--max-memory", "16M", "--threads", 1)
    client = daemon.client()
    oldest, *others = connect(daemon, 10)
    stall([oldest], MIB, 300_000)
    wait_until(lambda: metrics(client)["memory_bytes"] > MIB / 2)
    stall(others, MIB, 300_000)
    wait_until(lambda: metrics(client)["evictions_total"] >= 1)
    oldest.sendall(b" " * (MIB - 300_000))
    refusal = read_reply(oldest)
    assert refusal.status == 503 and "--max-memory" in refusal.error["message"]
    oldest.sendall(request())
    assert read_reply(oldest).status == 200
    daemon.kill()


def test_uploads_past_their_share_are_refused_until_the_others_prove_slow(start_daemon, connect):
    daemon = start_daemon("--max-memory", "64M", "--request-timeout", 600)
    client = daemon.client()
    socks = connect(daemon, 40)
    stall(socks, 2 * MIB, 2 * MIB - 1)
    wait_until(lambda: metrics(client)["memory_bytes"] > 32 * MIB)
    assert metrics(client)["memory_bytes"] < 40 * MIB
    crowd = [{"id": number, "position": [number, 0]} for number in range(10000)]
    assert client.put("/worlds/w", {"entities": crowd}).status == 201
    wait_until(lambda: client.put("/maps/m", b'{"walls": []}'.ljust(2 * MIB)).status == 201)

    for sock in socks:
        sock.sendall(b" ")
    replies = [read_reply(sock) for sock in socks]
    assert {reply.status for reply in replies} == {200, 503}
    assert any(b"other large requests" in reply.body for reply in replies)


@pytest.mark.concurrent
def test_unread_replies_leave_room_for_ticks(start_daemon):
    daemon, client = start_with_world(start_daemon, "--max-memory", "64M")
    large = request(batch(150_000))
    with contextlib.ExitStack() as stack:
        for _ in range(12):
            sock = stack.enter_context(connect_slow_reader(daemon))
            sock.sendall(large)
            assert is_readable(sock, 60)
        assert metrics(client)["memory_bytes"] < 56 * MIB
        assert_ticks_pass(client)


@pytest.mark.concurrent
def test_a_tick_takes_back_the_last_memory_from_stalled_clients(start_daemon, connect):
    """The worlds leave less than the share that bodies may hold."""
    daemon, client = start_with_world(start_daemon, "--max-memory", "64M")
    assert_ticks_pass(client)
    names = fill_memory_with_worlds(client)
    while metrics(client)["memory_bytes"] > 54 * MIB:
        assert client.delete(f"/worlds/{names.pop()}").status == 200
    assert_ticks_pass(client)
    stall(connect(daemon, 100), 200_000, 199_999)
    wait_until(lambda: metrics(client)["memory_bytes"] > 63 * MIB)
    assert_ticks_pass(client)
    daemon.kill()


def test_readiness_fails_while_worlds_fill_the_memory(start_daemon):
    client = start_daemon("--max-memory", "64M").client()
    names = fill_memory_with_worlds(client)
    refusal = client.get("/readyz")
    assert refusal.status == 503 and "--max-memory" in refusal.error["message"]
    assert client.get("/healthz").status == 200
    for name in names:
        client.delete(f"/worlds/{name}")
    assert client.get("/readyz").status == 200


def test_at_the_connection_limit_a_stalled_client_gives_up_its_place(start_daemon, connect):
    daemon = start_daemon("--max-connections", 2, "--threads", 1, "--request-timeout", 600)
    idle, stalled = connect(daemon, 2)
    stall([stalled], 1000, 100)
    client = daemon.client()
    wait_until(lambda: client.post("/visible", QUERY).status == 200)
    assert read_to_end(stalled) == b""
    idle.sendall(request())
    assert read_reply(idle).status == 200
