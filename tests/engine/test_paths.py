"""/path as a game asks for it. tests/core/test_paths.c checks the geometry."""

import math
import random

import pytest
from harness import assert_contains
from wire import metrics

WALL = [[4, -3], [4, 9]]
ROOM = [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]]
WORLD = "/worlds/paths"


def path(client, start, goal, walls, **options):
    return client.ask("/path", {"from": start, "to": goal, "walls": walls, **options})


def one_way(*points):
    return {"type": "polyline", "points": points, "one_way": True}


def assert_clear(client, reply, walls, radius):
    for start, end in zip(reply["points"], reply["points"][1:]):
        leg = {"from": start, "to": end, "radius": radius, "walls": walls}
        assert client.ask("/cast", leg)["hit"] is None


def town(size=12):
    """Blocks with narrow streets, so that nearly every path has others of the same length."""
    return [{"type": "box", "min": [4 * x + 1, 4 * y + 1], "max": [4 * x + 3, 4 * y + 3]}
            for x in range(size) for y in range(size)]


def errands(count, size=12):
    chance = random.Random(1)
    corners = [[4 * chance.randrange(size), 4 * chance.randrange(size)] for _ in range(2 * count)]
    return [{"from": start, "to": goal, "radius": 0.4}
            for start, goal in zip(corners[::2], corners[1::2])]


def test_a_disc_goes_round_a_pillar_within_half_a_percent(client):
    pillar = {"type": "circle", "center": [0, 0], "radius": 9}
    reply = path(client, [-10, 0], [10, 0], [pillar], radius=1)
    assert 10 * math.pi <= reply["length"] <= 10 * math.pi * 1.005


def test_a_disc_fits_a_gap_of_its_own_width_and_no_less(client):
    walls = [[[4, 1], [4, 0], [0, 0], [0, 4], [4, 4], [4, 2]]]
    assert path(client, [2, 3], [6, 3], walls, radius=0.5)["found"]
    assert path(client, [2, 3], [6, 3], walls, radius=0.501)["reason"] == "blocked"


def test_a_point_passes_no_sealed_corner(client):
    grid = {"rows": ["####", "#.##", "##.#", "####"]}
    client.put("/maps/corner", {"grid": grid})
    reply = client.ask("/maps/corner/path", {"from": [1.5, 1.5], "to": [2.5, 2.5]})
    assert reply == {"found": False, "reason": "blocked"}


def test_a_point_passes_no_wall_that_lies_where_a_turn_meets_a_leg(client):
    wedge = {"type": "polygon", "points": [[3, 21], [1, 19], [5, 19], [3, 20]]}
    slab = {"type": "box", "min": [1, 20], "max": [6, 22]}
    client.put("/maps/wedge", {"walls": [wedge, slab]})
    reply = client.ask("/maps/wedge/path", {"from": [-2, 15], "to": [6, 23],
                                            "walls": [[[7, 17], [5, 19]], [[1, 19], [-9, 29]]]})
    assert reply["length"] == pytest.approx(math.hypot(9, 2) + math.hypot(1, 6))

    ledge = [one_way([0.5, 3], [0.4, 3], [0.1, 2.9], [0, 2.5]),
             {"type": "polygon", "points": [[0.5, 3.1], [0.6, 2.6], [0.9, 3], [0.7, 2.9]]}]
    assert_clear(client, path(client, [0.5, 0.8], [0.6, 3.4], ledge), ledge, radius=0)


@pytest.mark.parametrize("radius", [0, 0.4])
def test_a_one_way_wall_is_crossed_one_way(client, radius):
    gate = [{"type": "segment", "a": [4, 1], "b": [4, 3], "one_way": True},
            [[4, 1], [4, 0], [0, 0], [0, 4], [4, 4], [4, 3]]]
    assert path(client, [6, 2], [2, 2], gate, radius=radius)["length"] == 4
    assert path(client, [2, 2], [6, 2], gate, radius=radius)["reason"] == "blocked"


def test_a_goal_that_overlaps_a_one_way_wall_is_reached_along_it(client):
    ledge = [{"type": "segment", "a": [0, 0], "b": [8, 0], "one_way": True}]
    # The disc drops to the goal's height beside the wall's end, at [-0.8, 0.6], then runs level.
    reply = path(client, [-0.8, 3], [2, 0.6], ledge, radius=1)
    assert reply["length"] == pytest.approx(2.4 + 2.8)
    shot = {"from": [-0.8, 3], "radius": 1, "range": 9, "walls": ledge}
    (heard,) = client.ask("/path", {**shot, "entities": [{"position": [2, 0.6]}]})["reached"]
    assert heard["length"] == pytest.approx(2.4 + 2.8)
    assert_clear(client, reply, ledge, radius=1)


def test_a_disc_runs_along_a_one_way_wall_at_the_best_height(client):
    """At 0.6, which is neither the start's height nor the goal's."""
    ends = math.hypot(0.2, 0.2)
    reply = path(client, [-1, 0.8], [2, 0.4], [one_way([0, 0], [1, 0])], radius=1)
    assert reply["length"] <= (ends + 2.6 + ends) * 1.005


def test_a_disc_runs_along_one_wall_to_reach_a_goal_before_another(client):
    walls = [[[3, 4], [4, 5]], one_way([5, 1], [5, 3]), one_way([4, 3], [2, 5])]
    reply = path(client, [3, 2], [3.5, 2.5], walls, radius=1)
    assert reply["length"] <= (math.sqrt(2) + 1 + math.sqrt(0.5)) * 1.005  # by [4, 1] and [4, 2]
    assert_clear(client, reply, walls, radius=1)


def test_a_disc_turns_in_behind_a_one_way_wall_through_a_gap_of_its_own_width(client):
    walls = [one_way([0, 0], [4, 0]), [[-2, -9], [-2, 9]]]
    reply = path(client, [-1, 3], [2, -0.5], walls, radius=1)
    assert reply["length"] == pytest.approx(3 + math.hypot(3, 0.5))


def test_a_very_short_leg_still_rises_from_a_one_way_wall(client):
    walls = [one_way([2.5939777348926589, 2.5520769262038421],
                     [2.5252295070523223, 3.3038041082709353]),
             one_way([5.5367895207517357, 2.7999857569153512],
                     [3.2129967787967022, 1.9572368660013986])]
    reply = path(client, [2.4719811078598073, 0.17646036705030177],
                 [3.3258620302979773, 3.581350547011088], walls, radius=1)
    assert_clear(client, reply, walls, radius=1)


def test_a_partial_path_may_end_before_a_one_way_wall(client):
    walls = [one_way([0.98, 0.33], [4.12, 1.67]), [[0.92, 4.55], [2.46, 0.36]],
             one_way([3.27, 3.05], [2.13, 2.09], [0.26, 2.2])]
    reply = path(client, [4.75, 3.02], [2.39, 1.16], walls, radius=1, partial=True)
    assert math.dist(reply["points"][-1], [2.39, 1.16]) <= 0.792
    assert_clear(client, reply, walls, radius=1)


def test_a_partial_path_gets_in_at_a_sharp_corner_of_a_one_way_ring(client):
    walls = [one_way([2.9218, 3.0577], [2.4598, 5.2589], [3.9449, 4.5791], [2.9218, 3.0577]),
             [[3.6179, 3.8195], [3.8458, 0.7547]]]
    start, goal, near = [5.4074, 1.641], [3.6751, 4.3948], [4.118, 5.3848]
    assert path(client, start, near, walls, radius=1)["found"]
    reply = path(client, start, goal, walls, radius=1, partial=True)
    assert math.dist(reply["points"][-1], goal) <= math.dist(near, goal) + 0.002


def test_each_reason_and_its_partial_path(client):
    def ask(start, goal, walls, **options):
        plain = path(client, start, goal, walls, **options)
        assert set(plain) == {"found", "reason"}
        return path(client, start, goal, walls, partial=True, **options)

    assert_contains(ask([1, 1], [9, 1], [ROOM], radius=0.5),
                    {"reason": "blocked", "length": 2.5, "points": [[1, 1], [3.5, 1]]})
    assert_contains(ask([1, 1], [9, 9], [ROOM], radius=0.5), {"points": [[1, 1], [3.5, 3.5]]})
    assert_contains(ask([1, 1], [3.8, 1], [ROOM], radius=0.5),
                    {"reason": "goal", "points": [[1, 1], [3.5, 1]]})
    assert_contains(ask([0, 0], [8, 0], [WALL], range=7.5),
                    {"reason": "range", "length": 7.5, "points": [[0, 0], [4, -3], [6, -1.5]]})
    assert path(client, [0, 0], [8, 0], [WALL], range=10)["found"]
    assert path(client, [1, 1], [9, 1], [ROOM], range=3)["reason"] == "blocked"


def test_a_start_in_a_wall_is_pushed_out(client):
    reply = path(client, [3.8, 2], [1, 2], [ROOM], radius=0.5)
    assert_contains(reply, {"found": True, "points": [[3.5, 2], [1, 2]]})
    assert path(client, [1, 2], [1, 2], [ROOM]) == {
        "found": True, "length": 0, "points": [[1, 2], [1, 2]]}


def test_an_entity_brings_its_radius_and_is_no_obstacle(client):
    scene = {"walls": [ROOM], "entities": [
        {"id": "ogre", "position": [2, 2], "radius": 1},
        {"id": "crate", "position": [2, 2],
         "shape": {"type": "box", "min": [-0.6, -0.8], "max": [0, 0]}},
        {"id": "rat", "position": [3.1, 2], "radius": 0.1}]}
    for name in "ogre", "crate":
        assert client.ask("/path", {"from": name, "to": "rat", **scene})["reason"] == "goal"
        assert client.ask("/path", {"from": name, "to": [3, 2], **scene})["found"]
    assert client.ask("/path", {"from": "ogre", "to": "rat", "radius": 0.5, **scene})["found"]
    assert_contains(client.ask("/path", {"from": "rat", "to": [1, 2], **scene}), {"length": 2.1})


def test_channels_and_excluded_walls(client):
    fence = {"id": "fence", "type": "segment", "a": WALL[0], "b": WALL[1], "blocks": ["motion"]}
    for options in {"channel": "sight"}, {"exclude_walls": ["fence"]}:
        assert path(client, [0, 0], [8, 0], [fence], **options)["length"] == 8


def test_hearing_follows_doors_filters_and_history(client):
    client.put(WORLD, {
        "history": 1,
        "walls": [{"id": "door", "type": "segment", "a": WALL[0], "b": WALL[1]}],
        "entities": [{"id": "thief", "position": [0, 0]},
                     {"id": "guard", "position": [8, 0], "team": "law"},
                     {"id": "dog", "position": [0, 1]}]})
    client.ask(f"{WORLD}/tick", {"time": 1})
    shot = {"from": "thief", "range": 10}
    dog = {"id": "dog", "length": 1, "via": [0, 0]}
    reply = client.ask(f"{WORLD}/tick", {
        "time": 1.5, "upsert_walls": [{"id": "door", "open": True}],
        "queries": [{"path": shot}, {"path": {**shot, "exclude_teams": ["law"]}}]})
    assert reply["results"] == [{"reached": [dog, {"id": "guard", "length": 8, "via": [0, 0]}]},
                                {"reached": [dog]}]
    assert_contains(client.ask(f"{WORLD}/path", {**shot, "at": 1}),
                    {"reached": [dog, {"id": "guard", "length": 10, "via": [4, -3]}]})


@pytest.mark.parametrize("request_, pointer", [
    ({"from": [0, 0]}, "/to"),
    ({"from": [0, 0], "to": [1, 1], "radius": -1}, "/radius"),
    ({"from": [0, 0], "range": 5, "partial": True}, "/partial"),
])
def test_bad_requests_name_the_field(client, request_, pointer):
    reply = client.post("/path", request_)
    assert (reply.status, reply.json["error"]["path"]) == (400, pointer)


def test_a_changing_world_answers_as_its_walls_would_alone(client):
    """Doors open and shut, blocks fall and crates land, while the map is being prepared."""
    chance = random.Random(2)
    blocks = dict(enumerate(town()))
    doors = {f"door {x} {y}": {"type": "segment", "a": [x, y], "b": [x + 2, y]}
             for x in range(3, 47, 4) for y in range(1, 48, 8)}
    walls = {name: {"id": name, **wall} for name, wall in {**blocks, **doors}.items()}
    client.put("/maps/town", {"walls": list(walls.values())})
    client.put(WORLD, {"map": "town"})
    queries = errands(3)
    for tick in range(12):
        changes = [{**walls[name], "open": chance.random() < 0.5}
                   for name in chance.sample(sorted(doors), 5)]
        if tick >= 6:
            center = [chance.uniform(0, 44), 4 * chance.randrange(12)]
            changes.append({"id": f"crate {tick % 3}", "type": "circle",
                            "center": center, "radius": 0.3})
        fallen = [tick * 5] if tick >= 9 else []
        walls.update({wall["id"]: wall for wall in changes})
        for name in fallen:
            del walls[name]
        reply = client.ask(f"{WORLD}/tick", {"upsert_walls": changes, "remove_walls": fallen,
                                             "queries": [{"path": each} for each in queries]})
        alone = client.ask("/path", [{**each, "walls": list(walls.values())} for each in queries])
        assert reply["results"] == alone


def test_a_door_object_keeps_paths_quick_when_every_wall_has_an_id(start_daemon, tmp_path):
    """As in a Foundry scene. The batch fits the limit only if opening the door costs it nothing."""
    corners = [(1, 1), (3, 1), (3, 3), (1, 3), (1, 1)]
    walls = [{"id": f"{x} {y} {a}", "type": "segment", "a": [x + a[0], y + a[1]],
              "b": [x + b[0], y + b[1]]}
             for x in range(0, 32, 4) for y in range(0, 32, 4)
             for a, b in zip(corners, corners[1:])]
    walls.append({"id": "gate", "type": "segment", "a": [15, 15], "b": [17, 15]})
    errand = {"from": [12, 4], "to": [20, 28], "radius": 0.4}
    for is_first in True, False:
        daemon = start_daemon("--data", tmp_path, "--max-work", "1000000")
        client = daemon.client()
        if is_first:
            client.put("/maps/keep", {"walls": walls,
                                      "objects": [{"class": "Door", "wall": "gate"}]})
        for _ in range(20):
            client.ask("/maps/keep/path", errand)
        client.put(WORLD, {"map": "keep"})
        client.ask(f"{WORLD}/tick", {"upsert_walls": [{"id": "gate", "open": True}]})
        assert all(reply["found"] for reply in client.ask(f"{WORLD}/path", [errand] * 30))
        daemon.stop()


def test_endless_work_is_refused(start_daemon):
    client = start_daemon("--max-work", "100000").client()
    reply = client.post("/path", {"from": [0, 0], "to": [48, 44], "walls": town()})
    assert reply.json["error"]["code"] == "too_expensive"


def test_what_is_prepared_is_counted_and_gives_way(start_daemon):
    client = start_daemon("--max-memory", "24M", "--threads", "1").client()
    filler = {"grid": {"rows": ["#." * 16, "." * 32] * 16}}

    def maps_that_fit():
        count = 0
        while client.put(f"/maps/filler-{count}", filler).status < 300:
            count += 1
        for index in range(count):
            client.delete(f"/maps/filler-{index}")
        return count

    client.put("/maps/town", {"walls": town()})
    queries = errands(10)
    expected = client.ask("/maps/town/path", queries)
    before = metrics(client)["memory_bytes"]
    for radius in range(1, 7):
        client.ask("/maps/town/path", [{**each, "radius": radius / 20} for each in queries])
    assert metrics(client)["memory_bytes"] > before + 2 * 2**20
    assert maps_that_fit() > 0
    assert metrics(client)["memory_bytes"] < before + 2**20
    assert client.ask("/maps/town/path", queries) == expected


def test_a_point_arrives_when_the_straight_way_misses_a_corner_by_a_rounding(client):
    walls = [[[1.4000000000000001, 0.6000000000000001], [1.6, 0.6000000000000001]]]
    position, goal = [1.85, 0.8500000000000001], [1.05, 0.05]
    path = client.ask("/path", {"from": position, "to": goal, "walls": walls})
    for point in path["points"][1:]:
        by = [end - start for start, end in zip(position, point)]
        moved = client.ask("/move", {"position": position, "by": by, "walls": walls})
        assert moved["contacts"] == []
        position = moved["position"]
    assert position == pytest.approx(goal, abs=1e-15)
