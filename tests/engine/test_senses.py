"""The sets that a tick reports: sight, relevant and sensors."""

import pytest

WORLD, TICK = "/worlds/senses", "/worlds/senses/tick"
BOX = {"type": "box", "min": [-1, -1], "max": [1, 1]}
WIRE = {"type": "polyline", "points": [[1, -1], [0, 0], [1, 1]]}


def at(name, x, y=0, **fields):
    return {"id": name, "position": [x, y], **fields}


def changes(client, kind, *upserts, **tick):
    """The tick's rows as {owner: (entered, left)}."""
    rows = client.ask(TICK, {"upsert": upserts, **tick})[kind]
    return {row.get("entity", row.get("team")): (row["entered"], row["left"]) for row in rows}


def test_lose_range_holds_only_what_is_already_seen(client):
    client.put(WORLD, {"entities": [at("a", 0, range=5, watch={"lose_range": 8}), at("b", 7)]})
    assert [changes(client, "sight", at("b", x)) for x in (7, 5, 8, 8.5, 7)] == [
        {}, {"a": (["b"], [])}, {}, {"a": ([], ["b"])}, {}]


@pytest.mark.parametrize("kind, sense", [
    ("sight", {"watch": {"linger": 1}}), ("relevant", {"cull": {"margin": 0, "linger": 1}})])
def test_a_linger_counts_from_the_latest_loss(client, kind, sense):
    client.put(WORLD, {"entities": [at("a", 0, range=5, **sense), at("b", 1)]})
    steps = [(0, 1), (5, 9), (5.5, 1), (6, 9), (6.9, 9), (7, 9)]
    assert [changes(client, kind, at("b", x), time=time) for time, x in steps] == [
        {"a": (["b"], [])}, {}, {}, {}, {}, {"a": ([], ["b"])}]
    assert client.post(TICK, {}).error["path"] == "/time"
    changes(client, kind, at("b", 1), time=8)
    assert changes(client, kind, remove=["b"], time=8) == {"a": ([], ["b"])}


def test_a_team_sees_what_its_members_do_less_themselves(client):
    client.put(WORLD, {"entities": [
        at("blind", 1, team="blue"), at("a", 0, range=2, team="red", watch=True),
        at("b", 10, range=2, team="red", watch=True), at("c", 11), at("d", 9, team="red")]})
    assert list(changes(client, "sight").items()) == [
        ("a", (["blind"], [])), ("b", (["c", "d"], [])), ("red", (["blind", "c"], []))]
    assert changes(client, "sight", at("c", -1)) == {"a": (["c"], []), "b": ([], ["c"])}
    assert changes(client, "sight", {"id": "a", "watch": False}, remove=["b"]) == {
        "a": ([], ["blind", "c"]), "b": ([], ["d"]), "red": ([], ["blind", "c"])}
    assert changes(client, "sight", full=True) == {}


def test_cull_ignores_the_facing_and_adds_both_margins_to_its_range(client):
    client.put(WORLD, {"entities": [
        at("a", 0, fov=10, range=1, cull={"margin": 1, "range": 5}),
        at("behind", -7), at("far", 7.1), at("large", 0, 9, radius=2)]})
    assert changes(client, "relevant") == {"a": (["behind", "large"], [])}


def test_a_sensor_reports_overlaps_but_not_touches_or_other_sensors(client):
    client.put(WORLD, {"entities": [
        at("zone", 0, shape=BOX, sensor=True, team=1), at("other", 0, radius=1, sensor=True),
        at("edge", 2, radius=1), at("in", 1.9, radius=1)]})
    assert changes(client, "sensors") == {"zone": (["in"], []), "other": (["in"], [])}
    assert changes(client, "sensors", at("in", -9), remove=["other"]) == {
        "zone": ([], ["in"]), "other": ([], ["in"])}


@pytest.mark.parametrize("sensor", [{"shape": BOX}, {"radius": 1}, {"shape": WIRE}])
@pytest.mark.parametrize("body", [{}, {"radius": 0.1}, {"shape": BOX, "angle": 30}])
def test_what_passes_through_in_one_tick_enters_and_leaves(client, sensor, body):
    client.put(WORLD, {"entities": [at("zone", 0, sensor=True, velocity=[0, 99], **sensor),
                                    at("shot", -50, **body)]})
    passed = {"zone": (["shot"], ["shot"])}
    assert changes(client, "sensors") == {}
    assert changes(client, "sensors", at("shot", 50)) == passed
    assert changes(client, "sensors", at("shot", -50, teleport=True)) == {}
    assert changes(client, "sensors", at("zone", -90)) == passed
    assert changes(client, "sensors", at("zone", 0, teleport=True)) == {}
    assert changes(client, "sensors", at("zone", 100), at("shot", 50)) == {}
    assert changes(client, "sensors", at("zone", 0, 0), at("shot", 50, 50)) == {}
    assert changes(client, "sensors", at("shot", -50, -50, **body), remove=["shot"]) == {}


@pytest.mark.parametrize("own, other", [("shot", "zone"), ("zone", "shot")])
def test_a_slide_passes_through_even_after_a_spawn_or_a_teleport(client, own, other):
    fields = {"zone": {"shape": BOX, "sensor": True}, "shot": {}}
    client.put(WORLD, {"entities": [at(other, 0, **fields[other])]})
    passed = {"zone": (["shot"], ["shot"])}
    spawn, jump = at(own, -5, **fields[own]), at(own, -5, teleport=True)
    across, away = [{"id": own, "by": [10, 0]}], [{"id": own, "by": [-1, 0]}]
    assert changes(client, "sensors", spawn, slide=across) == passed
    assert changes(client, "sensors", jump, slide=across) == passed
    assert changes(client, "sensors", spawn, remove=[own], slide=across) == passed
    assert changes(client, "sensors", jump, slide=away) == {}


def test_a_new_passer_is_listed_after_older_members(client):
    client.put(WORLD, {"entities": [at("zone", 0, shape=BOX, sensor=True), at("old", 0)]})
    changes(client, "sensors")
    rows = changes(client, "sensors", at("new", -5), at("old", 9),
                   slide=[{"id": "new", "by": [10, 0]}])
    assert rows == {"zone": (["new"], ["old", "new"])}


@pytest.mark.parametrize("y, body", [(1, {}), (2, {"radius": 1}), (2, {"shape": BOX})])
def test_what_only_grazes_a_sensor_does_not_pass_through(client, y, body):
    client.put(WORLD, {"entities": [at("zone", 0, shape=BOX, sensor=True), at("a", -9, y, **body)]})
    assert changes(client, "sensors", at("a", 9, y)) == {}


@pytest.mark.parametrize("threads", [1, 3])
def test_watchers_in_a_pile_are_too_expensive_and_not_to_be_retried(start_daemon, threads):
    limits = ["--max-memory", "64M", "--max-request-memory", "16M"]
    client = start_daemon("--threads", threads, *limits).client()
    pile = [at(number, number / 6000, watch=True) for number in range(6000)]
    assert client.put(WORLD, {"entities": pile}).status == 201
    assert client.post(TICK, {}).error["code"] == "too_expensive"
    assert client.ask(TICK, {"remove": list(range(2, 6000))})["tick"] == 1
