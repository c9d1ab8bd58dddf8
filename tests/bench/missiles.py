"""The load test's /home, in process and in batches, beside another build if one is given."""

import contextlib
import json
import math
import os
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Callable, Iterator

import servers
import wrk
from city import City
from endpoints import home_is_right, home_query
from measure import Table, duration, figure

QUERY_COUNT = 1000
PASSES = 5
GUIDANCE = ("pursuit", "lead", "proportional")
DRIVER = Path(__file__).with_name("engines") / "missiles.c"

# Each row's title, guidance law and batch size, which is None in process.
ROWS = {
    "home": ("In process", "pursuit", None),
    "home-lead": ("In process, `lead`", "lead", None),
    "home-proportional": ("In process, `proportional`", "proportional", None),
    "home-batch-100": ("In batches of 100", "pursuit", 100),
    "home-batch-1000": ("In batches of 1,000", "pursuit", 1000),
}

Document = dict[str, Any]
# Where each flight ended, and a function that times them all again, in seconds for each.
Contender = tuple[list[list[float]], Callable[[], float]]


def _driver_input(walls: list[Document], queries: list[Document]) -> str:
    numbers: list[float] = [len(walls)]
    for wall in walls:
        rings = [wall["points"], *wall.get("holes", [])]
        numbers.append(len(rings))
        for ring in rings:
            numbers += [len(ring), *(value for point in ring for value in point)]
    numbers.append(len(queries))
    for query in queries:
        missile, target = query["missile"], query["target"]
        numbers += [*missile["position"], missile["heading"], missile["speed"],
                    missile["turn_rate"], missile["hit_radius"],
                    GUIDANCE.index(missile["guidance"]), *target["position"], *target["velocity"],
                    query["dt"]]
    return " ".join(map(repr, numbers))


@contextlib.contextmanager
def _in_process(tree: Path, city: City, queries: list[Document]) -> Iterator[Contender]:
    with servers.daemon() as daemon:
        daemon.send("PUT", "/maps/city", city.document())
        walls = json.loads(daemon.send("GET", "/maps/city"))["walls"]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "missiles")
        subprocess.run(["cc", "-O2", f"-I{tree}/core/include", DRIVER,
                        tree / "build/core/libsightline.a", "-lm", "-o", program], check=True)
        with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True) as process:

            def ask(line: str) -> list[float]:
                assert process.stdin and process.stdout
                print(line, file=process.stdin, flush=True)
                return [float(word) for word in process.stdout.readline().split()]

            ends = ask(_driver_input(walls, queries))
            yield ([ends[i:i + 2] for i in range(0, len(ends), 2)],
                   lambda: ask(str(PASSES))[0] / (PASSES * len(queries)))


@contextlib.contextmanager
def _in_batches(tree: Path, city: City, queries: list[Document], size: int) -> Iterator[Contender]:
    path = "/maps/city/home"
    with servers.running(tree / "build/sightline", "--port", "0", "--log-level", "error") as daemon:
        daemon.send("PUT", "/maps/city", city.document())
        bodies = [servers.encode(queries[i:i + size]) for i in range(0, len(queries), size)]
        replies = [daemon.send("POST", path, body) for body in bodies]
        answers = [answer for reply in replies for answer in json.loads(reply)]
        if not all(home_is_right(city, *pair) for pair in zip(queries, answers)):
            raise SystemExit(f"{tree} answered /home wrongly")
        yield ([answer["missile"]["position"] for answer in answers],
               lambda: 1 / (size * wrk.drive(daemon, path, bodies, replies, 1, 8).per_second))


def _measure(name: str, trees: list[Path], city: City, options: Any) -> list[str]:
    _, guidance, size = ROWS[name]
    rng = random.Random(1)
    queries = [home_query(city, rng) for _ in range(QUERY_COUNT)]
    for query in queries:
        query["missile"]["guidance"] = guidance
    with contextlib.ExitStack() as stack:
        ends, timers = zip(*(
            stack.enter_context(_in_batches(tree, city, queries, size) if size
                                else _in_process(tree, city, queries)) for tree in trees))
        rounds = options.load_rounds if size else 3 * options.rounds
        turns = [[timer() for timer in timers] for _ in range(rounds)]
    best = [min(times) for times in zip(*turns)]
    if len(trees) == 1:
        return [duration(best[0]), "", "", ""]
    differing = sum(math.dist(*pair) > 0 for pair in zip(*ends, strict=True))
    return [*map(duration, best), f"{figure(best[1] / best[0])}x", str(differing)]


def run(names: list[str], options: Any) -> None:
    baseline = os.environ.get("SIGHTLINE_BASELINE")
    trees = [servers.ROOT, *([Path(baseline)] if baseline else [])]
    city = City.default()
    table = Table(f"Missiles ({city.name})", "Work", "Each flight", "Baseline", "Ratio",
                  "Differing")
    for name in names:
        table.add(ROWS[name][0], *_measure(name, trees, city, options))
