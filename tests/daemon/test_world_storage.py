"""Worlds in --data: checkpoints, and walls that no restart changes."""

import json
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT, TIMEOUT
from wire import events, metrics, wait_until

NEVER = ["--checkpoint", 86400]
OFTEN = ["--checkpoint", 0.01]

ARENA = {"walls": [{"id": "door", "type": "segment", "a": [5, -1], "b": [5, 1]},
                   {"id": "brick", "type": "box", "min": [-6, -1], "max": [-5, 1]},
                   {"id": "north", "type": "segment", "a": [-1, 5], "b": [1, 5]}]}
OTHER_ARENA = {"walls": [{"id": "door", "type": "circle", "center": [0, -3], "radius": 1}]}
MATCH = {
    "map": "arena", "epoch": "first", "tick": 40, "time": 2.5, "history": 0.5, "ttl": 3600,
    "remove_walls": ["brick"],
    "walls": [{"id": "crate", "type": "box", "min": [-1, -8], "max": [1, -7]}],
    "entities": [
        {"id": "guard", "position": [0, 0], "fov": 90, "facing": 10, "range": 50, "team": 1,
         "watch": {"linger": 1}, "cull": {"margin": 0.5}},
        {"id": 7, "position": [9, 0.1], "radius": 0.4, "velocity": [1, 0], "layers": ["player"]},
        {"id": "pad", "position": [20, 20], "sensor": True,
         "shape": {"type": "box", "center": [0, 0], "size": [2, 2]}},
    ],
}
OPEN_DOOR = {"tick": 41, "time": 2.6, "upsert_walls": [{"id": "door", "open": True}]}


def begin_match(client, name="w"):
    client.put("/maps/arena", ARENA)
    assert client.put(f"/worlds/{name}", MATCH).json["stored"] is True


def walls_around(client, name="w"):
    """What a shot from the middle hits to the east, north, west and south."""
    shots = [{"from": [0, 0], "direction": angle, "range": 8.5} for angle in (0, 90, 180, 270)]
    hits = [result["hit"] for result in client.ask(f"/worlds/{name}/cast", shots)]
    return [hit and hit["wall"] for hit in hits]


def saved_tick(folder, name="w"):
    contents = (folder / "worlds" / f"{name}.stored").read_bytes().partition(b"\n")[2]
    return json.loads(contents)["world"]["tick"]


def test_after_a_crash_the_tick_number_tells_the_client(start_daemon, tmp_path):
    daemon = start_daemon("--data", tmp_path, *NEVER)
    client = daemon.client()
    begin_match(client)
    as_put = client.get("/worlds/w").body
    client.ask("/worlds/w/tick", OPEN_DOOR)
    daemon.kill()

    client = start_daemon("--data", tmp_path).client()
    assert client.get("/worlds/w").body == as_put
    conflict = client.post("/worlds/w/tick", {"epoch": "first", "tick": 42, "time": 2.7})
    assert (conflict.status, conflict.error["tick"]) == (409, 40)
    assert client.ask("/worlds/w/tick", OPEN_DOOR)["reset"] is True
    assert metrics(client)["worlds"] == 1


@pytest.mark.parametrize("ending", ["clean stop", "crash after a checkpoint"])
def test_ticks_are_saved(start_daemon, tmp_path, ending):
    daemon = start_daemon("--data", tmp_path, *(NEVER if ending == "clean stop" else OFTEN))
    client = daemon.client()
    begin_match(client)
    client.ask("/worlds/w/tick", {**OPEN_DOOR, "upsert": [{"id": 7, "position": [1 / 3, 30]}]})
    latest = client.get("/worlds/w").body
    if ending == "clean stop":
        daemon.stop()
    else:
        wait_until(lambda: saved_tick(tmp_path) == 41)
        daemon.kill()
    assert start_daemon("--data", tmp_path).client().get("/worlds/w").body == latest


def test_projectiles_fly_on_after_a_crash_as_if_nothing_had_happened(start_daemon, tmp_path):
    discs = [{"id": name, "position": place, "radius": 0.5}
             for name, place in {"near": [1, 0], "far": [-3, 0], "prey": [0, -30]}.items()]
    shots = [{"id": "bullet", "position": [0, 0], "velocity": [4, 0],
              "projectile": {"pierce": 1, "bounces": 1, "blast": 2}},
             {"id": "rocket", "position": [0, -20], "velocity": [3, 1], "radius": 0.1,
              "projectile": {"homing": {"turn_rate": 70, "range": 9.9}, "lifetime": 99}}]
    daemon = start_daemon("--data", tmp_path, *OFTEN)
    client = daemon.client()
    client.put("/worlds/w", {**ARENA, "entities": discs + shots})
    first = client.ask("/worlds/w/tick", {"time": 1 / 3})["projectiles"]
    assert [event["entity"] for event in first] == ["prey", "near"]
    wait_until(lambda: saved_tick(tmp_path) == 1)
    shutil.copytree(tmp_path / "worlds", tmp_path / "at the crash/worlds")
    expected = client.ask("/worlds/w/tick", {"time": 9})["projectiles"]
    assert [event.get("entity") for event in expected] == [None, "far", "prey"]
    daemon.kill()

    client = start_daemon("--data", tmp_path / "at the crash").client()
    assert client.ask("/worlds/w/tick", {"time": 9})["projectiles"] == expected


def test_a_world_that_has_not_ticked_is_not_written_again(start_daemon, tmp_path):
    stamps = set()
    for first in (True, False):
        daemon = start_daemon("--data", tmp_path, *OFTEN)
        if first:
            begin_match(daemon.client())
        stamps.add((tmp_path / "worlds/w.stored").stat().st_mtime_ns)
        daemon.stop()
    assert stamps == {(tmp_path / "worlds/w.stored").stat().st_mtime_ns}


@pytest.mark.parametrize("change", ["replace", "delete"])
def test_a_restart_never_changes_the_walls(start_daemon, tmp_path, change):
    daemon = start_daemon("--data", tmp_path, *NEVER)
    client = daemon.client()
    begin_match(client)
    if change == "replace":
        client.put("/maps/arena", OTHER_ARENA)
    else:
        client.delete("/maps/arena")
    document = client.get("/worlds/w").body
    daemon.kill()

    for _ in range(2):
        daemon = start_daemon("--data", tmp_path)
        assert walls_around(daemon.client()) == ["door", "north", None, "crate"]
        assert daemon.client().get("/worlds/w").body == document
        daemon.stop()


def test_nor_does_a_new_file_in_the_folder_of_maps(start_daemon, tmp_path):
    flags = ["--maps", tmp_path, "--data", tmp_path / "data"]
    (tmp_path / "arena.json").write_text(json.dumps(ARENA))
    daemon = start_daemon(*flags)
    daemon.client().put("/worlds/w", MATCH)
    daemon.stop()
    (tmp_path / "arena.json").write_text(json.dumps(OTHER_ARENA))

    client = start_daemon(*flags).client()
    client.put("/worlds/new", {"map": "arena"})
    assert walls_around(client) == ["door", "north", None, "crate"]
    assert walls_around(client, "new") == [None, None, None, "door"]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_worlds_still_share_their_map_after_a_restart(start_daemon, tmp_path, is_deleted):
    daemon = start_daemon("--data", tmp_path)
    client = daemon.client()
    client.put("/maps/big", {"walls": [[[x, 0], [x, 1]] for x in range(20_000)]})
    for number in range(10):
        client.put(f"/worlds/{number}", {"map": "big"})
    if is_deleted:
        client.delete("/maps/big")
    daemon.stop()
    [base] = (tmp_path / "bases").iterdir()

    client = start_daemon("--data", tmp_path).client()
    in_memory = metrics(client)["memory_bytes"]
    alone = start_daemon("--data", tmp_path / "alone")
    alone.stop()
    shutil.copy(base, tmp_path / "alone/maps/big.stored")
    one_map = metrics(start_daemon("--data", tmp_path / "alone").client())["memory_bytes"]
    assert one_map <= in_memory < 1.5 * one_map


def test_deleted_and_expired_worlds_stay_gone_and_take_their_bases(start_daemon, tmp_path):
    daemon = start_daemon("--data", tmp_path, *OFTEN)
    client = daemon.client()
    begin_match(client)
    client.put("/worlds/brief", {"map": "arena", "ttl": 0.05})
    client.delete("/maps/arena")
    assert client.delete("/worlds/w").status == 200
    assert not (tmp_path / "worlds/w.stored").exists()
    wait_until(lambda: not list(tmp_path.glob("*/*")))


def test_a_damaged_world_keeps_its_base_for_whoever_mends_it(start_daemon, tmp_path):
    daemon = start_daemon("--data", tmp_path)
    begin_match(daemon.client())
    daemon.client().put("/worlds/sound", {})
    daemon.client().delete("/maps/arena")
    daemon.stop()
    file = tmp_path / "worlds/w.stored"
    whole = file.read_bytes()
    file.write_bytes(whole[:-1])

    daemon = start_daemon("--data", tmp_path, *OFTEN)
    assert [world["name"] for world in daemon.client().get("/worlds").json["worlds"]] == ["sound"]
    daemon.stop()
    assert file.read_bytes() == whole[:-1]

    file.write_bytes(whole)
    assert walls_around(start_daemon("--data", tmp_path).client())[0] == "door"


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_damaged_base_is_mended_from_the_map_and_never_guessed(start_daemon, tmp_path,
                                                                 is_replaced):
    daemon = start_daemon("--data", tmp_path)
    begin_match(daemon.client())
    daemon.client().put("/maps/arena", OTHER_ARENA if is_replaced else ARENA)
    daemon.stop()
    [base] = (tmp_path / "bases").iterdir()
    whole = base.read_bytes()
    base.write_bytes(b"")

    client = start_daemon("--data", tmp_path).client()
    assert client.get("/worlds/w").status == (404 if is_replaced else 200)
    assert base.read_bytes() == (b"" if is_replaced else whole)


def test_on_a_full_disk_ticks_go_on_and_the_failure_is_told(start_daemon, tmp_path):
    daemon = start_daemon("--data", tmp_path, "--checkpoint", 0.2,
                          prefix=["prlimit", "--fsize=50000"])
    client = daemon.client()
    crowd = [{"id": number, "position": [number, 0]} for number in range(5000)]
    client.put("/worlds/w", {})
    assert client.put("/worlds/w", {"entities": crowd}).error["code"] == "storage"
    client.ask("/worlds/w/tick", {"upsert": crowd})
    wait_until(lambda: events(daemon, "checkpoint_failed"))
    assert saved_tick(tmp_path) == 0

    client.ask("/worlds/w/tick", {"remove": list(range(5000))})
    wait_until(lambda: saved_tick(tmp_path) == 2)

    client.ask("/worlds/w/tick", {"upsert": crowd})
    daemon.stopped = True
    daemon.process.send_signal(signal.SIGTERM)
    assert daemon.process.wait(TIMEOUT) == 1
    assert "1 of 1 worlds were not saved" in events(daemon, "checkpoint_failed")[-1]["message"]
    assert not events(daemon, "stopped")


def test_the_log_says_when_a_stop_has_saved_everything(start_daemon, tmp_path):
    daemon = start_daemon("--data", tmp_path, *NEVER)
    begin_match(daemon.client())
    daemon.stop()
    assert [entry["worlds"] for entry in events(daemon, "stopped")] == [1]


@pytest.mark.concurrent
def test_a_checkpoint_never_undoes_a_put_or_a_delete(start_daemon, tmp_path):
    daemon = start_daemon("--data", tmp_path, *OFTEN)
    crowd = [{"id": number, "position": [number, 0]} for number in range(300)]

    def churn(name):
        client, path = daemon.client(), f"/worlds/{name}"
        for round_ in range(40):
            client.put("/maps/arena", [ARENA, OTHER_ARENA][round_ % 2])
            client.put(path, {"map": "arena", "tick": 1000 * round_, "entities": crowd})
            for _ in range(5):
                client.ask(f"{path}/tick", {})
                assert saved_tick(tmp_path, name) >= 1000 * round_
            if round_ % 2:
                assert client.delete(path).status == 200
                client.put("/worlds/passing", {})
                assert not (tmp_path / f"worlds/{name}.stored").exists()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(churn, "abcd"))


def test_format_1_stays_readable(start_daemon, tmp_path):
    shutil.copytree(ROOT / "tests/daemon/format-1", tmp_path, dirs_exist_ok=True)
    client = start_daemon("--data", tmp_path).client()
    assert walls_around(client, "Match-1") == [None, "north", None, "crate"]

    begin_match(client, "fresh")
    client.ask("/worlds/fresh/tick", OPEN_DOOR)
    assert client.get("/worlds/Match-1").body == client.get("/worlds/fresh").body
