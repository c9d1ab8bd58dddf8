"""Walkers slide through Berlin, each result fed back in, checked against the cells themselves."""

import os

import numpy as np
import pytest

WALKERS = 1000
STEPS = 250 if os.environ.get("SIGHTLINE_SLOW") == "1" else 20
HALF = 0.4
ROUNDING = 1e-9

BODIES = {
    "point": {},
    "circle": {"radius": HALF},
    "box": {"shape": {"type": "box", "min": [-HALF, -HALF], "max": [HALF, HALF]}},
    "float32": {"radius": HALF, "skin": 1e-3},
}


@pytest.fixture(scope="module")
def solid(shared, daemon):
    """Whether each cell, by [x + 2, y + 2], is solid, with a solid border that the map has too."""
    text = (shared / "data" / "grids" / "Berlin_1_256.map").read_text()
    rows = text.split()[7:]
    assert daemon.client().put("/maps/slides", {
        "grid": {"rows": ["@" * 260] * 2 + [f"@@{row}@@" for row in rows] + ["@" * 260] * 2,
                 "solid": "@OT", "origin": [-2, -2]}}).status in (200, 201)
    return np.pad(np.array([[cell in "@OT" for cell in row] for row in rows]).T, 2,
                  constant_values=True)


def clearance(solid, points, body):
    """How far each body is from the nearest solid cell around it: negative when it is in one."""
    least = np.full(len(points), 0.5)
    for offset in np.ndindex(3, 3):
        cells = np.floor(points).astype(int) + offset - 1
        beyond = np.maximum(cells - points, points - (cells + 1)) - (HALF if body == "box" else 0)
        distance = np.hypot(*np.maximum(beyond, 0).T) + np.minimum(beyond.max(axis=1), 0)
        least = np.where(solid[tuple(cells.T + 2)], np.minimum(least, distance), least)
    return least - BODIES[body].get("radius", 0)


def is_blocked(solid, points, moves, body):
    """Whether a short step on runs into a cell, or between two that meet at a corner."""
    step = moves / np.hypot(*moves.T)[:, None] * 0.01
    hits = clearance(solid, points + step, body) < BODIES[body].get("skin", 0) + ROUNDING
    is_sealed = ((clearance(solid, points + step * [1, -1], body) < 0)
                 & (clearance(solid, points + step * [-1, 1], body) < 0))
    return hits | (is_sealed & (body == "point"))


def random_moves(rng):
    """Half go along an axis or a diagonal by a whole number of tenths, into seams and corners."""
    anyhow = rng.normal(0, 1.5, (WALKERS, 2))
    squarely = rng.integers(-1, 2, (WALKERS, 2)) * rng.integers(1, 30, (WALKERS, 1)) / 10
    return np.where(rng.random((WALKERS, 1)) < 0.5, anyhow, squarely)


@pytest.mark.parametrize("body", BODIES)
def test_walkers_never_enter_a_wall_or_stick_in_the_open(client, solid, body):
    rng = np.random.default_rng(1)
    positions = rng.choice(np.argwhere(~solid), WALKERS) - 1.5
    skin = BODIES[body].get("skin", 0)
    stopped_count = 0
    for _ in range(STEPS):
        moves = random_moves(rng)
        replies = client.ask("/maps/slides/move", [
            {"position": position, "by": by, **BODIES[body]}
            for position, by in zip(positions.tolist(), moves.tolist())])
        ends = np.array([reply["position"] for reply in replies])
        touched = np.array([bool(reply["contacts"]) for reply in replies])
        slack = ROUNDING + skin / 10
        assert np.abs(ends - positions - moves)[~touched].max() <= slack

        lengths = np.hypot(*moves.T)
        stopped = (np.hypot(*(ends - positions).T) < lengths / 1000) & (lengths > 0.05)
        assert is_blocked(solid, ends[stopped], moves[stopped], body).all()
        stopped_count += stopped.sum()

        positions = ends.astype(np.float32).astype(float) if body == "float32" else ends
        assert clearance(solid, positions, body).min() > (0 if skin or body == "point" else -1e-13)
    assert stopped_count > STEPS
