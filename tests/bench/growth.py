"""Time and peak memory at the usual size and at ten times that, at the same density."""

import contextlib
import functools
import math
import random
import time

import numpy as np

import scenes
import servers
from city import City
from contenders import SIGHTLINE, Engine
from endpoints import visible_query
from measure import Table, duration, figure, peak_mebibytes, verdict

# The most that a row's time and its memory may grow, where there is a target.
MAX_TIME_GROWTH = {"grow-tick": 12, "grow-polygon": 13}
MAX_MEMORY_GROWTH = {"grow-polygon": 11}

OUTLINE_POINTS = 20_000


@contextlib.contextmanager
def _in_process(job, usual_scale, scale):
    """Yields a function that times the work once, and the peak memory."""
    with Engine(SIGHTLINE, job, scenes.path("scatter", usual_scale * scale), {}) as engine:
        engine.seconds_per_tick(2)
        yield lambda: engine.seconds_per_tick(1), engine.peak_mebibytes()


@contextlib.contextmanager
def _over_http(make_request, scale):
    """The same. Memory is a new daemon's growth over one request."""
    method, path, document = make_request(scale)
    body = servers.encode(document)
    with servers.daemon() as daemon:
        def timed():
            started = time.perf_counter()
            daemon.send(method, path, body)
            return time.perf_counter() - started

        idle = peak_mebibytes(daemon.pid)
        timed()
        yield timed, peak_mebibytes(daemon.pid) - idle


def _best_times(usual, larger, rounds):
    """The sizes take turns of about equal length, so that a slow spell weighs on both alike."""
    turns = [(sum(usual() for _ in range(10)) / 10, larger()) for _ in range(rounds)]
    return [min(times) for times in zip(*turns)]


def _scattered(count):
    return np.random.default_rng(1).uniform(0, 41 * math.sqrt(count), (count, 2)).round(3)


def _segments(scale):
    starts = _scattered(20_000 * scale)
    ends = (starts + np.random.default_rng(2).uniform(-40, 40, starts.shape)).round(3)
    return "PUT", "/maps/grown", {"walls": np.stack([starts, ends], axis=1).tolist()}


def _one_wall(kind, points, **other_fields):
    wall = {"type": kind, "points": points.round(3).tolist(), **other_fields}
    return "PUT", "/maps/grown", {"walls": [wall]}


def _polar(radii, turns):
    return np.column_stack([radii * np.cos(turns), radii * np.sin(turns)])


def _polygon(scale):
    """A star: any line across it meets a large share of its edges, which is a sweep's worst."""
    count = OUTLINE_POINTS * scale
    radii = np.where(np.arange(count) % 2, 1, 0.9) * count
    return _one_wall("polygon", _polar(radii, np.arange(count) * math.tau / count))


def _comb(scale):
    """It is square, so the teeth grow longer as they grow more."""
    side = OUTLINE_POINTS * scale // 2
    teeth = [point for y in range(0, side, 2)
             for point in ([1, y], [side, y], [side, y + 1], [1, y + 1])]
    return _one_wall("polygon", np.array([[0, 0], *teeth, [0, side - 1]]))


def _spiral(scale):
    """A band that winds outwards, with 100 points to a turn on each side."""
    turns = math.tau * (1 + np.arange(OUTLINE_POINTS * scale // 2) / 100)
    return _one_wall("polygon", np.vstack([_polar(turns, turns), _polar(turns + 3, turns)[::-1]]))


def _holes(scale):
    across = round(math.sqrt(OUTLINE_POINTS * scale / 4))
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    holes = [(square + [2 * x + 1, 2 * y + 1]).tolist()
             for x in range(across) for y in range(across)]
    return _one_wall("polygon", square * (2 * across + 1), holes=holes)


def _polyline(scale):
    """A random walk."""
    steps = np.random.default_rng(1).uniform(-40, 40, (OUTLINE_POINTS * scale, 2))
    return _one_wall("polyline", steps.cumsum(axis=0))


def _grid(scale):
    return "PUT", "/maps/grown", City.generate(1504, 64 * scale).document()


def _batch(scale):
    city, rng = City.generate(), random.Random(1)
    return "POST", "/visible", [visible_query(city, rng) for _ in range(10_000 * scale)]


def _world(scale):
    entities = [{"id": index, "position": position, "radius": 8}
                for index, position in enumerate(_scattered(10_000 * scale).tolist())]
    return "PUT", "/worlds/grown", {"entities": entities}


def _engine_row(title, job, usual_scale=1):
    return title, functools.partial(_in_process, job, usual_scale)


def _http_row(title, make_request):
    return title, functools.partial(_over_http, make_request)


ROWS = {
    "grow-lines": _engine_row("100,000 lines among 10,000 walls", "lines"),
    "grow-rays": _engine_row("100,000 rays among 10,000 walls", "rays"),
    "grow-tick": _engine_row("World tick of 10,000 watchers", "tick"),
    "grow-disc-sight": _engine_row("Sight of 10,000 discs", "disc-sight"),
    "grow-pairs": _engine_row("Pairs of 10,000", "pairs"),
    "grow-many-pairs": _engine_row("Pairs of 100,000", "pairs", usual_scale=10),
    "grow-nearest": _engine_row("8 nearest of 10,000, 100,000 times", "nearest"),
    "grow-batch": _http_row("JSON batch of 10,000", _batch),
    "grow-map": _http_row("PUT of 20,000 segments", _segments),
    "grow-polygon": _http_row("PUT of a polygon of 20,000 points", _polygon),
    "grow-comb": _http_row("The same, as a comb", _comb),
    "grow-spiral": _http_row("The same, as a spiral", _spiral),
    "grow-holes": _http_row("The same, as 5,000 holes", _holes),
    "grow-polyline": _http_row("The same, as a polyline", _polyline),
    "grow-grid": _http_row("PUT of a 1,504 x 64 grid", _grid),
    "grow-world": _http_row("PUT of a world of 10,000", _world),
}


def run(names, options):
    table = Table("Growth at ten times the size", "Usual size", "Time", "At 10x", "Peak memory",
                  "At 10x", "Target")
    for name in names:
        title, start = ROWS[name]
        with start(1) as (usual, memory), start(10) as (larger, more_memory):
            seconds, more_seconds = _best_times(usual, larger, options.rounds)
        growth, memory_growth = more_seconds / seconds, more_memory / memory
        targets = [verdict(f"{what} at most {limits[name]}x", ratio <= limits[name])
                   for what, limits, ratio in (("time", MAX_TIME_GROWTH, growth),
                                               ("memory", MAX_MEMORY_GROWTH, memory_growth))
                   if name in limits]
        table.add(title, duration(seconds), f"{duration(more_seconds)} ({figure(growth)}x)",
                  f"{figure(memory)} MiB",
                  f"{figure(more_memory)} MiB ({figure(memory_growth)}x)", "; ".join(targets))
