"""How long small ticks take while other clients do their worst on the same daemon."""

import contextlib
import functools
import random
import resource
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import servers
from city import City
from endpoints import visible_query
from measure import Table, duration, figure
from service import paced_p99, start_match

MATCH_COUNT = 16
ROWS = ("fairness",)


def _repeat(daemon, stop, method, path, body):
    with contextlib.closing(servers.Server(daemon.url).connection) as connection:
        while not stop.is_set():
            connection.request(method, path, body)
            reply = connection.getresponse()
            content = reply.read()
            assert reply.status // 100 == 2, content[:400]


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
def _beside(daemon, clients):
    stop = threading.Event()
    with ThreadPoolExecutor(len(clients) + 1) as pool:
        running = [pool.submit(client, daemon, stop) for client in clients]
        try:
            stop.wait(0.5)
            yield
        finally:
            stop.set()
    for client in running:
        client.result()


def run(_, options):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    city = City.default()
    table = Table(f"Ticks of {MATCH_COUNT} matches at 60 Hz, on {city.name}",
                  "Beside", "p99", "Against nobody")
    with servers.daemon() as daemon:
        daemon.send("PUT", "/maps/city", city.document())
        matches = [start_match(daemon, city, index) for index in range(MATCH_COUNT)]
        alone = None
        for name, clients in _neighbours(city).items():
            with _beside(daemon, clients):
                p99 = paced_p99(daemon, matches, 2 * options.seconds)
            alone = alone or p99
            table.add(name, duration(p99), f"{figure(p99 / alone)}x")
