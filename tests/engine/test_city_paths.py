"""Paths in cities, against Dijkstra's search of the complete visibility graph that /cast gives."""

import heapq
import itertools
import math
import random

import pytest
from harness import SHARED

MAP = "/maps/city-paths"


@pytest.fixture(params=["Berlin_1_256", pytest.param("Boston_0_256", marks=pytest.mark.slow)])
def streets(request, client):
    """The free cells of a city, which is stored with a wall all round."""
    file = SHARED / "data" / "grids" / f"{request.param}.map"
    if not file.exists():
        pytest.skip(f"there is no {file}")
    rows = [f"@{row}@" for row in file.read_text().split()[7:]]
    rows = ["@" * len(rows[0]), *rows, "@" * len(rows[0])]
    client.put(MAP, {"grid": {"rows": rows, "solid": "@"}})
    return {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "."}


def points_round_corners(streets, radius):
    """Around each convex corner, the vertices of a polygon that the disc can just follow."""
    angles = [math.radians(angle) for angle in ([15, 45, 75] if radius else [45])]
    distance = radius / math.cos(angles[0]) + 1e-9
    return [(x + (1 - dx) / 2 + dx * distance * math.cos(angle),
             y + (1 - dy) / 2 + dy * distance * math.sin(angle))
            for x, y in streets for dx in (-1, 1) for dy in (-1, 1)
            if (x - dx, y) in streets and (x, y - dy) in streets and (x - dx, y - dy) not in streets
            for angle in angles]


def are_clear(client, legs, radius):
    casts = [{"from": a, "to": b, "radius": radius, "channel": "motion"} for a, b in legs]
    return [reply["hit"] is None for first in range(0, len(casts), 5000)
            for reply in client.ask(f"{MAP}/cast", casts[first:first + 5000])]


def dijkstra(client, start, goal, points, radius):
    neighbours = {point: [] for point in [start, goal, *points]}
    legs = list(itertools.combinations(neighbours, 2))
    for a, b in itertools.compress(legs, are_clear(client, legs, radius)):
        neighbours[a].append(b)
        neighbours[b].append(a)
    queue = [(0, start)]
    while queue and queue[0][1] != goal:
        length, point = heapq.heappop(queue)
        for other in neighbours.pop(point, []):
            heapq.heappush(queue, (length + math.dist(point, other), other))
    return queue[0][0] if queue else math.inf


@pytest.mark.parametrize("radius", [0, 0.4])
@pytest.mark.parametrize("count, furthest", [(2, 20), pytest.param(8, 70, marks=pytest.mark.slow)])
def test_paths_are_the_shortest(client, streets, radius, count, furthest):
    chance = random.Random(1)
    centres = sorted((x + 0.5, y + 0.5) for x, y in streets)
    pairs = (chance.sample(centres, 2) for _ in itertools.count())
    near = itertools.islice((pair for pair in pairs if math.dist(*pair) < furthest), 40)
    queries = [{"from": start, "to": goal, "radius": radius} for start, goal in near]
    replies = client.ask(f"{MAP}/path", queries)
    assert client.ask(f"{MAP}/path", queries) == replies  # by now it is prepared
    found = [reply for reply in replies if reply["found"]]
    legs = [leg for reply in found for leg in itertools.pairwise(reply["points"])]
    assert all(are_clear(client, legs, radius))

    corners = points_round_corners(streets, radius)
    bent = [reply for reply in found
            if len(reply["points"]) > 3 and reply["length"] < 1.5 * furthest]
    assert len(bent) >= count
    for reply in bent[:count]:
        start, goal = tuple(reply["points"][0]), tuple(reply["points"][-1])
        # No point outside this ellipse can be on a path that is about as short.
        points = [point for point in corners
                  if math.dist(start, point) + math.dist(point, goal) < reply["length"] * 1.02]
        assert reply["length"] == pytest.approx(dijkstra(client, start, goal, points, radius),
                                                rel=0.005 if radius else 0, abs=1e-6)
