"""With the default limits, a mix of the largest requests fits in 2 GiB and kills nothing."""

import collections
import json
import random
import re
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from wire import QUERY, batch, connect_slow_reader, metrics, request, wait_until, without_sanitizer

CAP = 2 << 30
LARGEST_BODY = 64 << 20
CLIENTS = 12
NAMES = 3
SECONDS = 25
PACKED = {"Content-Type": "application/vnd.sightline.packed"}


def filled(opening, item, closing):
    return opening + b",".join([item] * ((LARGEST_BODY - 200) // (len(item) + 1))) + closing


def compact(document):
    return json.dumps(document, separators=(",", ":")).encode()


def packed_rays(count):
    text = compact({"rays": {"f32": [0, 4 * count]}, "walls": [[[1, -1], [1, 1]]]})
    padding = bytes(-(4 + len(text)) % 8)
    return struct.pack("<I", len(text)) + text + padding + struct.pack("<4f", 0, 0, 3, 1) * count


def largest_requests():
    """Each is a method, a path in which {} is a small number, a body and headers."""
    spots = [[3 * (i % 1000), 3 * (i // 1000)] for i in range(500_000)]
    walls = compact({"walls": [[[x, y], [x + 2, y + 1]] for x, y in spots]})
    crowd = [{"id": i, "position": spots[i], "radius": 1} for i in range(200_000)]
    pile = [{"position": [0, 0], "radius": 1}] * 20_000
    return [
        ("POST", "/visible", batch(1_000_000), {}),
        ("POST", "/visible", b"[" + b",".join([b"{}"] * 1_000_000) + b"]", {}),
        ("POST", "/visible", filled(b'{"lines":[', b"0,0,1,1", b"]}"), {}),
        ("POST", "/visible", filled(b'{"observer":[0,0],"entities":[', b"{}", b"]}"), {}),
        ("POST", "/cast", packed_rays(4_000_000), PACKED),
        ("POST", "/overlap", compact({"pairs": True, "entities": pile}), {}),
        ("POST", "/overlap", compact({"pairs": True, "entities": crowd}), {}),
        ("PUT", "/maps/{}", walls, {}),
        ("PUT", "/maps/{}", compact({"grid": {"rows": ["#." * 350, ".#" * 350] * 350}}), {}),
        ("PUT", "/maps/{}", filled(b'{"tiledversion":"1.10","layers":[', b"{}", b"]}"), {}),
        ("PUT", "/worlds/{}", compact({"entities": crowd, "history": 1000}), {}),
        ("POST", "/worlds/{}/tick", compact({"time": 1, "upsert": crowd}), {}),
        ("GET", "/worlds/{}", None, {}),
        ("GET", "/maps/{}", None, {}),
        ("DELETE", "/maps/{}", None, {}),
    ]


def send_at_random(daemon, requests, seed, deadline):
    rng, client, statuses = random.Random(seed), daemon.client(), collections.Counter()
    while time.monotonic() < deadline:
        method, path, body, headers = rng.choice(requests)
        reply = client.request(method, path.format(rng.randrange(NAMES)), body, headers)
        assert reply.status < 400 or reply.error["code"]
        statuses[reply.status] += 1
    return statuses


@pytest.mark.slow
@without_sanitizer
@pytest.mark.parametrize("prefix", [[], ["prlimit", f"--as={CAP}"]], ids=["resident", "ulimit"])
def test_the_largest_requests_together(start_daemon, tmp_path, prefix):
    """A container's cap kills at a resident size, and ulimit's makes allocations fail."""
    daemon = start_daemon("--max-memory", "1G", "--threads", 2, "--data", tmp_path, prefix=prefix)
    requests = largest_requests()
    for method, path, body, _ in requests:
        if method == "PUT":
            daemon.client().put(path.format(0), body)
    stock = metrics(daemon.client())
    assert stock["maps"] == stock["worlds"] == 1

    deadline = time.monotonic() + SECONDS
    with ThreadPoolExecutor(CLIENTS) as pool, connect_slow_reader(daemon) as never_reads:
        never_reads.sendall(request(batch(1_000_000)))
        clients = [pool.submit(send_at_random, daemon, requests, seed, deadline)
                   for seed in range(CLIENTS)]
        statuses = sum((client.result() for client in clients), collections.Counter())

    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    peak = 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])
    print(f"peak {peak >> 20} MiB, {dict(statuses)}")
    assert peak < CAP
    assert statuses[503] and not statuses[500]

    client = daemon.client()
    assert client.ask("/visible", QUERY)["visible"]
    for number in range(NAMES):
        client.delete(f"/maps/{number}")
        client.delete(f"/worlds/{number}")
    wait_until(lambda: metrics(client)["memory_bytes"] < 128 << 20)
    assert len(client.ask("/visible", batch(100_000))) == 100_000
