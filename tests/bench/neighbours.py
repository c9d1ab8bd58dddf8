"""How long ticks take while other clients do their worst on the same daemon."""

import contextlib
import functools
import random
import resource
import socket
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import servers
from city import City
from endpoints import visible_query
from measure import Table, duration, figure, verdict
from scenes import FOLDER
from service import LATENCY_LIMIT, paced_p99, start_match

MATCH_COUNT = 16
RUNAWAY_FACTOR = 5
BLOCK_BYTES = 128 * 1024


def _repeat(daemon, stop, method, path, body, is_runaway=False):
    # This client stands for another machine. Small buffers keep it from holding one of this
    # machine's cores for milliseconds while it copies a whole body.
    block = bytearray(BLOCK_BYTES)
    with contextlib.closing(servers.Server(daemon.url).connection) as connection:
        connection.connect()
        for buffer in socket.SO_SNDBUF, socket.SO_RCVBUF:
            connection.sock.setsockopt(socket.SOL_SOCKET, buffer, BLOCK_BYTES)
        while not stop.is_set():
            connection.request(method, path, body)
            reply = connection.getresponse()
            if is_runaway:
                assert b"too_expensive" in reply.read()
                continue
            assert reply.status < 300, reply.read()
            while reply.readinto(block):
                pass


def _hold(daemon, stop, count, first_bytes, each_time):
    address = urlsplit(daemon.url)
    with contextlib.ExitStack() as stack:
        socks = [stack.enter_context(socket.create_connection((address.hostname, address.port)))
                 for _ in range(count)]
        for sock in socks:
            sock.sendall(first_bytes)
        while not stop.wait(0.1):
            for sock in socks if each_time else ():
                sock.sendall(each_time)


def _neighbours(city):
    """Each kind's name, and its clients: functions of the daemon and the event that ends them."""
    rng = random.Random(1)
    batch = servers.encode([visible_query(city, rng) for _ in range(1000)] * 100)
    starts = [(rng.randrange(20_000), rng.randrange(20_000)) for _ in range(200_000)]
    level = servers.encode({"walls": [[[x, y], [x + 30, y + 20]] for x, y in starts]})
    head = b"POST /visible HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n"

    batches = functools.partial(_repeat, method="POST", path="/maps/city/visible", body=batch)
    uploads = functools.partial(_repeat, method="PUT", path="/maps/large", body=level)
    return {
        "Nobody": [],
        "Batches of 100,000 queries, back to back": [batches],
        "The same on 8 connections": [batches] * 8,
        "Uploads of 200,000 walls, back to back": [uploads],
        "200 clients that trickle a body": [
            functools.partial(_hold, count=200, first_bytes=head, each_time=b" ")],
        "2,000 idle connections": [
            functools.partial(_hold, count=2000, first_bytes=b"", each_time=b"")],
    }


@contextlib.contextmanager
def _beside(daemon, clients, head_start=0.5):
    stop = threading.Event()
    with ThreadPoolExecutor(len(clients) + 1) as pool:
        running = [pool.submit(client, daemon, stop) for client in clients]
        try:
            stop.wait(head_start)
            yield
        finally:
            stop.set()
    for client in running:
        client.result()


def fairness(city, options):
    table = Table(f"Ticks of {MATCH_COUNT} matches at 60 Hz, on {city.name}",
                  "Beside", "p99", "A constant server's p99", "Target")
    # The constant server is a process of its own, so it shows the delays that no daemon can avoid.
    with servers.daemon() as daemon, \
            servers.running(FOLDER / "constant_server", "epoll", 1) as constant:
        daemon.send("PUT", "/maps/city", city.document())
        matches = [start_match(daemon, city, index) for index in range(MATCH_COUNT)]
        for name, clients in _neighbours(city).items():
            with _beside(daemon, clients):
                floor = paced_p99(constant, matches, options.seconds)
                p99 = paced_p99(daemon, matches, 3 * options.seconds)
            table.add(name, duration(p99), duration(floor),
                      verdict("under 2 ms", p99 < LATENCY_LIMIT) if clients else "")


def _crowd(city, count, **senses):
    rng = random.Random(count)
    return {"map": "city", "entities": [
        {"id": index, "position": city.open_point(rng), "radius": 0.4, "facing": rng.randrange(360),
         "fov": 120, "range": 40, **senses} for index in range(count)]}


def _runaways(daemon, city):
    """Each kind's name, and its clients. Every request of theirs ends at the limit on work."""
    # Nobody is visible from inside the cell, so each search tries the whole crowd.
    cell = {"type": "polyline", "points": [[-2, -2], [-1, -2], [-1, -1], [-2, -1], [-2, -2]]}
    search = {"point": [-1.5, -1.5], "visible": True}
    world = servers.encode({**_crowd(city, 4000), "walls": [cell]})
    for index in range(6):
        daemon.send("PUT", f"/worlds/runaway{index}", world)
    batch = servers.encode([search] * 1000)
    tick = servers.encode({"queries": [{"nearest": search}] * 1000})

    def client(path, body):
        return functools.partial(_repeat, method="POST", path=path, body=body, is_runaway=True)

    ticks = [client(f"/worlds/runaway{index}/tick", tick) for index in range(6)]
    return {
        "Nobody": [],
        "Runaway ticks of 6 worlds": ticks,
        "Runaway ticks of one world, on 6 connections": ticks[:1] * 6,
        "Runaway batches, on 6 connections": [client("/worlds/runaway0/nearest", batch)] * 6,
    }


def _time_ticks(daemon, path, seconds):
    """Ticks 30 times a second, and returns how long each took."""
    times, end = [], time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        daemon.send("POST", path, b"{}")
        times.append(time.perf_counter() - began)
        time.sleep(max(0, 1 / 30 - times[-1]))
    return times


def runaways(city, options):
    table = Table(f"A tick of 1,000 watchers with `--threads 2`, on {city.name}",
                  "Beside", "Median", "Slowest", "Slowest against the usual", "Target")
    path = "/worlds/watchers/tick"
    with servers.daemon("--threads", 2) as daemon:
        daemon.send("PUT", "/maps/city", city.document())
        daemon.send("PUT", "/worlds/watchers", _crowd(city, 1000, watch=True))
        daemon.send("POST", path, b"{}")
        usual = None
        for name, clients in _runaways(daemon, city).items():
            with _beside(daemon, clients, head_start=0):
                times = _time_ticks(daemon, path, options.seconds)
            usual = usual or statistics.median(times)
            ratio = max(times) / usual
            table.add(name, duration(statistics.median(times)), duration(max(times)),
                      f"{figure(ratio)}x",
                      verdict(f"{RUNAWAY_FACTOR}x", ratio <= RUNAWAY_FACTOR) if clients else "")


ROWS = {"fairness": fairness, "runaways": runaways}


def run(names, options):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    city = City.default()
    for name in names:
        ROWS[name](city, options)
