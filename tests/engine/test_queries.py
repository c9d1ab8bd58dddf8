"""Each form of each query, and each field that it takes."""

import math

import pytest
from harness import assert_contains


def box(x0, y0, x1, y1, **more):
    return {"type": "box", "min": [x0, y0], "max": [x1, y1], **more}


def circle(x, y, radius, **more):
    return {"type": "circle", "center": [x, y], "radius": radius, **more}


def fence(x, **more):
    return {"type": "segment", "a": [x, -9], "b": [x, 9], **more}


CAST = [
    {"id": "me", "position": [0, 0], "radius": 1, "team": "red", "range": 20},
    {"id": "pal", "position": [5, 0], "radius": 1, "team": "red", "layers": ["body"]},
    {"id": 7, "position": [10, 0], "radius": 1, "team": "blue", "layers": ["body", "boss"]},
    {"id": "zone", "position": [3, 0], "radius": 0.5, "sensor": True, "layers": ["zones"]},
]
RING = {
    "type": "polygon",
    "points": [[-4, -4], [4, -4], [4, 4], [-4, 4]],
    "holes": [[[-2, -2], [2, -2], [2, 2], [-2, 2]]],
}
MISSILE = {"position": [0, 0], "heading": 0, "speed": 10}
BALL = {"position": [0, 0], "velocity": [10, 0], "dt": 1}
LOOK = {"observer": [0, 0], "target": [9, 0]}
RAY = {"from": [0, 0], "to": [20, 0]}

VISIBLE = [
    (LOOK, {"visible": True, "distance": 9, "angle": 0}),
    ({"observer": [0, 0], "target": [-1, 0]}, {"angle": 180}),
    ({**LOOK, "walls": [fence(7), fence(3)]}, {"reason": "wall", "blocked_by": 1}),
    ({**LOOK, "walls": [fence(3, open=True)]}, {"visible": True}),
    ({**LOOK, "walls": [fence(3, blocks=[])]}, {"visible": True}),
    ({**LOOK, "walls": [fence(3, one_way=True)]}, {"visible": False}),
    ({"observer": [9, 0], "target": [0, 0], "walls": [fence(3, one_way=True)]}, {"visible": True}),
    ({**LOOK, "observer": {"position": [0, 0], "facing": 180, "fov": 9}}, {"reason": "fov"}),
    (
        {**LOOK, "observer": {"position": [0, 0], "facing": 180, "fov": 9, "near": 9}},
        {"visible": True},
    ),
    ({"observer": "me", "target": 7, "entities": CAST}, {"visible": True, "distance": 10}),
    (
        {"observer": "me", "targets": ["pal", [30, 0], {"position": [0, 4]}], "entities": CAST},
        {"results": [{"distance": 5}, {"reason": "range"}, {"angle": 90}]},
    ),
    ({"observer": [0, 0], "targets": []}, {"results": []}),
    ({"observer": [0, 0], "entities": [[1, 1], [2, 2]]}, {"seen": [0, 1]}),
    ({"observer": "me", "entities": CAST}, {"seen": ["pal", 7]}),
    ({"observer": "me", "entities": CAST, "layers": ["boss", "zones"]}, {"seen": [7, "zone"]}),
    ({"observer": "me", "entities": CAST, "layers": []}, {"seen": []}),
    ({"observer": "me", "entities": CAST, "exclude": [7, "nobody"]}, {"seen": ["pal"]}),
    ({"observer": "me", "entities": CAST, "exclude": ["7"]}, {"seen": ["pal", 7]}),
    ({"observer": "me", "entities": CAST, "exclude_teams": ["red"]}, {"seen": [7]}),
]
REFLECT = [
    ({"velocity": [3, -4], "normal": [0, -1e-200]}, {"velocity": [3, 4]}),
    ({"velocity": [3, -4], "normal": 90}, {"velocity": [3, 4]}),
    (
        {"velocity": [4, -4], "normal": [0, 1], "restitution": 0.5, "friction": 0.25},
        {"velocity": [3, 2]},
    ),
    (BALL, {"position": [10, 0], "velocity": [10, 0], "bounces": [], "remaining": 0}),
    (
        {**BALL, "radius": 1, "walls": [fence(6, id="w", restitution=0.5)]},
        {
            "position": [2.5, 0],
            "velocity": [-5, 0],
            "bounces": [
                {"time": 0.5, "position": [5, 0], "point": [6, 0], "normal": [-1, 0], "wall": "w"}
            ],
        },
    ),
    (
        {**BALL, "max_bounces": 2, "walls": [fence(1), fence(-1)]},
        {"bounces": [{"wall": 0}, {"wall": 1}]},
    ),
    ({**BALL, "entities": CAST[1:]}, {"bounces": []}),
    ({**BALL, "entities": CAST[1:], "layers": ["body"]}, {"bounces": [{"entity": "pal"}]}),
    (
        {
            "position": "b",
            "dt": 1,
            "entities": [{"id": "b", "position": [0, 0], "velocity": [8, 0], "radius": 1}],
            "walls": [fence(5)],
        },
        {"position": [0, 0], "velocity": [-8, 0]},
    ),
]
NEAREST = [
    ({"point": [0, 5], "shape": circle(0, 0, 2)}, {"point": [0, 2], "distance": 3}),
    ({"point": [0, 1], "shape": circle(0, 0, 2)}, {"point": [0, 1], "inside": True}),
    ({"point": [1, 0], "shape": RING}, {"point": [2, 0], "inside": False}),
    ({"point": [3, 4], "shape": [0, 0]}, {"distance": 5}),
    ({"point": [3, 4], "shape": {"type": "point", "at": [0, 0]}}, {"distance": 5}),
    ({"point": [1, 1], "shape": [[0, 0], [4, 0]]}, {"t": 0.25}),
    ({"point": [1, 1], "shape": [[0, 0], [0, 0]]}, {"t": 0}),
    (
        {"point": [5, 2], "shape": {"type": "polyline", "points": [[0, 0], [4, 0], [4, 4]]}},
        {"point": [4, 2]},
    ),
    (
        {"point": [2, 5], "shape": {"type": "capsule", "a": [0, 0], "b": [4, 0], "radius": 1}},
        {"point": [2, 1]},
    ),
    (
        {"point": [0, 9], "shape": {"type": "box", "center": [0, 0], "size": [6, 2], "angle": 90}},
        {"point": [0, 3]},
    ),
    ({"point": [0, 0], "shape": "pal", "entities": CAST}, {"point": [4, 0]}),
    ({"point": "me", "entities": CAST}, {"nearest": [{"id": "pal", "point": [4, 0]}]}),
    ({"point": "me", "k": 9, "entities": CAST}, {"nearest": [{"id": "pal"}, {"id": 7}]}),
    ({"point": "me", "k": 9, "range": 4, "entities": CAST}, {"nearest": [{"distance": 4}]}),
    ({"point": "me", "k": 0, "entities": CAST}, {"nearest": []}),
    (
        {"point": "me", "k": 9, "visible": True, "entities": CAST, "walls": [fence(7)]},
        {"nearest": [{"id": "pal"}]},
    ),
    (
        {"point": [0, 0], "of": "walls", "walls": [fence(1, open=True), fence(2, blocks=[])]},
        {"nearest": [{"id": 1, "distance": 2}]},
    ),
]
OVERLAP = [
    ({"a": [[0, 0], [2, 2]], "b": [[0, 2], [2, 0]]}, {"overlap": True, "touching": False}),
    ({"a": [[0, 0], [1, 1]], "b": [[0, 2], [2, 0]]}, {"overlap": False, "touching": True}),
    ({"a": circle(0, 0, 1), "b": RING}, {"overlap": False, "distance": 1}),
    ({"a": "me", "b": "pal", "entities": CAST}, {"distance": 3}),
    (
        {"a": {"position": [0, 5], "shape": box(0, -1, 3, 1), "angle": -90}, "b": [0, 0]},
        {"distance": 2},
    ),
    (
        {"shape": box(2, -1, 9, 1), "entities": CAST, "walls": [fence(0), fence(3), fence(9)]},
        {"entities": ["pal"], "walls": [1]},
    ),
    ({"shape": "me", "entities": [*CAST, [0.5, 0]]}, {"entities": [4], "walls": []}),
    ({"pairs": True, "entities": [*CAST, [5, 0]]}, {"pairs": [["pal", 4]]}),
    ({"pairs": True}, {"pairs": []}),
    ({"pairs": False, "a": [0, 0], "b": [3, 4]}, {"distance": 5}),
]
HOME = [
    (
        {"missile": {**MISSILE, "heading": [0, 7]}, "dt": 1},
        {
            "missile": {"position": [0, 10], "heading": 90, "age": 1},
            "status": "flying",
            "target": None,
            "time": 1,
            "intercept": None,
        },
    ),
    ({"missile": {**MISSILE, "lifetime": 0.5}, "dt": 1}, {"status": "expired", "time": 0.5}),
    ({"missile": MISSILE, "dt": 1, "walls": [fence(4, id="w")]}, {"status": "wall", "wall": "w"}),
    ({"missile": MISSILE, "dt": 1, "walls": [fence(4, blocks=["sight"])]}, {"status": "flying"}),
    (
        {"missile": {**MISSILE, "owner": "me"}, "dt": 1, "entities": CAST},
        {"status": "hit", "target": "pal", "time": 0.4, "missile": {"owner": "me"}},
    ),
    (
        {"missile": MISSILE, "dt": 1, "entities": CAST, "exclude_teams": ["red"]},
        {"status": "hit", "target": 7},
    ),
    (
        {"missile": {**MISSILE, "owner": "me"}, "dt": 0.1, "target": 7, "entities": CAST},
        {"status": "tracking", "target": 7, "missile": {"target": 7}},
    ),
    ({"missile": {**MISSILE, "target": "gone"}, "dt": 1}, {"status": "flying", "target": None}),
]
CASTS = [
    (
        {**RAY, "walls": [fence(5, id="w")]},
        {
            "hit": {
                "wall": "w",
                "point": [5, 0],
                "normal": [-1, 0],
                "distance": 5,
                "fraction": 0.25,
                "inside": False,
            }
        },
    ),
    ({**RAY, "walls": [fence(5, blocks=["sight"])]}, {"hit": None}),
    ({**RAY, "channel": "sight", "walls": [fence(5, blocks=["sight"])]}, {"hit": {"wall": 0}}),
    ({**RAY, "shape": box(-1, -1, 1, 1), "walls": [fence(5)]}, {"hit": {"distance": 4}}),
    ({"from": "me", "to": 7, "entities": CAST}, {"hit": {"entity": "pal", "distance": 4}}),
    (
        {"from": "me", "direction": 0, "range": 20, "all": True, "entities": CAST}
        | {"walls": [fence(7)]},
        {"hits": [{"entity": "pal"}, {"wall": 0}, {"entity": 7}]},
    ),
    (
        {"from": [0, 0], "direction": [1e-300, 0], "range": 10, "walls": [fence(5)]},
        {"hit": {"fraction": 0.5}},
    ),
    ({**RAY, "all": True}, {"hits": []}),
]
MOVE = [
    ({"position": [0, 0], "by": [3, 4]}, {"position": [3, 4], "contacts": []}),
    (
        {"position": [0, 0], "by": [8, 4], "radius": 1, "walls": [fence(5)]},
        {"position": [4, 4], "contacts": [{"wall": 0, "normal": [-1, 0]}]},
    ),
    (
        {"position": [0, 0], "by": [8, 0], "radius": 1, "skin": 0.25, "walls": [fence(5)]},
        {"position": [3.75, 0]},
    ),
    ({"position": "me", "by": [8, 0], "entities": CAST}, {"position": [8, 0]}),
    (
        {"position": "me", "by": [8, 0], "entities": CAST, "layers": ["body"]},
        {"position": [3, 0], "contacts": [{"entity": "pal"}]},
    ),
]
VIEW = [
    ({"observer": "me", "entities": CAST}, {"area": 400 * math.pi}),
    ({"observer": {"position": [0, 0], "range": 2, "fov": 90}}, {"area": math.pi}),
    ({"observer": {"position": [0, 0], "range": 9}, "walls": [RING]}, {"area": 16}),
    ({"observer": {"position": [3, 0], "range": 9}, "walls": [RING]}, {"area": 0, "polygon": []}),
]
EXAMPLES = {
    "visible": VISIBLE,
    "reflect": REFLECT,
    "nearest": NEAREST,
    "overlap": OVERLAP,
    "home": HOME,
    "cast": CASTS,
    "move": MOVE,
    "view": VIEW,
}


@pytest.mark.parametrize(
    "query, body, expected",
    [
        pytest.param(query, body, expected, id=f"{query}-{index}")
        for query, examples in EXAMPLES.items()
        for index, (body, expected) in enumerate(examples)
    ],
)
def test_answers(client, query, body, expected):
    assert_contains(client.ask(f"/{query}", body), expected)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("wall", [fence(0), [[0, 9], [0, -9]], [[0, -9], [0, 0], [0, 9]]])
def test_a_centre_exactly_on_a_line_goes_back_the_way_it_came(client, wall, way):
    body = {"position": [0, 0], "radius": 1, "walls": [wall]}
    bounced = client.ask("/reflect", {**body, "velocity": [5 * way, 2], "dt": 0})
    assert_contains(bounced, {"position": [-way, 0], "velocity": [-5 * way, 2]})
    moved = client.ask("/move", {**body, "by": [5 * way, 2]})
    assert_contains(moved, {"position": [-way, 2]})


@pytest.mark.parametrize("skin", [0, 0.01])
@pytest.mark.parametrize("thickness", [0, 0.5])
@pytest.mark.parametrize(
    "shape",
    [
        box(-1.2, -1.2, 1.2, 1.2),
        {"type": "capsule", "a": [0, -1.6], "b": [0, 1.6], "radius": 0.25},
        {"type": "polygon", "points": [[-2, -1.6], [2, -1.6], [0, 1.6]]},
    ],
)
def test_a_body_too_large_for_its_corridor_stays_in_it(client, shape, thickness, skin):
    walls = [box(-900, 1, 900, 1 + thickness), box(-900, -1 - thickness, 900, -1)]
    position = [0, 0.1]
    for step, by in enumerate([[1, 30], [1, 0.3], [1, -30], [1, -0.3], [1, 0]] * 4):
        body = {"position": position, "by": by, "shape": shape, "skin": skin, "walls": walls}
        position = client.ask("/move", body)["position"]
        assert position[0] == pytest.approx(step + 1) and abs(position[1]) <= 0.1 + 1e-6


@pytest.mark.parametrize("radius", [0, 0.25])
@pytest.mark.parametrize("wall", [fence(5), box(5, -9, 5.1, 9)])
@pytest.mark.parametrize("paddle", [box(3, -9, 5, 9), box(3, -9, 5.5, 9), circle(4, 0, 1.2)])
def test_a_paddle_never_pushes_a_ball_through_a_wall(client, paddle, wall, radius):
    entities = [{"position": [0, 0], "shape": paddle, "layers": ["paddle"]}]
    scene = {"walls": [wall], "entities": entities, "layers": ["paddle"]}
    ball = {"position": [4.7, 0], "radius": radius, **scene}
    bounced = client.ask("/reflect", {**ball, "velocity": [0, 0], "dt": 0})["position"]
    assert bounced == client.ask("/move", {**ball, "by": [0, 0]})["position"]
    assert bounced[0] <= 5 - radius
    gap = client.ask("/nearest", {"point": bounced, "shape": paddle})["distance"]
    assert gap == pytest.approx(radius, abs=1e-6) and gap > 0


@pytest.mark.parametrize("side", [fence(5), box(5, -9, 5.1, 9)])
def test_a_closing_door_never_pushes_a_body_through_the_wall_beside_it(client, side):
    body = {"position": [4.7, 0.1], "by": [0, 0], "radius": 0.25, "walls": [side, box(0, -1, 5, 1)]}
    assert_contains(client.ask("/move", body), {"position": [4.7, 1.25]})


def test_a_body_deep_among_bricks_still_gets_out(client):
    bricks = [box(x, y, x + 1, y + 1) for x in range(5) for y in range(5)]
    body = {"position": [2.6, 2.5], "by": [0, 0], "radius": 0.25, "walls": bricks}
    assert_contains(client.ask("/move", body), {"position": [5.25, 2.5]})


@pytest.mark.parametrize(
    "shape", [{"type": "capsule", "a": [0, -0.6], "b": [0, 0.6], "radius": 0.3}, box(-1, -1, 1, 1)]
)
def test_a_ceiling_never_turns_a_body_back_through_a_one_way_floor(client, shape):
    walls = [{"type": "segment", "a": [-99, 0], "b": [99, 0], "one_way": True}, [[-9, 4], [9, -2]]]
    body = {"position": [-2, 0.3], "by": [9, 0.5], "shape": shape, "walls": walls}
    assert client.ask("/move", body)["position"][1] > 0


def test_all_hits_begin_with_the_single_hit(client):
    body = {**RAY, "radius": 1, "walls": [fence(1), circle(-1, 0, 1)]}
    hits = client.ask("/cast", {**body, "all": True})["hits"]
    assert [(hit["wall"], hit["inside"]) for hit in hits] == [(1, True), (0, False)]
    assert hits[0] == client.ask("/cast", body)["hit"]


@pytest.mark.parametrize("shape", [box(-1, -1, 1, 1), circle(2, 0, 1)])
def test_an_entity_that_is_no_ball_needs_a_radius_to_bounce(client, shape):
    body = {**BALL, "position": {"position": [0, 0], "shape": shape}, "walls": [fence(6)]}
    error = client.post("/reflect", body).json["error"]
    assert (error["code"], error["path"]) == ("invalid", "/position")
    assert_contains(client.ask("/reflect", {**body, "radius": 1}), {"position": [0, 0]})


def test_an_endless_chase_is_refused_before_the_work_limit(client):
    missile = {**MISSILE, "speed": 0.001, "turn_rate": 90}
    target = {"position": [10, 1], "velocity": [0, 0.001]}
    error = client.post("/home", {"missile": missile, "target": target, "dt": 1e15}).json["error"]
    assert error["code"] == "too_expensive" and "shorter dt" in error["message"]


def test_a_reply_has_only_the_members_that_apply(client):
    assert list(client.ask("/visible", LOOK)) == ["visible", "distance", "angle"]
    apart = client.ask("/overlap", {"a": [0, 0], "b": [1, 1]})
    assert list(apart) == ["overlap", "touching", "distance"]
    assert "t" not in client.ask("/nearest", {"point": [0, 5], "shape": circle(0, 0, 2)})
    assert "path" not in client.ask("/home", {"missile": MISSILE, "dt": 1})


@pytest.mark.parametrize("guidance", ["pursuit", "lead", "proportional"])
def test_a_returned_missile_is_the_next_request(client, guidance):
    missile = {**MISSILE, "turn_rate": 180, "lifetime": 30, "hit_radius": 0.5, "guidance": guidance}
    entities = [{"id": "prey", "position": [-5, 20]}]
    for _ in range(100):
        flight = client.ask("/home", {"missile": missile, "dt": 0.1, "entities": entities})
        missile = flight["missile"]
        assert_contains(missile, {"guidance": guidance, "turn_rate": 180, "lifetime": 30})
        if flight["status"] != "tracking":
            break
    assert (flight["status"], flight["target"]) == ("hit", "prey")


def test_a_path_runs_from_the_start_to_the_end(client):
    body = {"missile": {**MISSILE, "turn_rate": 90}, "target": [0, 90], "dt": 2, "path": True}
    flight = client.ask("/home", body)
    assert flight["path"][0] == [0, 0]
    assert flight["path"][-1] == flight["missile"]["position"]


def test_a_finer_tolerance_draws_more_points(client):
    observer = {"position": [0, 0], "range": 10}
    coarse, fine = (
        client.ask("/view", {"observer": observer, "tolerance": tolerance})["polygon"]
        for tolerance in (1, 0.001)
    )
    assert len(fine) > 10 * len(coarse) > 0
