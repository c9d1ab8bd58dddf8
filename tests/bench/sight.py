"""Culling, round walls, fog of war and views, each timed beside a close relative."""

import functools
import itertools
import json
import math
import random
import struct
import time
from typing import Any, Callable, Iterator, NamedTuple

import numpy as np

import servers
from city import SOLID, City
from measure import Table, duration, figure, verdict

CROWD, RANGE, RADIUS, STEP = 1000, 40, 0.4, 0.08
VIEWERS, BULLETS, ARENA = 8, 200, 40
TREES, TREE_RADIUS = 5000, 0.4
SCOUTS, SCOUT_RANGE = 250, 14
VIEWS = 100
PACKED = {"Content-Type": "application/vnd.sightline.packed"}

Document = dict[str, Any]
# Each step does the work once, and yields the seconds that it took and the reply.
Timings = Iterator[tuple[float, bytes]]
Work = Callable[[servers.Server, str], Timings]

DISC: Document = {"radius": RADIUS}
BOX: Document = {"shape": {"type": "box", "min": [-RADIUS, -RADIUS], "max": [RADIUS, RADIUS]}}
WATCH: Document = {"watch": True}

city = functools.cache(City.default)


class Level(NamedTuple):
    document: Callable[[], Document]
    places: Callable[[int], np.ndarray]  # where so many can stand and step about


class Row(NamedTuple):
    title: str
    work: Work
    baseline_title: str
    baseline: Work
    most_ratio: float | None
    check: Callable[[bytes, bytes], bool]


def _city_map(merge: bool) -> Document:
    return {"grid": {"rows": city().rows, "solid": SOLID, "merge": merge}}


@functools.cache
def _streets(count: int) -> np.ndarray:
    rng = random.Random(1)
    return np.array([city().open_point(rng, RADIUS + STEP) for _ in range(count)])


@functools.cache
def _trees() -> np.ndarray:
    return np.random.default_rng(1).uniform(0, len(city().rows), (TREES, 2)).round(3)


def _forest_map(is_round: bool) -> Document:
    if is_round:
        return {"walls": [{"type": "circle", "center": tree, "radius": TREE_RADIUS}
                          for tree in _trees().tolist()]}
    return {"walls": [{"type": "box", "min": low, "max": high} for low, high
                      in zip((_trees() - TREE_RADIUS).tolist(), (_trees() + TREE_RADIUS).tolist())]}


@functools.cache
def _glades(count: int) -> np.ndarray:
    places = np.random.default_rng(2).uniform(0, len(city().rows), (2 * count, 2)).round(3)
    clearance = TREE_RADIUS + RADIUS + STEP
    return np.array([place for place in places
                     if np.abs(_trees() - place).max(axis=1).min() > clearance][:count])


CITY = Level(functools.partial(_city_map, merge=True), _streets)
CELLS = Level(functools.partial(_city_map, merge=False), _streets)
ROUND_TREES = Level(functools.partial(_forest_map, is_round=True), _glades)
SQUARE_TREES = Level(functools.partial(_forest_map, is_round=False), _glades)


def _timed(daemon: servers.Server, path: str, body: bytes,
           headers: dict[str, str] | None = None) -> tuple[float, bytes]:
    started = time.perf_counter()
    reply = daemon.send("POST", path, body, headers)
    return time.perf_counter() - started, reply


def _pack(document: Document, data: bytes = b"") -> bytes:
    text = servers.encode(document)
    return struct.pack("<I", len(text)) + text + bytes(-(4 + len(text)) % 8) + data


def _column(reply: bytes, name: str) -> np.ndarray:
    length = struct.unpack_from("<I", reply)[0]
    offset, count = json.loads(reply[4:4 + length])[name]["u8"]
    return np.frombuffer(reply, np.uint8, count, (length + 11) // 8 * 8 + offset)


def _create(daemon: servers.Server, name: str, level: Level, entities: list[Document]) -> str:
    daemon.send("PUT", f"/maps/{name}", level.document())
    daemon.send("PUT", f"/worlds/{name}", {"map": name, "entities": entities})
    return f"/worlds/{name}"


def _ticks(daemon: servers.Server, world: str, homes: np.ndarray, steps: np.ndarray) -> Timings:
    """Everyone goes round a circle about their home, a radian in each tick."""
    phases = np.random.default_rng(3).uniform(0, math.tau, len(homes))
    for tick in itertools.count():
        offsets = np.column_stack([np.cos(phases + tick), np.sin(phases + tick)]) * steps[:, None]
        place = {"ids": list(range(len(homes))),
                 "positions": (homes + offsets).round(3).ravel().tolist()}
        yield _timed(daemon, f"{world}/tick", servers.encode({"place": place}))


def _crowd(level: Level, body: Document, sense: Document) -> Work:
    def work(daemon: servers.Server, name: str) -> Timings:
        homes = level.places(CROWD)
        entities = [{"position": home, "range": RANGE, **body, **sense} for home in homes.tolist()]
        return _ticks(daemon, _create(daemon, name, level, entities), homes, np.full(CROWD, STEP))
    return work


def _firefight(sense: Document) -> Work:
    def work(daemon: servers.Server, name: str) -> Timings:
        streets = _streets(30 * CROWD)
        near = np.abs(streets - len(city().rows) / 2).max(axis=1) < ARENA / 2
        homes = streets[near][:VIEWERS + BULLETS]
        entities = [{"position": home, "range": RANGE, **DISC, **sense} if number < VIEWERS
                    else {"position": home, "radius": 0.05}
                    for number, home in enumerate(homes.tolist())]
        steps = np.repeat([STEP, RADIUS], [VIEWERS, BULLETS])
        return _ticks(daemon, _create(daemon, name, CITY, entities), homes, steps)
    return work


def _scouts(daemon: servers.Server, name: str) -> str:
    return _create(daemon, name, CITY, [{"position": place, "range": SCOUT_RANGE, "team": "red"}
                                        for place in _streets(SCOUTS).tolist()])


def _fog(daemon: servers.Server, name: str, any_point: bool = False) -> Timings:
    world, side = _scouts(daemon, name), len(city().rows)
    body = _pack({"team": "red", "grid": {"size": [side, side]}, "any": any_point})
    while True:
        yield _timed(daemon, f"{world}/fog", body, PACKED)


@functools.cache
def _lines_to_cells() -> np.ndarray:
    """From each scout to the centre of each cell in its range."""
    axis = np.arange(len(city().rows)) + 0.5
    centers = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    reached = ((place, centers[np.hypot(*(centers - place).T) <= SCOUT_RANGE])
               for place in _streets(SCOUTS))
    return np.vstack([np.hstack([np.broadcast_to(place, ends.shape), ends])
                      for place, ends in reached])


def _fog_by_lines(daemon: servers.Server, name: str) -> Timings:
    world, lines = _scouts(daemon, name), _lines_to_cells()
    body = _pack({"lines": {"f64": [0, lines.size]}}, lines.astype("<f8").tobytes())
    while True:
        yield _timed(daemon, f"{world}/visible", body, PACKED)


def _about_each(query: str, **fields: Any) -> Work:
    def work(daemon: servers.Server, name: str) -> Timings:
        entities = [{"position": home, "range": RANGE, **DISC} for home in _streets(CROWD).tolist()]
        world = _create(daemon, name, CITY, entities)
        body = servers.encode([{"observer": number, **fields} for number in range(VIEWS)])
        while True:
            yield _timed(daemon, f"{world}/{query}", body)
    return work


def _pairs(reply: bytes, kind: str) -> set[tuple[int, int]]:
    return {(row["entity"], other) for row in json.loads(reply)[kind] for other in row["entered"]}


def _covers_sight(culled: bytes, watched: bytes) -> bool:
    return set() < _pairs(watched, "sight") <= _pairs(culled, "relevant")


def _covers_square_trees(round_trees: bytes, square_trees: bytes) -> bool:
    return set() < _pairs(square_trees, "sight") <= _pairs(round_trees, "sight")


def _lights_the_same(fog: bytes, lines: bytes) -> bool:
    ends = _lines_to_cells()[_column(lines, "visible") == 1, 2:].astype(int)
    lit = np.unique(ends[:, 1] * len(city().rows) + ends[:, 0])
    return np.array_equal(np.flatnonzero(_column(fog, "cells")), lit)


def _lights_more(squares: bytes, centers: bytes) -> bool:
    return bool(np.all(_column(squares, "cells") >= _column(centers, "cells")))


def _both_answer(*replies: bytes) -> bool:
    return all(b'"error"' not in reply for reply in replies)


def _cull_row(title: str, level: Level, body: Document, margin: float, most_ratio: float) -> Row:
    return Row(title, _crowd(level, body, {"cull": {"margin": margin}}), "`watch`",
               _crowd(level, body, WATCH), most_ratio, _covers_sight)


ROWS = {
    "cull": _cull_row("Tick of 1,000 with `cull`, margin 0.5", CITY, DISC, 0.5, 4),
    "cull-wide": _cull_row("The same with margin 2", CITY, DISC, 2, 10),
    "cull-boxes": _cull_row("The same with boxes for bodies", CITY, BOX, 0.5, 10),
    "cull-cells": _cull_row("The same on unmerged cells", CELLS, DISC, 0.5, 10),
    "cull-trees": _cull_row("The same among 5,000 round trees", ROUND_TREES, DISC, 0.5, 6),
    "cull-bullets": Row("8 viewers culling 200 bullets", _firefight({"cull": {"margin": 0.5}}),
                        "`watch`", _firefight(WATCH), 4, _covers_sight),
    "watch-trees": Row("1,000 watchers among 5,000 round trees", _crowd(ROUND_TREES, DISC, WATCH),
                       "among boxes", _crowd(SQUARE_TREES, DISC, WATCH), 2, _covers_square_trees),
    "fog": Row("`/fog` of 250 observers", _fog, "as packed `lines`", _fog_by_lines, 0.2,
               _lights_the_same),
    "fog-any": Row("The same with `any`", functools.partial(_fog, any_point=True), "without",
                   _fog, None, _lights_more),
    "view": Row("100 `/view`", _about_each("view"), "`/visible`", _about_each("visible"), None,
                _both_answer),
    "blast": Row("100 `/visible` with `exposure`", _about_each("visible", exposure=True),
                 "without", _about_each("visible"), None, _both_answer),
}


def _measure(name: str, turns: int) -> tuple[float, float]:
    """The two sides take turns in one daemon, so that a slow spell falls on both."""
    row = ROWS[name]
    with servers.daemon("--threads", "1") as daemon:
        sides = zip(row.work(daemon, "work"), row.baseline(daemon, "baseline"))
        (_, reply), (_, baseline_reply) = next(sides)
        if not row.check(reply, baseline_reply):
            raise SystemExit(f"The two sides of {name} disagree.")
        times = [(work[0], baseline[0]) for work, baseline in itertools.islice(sides, turns)]
    return min(work for work, _ in times), min(baseline for _, baseline in times)


def run(names: list[str], options: Any) -> None:
    table = Table(f"Culling, fog and views, on {city().name}", "Work", "Time", "Beside it",
                  "Ratio", "Target")
    for name in names:
        row = ROWS[name]
        seconds, baseline = _measure(name, 3 * options.rounds)
        ratio = seconds / baseline
        target = ""
        if row.most_ratio:
            target = verdict(f"at most {row.most_ratio}x", ratio <= row.most_ratio)
        table.add(row.title, duration(seconds), f"{row.baseline_title}: {duration(baseline)}",
                  f"{figure(ratio)}x", target)
