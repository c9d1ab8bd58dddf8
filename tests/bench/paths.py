"""Paths and hearing in process, on the city, beside Recast and Detour."""

import functools
import json
import math
import subprocess
from pathlib import Path
from typing import Any, Callable, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

import servers
from city import SOLID, City
from measure import Table, duration, figure, verdict
from scenes import FOLDER

PAIRS, DOORS, ENTITIES, HEARING_RANGE = 1000, 100, 1000, 40
RADIUS, WIDEST_DOOR = 0.4, 6

# Recast's voxel size, the error of its outlines in voxels, and how it partitions the floor. An
# error beyond the radius leads paths through walls. Partitioning in layers takes minutes here.
SETTINGS = [(str(voxel), str(error), partition) for voxel in (0.4, 0.2) for error in (1, 1.3, 2)
            for partition in ("watershed", "monotone") if voxel * error <= RADIUS]
# A mesh is too coarse for the map if it fails more than this share of the paths that exist.
MOST_MISSED = 0.02
# Lengths are always compared with these two as well.
COARSE, FINE = ("0.4", "1", "watershed"), ("0.2", "1", "watershed")
MOST_LONGER = 1.01
# Detour's points are floats, so its paths may come this much nearer to a wall and still count.
FLOAT_SLACK = 1e-3

Numbers = NDArray[np.float64]


class Result(NamedTuple):
    preparing: float
    prepared_bytes: float
    each: float
    answers: Numbers


def _file(name: str, numbers: ArrayLike) -> Path:
    path = FOLDER / f"paths-{name}.numbers"
    np.asarray(numbers, dtype=np.float64).tofile(path)
    return path


def _run(program: str, *arguments: str | Path) -> Result:
    words = subprocess.run([FOLDER / program, *arguments], capture_output=True, check=True).stdout
    preparing, size, each, *answers = map(float, words.split())
    return Result(preparing, size, each, np.array(answers))


def _take_turns(rounds: int, *contenders: Callable[[], Result]) -> list[Result]:
    turns = [[contender() for contender in contenders] for _ in range(rounds)]
    return [results[0]._replace(preparing=min(result.preparing for result in results),
                                each=min(result.each for result in results))
            for results in zip(*turns)]


@functools.cache
def _solid(scale: int = 1) -> NDArray[np.bool_]:
    """The city, repeated to `scale` times its area, with a wall all round."""
    solid = np.array([[cell in SOLID for cell in row] for row in City.default().rows])
    solid = np.pad(solid, (0, round(len(solid) * (math.sqrt(scale) - 1))), mode="symmetric")
    return np.pad(solid, 1, constant_values=True)


def _city(scale: int = 1) -> dict[str, Any]:
    return {"grid": {"rows": ["".join(".#"[int(cell)] for cell in row) for row in _solid(scale)]}}


@functools.cache
def _polygons(scale: int = 1) -> Path:
    with servers.daemon() as daemon:
        daemon.send("PUT", "/maps/city", _city(scale))
        walls = json.loads(daemon.send("GET", "/maps/city"))["walls"]
    numbers = [len(walls)]
    for wall in walls:
        rings = [wall["points"], *wall.get("holes", [])]
        numbers += [len(rings), *(n for ring in rings for n in (len(ring), *np.ravel(ring)))]
    return _file(f"polygons-{scale}", numbers)


def _free_cells(seed: int, count: int) -> Numbers:
    return np.random.default_rng(seed).choice(np.argwhere(~_solid().T), count) + 0.5


def _ours(work: str, pairs: Numbers, *more: Numbers, scale: int = 1) -> Result:
    return _run("engine_paths", work, _polygons(scale), _file("pairs", pairs),
                *(_file("more", numbers) for numbers in more))


def _detour(pairs: Numbers, settings: tuple[str, ...], *legs: Path) -> Result:
    grid = _file("grid", [*_solid().shape[::-1], *_solid().flat])
    return _run("engine_detour", grid, _file("pairs", pairs), *settings, *legs)


@functools.cache
def _pairs(connected: bool) -> Numbers:
    pairs = np.hstack([_free_cells(1, 2 * PAIRS), _free_cells(2, 2 * PAIRS)])
    return np.array(pairs[(_ours("path", pairs).answers >= 0) == connected][:PAIRS])


@functools.cache
def _tuned() -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The settings that are quickest for a path, and those that are quickest to bake."""
    trials = {settings: _detour(_pairs(True)[:PAIRS // 4], settings) for settings in SETTINGS}
    fine = [each for each in SETTINGS if np.mean(trials[each].answers < 0) <= MOST_MISSED]
    return (min(fine, key=lambda each: trials[each].each),
            min(fine, key=lambda each: trials[each].preparing))


def _cells(work: str, ours: float, other: float, beside: str, target: str = "",
           most: float = math.inf) -> list[str]:
    return [work, duration(ours), beside, duration(other), f"{figure(ours / other)}x",
            verdict(target, ours <= other * most) if target else ""]


def _walkable(legs: Numbers, count: int) -> NDArray[np.bool_]:
    """For each path, whether casts of the disc find all its legs clear."""
    casts = [{"from": leg[1:3], "to": leg[3:], "radius": RADIUS - FLOAT_SLACK}
             for leg in legs.tolist()]
    with servers.daemon() as daemon:
        daemon.send("PUT", "/maps/city", _city())
        replies = json.loads(daemon.send("POST", "/maps/city/cast", casts))
    stopped = legs[[reply["hit"] is not None for reply in replies], 0]
    return ~np.isin(np.arange(count), stopped)


def _length(ours: Numbers, pairs: Numbers, settings: tuple[str, ...]) -> list[str]:
    """A path of Detour's that cuts through a wall's margin is no rival to the shortest."""
    legs = FOLDER / "paths-legs.numbers"
    lengths = _detour(pairs, settings, legs).answers
    walkable = _walkable(np.fromfile(legs).reshape(-1, 5), len(pairs))[lengths > 0]
    ratios = (ours / lengths)[lengths > 0]
    worst = ratios[walkable].max()
    if worst > MOST_LONGER:
        raise SystemExit(f"a path is {worst:.4f} times as long as one of Detour's that is clear")
    return ["Its length", f"{figure(100 * (1 - ratios.mean()))}% shorter on average",
            f"Detour ({', '.join(settings)})", f"{walkable.sum()} of {len(ratios)} walkable",
            f"at worst {100 * (worst - 1):+.2f}% ({100 * (ratios.max() - 1):+.2f}% of all)",
            verdict("at most +1%", worst <= MOST_LONGER)]


def _path(rounds: int) -> list[list[str]]:
    settings = _tuned()[0]
    pairs = _pairs(True)[_detour(_pairs(True), settings).answers > 0]
    ours, theirs = _take_turns(rounds, lambda: _ours("path", pairs),
                               lambda: _detour(pairs, settings))
    rows = [_cells("A path", ours.each, theirs.each, f"Detour ({', '.join(settings)})",
                   "at most 0.5x", 0.5)]
    return rows + [_length(ours.answers, pairs, each)
                   for each in dict.fromkeys([settings, COARSE, FINE])]


def _prepare(rounds: int) -> list[list[str]]:
    settings, pair = _tuned()[1], _pairs(True)[:1]
    ours, theirs, large = _take_turns(rounds, lambda: _ours("path", pair),
                                      lambda: _detour(pair, settings),
                                      lambda: _ours("path", pair, scale=10))
    growth = large.prepared_bytes / ours.prepared_bytes
    return [_cells("Preparing", ours.preparing, theirs.preparing,
                   f"Recast ({', '.join(settings)})", "below 1x", 1),
            _cells("Preparing ten times the city", large.preparing, ours.preparing, "The city",
                   "at most 15x", 15),
            ["Its memory", f"{figure(large.prepared_bytes / 2**20)} MiB", "The city",
             f"{figure(ours.prepared_bytes / 2**20)} MiB", f"{figure(growth)}x",
             verdict("at most 12x", growth <= 12)]]


def _doors() -> Numbers:
    """Segments across streets, each from one building to another."""
    doors = []
    for y, row in enumerate(_solid()):
        starts, ends = (np.flatnonzero(np.diff(row.astype(int)) == step) + 1 for step in (-1, 1))
        doors += [[start, y, end, y] for start, end in zip(starts, ends)
                  if end - start <= WIDEST_DOOR]
    return np.array(np.random.default_rng(3).choice(doors, DOORS, replace=False), dtype=np.float64)


def _door(rounds: int) -> list[list[str]]:
    pairs, doors = _pairs(True), _doors()
    changed, still, none = _take_turns(rounds, lambda: _ours("change-doors", pairs, doors),
                                       lambda: _ours("doors", pairs, doors),
                                       lambda: _ours("path", pairs))
    return [_cells("A path just after a door changes", changed.each, still.each,
                   "With those 100 doors still", "at most 2x", 2),
            _cells("A path among 100 doors, half shut", still.each, none.each, "With no doors")]


def _unusual(rounds: int) -> list[list[str]]:
    usual, unreachable, removed, revised = _take_turns(
        rounds, lambda: _ours("path", _pairs(True)), lambda: _ours("path", _pairs(False)),
        lambda: _ours("remove", _pairs(True)[:PAIRS // 10]),
        lambda: _ours("remove-and-wait", _pairs(True)))
    return [_cells("An unreachable goal", unreachable.each, usual.each, "A path", "at most 1x", 1),
            _cells("The first 100 paths after a building is removed", removed.each, usual.each,
                   "A path"),
            _cells("Later paths", revised.each, usual.each, "A path")]


def _hearing(rounds: int) -> list[list[str]]:
    pairs = np.hstack([_free_cells(4, 40 * PAIRS), _free_cells(5, 40 * PAIRS)])
    pairs = pairs[np.hypot(*(pairs[:, :2] - pairs[:, 2:]).T) < 1.1 * HEARING_RANGE]
    pairs = pairs[abs(_ours("path", pairs).answers / HEARING_RANGE - 1) < 0.1]
    heard, one = _take_turns(rounds, lambda: _ours("hear", pairs, _free_cells(6, ENTITIES)),
                             lambda: _ours("path", pairs))
    return [_cells(f"Hearing within 40 ({heard.answers.mean():.0f} of 1,000 hear)", heard.each,
                   one.each, "A path 40 long", "at most 3x", 3)]


ROWS = {"path": _path, "path-prepare": _prepare, "path-door": _door, "path-unusual": _unusual,
        "hearing": _hearing}


def run(names: list[str], options: Any) -> None:
    table = Table(f"Paths ({City.default().name}, radius 0.4)", "Work", "Sightline", "Beside",
                  "Which takes", "Ratio", "Target")
    for name in names:
        for cells in ROWS[name](options.load_rounds):
            table.add(*cells)
