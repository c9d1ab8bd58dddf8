"""What the daemon adds to the engine: JSON, HTTP, and many small worlds."""

import contextlib
import functools
import math
import os
import random
import subprocess
import sys
from urllib.parse import urlsplit

import numpy as np

import load
import servers
import wrk
from city import City
from endpoints import visible_is_right, visible_query
from measure import Table, duration, figure, resident_mebibytes, verdict
from scenes import FOLDER

TICK_RATE = 60
LATENCY_LIMIT = 0.002
MAX_MATCHES = 4096
CONSTANT_REPLY = b'{"visible":true}'


class Match:
    """A world on the city, and a loop of ticks in which its entities walk to and fro."""

    def __init__(self, city, seed, entity_count, spread=math.inf):
        rng = random.Random(seed)
        center, self.starts = city.open_point(rng), []
        while len(self.starts) < entity_count:
            if math.dist(center, start := city.open_point(rng)) < spread:
                self.starts.append(start)
        self.facings = [rng.randrange(360) for _ in self.starts]

    def world(self):
        sight = {"fov": 120, "range": 40, "watch": True}
        return {"map": "city", "entities": [
            {"id": index, "position": start, "radius": 0.4, **(sight if index < 16 else {})}
            for index, start in enumerate(self.starts)]}

    def ticks(self, **other_fields):
        turns = np.radians(self.facings)
        headings = np.column_stack([np.cos(turns), np.sin(turns)])
        return [servers.encode({"place": {
            "ids": list(range(len(self.starts))),
            "positions": np.round(self.starts + 0.1 * step * headings, 3).ravel().tolist(),
            "facings": [facing + 2 * step for facing in self.facings],
        }, **other_fields}) for step in (0, 1, 2, 3, 4, 3, 2, 1)]


def _race_constant(daemon, path, bodies, replies, connections, options):
    """The Loads of the daemon, and of the constant server in the best of its modes."""
    drive = functools.partial(wrk.drive, path=path, bodies=bodies, seconds=options.seconds,
                              connections=connections)
    fixed = [CONSTANT_REPLY] if replies else ()  # so that wrk checks both or neither
    thread_counts = sorted({1, min(connections, len(os.sched_getaffinity(0)))})
    with contextlib.ExitStack() as stack:
        floors = [stack.enter_context(servers.running(FOLDER / "constant_server", mode, threads))
                  for mode in ("poll", "epoll") for threads in thread_counts]
        # The mode is picked first, so that each side's best is of the same number of rounds.
        modes = [functools.partial(drive, floor, replies=fixed) for floor in floors]
        trials = wrk.best_of(options.load_rounds, *modes)
        _, fastest = max(zip(trials, modes), key=lambda trial: trial[0].per_second)
        ours = functools.partial(drive, daemon, replies=replies)
        return wrk.best_of(options.load_rounds, ours, fastest)


def json_batch(daemon, city, options):
    ours, node = load.race_node(daemon, city, options.seconds, options.load_rounds)
    ratio = ours.per_second / node.per_second
    return ("1,000-query JSON batch, one connection", duration(1 / ours.per_second),
            f"node:http: {duration(1 / node.per_second)} ({figure(ratio)}x)",
            verdict("3x", ratio >= 3))


def small_query(threads, daemon, city, options):
    path, queries = "/maps/city/visible", load.make_queries(visible_query, city)
    exchanges = load.checked_exchanges(daemon, path, queries, 1,
                                       functools.partial(visible_is_right, city))
    ours, floor = _race_constant(daemon, path, *exchanges, 16, options)
    share = ours.per_second / floor.per_second
    return (f"One small query, 16 connections, {threads}", f"{ours.per_second:,.0f} a second",
            f"constant server: {floor.per_second:,.0f} ({share:.0%})",
            verdict("85%", share >= 0.85))


def small_tick(daemon, city, options):
    match, path = Match(city, 1, 100), "/worlds/small/tick"
    daemon.send("PUT", "/worlds/small", match.world())
    if not daemon.ask(path, {})["sight"]:
        sys.exit("Nobody in the small world sees anything")
    ours, floor = _race_constant(daemon, path, match.ticks(), (), 1, options)
    ratio = floor.per_second / ours.per_second
    return ("Tick of 16 watchers and 100 entities, round trip", duration(1 / ours.per_second),
            f"constant server: {duration(1 / floor.per_second)} (ours is {figure(ratio)}x)",
            verdict("at most 4x", ratio <= 4))


def many_worlds(daemon, city, _):
    before = resident_mebibytes(daemon.pid)
    for index in range(1000):
        match = Match(city, index, 100)
        daemon.send("PUT", f"/worlds/{index}", match.world())
        for tick in match.ticks()[:3]:
            daemon.send("POST", f"/worlds/{index}/tick", tick)
    grown = resident_mebibytes(daemon.pid) - before
    return ("1,000 such worlds, memory beyond the map", f"{figure(grown)} MiB", "",
            verdict("under 100 MiB", grown < 100))


def start_match(daemon, city, index):
    """Returns its ticks as whole HTTP requests."""
    match = Match(city, index, 16, spread=40)
    daemon.send("PUT", f"/worlds/{index}", match.world())
    head = f"POST /worlds/{index}/tick HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    shot = {"cast": {"from": 0, "direction": match.facings[0], "range": 100}}
    ticks = match.ticks(queries=[shot])
    if "hit" not in daemon.ask(f"/worlds/{index}/tick", ticks[-1])["results"][0]:
        sys.exit("A match's shot was refused")
    return [head.encode() % len(tick) + tick for tick in ticks]


def paced_p99(daemon, matches, seconds):
    in_turn = [tick for turn in zip(*matches) for tick in turn]
    requests = wrk.write_records(FOLDER / "ticks", in_turn)
    arguments = urlsplit(daemon.url).port, TICK_RATE * len(matches), seconds
    with requests.open() as stdin, (FOLDER / "latencies").open("w") as stdout:
        subprocess.run([FOLDER / "paced_client", *map(str, arguments)], stdin=stdin, stdout=stdout,
                       check=True)
    return np.percentile(np.loadtxt(stdout.name), 99)


def matches(daemon, city, options):
    """Doubles the number of matches until it is too many, then bisects to within 5%."""
    started, held, held_p99, too_many = [], 0, math.nan, math.inf
    while held < MAX_MATCHES and too_many - held > max(held / 20, 8):
        count = max(2 * held, 64) if math.isinf(too_many) else (held + too_many) // 2
        started += [start_match(daemon, city, index) for index in range(len(started), count)]
        tries = (paced_p99(daemon, started[:count], options.seconds) for _ in range(2))
        if p99 := next((p99 for p99 in tries if p99 < LATENCY_LIMIT), None):
            held, held_p99 = count, p99
        else:
            too_many = count
    return ("16-player matches at 60 Hz, p99 under 2 ms",
            f"{held:,} (p99 {duration(held_p99)})" if held else "none", "", "")


ROWS = {
    "json-batch": json_batch,
    "small-query": functools.partial(small_query, "default threads"),
    "one-thread-query": functools.partial(small_query, "`--threads 1`"),
    "small-tick": small_tick,
    "many-worlds": many_worlds,
    "matches": matches,
}
FLAGS = {"one-thread-query": ("--threads", 1)}


def run(names, options):
    city = City.default()
    table = Table(f"The daemon, on {city.name}", "Work", "Sightline", "Beside it", "Target")
    for name in names:
        with servers.daemon(*FLAGS.get(name, ())) as daemon:
            daemon.send("PUT", "/maps/city", city.document())
            table.add(*ROWS[name](daemon, city, options))
