"""The three scenes, as files that every contender reads."""

import functools
import math

import numpy as np

from city import SOLID, City
from servers import ROOT

FOLDER = ROOT / "build" / "bench"
NAMES = ("scatter", "city", "clustered")

SIDE = 4096
WALLS, LINES, ENTITIES = 10_000, 100_000, 10_000
LINE_LENGTH, RADIUS, RANGE, FOV = 400, 8, 300, 120
SPANNING_WALLS = 20


@functools.cache
def title(name):
    return City.default().name if name == "city" else name


def _directions(rng, count):
    turns = rng.uniform(0, math.tau, count)
    return np.column_stack([np.cos(turns), np.sin(turns)])


def _scattered_walls(rng, starts):
    lengths = rng.uniform(8, 64, (len(starts), 1))
    return np.hstack([starts, starts + _directions(rng, len(starts)) * lengths])


def _scatter(rng, scale, side):
    def points(count):
        return rng.uniform(0, side, (count, 2))

    return _scattered_walls(rng, points(WALLS * scale)), points


def _clustered(rng, scale, side):
    def points(count):
        in_cluster = rng.random((count, 1)) < 0.9
        return side * np.where(in_cluster, rng.uniform(0.45, 0.55, (count, 2)),
                               rng.random((count, 2)))

    starts, ends = rng.uniform(0, side, (2, SPANNING_WALLS))
    spanning = [[0, start, side, end] if index % 2 else [start, 0, end, side]
                for index, (start, end) in enumerate(zip(starts, ends))]
    return np.vstack([_scattered_walls(rng, points(WALLS * scale)), spanning]), points


def _level_edges(solid):
    """The longest runs of edges between one row of cells and the next, as (x0, y, x1, y)."""
    edges = np.diff(np.pad(solid, 1), axis=0) != 0
    rows, columns = np.nonzero(np.diff(edges, axis=1))
    return np.column_stack([columns[::2], rows[::2], columns[1::2], rows[::2]])


def solid_cells():
    return np.array([[cell in SOLID for cell in row] for row in City.default().rows])


def outlines(solid):
    """The edges between solid and open cells, as (x0, y0, x1, y1)."""
    return np.vstack([_level_edges(solid), _level_edges(solid.T)[:, [1, 0, 3, 2]]])


def _city(rng, scale, side):
    """The buildings' outlines. A larger scene repeats the city."""
    solid = solid_cells()
    cell = SIDE / len(solid)
    solid = np.pad(solid, (0, round(side / cell) - len(solid)), mode="wrap")
    streets = np.argwhere(~solid.T)

    def points(count):
        return (rng.choice(streets, count) + rng.uniform(0.01, 0.99, (count, 2))) * cell

    return outlines(solid) * cell, points


@functools.cache
def path(name, scale=1):
    """Writes the scene, `scale` times as large at the same density, in the layout of driver.c."""
    rng = np.random.default_rng(1)
    side = round(SIDE * math.sqrt(scale))
    walls, points = {"scatter": _scatter, "city": _city, "clustered": _clustered}[name](
        rng, scale, side)
    line_count, entity_count = LINES * min(scale, 10), ENTITIES * scale
    eyes = points(line_count)
    lines = np.hstack([eyes, eyes + _directions(rng, line_count) * LINE_LENGTH])
    velocities = _directions(rng, entity_count) * rng.uniform(0.5, 2, (entity_count, 1))

    header = [side, RADIUS, RANGE, FOV, len(walls), line_count, entity_count]
    parts = [header, walls, lines, points(entity_count), velocities, _directions(rng, entity_count)]
    numbers = np.concatenate([np.ravel(part) for part in parts])
    file = FOLDER / f"{name}-{scale}.scene"
    # Below 16,384 a multiple of 1/1024 is exact in a float.
    (np.round(numbers * 1024) / 1024).tofile(file)
    return file
