"""`channel` and `exclude_walls` choose the walls of every query; and /reflect's `stop`."""

import itertools

import pytest

CHANNELS = ("sight", "motion", "shots")
TARGET = {"id": "t", "position": [9, 0], "radius": 0.5}
OBSERVER = {"position": [0, 0], "range": 12}

# Each request, and the channel that it uses by default.
MOVERS = [
    ("/move", {"position": [0, 0], "radius": 0.5, "by": [10, 1]}, "motion"),
    ("/reflect", {"position": [0, 0], "radius": 0.5, "velocity": [10, 1], "dt": 1}, "motion"),
    ("/cast", {"from": [0, 0], "to": [10, 1], "radius": 0.5}, "shots"),
    ("/cast", {"from": [0, 0], "to": [10, 1], "all": True}, "shots"),
    ("/cast", {"rays": [0, 0, 10, 1] * 40}, "shots"),
]
OTHERS = [
    ("/visible", {"observer": OBSERVER, "target": "t", "exposure": True}, "sight"),
    ("/visible", {"observer": OBSERVER}, "sight"),
    ("/visible", {"lines": [0, 0, 3, 0, 0, 0, 5, 0, 0, 0, 7, 0]}, "sight"),
    ("/view", {"observer": OBSERVER}, "sight"),
    ("/nearest", {"point": [0, 0], "visible": True}, "sight"),
    ("/nearest", {"point": [0, 0], "of": "walls", "k": 3}, None),
    ("/overlap", {"shape": [[0, 0], [8, 0]]}, None),
]


def fence(channel, is_solid=False):
    x = 2 + 2 * CHANNELS.index(channel)
    return {"id": channel, "type": "box", "min": [x, -9], "max": [x + 0.5 * is_solid, 9]}


def ask(client, path, request, walls, **more):
    return client.ask(path, {**request, "walls": walls, "entities": [TARGET], **more})


@pytest.mark.parametrize("path, request_, default", MOVERS + OTHERS)
def test_a_channel_is_like_a_scene_of_only_its_walls(client, path, request_, default):
    for channel, is_solid in itertools.product(CHANNELS, (False, True)):
        walls = [{**fence(name, is_solid), "blocks": [name]} for name in CHANNELS]
        expected = ask(client, path, request_, [fence(channel, is_solid)])
        assert expected != ask(client, path, request_, [])
        assert ask(client, path, request_, walls, channel=channel) == expected
        others = [wall for wall in walls if wall["id"] != channel]
        unblocked = ask(client, path, request_, [])
        assert ask(client, path, request_, others, channel=channel) == unblocked
        if channel == default:
            assert ask(client, path, request_, walls) == expected


@pytest.mark.parametrize("path, request_, _", MOVERS)
def test_excluding_a_wall_is_like_removing_it(client, path, request_, _):
    for is_solid in (False, True):
        walls = [fence(name, is_solid) for name in CHANNELS]
        for count in range(4):
            excluded = [*reversed(CHANNELS[:count]), "no such wall"]
            reply = ask(client, path, request_, walls, exclude_walls=excluded)
            assert reply == ask(client, path, request_, walls[count:])


def test_a_body_is_not_pushed_out_of_an_excluded_wall(client):
    request = {"position": [2.2, 0], "radius": 0.1, "by": [0, 1], "exclude_walls": ["sight"]}
    assert ask(client, "/move", request, [fence("sight", True)])["position"] == [2.2, 1]


def test_a_slide_passes_its_teams_door_after_the_door_has_changed(client):
    bodies = [{"id": name, "position": [0, 0], "radius": 0.5}
              for name in ("friend", "foe", "ghost")]
    door = {**fence("sight"), "id": "door", "blocks": ["motion"]}
    assert client.put("/worlds/doors", {"walls": [door], "entities": bodies}).status in (200, 201)
    slides = [
        {"id": "friend", "by": [9, 0], "exclude_walls": ["door"]},
        {"id": "foe", "by": [9, 0]},
        {"id": "ghost", "by": [9, 0], "channel": "shots"},
    ]
    moved = {**door, **fence("motion"), "id": "door"}
    reply = client.ask("/worlds/doors/tick", {"upsert_walls": [moved], "slide": slides})
    assert [slid["position"][0] for slid in reply["slid"]] == pytest.approx([9, 3.5, 9])


def test_a_channel_holds_in_the_past(client):
    world = {"walls": [{**fence("sight"), "blocks": ["sight"]}], "entities": [TARGET], "history": 1}
    assert client.put("/worlds/smoke", world).status in (200, 201)
    for time in (0, 0.5):
        client.ask("/worlds/smoke/tick", {"time": time})
    request = {"observer": OBSERVER, "at": 0.25}
    assert client.ask("/worlds/smoke/visible", request)["seen"] == []
    assert client.ask("/worlds/smoke/visible", {**request, "channel": "shots"})["seen"] == ["t"]


@pytest.mark.parametrize("radius", [0, 0.5])
def test_stop_ends_a_ricochet_at_the_first_entity(client, radius):
    ball = {"position": [11, 0], "velocity": [10, 0], "radius": radius, "dt": 1, "stop": True}
    reply = ask(client, "/reflect", ball, [[[13, -5], [13, 5]]])
    time = (5.5 - 3 * radius) / 10
    assert len(reply["bounces"]) == 1 and reply["velocity"] == [-10, 0]
    assert reply["hit"]["entity"] == "t" and reply["hit"]["position"] == reply["position"]
    assert [reply["hit"]["time"], reply["remaining"]] == pytest.approx([time, 1 - time])
    assert ask(client, "/reflect", {**ball, "exclude": ["t"]}, [])["hit"] is None

    inside = ask(client, "/reflect", {**ball, "position": [9.1, 0]}, [])
    assert (inside["hit"]["time"], inside["position"], inside["remaining"]) == (0, [9.1, 0], 1)
