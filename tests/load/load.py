"""Drives the five endpoints with wrk, checks every answer, and prints speed and latency."""

import argparse
import contextlib
import functools
import json
import os
import random
import re
import sys
from pathlib import Path

import servers
import wrk
from city import City
from endpoints import ENDPOINTS, visible_is_right, visible_query

QUERY_COUNT = 1000
BATCH_SIZES = (1, 100, 1000)


def parse_options():
    parser = argparse.ArgumentParser(prog="tests/load/run", description=__doc__)
    add = parser.add_argument
    add("--url", help="a running daemon, which holds a map for the test's length; "
        "by default the test starts its own")
    add("--token-file", type=Path, help="the token of the daemon at --url")
    add("--map", type=Path, help="a Moving AI .map; by default a city")
    add("--endpoint", action="append", choices=ENDPOINTS, help="only this one (repeatable)")
    add("--batch", action="append", type=int, choices=BATCH_SIZES, help="only this size")
    add("--seconds", type=int, default=3, help="of each measurement (default %(default)s)")
    add("--connections", type=int, default=8, help="(default %(default)s)")
    add("--min-qps", type=float, default=0,
        help="fail if any endpoint, at any batch size, answers fewer queries a second")
    add("--no-node", action="store_true", help="leave out the comparison with node:http")
    options = parser.parse_args()
    if options.seconds < 1 or options.connections < 1:
        parser.error("--seconds and --connections must be at least 1")
    if options.url and not re.match(r"https?://[^/:]", options.url):
        parser.error(f"--url must look like http://HOST:PORT, got {options.url}")
    try:
        options.city = City.read(options.map) if options.map else City.default()
        token = options.token_file and options.token_file.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        parser.error(str(error))
    except ValueError:
        parser.error(f"{options.map} is not a Moving AI .map")
    if not options.city.open:
        parser.error(f"{options.map} has no open cell to ask from")
    options.headers = {"Authorization": f"Bearer {token}"} if token else {}
    return options


def make_queries(make_query, city):
    rng = random.Random(1)
    return [make_query(city, rng) for _ in range(QUERY_COUNT)]


def checked_exchanges(server, path, queries, size, is_right):
    """The request bodies for one batch size, and their replies, each answer checked."""
    bodies, replies = [], []
    for start in range(0, len(queries), size):
        batch = queries[start:start + size]
        bodies.append(servers.encode(batch if size > 1 else batch[0]))
        replies.append(server.send("POST", path, bodies[-1]))
        answers = json.loads(replies[-1] if size > 1 else b"[%s]" % replies[-1])
        for query, answer in zip(batch, answers, strict=True):
            if "error" in answer or not is_right(query, answer):
                sys.exit(f"{path} answered {json.dumps(query)} wrongly: {json.dumps(answer)}")
    return bodies, replies


def race_node(daemon, city, seconds, rounds):
    """The Loads of the daemon and of node:http, on one wall-free batch and one connection."""
    queries = make_queries(visible_query, city)
    is_right = functools.partial(visible_is_right, None)

    def driver(server):
        exchanges = checked_exchanges(server, "/visible", queries, QUERY_COUNT, is_right)
        return functools.partial(wrk.drive, server, "/visible", *exchanges, seconds)

    with servers.node_server() as node:
        return wrk.best_of(rounds, driver(daemon), driver(node))


def print_row(name, size, load):
    print(f"| {name:<20} | {size:>5} | {load.per_second * size:>11,.0f} "
          f"| {load.p50_ms:>7.3f} | {load.p99_ms:>7.3f} |", flush=True)


def print_heading(title):
    print(f"\n{title}\n\n| {'':<20} | Batch |   Queries/s | p50, ms | p99, ms |")
    print(f"|{'-' * 22}|------:|------------:|--------:|--------:|")


def drive_endpoints(daemon, map_path, options):
    """Returns the rows that fell short of --min-qps."""
    short = []
    for name in options.endpoint or ENDPOINTS:
        make_query, is_right = ENDPOINTS[name]
        queries, path = make_queries(make_query, options.city), f"{map_path}/{name}"
        for size in options.batch or BATCH_SIZES:
            exchanges = checked_exchanges(daemon, path, queries, size,
                                          functools.partial(is_right, options.city))
            load = wrk.drive(daemon, path, *exchanges, options.seconds, options.connections)
            print_row(f"/{name}", size, load)
            if load.per_second * size < options.min_qps:
                short.append(f"/{name} at batch size {size}")
    return short


def main():
    options = parse_options()
    map_path = f"/maps/load-test-{os.getpid()}"
    with contextlib.ExitStack() as stack:
        daemon = (servers.Server(options.url, options.headers) if options.url
                  else stack.enter_context(servers.daemon()))
        daemon.send("PUT", map_path, options.city.document())
        stack.callback(daemon.send, "DELETE", map_path)

        print_heading(f"On {options.city.name}, {options.connections} connections:")
        short = drive_endpoints(daemon, map_path, options)
        if not options.no_node:
            ours, node = race_node(daemon, options.city, options.seconds, rounds=2)
            print_heading("/visible without walls, one connection:")
            print_row("Sightline", QUERY_COUNT, ours)
            print_row("node:http", QUERY_COUNT, node)
            print(f"\nSightline is {ours.per_second / node.per_second:.2f}x as fast as node:http.")
    print("\nEvery answer was right.")
    if short:
        sys.exit(f"Under {options.min_qps:,.0f} queries a second: {', '.join(short)}")


if __name__ == "__main__":
    main()
