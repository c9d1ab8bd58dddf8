"""A body that asks for a new path after every step must arrive, and then stay."""

import math
import random

import pytest
from lattice import point, wall

MAP = "/maps/followed"


def walk(client, position, goal, radius, step, ticks=200):
    """Follows the first leg of each new path, and returns the place where it comes to rest."""
    for _ in range(ticks):
        reply = client.ask(f"{MAP}/path",
                           {"from": position, "to": goal, "radius": radius, "partial": True})
        if reply["length"] < 1e-9:
            return position
        here, there = reply["points"][:2]
        share = step / max(step, math.dist(here, there))
        move = {"position": position, "radius": radius,
                "by": [(end - start) * share for start, end in zip(here, there)]}
        position = client.ask(f"{MAP}/move", move)["position"]
    return pytest.fail(f"it is still on its way to {goal}, at {position}")


def test_a_point_beside_a_corner_that_it_has_passed_goes_straight_on(client):
    start = [550.0000000000387, 100.00000000006253]
    reply = client.ask("/path", {"from": start, "to": [600, 0],
                                 "walls": [[[450, 0], [550, 0], [550, 100]]]})
    assert reply["points"] == [start, [600, 0]]


def test_a_disc_goes_on_from_within_a_gap_of_its_own_width(client):
    walls = [[[224, 176], [256, 176]], {"type": "circle", "center": [224, 128], "radius": 16}]
    request = {"from": [224.0000071989534, 160.00000000000085], "radius": 16, "walls": walls}
    reply = client.ask("/path", {**request, "to": [128, 160]})
    assert reply["length"] == pytest.approx(96)
    heard = client.ask("/path", {**request, "range": 99, "entities": [[128, 160]]})
    assert heard["reached"][0]["length"] == pytest.approx(96)


def test_a_disc_arrives_where_it_overlaps_the_front_of_a_one_way_wall(client):
    client.put(MAP, {"walls": [{"type": "segment", "a": [0, 0], "b": [4, 0], "one_way": True}]})
    assert walk(client, [-2, 2], [3, 0.2], 0.5, step=0.3) == pytest.approx([3, 0.2])


@pytest.mark.parametrize("radius", [0, 0.25])
def test_a_body_stays_at_one_of_several_places_that_are_as_near(client, radius):
    client.put(MAP, {"walls": [{"type": "box", "min": [0, 0], "max": [2, 2]}]})
    assert walk(client, [1, 4], [1, 1], radius, step=0.3) == pytest.approx([1, 2 + radius])


@pytest.mark.parametrize("radius", [0, 0.25, 0.5])
def test_bodies_get_as_near_as_their_first_path_did(client, radius):
    rng = random.Random(1)
    for _ in range(60):
        client.put(MAP, {"walls": [wall(rng, i) for i in range(rng.randint(3, 8))]})
        goal = point(rng)
        first = client.ask(f"{MAP}/path",
                           {"from": point(rng), "to": goal, "radius": radius, "partial": True})
        end = walk(client, first["points"][0], goal, radius, step=0.31)
        assert math.dist(end, goal) <= math.dist(first["points"][-1], goal) + 1e-6
