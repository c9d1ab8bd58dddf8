"""Tests of a Python client and its worlds in other processes, after a fork or through pickle."""

import multiprocessing
import pickle
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from sightline import ConflictError

FORK = multiprocessing.get_context("fork")
PATIENCE = 30
STEP = {"slide": [{"id": 0, "by": [1, 0]}]}

# Forked workers find the client or world here, as they would find a game's global variable.
inherited = {}


def measure(scene, distance):
    return scene.visible({"observer": [0, 0], "target": [distance, 0]})["distance"]


def measure_inherited(distance):
    return measure(inherited["scene"], distance)


def locate(world):
    return world.nearest({"point": [0, 0]})["nearest"][0]["distance"]


def locate_inherited():
    return locate(inherited["scene"])


def step_inherited():
    return inherited["scene"].tick(STEP)["slid"][0]["position"]


def call(pool, function, *arguments):
    return pool.apply_async(function, arguments).get(PATIENCE)


@pytest.mark.parametrize("kind", ["client", "world"])
def test_forked_workers_each_get_their_own_answers(connect, service, kind):
    client = connect(service.daemon.url)
    world = client.create_world("match")
    scene = inherited["scene"] = client if kind == "client" else world
    distances = list(range(1, 401))
    with FORK.Pool(4) as pool:
        assert pool.map_async(measure_inherited, distances, 1).get(PATIENCE) == distances
    assert measure(scene, 7) == 7


def test_a_child_leaves_its_parents_connection_open(connect, relay):
    client = inherited["scene"] = connect(relay.url)
    measure(client, 1)
    with FORK.Pool(1) as pool:
        assert call(pool, measure_inherited, 2) == 2
    assert (measure(client, 3), relay.connections) == (3, 2)


def test_a_client_a_map_and_a_world_can_be_passed_to_a_pool(connect, service):
    client = connect(unix=service.unix)
    client.put_map("yard", {"walls": []})
    world = client.create_world("match", {"entities": [[0, 0]]}, on_rebuild=lambda: pytest.fail())
    with FORK.Pool(2) as pool:
        for scene in client, client.map("yard"), world:
            assert pool.map_async(partial(measure, scene), [1, 2, 3]).get(PATIENCE) == [1, 2, 3]
        for x in 1, 2, 3:
            world.tick(STEP)
            assert call(pool, locate, world) == x


def test_a_pickled_world_has_the_sets_but_cannot_tick(connect, service):
    entities = [{"position": [0, 0], "watch": True}, [1, 0]]
    world = connect(unix=service.unix).create_world("match", {"entities": entities})
    world.tick()
    copy = pickle.loads(pickle.dumps(world))
    assert (copy.last_tick, copy.sight.of_entity(0)) == (1, {1})
    with pytest.raises(ConflictError, match="pickled copy"):
        copy.tick()


def test_a_client_with_its_own_tls_context_says_why_it_cannot_be_pickled(connect, service):
    client = connect(service.daemon.url, tls=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    with pytest.raises(TypeError, match="make a client in each process"):
        pickle.dumps(client)


def test_a_workers_stale_copy_never_takes_the_world_back(connect, service):
    client = connect(unix=service.unix)
    world = inherited["scene"] = client.create_world("match", {"entities": [[5, 0]]})
    with FORK.Pool(1) as pool:
        assert call(pool, locate_inherited) == 5
        world.tick(STEP)
        with pytest.raises(ConflictError, match="pass the world to the worker"):
            call(pool, locate_inherited)
    assert client.get_world("match")["tick"] == 1


def test_a_forked_child_can_take_over_the_match_and_rebuild_it(connect, service):
    world = connect(unix=service.unix).create_world("match", {"entities": [[0, 0]]})
    inherited["scene"] = world
    world.tick(STEP)
    with FORK.Pool(1) as pool:
        assert call(pool, step_inherited) == [2, 0]
        service.kill_and_restart()
        assert call(pool, locate_inherited) == 2


def test_a_fork_during_another_threads_call_does_not_inherit_its_lock(connect, relay):
    world = inherited["scene"] = connect(relay.url).create_world("match", {"entities": [[5, 0]]})
    arrived, released = threading.Event(), threading.Event()

    def hold(exchange):
        arrived.set()
        released.wait(PATIENCE)
        exchange.answer(*exchange.forward())

    relay.faults.append(hold)
    with ThreadPoolExecutor(1) as threads:
        held = threads.submit(locate, world)
        assert arrived.wait(PATIENCE)
        with FORK.Pool(1) as pool:
            assert call(pool, locate_inherited) == 5
        released.set()
        assert held.result() == 5
