"""Projectiles by example: each field, each event, bad input, and flights that never end."""

import pytest

from harness import assert_contains

PATH = "/worlds/shots"
CORRIDOR = [{"id": "east", "type": "segment", "a": [10, -9], "b": [10, 9]},
            {"id": "west", "type": "segment", "a": [-10, -9], "b": [-10, 9]}]
CAGE = [{"type": "polyline", "points": [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]}]


def shot(projectile=True, **fields):
    return {"id": "b", "position": [0, 0], "velocity": [10, 0], "projectile": projectile, **fields}


def disc(name, x, y=0, **fields):
    return {"id": name, "position": [x, y], "radius": 1, **fields}


def tick(client, time, **fields):
    return client.ask(f"{PATH}/tick", {"time": time, **fields})


def fly(client, entities, time, **setup):
    assert client.put(PATH, {"entities": entities, **setup}).status in (200, 201)
    return tick(client, time)["projectiles"]


def entities_of(client):
    return {entity["id"]: entity for entity in client.get(PATH).json["entities"]}


def test_a_bullet_is_silent_until_it_hits_and_is_then_gone(client):
    client.put(PATH, {"time": 7, "entities": [disc("me", 0), disc("you", 9)]})
    assert tick(client, 7.5, upsert=[shot({"owner": "me"})])["projectiles"] == []
    assert entities_of(client)["b"]["position"] == [5, 0]
    assert tick(client, 8)["projectiles"] == [
        {"id": "b", "event": "hit", "time": 7.8, "position": [8, 0], "velocity": [10, 0],
         "entity": "you", "normal": [-1, 0], "ended": True}]
    assert list(entities_of(client)) == ["me", "you"]
    assert "projectiles" not in tick(client, 9)


def test_it_bounces_as_often_as_it_may_and_ends_at_the_next_wall(client):
    events = fly(client, [shot({"bounces": 2, "restitution": 0.5})], 20, walls=CORRIDOR)
    assert_contains(events, [
        {"event": "bounce", "time": 1, "wall": "east", "velocity": [-5, 0], "normal": [-1, 0]},
        {"event": "bounce", "time": 5, "wall": "west", "velocity": [2.5, 0]},
        {"event": "wall", "time": 13, "wall": "east", "velocity": [2.5, 0], "ended": True}])
    assert ["ended" in event for event in events] == [False, False, True]


def test_it_pierces_each_entity_once_even_on_its_way_back(client):
    entities = [disc("near", 3), disc("far", 7), disc("last", -5),
                shot({"pierce": 2, "bounces": 1})]
    events = fly(client, entities, 0.3, walls=CORRIDOR)
    assert entities_of(client)["b"]["projectile"] == {
        "bounces": 1, "pierce": 1, "pierced": ["near"], "age": 0.3}
    for step in range(4, 26):
        client.put(PATH, client.get(PATH).json)
        events += tick(client, step / 10).get("projectiles", [])
    assert_contains(events, [{"entity": "near"}, {"entity": "far"}, {"wall": "east"},
                             {"entity": "last", "time": 2.4, "ended": True}])


def test_it_expires_at_its_lifetime_whatever_the_ticks_round_to(client):
    client.put(PATH, {"entities": [shot({"age": 1, "lifetime": 2})]})
    replies = [tick(client, step * 0.1)["projectiles"] for step in range(1, 11)]
    assert_contains(replies, [[]] * 9 + [[{"event": "expired", "position": [10, 0]}]])


@pytest.mark.parametrize("settings, expected", [
    ({}, {"entity": "ally"}),
    ({"exclude_teams": ["red"]}, {"wall": "glass"}),
    ({"owner": "ally", "exclude_walls": ["glass"]}, {"entity": "foe"}),
    ({"exclude": ["ally"], "channel": "motion"}, {"entity": "foe"}),
    ({"layers": ["trap"]}, {"entity": "plate"}),
])
def test_the_filter_and_the_channel_choose_what_it_meets(client, settings, expected):
    glass = {"id": "glass", "type": "segment", "a": [7, -1], "b": [7, 1], "blocks": ["shots"]}
    entities = [disc("plate", 2, sensor=True, layers=["trap"]), disc("ally", 5, team="red"),
                disc("foe", 9), shot(settings)]
    assert_contains(fly(client, entities, 1, walls=[glass]), [expected])


def test_a_body_that_rests_against_the_far_side_of_a_wall_is_safe(client):
    events = fly(client, [disc("you", 11), shot({"bounces": 1})], 1.5, walls=CORRIDOR)
    assert [event["event"] for event in events] == ["bounce"]


def test_a_disc_that_starts_in_a_wall_flies_from_where_it_is_pushed_out(client):
    def events(velocity, *others):
        ball = shot({"bounces": 1}, position=[9.9, 0], radius=1, velocity=velocity)
        return fly(client, [*others, ball], 1, walls=CORRIDOR)

    assert_contains(events([0, 8], disc("you", 7, 2.5, radius=1.5)),
                    [{"event": "hit", "position": [9, 1], "time": 0.125}])
    assert_contains(events([5, 0], disc("you", 8)),
                    [{"event": "bounce", "time": 0}, {"event": "hit", "position": [9, 0]}])


@pytest.mark.parametrize("order", [1, -1])
def test_two_projectiles_hit_each_other_only_by_layer(client, order):
    def pair(settings):
        both = [shot(settings, layers=["shell"], radius=0.5),
                shot(settings, layers=["shell"], radius=0.5, id="c", position=[11, 0],
                     velocity=[-10, 0])]
        return sorted(fly(client, both[::order], 1), key=lambda event: event["id"])

    assert pair(True) == []
    assert_contains(pair({"layers": ["shell"]}),
                    [{"entity": "c", "time": 0.5}, {"entity": "b", "time": 0.5}])


def test_a_rocket_locks_after_its_delay_and_finds_another_when_its_target_goes(client):
    rocket = shot({"homing": {"lock_delay": 0.25, "turn_rate": 360}})
    events = fly(client, [disc("near", 5, 20), disc("far", 5, -30), rocket], 0.5)
    assert_contains(events, [{"event": "lock", "entity": "near", "time": 0.25}])
    assert entities_of(client)["b"]["projectile"]["homing"]["target"] == "near"
    assert tick(client, 0.6)["projectiles"] == []
    assert_contains(tick(client, 9, remove=["near"])["projectiles"],
                    [{"event": "lock", "entity": "far", "time": 0.6},
                     {"event": "hit", "entity": "far", "ended": True}])


def test_a_blast_is_what_visible_gives_from_where_it_ends(client):
    cover = {"type": "segment", "a": [8, 0.5], "b": [8, 4]}
    entities = [disc("me", 4, -2), disc("half", 6, 1.1), disc("hidden", 6, 4), disc("away", -9),
                disc("beyond", 12), shot({"owner": "me", "blast": 8})]
    [event] = fly(client, entities, 2, walls=[*CORRIDOR, cover])
    assert [victim["id"] for victim in event["blast"]] == ["me", "half"]
    for victim in event["blast"]:
        seen = client.ask(f"{PATH}/visible", {
            "observer": {"position": event["position"], "range": 8}, "target": victim["id"],
            "channel": "shots", "exposure": True})
        assert (victim["distance"], victim["exposure"]) == (seen["distance"], seen["exposure"])
    assert 0 < event["blast"][1]["exposure"] < 1


def test_a_blast_takes_a_runner_where_it_was_at_that_moment(client):
    grenade = shot({"lifetime": 0.5, "blast": 4}, velocity=[0, 0])
    client.put(PATH, {"entities": [disc("you", -20, 3), grenade]})
    [event] = tick(client, 1, slide=[{"id": "you", "by": [40, 0]}])["projectiles"]
    assert_contains(event["blast"], [{"id": "you", "distance": 3, "exposure": 1}])


def test_sets_and_locate_take_projectiles_in_only_by_layer(client):
    by_layer = {"layers": ["bullet"]}
    client.put(PATH, {"walls": CORRIDOR, "entities": [
        disc("plain", 0, 5, watch=True), disc("keen", 0, -5, watch=by_layer),
        disc("wire", 8, sensor=by_layer), shot(layers=["bullet"])]})
    reply = tick(client, 0.5, locate=by_layer)
    assert [row["entered"] for row in reply["sight"]] == [["keen"], ["b"]]
    assert reply["located"] == {"ids": ["b"], "positions": [5, 0], "velocities": [10, 0]}
    reply = tick(client, 2, locate=True)
    assert reply["sight"] == [{"entity": "keen", "entered": [], "left": ["b"]}]
    assert reply["sensors"] == [{"entity": "wire", "entered": ["b"], "left": ["b"]}]
    assert reply["located"]["ids"] == ["plain", "keen"]


def test_a_slides_contacts_survive_the_end_of_an_earlier_entity(client):
    client.put(PATH, {"entities": [shot({"lifetime": 0.1}), disc("me", 0, 9),
                                   disc("rock", 0, 5, layers=["solid"])]})
    reply = tick(client, 1, slide=[{"id": "me", "by": [0, -5], "up": 90, "layers": ["solid"]}])
    rock = {"entity": "rock"}
    assert_contains(reply["slid"], [{"contacts": [rock], "ground": rock}])


@pytest.mark.parametrize("at, expected",
                         [(0.5, [5, 0]), (1.5, [5, 0]), (2.5, [-5, 0]), (3.5, None)])
def test_rewinding_follows_the_bent_path_from_launch_to_end(client, at, expected):
    client.put(PATH, {"walls": CORRIDOR, "history": 9})
    tick(client, 2, upsert=[shot({"bounces": 1}, layers=["bullet"])])
    tick(client, 4)
    query = {"point": expected or [0, 0], "layers": ["bullet"], "at": at}
    for limit in {"range": 1e-9}, {}:
        found = client.ask(f"{PATH}/nearest", {**query, **limit})["nearest"]
        assert_contains(found, [{"id": "b", "distance": 0}] if expected else [])


def test_a_retry_repeats_the_events_and_a_failed_tick_flies_nothing(client):
    client.put(PATH, {"walls": CORRIDOR, "entities": [shot()]})
    before = client.get(PATH).body
    body = {"tick": 1, "time": 2}
    assert client.post(f"{PATH}/tick", {**body, "slide": [{"id": 5, "by": [1, 0]}]}).status == 404
    assert client.get(PATH).body == before
    first = client.post(f"{PATH}/tick", body)
    assert len(first.json["projectiles"]) == 1
    assert client.post(f"{PATH}/tick", body).body == first.body


@pytest.mark.parametrize("change, path, words", [
    ({"velocity": None}, "/upsert/0/velocity", "velocity is missing"),
    ({"shape": {"type": "box", "min": [0, 0], "max": [1, 1]}}, "/upsert/0/shape", "or a disc"),
    ({"projectile": {"bounces": -1}}, "/upsert/0/projectile/bounces", "-1"),
    ({"projectile": {"bounce": 1}}, "/upsert/0/projectile/bounce", "bounces"),
    ({"projectile": {"homing": 3}}, "/upsert/0/projectile/homing", "true, false or an object"),
    ({"projectile": {"friction": 2}}, "/upsert/0/projectile/friction", "1"),
])
def test_a_bad_projectile_is_refused_and_changes_nothing(client, change, path, words):
    client.put(PATH, {})
    before = client.get(PATH).body
    error = client.post(f"{PATH}/tick", {"time": 1, "upsert": [shot(**change)]}).error
    assert error["path"] == path and words in error["message"]
    error = client.put(PATH, {"entities": [shot(**change)]}).error
    assert error["path"] == path.replace("upsert", "entities") and words in error["message"]
    assert client.get(PATH).body == before


@pytest.mark.parametrize("homing", [False, True])
@pytest.mark.parametrize("radius", [0, 0.1])
@pytest.mark.parametrize("door", [{"type": "box", "min": [4, -9], "max": [5.25, 9]},
                                  {"type": "circle", "center": [4.25, 0], "radius": 1}])
def test_a_door_that_closes_on_a_projectile_pushes_it_out(client, door, radius, homing):
    assert fly(client, [shot({"bounces": 5, "homing": homing}, radius=radius)], 0.5,
               walls=[{"id": "door", "open": True, **door}]) == []
    assert tick(client, 1, upsert_walls=[{"id": "door", "open": False}])["projectiles"] == []
    after = entities_of(client)["b"]
    assert after["position"] == pytest.approx([10.25 + radius, 0])
    assert after["projectile"]["bounces"] == 5


def test_a_tick_with_projectiles_needs_a_time(client):
    client.put(PATH, {})
    error = client.post(f"{PATH}/tick", {"upsert": [shot()]}).error
    assert error["path"] == "/time" and "projectiles" in error["message"]
    assert entities_of(client) == {}


ENDLESS = {
    "trapped": (CAGE, shot({"bounces": 10**15}, velocity=[1e9, 3e8])),
    "ever faster": (CAGE, shot({"bounces": 10**15, "restitution": 9}, velocity=[3, 1])),
    "too wide": (CAGE, shot({"bounces": 10**15}, radius=1.5, velocity=[3, 1])),
    "an exact fit": (CAGE, shot({"bounces": 10**15}, radius=1, velocity=[3, 1])),
    "dead": (CAGE, shot({"bounces": 10**15, "restitution": 0}, radius=0.2, velocity=[3, 1])),
    "buried": ([{"type": "box", "min": [-9, -9], "max": [9, 9]}], shot({"bounces": 10**15})),
    "buried rocket": ([{"type": "box", "min": [-9, -9], "max": [9, 9]}],
                      shot({"bounces": 10**15, "homing": True})),
    "caged rocket": (CAGE, shot({"bounces": 10**15, "homing": True}, velocity=[1e6, 0])),
    "wedged rocket": (CAGE, shot({"bounces": 10**15, "homing": True}, radius=1.01)),
    "orbiting rocket": ([], shot({"homing": {"turn_rate": 10}}, velocity=[0, -10])),
    "rocket at rest": ([], shot({"homing": True}, velocity=[0, 0])),
    "blind rocket": (CAGE, shot({"bounces": 10**15, "homing": {"visible": True}})),
    "runaway": ([], shot(velocity=[-1e15, 1e15])),
    "runaway rocket": ([], shot({"homing": {"range": 1}}, velocity=[-1e15, 1e15])),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_flight_that_never_ends_fails_no_tick(client, name):
    walls, projectile = ENDLESS[name]
    copies = [{**projectile, "id": number} for number in range(3)]
    client.put(PATH, {"walls": walls, "history": 1, "entities": [disc("bait", 20), *copies]})
    for time in 0.1, 1e3, 1e9:
        reply = tick(client, time, locate={})
        assert len(reply.get("projectiles", [])) <= 3 * 1026
        document = client.get(PATH).json
        if walls == CAGE:
            assert all(max(map(abs, each["position"])) <= 1 for each in document["entities"][1:])
        assert client.put(PATH, document).status == 200


@pytest.mark.parametrize(("wall", "position", "velocity"), [
    ({"type": "circle", "center": [1000, -999999000], "radius": 1e9},
     [1000, 1000.0000000634999], [0, -1e-6]),
    ({"type": "capsule", "a": [1000, -1000], "b": [1000, 1000], "radius": 1000},
     [-9.999999999999996e-10, 0], [0, 0]),
])
def test_a_speck_that_grazes_a_huge_round_wall_ends_where_reflect_says(
        client, wall, position, velocity):
    speck = {"position": position, "velocity": velocity, "radius": 1e-9}
    assert fly(client, [shot(**speck)], 1 / 16, walls=[wall]) == []
    expected = client.ask(f"{PATH}/reflect", {**speck, "dt": 1 / 16, "channel": "shots"})
    assert entities_of(client)["b"]["position"] == expected["position"]
