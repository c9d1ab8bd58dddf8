"""Tests that a Python game sees the same match, whatever happens to its daemon."""

import json
import math
from array import array

import pytest
from random_match import TICK_COUNT, random_match
from relay import busy_for, cut_reply, lose_reply, stall
from sightline import BusyError, InvalidError, NotFoundError

SET_NAMES = ("sight", "relevant", "sensors")
GUARD = {"id": "guard", "position": [0, 0], "watch": True, "range": 10}
THIEF = {"id": "thief", "position": [8, 0]}
FENCE = {"id": "fence", "type": "segment", "a": [5, -9], "b": [5, 9]}


def flattened(reply):
    """Returns a JSON or packed reply with its changes as sorted tuples, for comparing."""
    def flatten(changes):
        packed = isinstance(changes, dict)
        for row in changes["rows"] if packed else changes:
            for name in ("entered", "left", "seen"):
                yield from ((row.get("entity"), row.get("team"), name, other)
                            for other in row.get(name, ()))
        for name in ("entered", "left") if packed else ():
            ids = map(int, changes[name])
            yield from ((entity, None, name, other) for entity, other in zip(ids, ids))

    return {**reply, **{kind: sorted(flatten(reply[kind]), key=repr) for kind in SET_NAMES}}


def comparable(state):
    return {**state, "epoch": None, "remove_walls": sorted(state["remove_walls"])}


@pytest.fixture
def play_through(start_service):
    """Plays a match, calling the mishap before the first tick and every eleventh.

    Compares each reply with that of an undisturbed daemon, and returns the number of rebuilds.
    """
    reference = start_service().daemon.client()

    def play(client, mishap, seed=2):
        match, rebuilds = random_match(seed), []
        reference.put("/maps/arena", match["map"])
        reference.put("/worlds/match", match["setup"])
        client.put_map("arena", match["map"])
        world = client.create_world("match", match["setup"], on_rebuild=lambda: rebuilds.append(1))

        for index, tick in enumerate(match["ticks"]):
            expected = reference.ask("/worlds/match/tick", tick)
            if index % 11 == 0:
                mishap(index // 11)
            positions = tick["place"]["positions"] = array("d", tick["place"]["positions"])
            if index % 2:
                assert flattened(world.tick_packed(tick)) == flattened(expected)
            else:
                assert world.tick(tick) == expected
            positions[:] = array("d", [math.nan])
            for kind in SET_NAMES if tick["full"] else ():
                sets = getattr(world, kind)
                for row in expected[kind]:
                    has = sets.of_team(row["team"]) if "team" in row else sets.of_entity(
                        row["entity"])
                    assert has == set(row["seen"])
        final = reference.get("/worlds/match").json
        assert comparable(client.get_world("match")) == comparable(final)
        return len(rebuilds)

    return play


def test_a_match_is_the_same_when_its_daemon_is_killed(play_through, connect, service):
    assert play_through(connect(unix=service.unix), lambda _: service.kill_and_restart()) == 11


@pytest.mark.parametrize("seed", [2, 5, 9, *(pytest.param(seed, marks=pytest.mark.slow)
                                             for seed in range(10, 60))])
def test_a_match_is_the_same_when_it_is_rebuilt_from_a_snapshot(play_through, connect, relay, seed):
    def mishap(count):
        if count == 2 + seed % 9:
            relay.service.kill_and_restart()
            relay.seen.clear()

    assert play_through(connect(relay.url), mishap, seed) == 1
    snapshot = next(body for method, body, _ in relay.seen if method == "PUT")
    assert json.loads(snapshot)["tick"] > 0


@pytest.mark.parametrize("restart", ["kill_and_restart", "stop_and_restart"])
def test_a_match_is_the_same_after_a_checkpoint(play_through, connect, start_service, tmp_path,
                                                restart):
    service = start_service("--data", tmp_path)
    assert play_through(connect(unix=service.unix), lambda _: getattr(service, restart)()) == 10


@pytest.mark.parametrize("seed", [3, 4, *(pytest.param(seed, marks=pytest.mark.slow)
                                          for seed in range(5, 40))])
def test_a_match_is_the_same_when_it_fails_over_and_back(play_through, connect, relay,
                                                         start_service, seed):
    services = [start_service(), relay.service]

    def fail_over(count):
        relay.service = services[count % 2]

    assert play_through(connect(relay.url), fail_over, seed) == 11


def test_a_match_is_the_same_when_the_daemon_dies_after_a_tick_and_in_the_rebuild(
        play_through, connect, start_service, start_relay, tmp_path):
    relay = start_relay(start_service("--data", tmp_path))

    def die(exchange):
        lose_reply(exchange)
        relay.service.stop_and_restart()

    def mishap(count):
        relay.faults += [die, *[None] * (count % 5), die]

    assert play_through(connect(relay.url), mishap) >= 11


def test_a_tick_whose_reply_is_lost_is_sent_again_as_it_was(play_through, connect, relay):
    faults = [lose_reply, cut_reply, busy_for(0)]
    assert play_through(connect(relay.url), lambda _: relay.faults.extend(faults)) == 0
    ticks = [body for method, body, _ in relay.seen if method == "POST"]
    assert (len(ticks), len(set(ticks))) == (TICK_COUNT + 33, TICK_COUNT)


def test_a_tick_that_times_out_is_applied_once(connect, relay):
    world = connect(relay.url, timeout=0.5).create_world("match", {"entities": [THIEF]})
    relay.faults.append(stall)
    assert world.tick({"slide": [{"id": "thief", "by": [1, 0]}]})["slid"][0]["position"] == [9, 0]


def test_a_tick_that_raises_has_not_happened_even_if_the_daemon_applied_it(connect, relay):
    world = connect(relay.url).create_world("match", {"entities": [GUARD, THIEF]})
    world.tick()

    def fail_to_remove():
        relay.faults += [lose_reply, busy_for(3600)]
        with pytest.raises(BusyError):
            world.tick({"remove": ["thief"]})

    fail_to_remove()
    assert world.visible({"observer": "guard"}) == {"seen": ["thief"]}
    fail_to_remove()
    reply = world.tick()
    assert (reply["tick"], reply["sight"], world.sight.of_entity("guard")) == (2, [], {"thief"})


def test_a_bad_write_is_the_games_error_and_a_bad_query_fails_alone(connect, service):
    world = connect(unix=service.unix).create_world("match", on_rebuild=pytest.fail)
    with pytest.raises(NotFoundError):
        world.tick({"place": {"ids": ["nobody"], "positions": [0, 0]}})
    with pytest.raises(NotFoundError):
        world.tick_packed({"place": {"ids": [9], "positions": [0, 0]}})
    with pytest.raises(InvalidError):
        world.tick({"time": math.nan})
    with pytest.raises(NotFoundError):
        world.visible({"observer": "nobody"})
    reply = world.tick({"queries": [{"visible": {"observer": "nobody"}}]})
    assert reply["tick"] == 1 and isinstance(reply["results"][0], NotFoundError)


def test_a_query_is_never_answered_from_a_checkpoints_past(connect, start_service, tmp_path):
    service = start_service("--data", tmp_path)
    world = connect(unix=service.unix).create_world("match", {"entities": [THIEF]})
    for x, ask in (3, world.nearest), (4, lambda request: world.batch("nearest", [request])[0]):
        world.tick({"upsert": [{"id": "thief", "position": [x, 0]}]})
        service.kill_and_restart()
        assert ask({"point": [0, 0]})["nearest"][0]["distance"] == x


@pytest.mark.parametrize("packed", [False, True])
def test_what_a_rebuild_cannot_bring_back_is_reported_as_leaving(connect, service, packed):
    guard = {**GUARD, "id": 1, "team": "law", "watch": {"lose_range": 20}}
    entities = [guard, THIEF, {**THIEF, "id": 2}]
    world = connect(unix=service.unix).create_world("match", {"entities": entities})
    world.tick()
    assert world.tick({"place": {"ids": ["thief", 2], "positions": [15, 0, 15, 1]}})["sight"] == []
    service.kill_and_restart()

    reply = world.tick_packed() if packed else world.tick()
    assert "reset" not in reply
    assert set(flattened(reply)["sight"]) == {
        (*owner, "left", other) for owner in [(1, None), (None, "law")] for other in ["thief", 2]}
    assert not packed or reply["sight"]["left"] == array("d", [1, 2])
    assert world.sight.of_entity(1) == world.sight.of_team("law") == set()


def test_a_rebuilt_world_has_the_map_that_it_began_with(connect, service):
    client = connect(unix=service.unix)
    client.put_map("yard", {"walls": [FENCE]})
    world = client.create_world("old", {"map": "yard", "entities": [GUARD, THIEF]})
    client.put_map("yard", {"walls": []})
    service.kill_and_restart()
    assert world.visible({"observer": "guard"}) == {"seen": []}
    assert client.list_maps() == []


def test_a_map_that_someone_else_stored_is_named_if_it_is_lost(connect, service):
    other = connect(unix=service.unix)
    other.put_map("yard", {"walls": [FENCE]})
    world = connect(unix=service.unix).create_world("guest", {"map": "yard"})
    service.kill_and_restart()
    with pytest.raises(NotFoundError, match="yard"):
        world.tick()
    other.put_map("yard", {"walls": [FENCE]})
    assert world.tick()["tick"] == 1


def test_a_rebuild_stays_short_however_long_the_match(connect, relay):
    world = connect(relay.url).create_world("match", {"walls": [FENCE], "history": 1})
    for time in range(100):
        change = {"b": [5, time]} if time % 2 else {"open": True}
        world.tick({"time": time, "upsert_walls": [{"id": "fence", **change}]})
    relay.service.kill_and_restart()
    relay.seen.clear()
    world.tick({"time": 100})
    assert [method for method, _, _ in relay.seen] == ["POST", "PUT", "POST", "POST", "POST"]
