"""Tests the Python client's queries, errors and connections against the real daemon."""

import math
import pickle
import ssl
import subprocess
import time
from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest
import sightline
from relay import busy_for, cut_reply, hang_up, stall

FENCE = {"id": "fence", "type": "segment", "a": [5, -9], "b": [5, 9]}
LOOK = {"observer": [0, 0], "target": [0, 2]}
SIGHTING = {"visible": True, "distance": 2, "angle": 90}
LINES = [0, 0, 10, 0, 0, 0, 4, 0]


@pytest.fixture
def client(connect, service):
    return connect(service.daemon.url)


@pytest.mark.parametrize("kind", ["inline", "map", "world"])
def test_every_query_reaches_its_route(client, kind):
    client.put_map("yard", {"walls": [FENCE]})
    world = client.create_world("match", {"map": "yard"})
    scene = {"inline": client, "map": client.map("yard"), "world": world}[kind]
    own = {"walls": [FENCE]} if kind == "inline" else {}
    start = {"position": (0, 0), **own}
    missile = {"position": [0, 0], "heading": 0, "speed": 10}
    observer = {"position": [0, 0], "fov": 90, "range": 20}

    assert scene.visible({"observer": [0, 0], "target": [9, 0], **own})["blocked_by"] == "fence"
    assert scene.reflect({"velocity": [6, 0], "dt": 1, **start})["velocity"] == [-6, 0]
    assert scene.nearest({"point": [0, 0], "of": "walls", **own})["nearest"][0]["distance"] == 5
    assert scene.overlap({"shape": [[0, 0], [9, 0]], **own})["walls"] == ["fence"]
    assert scene.home({"missile": missile, "dt": 1, **own})["status"] == "wall"
    assert scene.cast({"from": [0, 0], "to": [9, 0], **own})["hit"]["wall"] == "fence"
    assert scene.move({"by": [9, 0], "radius": 1, **start})["contacts"][0]["wall"] == "fence"
    assert scene.view({"observer": observer, **own})["area"] == pytest.approx(25)
    assert scene.path({"from": [0, 0], "to": [9, 0], "range": 9, **own})["reason"] == "range"

    for lines in (LINES, *(array(typecode, LINES) for typecode in "dfIBq")):
        assert scene.visible_lines(lines, own) == array("B", [0, 1])
    fog = {"observers": [[0, 0]], "grid": {"size": [3, 1], "cell": 3}, **own}
    assert scene.fog(fog) == array("B", [1, 1, 0])
    assert scene.cast_rays(LINES, own) == array("d", [0.5, -1])
    assert scene.cast_rays([], own) == array("d")

    good, bad = scene.batch("visible", [LOOK, {"observer": {"position": [0, 0], "fov": 400}}])
    assert good == SIGHTING
    assert isinstance(bad, sightline.InvalidError) and bad.path == "/1/observer/fov"
    assert scene.batch("visible", []) == []


def test_numpy_values_are_taken_as_they_are(client):
    numpy = pytest.importorskip("numpy")
    for kind in ("float64", "float32", "int64", ">f8"):
        rows = numpy.array(LINES, kind).reshape(2, 4)
        for lines in (rows, numpy.asfortranarray(rows), list(rows.ravel())):
            assert list(client.visible_lines(lines, {"walls": [FENCE]})) == [0, 1]
    assert client.visible({"observer": numpy.zeros(2), "target": [0, numpy.int8(2)]}) == SIGHTING

    world = client.create_world("match", {"entities": [[0, 0], [0, 0]]})
    for tick in (world.tick, world.tick_packed):
        tick({"place": {"ids": numpy.arange(2), "positions": numpy.array([[9.0, 0], [3, 4]])}})
        assert world.nearest({"point": [0, 0]})["nearest"][0]["distance"] == 5


def test_maps_and_worlds_are_stored_listed_read_and_deleted(client):
    stored = client.put_map("level", "type octile\nheight 1\nwidth 2\nmap\n.@\n")
    assert stored["bounds"] == {"min": [1, 0], "max": [2, 1]}
    assert len(client.get_map("level")["walls"]) == 1
    assert [item["name"] for item in client.list_maps()] == ["level"]

    world = client.create_world("match", {"map": "level", "entities": [[0, 0]]})
    world.tick({"time": 3})
    assert client.create_world("copy", client.get_world("match")).tick()["tick"] == 2
    world.delete()
    with pytest.raises(sightline.SightlineError, match="deleted"):
        world.tick()
    assert [item["name"] for item in client.list_worlds()] == ["copy"]

    for _ in range(2):
        client.delete_world("copy")
        client.delete_map("level")
    assert client.list_maps() == client.list_worlds() == []


def test_a_level_files_rules_reach_the_daemon_as_written(client):
    level = """<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
      <layer name="floor" width="2" height="1"><data encoding="csv">1,1</data></layer>
      <layer name="Murs + é" width="2" height="1"><data encoding="csv">0,1</data></layer></map>"""
    stored = client.put_map("level", level.encode(), solid=["layer:Murs + é"])
    assert stored["bounds"] == {"min": [8, 0], "max": [16, 8]}


def test_a_levels_objects_are_read_back_and_become_sensors(client):
    level = """<map orientation="orthogonal" tilewidth="8" tileheight="8"><objectgroup name="A">
      <object id="1" name="pool" type="Water" x="10" width="8" height="8"/></objectgroup></map>"""
    client.put_map("level", level, solid=["class:Water;blocks=shots"])
    document = client.get_map("level")
    client.put_map("copy", document)
    assert client.get_map("copy") == document and document["walls"][0]["blocks"] == ["shots"]

    pool, = document["objects"]
    assert (pool["class"], pool["wall"]) == ("Water", "pool")
    zone = {"id": "zone", "position": [0, 0], "shape": pool["shape"], "sensor": True}
    world = client.create_world("match", {"map": "level", "entities": [zone]})
    reply = world.tick({"upsert": [{"id": "hero", "position": [12, 4]}]})
    assert reply["sensors"] == [{"entity": "zone", "entered": ["hero"], "left": []}]


def test_errors_have_a_class_a_code_a_message_and_a_path(connect, start_service):
    client = connect(start_service("--max-body", "64K").daemon.url)
    with pytest.raises(sightline.InvalidError) as caught:
        client.visible({"observer": {"position": [0, 0], "fov": 400}})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.path) == ("invalid", "/observer/fov")
    assert error.message == "fov must be from 0 to 360, got 400"

    with pytest.raises(sightline.InvalidError, match="at /observer/facing"):
        client.visible({"observer": {"position": [0, 0], "facing": math.nan}})
    with pytest.raises(sightline.NotFoundError):
        client.create_world("match", {"map": "absent"})
    with pytest.raises(sightline.SightlineError):
        client.put_map("a/b?c", {"walls": []})
    assert client.list_maps() == []
    with pytest.raises(sightline.TooLargeError):
        client.visible_lines(array("d", bytes(32 << 20)))
    assert client.visible(LOOK) == SIGHTING

    client.close()
    with pytest.raises(sightline.SightlineError, match="closed"):
        client.visible(LOOK)
    with pytest.raises(ValueError, match="must start with http"):
        sightline.Client("localhost:7340")


def test_a_games_own_vectors_and_fields(connect, service):
    client = connect(service.daemon.url, plane="xz", unknown="ignore")
    observer = {"position": {"x": 0, "y": 7, "z": 0}, "mana": 3, "team": None, "layers": {"a"}}
    assert client.visible({"observer": observer, "target": (0, 1, 2)}) == SIGHTING


def test_a_token_and_a_unix_socket(connect, start_service, tmp_path):
    (tmp_path / "token").write_text("open-sesame\n")
    unix = start_service("--token-file", tmp_path / "token").unix
    assert connect(unix=unix, token="open-sesame\n").visible(LOOK) == SIGHTING
    with pytest.raises(sightline.UnauthorizedError):
        connect(unix=unix, token="wrong").visible(LOOK)


def test_tls(connect, start_service, tmp_path):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    service = start_service("--tls-cert", certificate, "--tls-key", key)
    with pytest.raises(sightline.ProtocolError, match="self.signed"):
        connect(service.daemon.url).visible(LOOK)

    trusting = ssl.create_default_context(cafile=certificate)
    client = connect(service.daemon.url, unix=service.unix, tls=trusting, retry=0)
    assert client.visible(LOOK) == SIGHTING
    service.kill_and_restart()
    assert client.visible(LOOK) == SIGHTING


def test_one_connection_serves_many_requests_and_is_replaced_if_closed(connect, relay):
    client = connect(relay.url, retry=0)
    for _ in range(5):
        client.visible(LOOK)
    assert relay.connections == 1

    relay.faults.append(hang_up)
    assert client.visible(LOOK) == SIGHTING
    assert relay.connections == 2

    for faults in ([hang_up, hang_up], [cut_reply]):
        relay.faults += faults
        with pytest.raises(sightline.UnreachableError):
            client.visible(LOOK)


def test_the_daemon_may_close_an_idle_connection(connect, start_service):
    service = start_service("--idle-timeout", "1")
    clients = [connect(service.daemon.url, retry=0), connect(unix=service.unix, retry=0)]
    for pause in (0, 2.2):
        time.sleep(pause)
        assert [client.visible(LOOK) for client in clients] == [SIGHTING] * 2


def test_503_is_tried_again_after_retry_after_if_there_is_time(connect, relay):
    client = connect(relay.url)
    relay.faults.append(busy_for(1))
    assert client.visible(LOOK) == SIGHTING
    assert relay.seen[1][2] - relay.seen[0][2] >= 1

    relay.faults.append(busy_for(3600))
    with pytest.raises(sightline.BusyError, match="full") as caught:
        client.visible(LOOK)
    assert caught.value.retry_after == 3600


def test_silence_absence_and_a_strangers_reply_each_have_their_error(connect, relay):
    relay.faults += [stall, lambda exchange: exchange.answer(200, b"<h1>Welcome</h1>", {})]
    with pytest.raises(sightline.TimedOutError):
        connect(relay.url, timeout=0.3, retry=0).visible(LOOK)
    with pytest.raises(sightline.ProtocolError, match="Welcome"):
        connect(relay.url).visible(LOOK)
    relay.service.daemon.kill()
    with pytest.raises(sightline.UnreachableError, match="socket"):
        connect(unix=relay.service.unix, retry=0.05).visible(LOOK)


def test_threads_share_a_client_and_a_world(client):
    world = client.create_world("match", {"entities": [[0, 0]]})

    def work(distance):
        assert client.visible({"observer": [0, 0], "target": [distance, 0]})["distance"] == distance
        reply = world.tick({"slide": [{"id": 0, "by": [1, 0]}]})
        return reply["tick"], reply["slid"][0]["position"][0]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(work, range(100))) == [(tick, tick) for tick in range(1, 101)]
