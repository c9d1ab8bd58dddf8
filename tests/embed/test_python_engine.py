"""Python's Engine: a game can swap it for a Client, and it leaves its process alone."""

import gc
import json
import os
import pickle
import sys
import time
from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import LIBRARY, ROOT
from installed import run
from random_match import random_match
from sightline import (BusyError, Client, ConflictError, Engine, EngineWorld, InvalidError,
                       NotFoundError, SightlineError, World)

pytestmark = pytest.mark.skipif(bool(os.environ.get("SIGHTLINE_SANITIZER")),
                                reason="Python cannot load a sanitized library")

STEP = {"position": [0, 0], "radius": 1, "by": [9, 0]}
CROWD = {"entities": [[x, 0] for x in range(500)]}
LEVELS = sorted(path for path in (ROOT / "tests" / "cases" / "levels").iterdir()
                if path.is_file())


@pytest.fixture
def engine():
    with Engine(library=LIBRARY) as made:
        yield made


def play(service):
    """Plays a match through the typed methods, and returns all that it was told."""
    match = random_match()
    told = [service.put_map("arena", match["map"]), service.get_map("arena")]
    world = service.create_world("match", {**match["setup"], "ttl": 60}, retry=1)
    for index, tick in enumerate(match["ticks"]):
        tick["place"]["positions"] = array("d", tick["place"]["positions"])
        told += [(world.tick_packed if index % 2 else world.tick)(tick), world.last_tick,
                 world.sight.of_team("red"), world.cast_rays([0, 0, 40, index / 4])]
    told.append(repr(service.map("arena").batch("move", [STEP, {"by": "far"}])))
    world.delete()
    return [*told, service.list_worlds()]


def test_a_game_is_told_the_same_by_an_engine_as_by_a_client(engine, start_daemon):
    with Client(start_daemon().url) as client:
        assert play(engine) == play(client)


@pytest.mark.parametrize("kind, model", [(Engine, Client), (EngineWorld, World)])
def test_it_has_every_method_of_a_client(kind, model):
    assert {name for name in dir(model) if not name.startswith("_")} <= set(dir(kind))


@pytest.mark.parametrize("level", LEVELS, ids=lambda path: path.name)
def test_it_reads_level_files_as_the_daemon_does(engine, client, level):
    reply = client.post("/import", level.read_bytes())
    assert engine.request("POST", "/import", level.read_bytes()) == (reply.status, reply.body)


def test_mistakes_raise_a_clients_errors(engine):
    with pytest.raises(InvalidError, match="/by"):
        engine.move({**STEP, "by": "far"})
    with pytest.raises(NotFoundError):
        engine.map("absent").move(STEP)
    with pytest.raises(TypeError, match="json.dumps"):
        engine.request("POST", "/move", STEP)
    with pytest.raises(ValueError, match="NUL"):
        engine.request("GET", "/maps\0more")
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(engine)
    replaced = engine.create_world("match")
    engine.create_world("match")
    with pytest.raises(ConflictError):
        replaced.tick()
    engine.close()
    with pytest.raises(SightlineError, match="closed"):
        engine.move(STEP)


def test_a_missing_library_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("SIGHTLINE_LIBRARY", str(tmp_path / "absent.so"))
    with pytest.raises(OSError, match="absent.so.*SIGHTLINE_LIBRARY"):
        Engine()


def test_a_full_engine_is_busy_and_leaves_another_alone(engine):
    with Engine(library=LIBRARY, max_memory=4 << 20) as small:
        with pytest.raises(BusyError):
            for index in range(1000):
                small.create_world(f"world-{index}", CROWD)
        assert engine.list_worlds() == []
        assert engine.create_world("match", CROWD).tick()["tick"] == 1
        for world in small.list_worlds():
            small.delete_world(world["name"])
        assert small.create_world("match", CROWD).tick()["tick"] == 1


def test_a_world_with_a_ttl_lasts_while_it_is_held(engine):
    held = engine.create_world("held", {"ttl": 0.001})
    engine.create_world("dropped", {"ttl": 0.001})
    engine.request("PUT", "/worlds/raw", '{"ttl": 0.001}')
    replaced = engine.create_world("lasting", {"ttl": 0.001})
    engine.create_world("lasting")
    del replaced
    gc.collect()
    time.sleep(0.01)
    assert [world["name"] for world in engine.list_worlds()] == ["held", "lasting"]
    assert held.tick()["tick"] == 1


def test_dropping_a_world_spares_one_that_a_request_put_in_its_place(engine):
    replaced = engine.create_world("match", {"ttl": 60})
    engine.request("PUT", "/worlds/match", "{}")
    del replaced
    assert engine.get_world("match")["tick"] == 0


def test_a_world_takes_and_refuses_what_a_clients_does(engine, start_daemon):
    grid = memoryview(array("d", [1, 2, 3, 4])).cast("B").cast("d", [2, 2])
    with Client(start_daemon().url) as client:
        for service in (engine, client):
            for ttl in (0, True, "soon", 1e300):
                with pytest.raises(InvalidError, match="/ttl"):
                    service.create_world("match", {"ttl": ttl})
            world = service.create_world("match", {"ttl": 60, "entities": [[0, 0], [9, 9]]})
            assert service.get_world("match")["ttl"] == 60
            world.tick({"tick": 7, "place": {"ids": [0, 1], "positions": grid}})
            assert world.nearest({"point": [3, 3], "tick": 7})["nearest"][0]["point"] == [3, 4]


def test_closing_waits_for_no_thread_and_harms_none(engine):
    world = engine.create_world("match", CROWD)

    def tick_until_closed():
        with pytest.raises(SightlineError, match="closed"):
            while True:
                if world.tick()["tick"] == 200:
                    engine.close()

    with ThreadPoolExecutor(4) as pool:
        for task in [pool.submit(tick_until_closed) for _ in range(4)]:
            task.result()


def test_the_hosts_locale_is_ignored_and_kept(client, tmp_path):
    run(tmp_path, "localedef", "--inputfile", "de_DE", "--charmap", "ISO-8859-1", "./commas")
    request = json.dumps({**STEP, "radius": -1.5})
    program = f"""if True:
        import locale, sightline
        locale.setlocale(locale.LC_ALL, "commas")
        print(sightline.Engine().request("POST", "/move", {request!r})[1].decode().strip())
        print(locale.str(1.5))"""
    settings = {"LOCPATH": tmp_path, "SIGHTLINE_LIBRARY": LIBRARY}
    output = run(ROOT / "clients" / "python", sys.executable, "-c", program, env=settings)
    expected = client.post("/move", request).body.decode().strip()
    assert "-1.5" in expected and output == f"{expected}\n1,5\n"
