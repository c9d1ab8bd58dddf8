"""The --data folder: what was acknowledged survives, and what is damaged is left alone."""

import contextlib
import itertools
import os
import random
import re
import shutil
import subprocess
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

import pytest

from harness import ROOT
from wire import events, run, wait_until, without_sanitizer

EVERY_KIND = {"walls": [
    [[0.1, 1e-300], [1 / 3, -1e15]],
    {"id": 'door "é"\n', "type": "box", "center": [5, 5], "size": [2, 1], "angle": 30,
     "open": True, "blocks": ["sight", "shots"]},
    {"id": 2**53, "type": "polyline", "points": [[0, 0], [1, 1], [2, 0]], "one_way": True},
    {"id": "", "type": "circle", "center": [9, 9], "radius": 0.7, "restitution": 0.5},
    {"id": "4", "type": "capsule", "a": [0, 7], "b": [3, 7], "radius": 1, "blocks": []},
    {"type": "polygon", "points": [[20, 0], [30, 0], [30, 10], [20, 10]],
     "holes": [[[22, 2], [24, 2], [24, 4]]]},
    {"type": "point", "at": [-4, 4]},
]}


def numbered(version, count=1):
    return {"walls": [[[version, y], [version + 1, y]] for y in range(count)]}


def version_of(client, name):
    reply = client.get(f"/maps/{name}")
    return None if reply.status == 404 else reply.json["walls"][0]["a"][0]


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def record(contents, form=1):
    return b"sightline %d %d %08x\n" % (form, len(contents), zlib.crc32(contents)) + contents


def test_without_data_nothing_claims_to_be_stored(client):
    assert client.put("/maps/fleeting", numbered(1)).json["stored"] is False


def test_maps_come_back_to_the_byte(start_daemon, tmp_path):
    folder = tmp_path / "not yet" / "thère"
    maps = {"all": EVERY_KIND, "All": numbered(1), "Z" * 64: numbered(2), "a.stored": numbered(3),
            "empty": {"walls": []}, "grid": {"grid": {"rows": ["###.", "#.#.", "##.#"]}}}
    daemon = start_daemon("--data", folder)
    client = daemon.client()
    for name, document in [("all", numbered(0)), ("gone", numbered(0)), *maps.items()]:
        assert client.put(f"/maps/{name}", document).json["stored"] is True
    assert client.delete("/maps/gone").status == 200
    assert client.put("/maps/all", {"walls": [7]}).status == 400
    paths = ["/maps", *(f"/maps/{name}" for name in maps)]
    before = [client.get(path).body for path in paths]
    daemon.kill()

    client = start_daemon("--data", folder).client()
    assert [client.get(path).body for path in paths] == before
    assert len({name.lower() for name in files_in(folder)}) == len(maps)


def test_loading_is_not_bound_by_the_limits_of_one_request(start_daemon, tmp_path):
    flags = ["--data", tmp_path, "--max-request-memory", "1M", "--max-body", "1K", "--max-work", 1]
    daemon = start_daemon("--data", tmp_path)
    bricks = {"grid": {"rows": ["#" * 200] * 200}, "merge": False}
    assert daemon.client().put("/maps/bricks", bricks).status == 201
    daemon.stop()
    assert start_daemon(*flags).client().get("/maps").json["maps"][0]["walls"] == 40_000


def test_format_1_stays_readable(start_daemon, tmp_path):
    shutil.copytree(ROOT / "tests/daemon/format-1", tmp_path, dirs_exist_ok=True)
    daemon = start_daemon("--data", tmp_path)
    client = daemon.client()
    assert not events(daemon, "file_not_loaded")
    client.put("/maps/fresh", EVERY_KIND)
    assert client.get("/maps/Every-kind").body == client.get("/maps/fresh").body


@pytest.fixture
def strace():
    """The start of a command that runs a daemon under strace."""
    if not shutil.which("strace") or subprocess.call(["strace", "-o", os.devnull, "true"]):
        pytest.skip("needs strace, and leave to use it")
    return ["strace", "-D", "-fy"]


@without_sanitizer
def test_the_disk_has_it_before_the_client_hears(start_daemon, tmp_path, strace):
    calls = "trace=fsync,sendmsg,sendto,/^renameat"
    daemon = start_daemon("--data", tmp_path / "data",
                          prefix=[*strace, "-e", calls, "-o", tmp_path / "trace"])
    client = daemon.client()
    client.put("/maps/a", numbered(1))
    client.delete("/maps/a")
    client.get("/healthz")
    assert re.search(r"fsync\S+/a\.partial>.*renameat.*fsync\S+/maps>.*HTTP/1.1 201"
                     r".*fsync\S+/maps>.*HTTP/1.1 200", (tmp_path / "trace").read_text(), re.S)


@without_sanitizer
def test_no_signal_interrupts_a_write(start_daemon, tmp_path, strace):
    """On SMB and FUSE file systems, the long lane's timer would make it fail with EINTR."""
    slow_syncs = ["-e", "trace=fsync", "--inject=fsync:delay_exit=3000"]
    daemon = start_daemon("--data", tmp_path / "data",
                          prefix=[*strace, *slow_syncs, "-o", tmp_path / "trace"])
    client = daemon.client()

    def write_and_get_signal_afterwards():
        start = len((tmp_path / "trace").read_text())
        client.put("/maps/a", numbered(start))
        trace = (tmp_path / "trace").read_text()[start:]
        thread, during, after = re.search(r"(\d+) +fsync\S+/a\.partial>(.*)fsync\S+/maps>(.*)",
                                          trace, re.S).groups()
        signal = rf"{thread} +--- SIGURG"
        assert not re.search(signal, during)
        return re.search(signal, after)

    # Until the long lane's threads have started, a write goes to a lane without a timer.
    wait_until(write_and_get_signal_afterwards)


def failing(strace, folder, *calls):
    """Makes these system calls fail on the folder. tests/daemon/test_disk_faults.c tries all."""
    faults = [f"--inject={call}:error=EIO" for call in calls]
    return [*strace, "-o", os.devnull, "-P", folder, *faults]


@without_sanitizer
def test_a_change_whose_folder_cannot_be_synced_is_undone(start_daemon, tmp_path, strace):
    daemon = start_daemon("--data", tmp_path)
    for name in "ab":
        daemon.client().put(f"/maps/{name}", numbered(1))
    daemon.stop()
    (tmp_path / "maps/d.stored").write_bytes(record(b"[]", form=3))
    before = files_in(tmp_path)

    daemon = start_daemon("--data", tmp_path, prefix=failing(strace, tmp_path / "maps", "fsync"))
    client = daemon.client()
    replies = [client.delete("/maps/a"), *(client.put(f"/maps/{n}", numbered(2)) for n in "bcd")]
    assert [reply.error["code"] for reply in replies] == ["storage"] * 4
    assert [version_of(client, name) for name in "abcd"] == [1, 1, None, None]
    daemon.kill()
    assert files_in(tmp_path) == before


@without_sanitizer
def test_a_change_that_cannot_be_undone_stands_and_says_so(start_daemon, tmp_path, strace):
    daemon = start_daemon("--data", tmp_path)
    daemon.client().put("/maps/a", numbered(1))
    daemon.stop()

    daemon = start_daemon("--data", tmp_path, "--checkpoint", 0.05,
                          prefix=failing(strace, tmp_path / "maps", "fsync", "linkat"))
    reply = daemon.client().put("/maps/a", numbered(2))
    assert (reply.status, reply.json["stored"]) == (200, False)
    assert version_of(daemon.client(), "a") == 2
    assert events(daemon, "change_not_synced")
    wait_until(lambda: events(daemon, "checkpoint_failed"))
    daemon.kill()
    assert version_of(start_daemon("--data", tmp_path).client(), "a") == 2


def test_a_file_larger_than_the_memory_is_not_read(start_daemon, tmp_path):
    (tmp_path / "maps").mkdir()
    with (tmp_path / "maps/huge.stored").open("wb") as file:
        file.truncate(1 << 30)
    daemon = start_daemon("--data", tmp_path, "--max-memory", "64M")
    [report] = events(daemon, "file_not_loaded")
    assert "memory" in report["message"]


@pytest.mark.parametrize("damage, message", [
    (lambda file: b"", "does not begin"),
    (lambda file: bytes(len(file)), "does not begin"),
    (lambda file: file[:-5], "should hold"),
    (lambda file: file + b"\n", "should hold"),
    (lambda file: file.replace(b"[7,", b"[6,"), "checksum"),
    (lambda file: record(b"[]", form=3), "format 3"),
    (lambda file: record(b'[{"type": "blob"}]'), "type"),
], ids=["empty", "zeroed", "cut", "longer", "changed", "newer", "unreadable"])
def test_a_damaged_file_is_reported_and_kept(start_daemon, tmp_path, damage, message):
    daemon = start_daemon("--data", tmp_path)
    for name in "abc":
        daemon.client().put(f"/maps/{name}", numbered(7))
    daemon.stop()
    victim = tmp_path / "maps/b.stored"
    victim.write_bytes(damaged := damage(victim.read_bytes()))

    daemon = start_daemon("--data", tmp_path)
    client = daemon.client()
    [report] = events(daemon, "file_not_loaded")
    assert report["file"] == str(victim) and message in report["message"]
    assert [version_of(client, name) for name in "abc"] == [7, None, 7]
    assert client.delete("/maps/b").status == 404
    assert victim.read_bytes() == damaged

    assert client.put("/maps/b", numbered(8)).status == 201
    assert [path.read_bytes() for path in tmp_path.glob("maps/b.damaged-*")] == [damaged]


def test_half_written_files_are_cleared_and_strangers_are_not(start_daemon, tmp_path):
    (tmp_path / "maps").mkdir()
    for name in ["a.partial", "a.undo", "notes.txt", "+.stored", "Capital.stored"]:
        (tmp_path / "maps" / name).write_text("sightline 1")
    assert start_daemon("--data", tmp_path).client().get("/maps").json == {"maps": []}
    assert sorted(files_in(tmp_path / "maps")) == ["+.stored", "Capital.stored", "notes.txt"]


def test_a_full_disk_keeps_the_old_version(start_daemon, tmp_path):
    # A limit on a file's size fails a write part of the way through, as a full disk does.
    daemon = start_daemon("--data", tmp_path, prefix=["prlimit", "--fsize=20000"])
    client = daemon.client()
    client.put("/maps/a", numbered(1))
    before = files_in(tmp_path)
    for name in "ab":
        reply = client.put(f"/maps/{name}", numbered(2, count=2000))
        assert (reply.status, reply.error["code"]) == (500, "storage")
    assert [version_of(client, name) for name in "ab"] == [1, None]
    assert files_in(tmp_path) == before
    assert len(events(daemon, "storage_failed")) == 2
    assert client.put("/maps/a", numbered(3)).status == 200


def test_two_daemons_cannot_share_a_folder(start_daemon, tmp_path):
    start_daemon("--data", tmp_path)
    result = run("--port", 0, "--data", tmp_path / "maps" / "..")
    assert result.returncode == 1
    assert "another daemon is using it" in result.stderr


def test_a_folder_that_cannot_be_used_stops_the_start(tmp_path):
    (tmp_path / "file").touch()
    result = run("--port", 0, "--data", tmp_path / "file")
    assert result.returncode == 1
    assert "cannot use --data" in result.stderr


def test_the_read_only_folder_wins_a_name_and_is_not_copied(start_daemon, tmp_path):
    daemon = start_daemon("--data", tmp_path / "data")
    daemon.client().put("/maps/a", numbered(1))
    daemon.stop()
    before = files_in(tmp_path / "data")
    (tmp_path / "a.json").write_text('{"walls": [[[2, 0], [3, 0]]]}')

    daemon = start_daemon("--data", tmp_path / "data", "--maps", tmp_path)
    assert version_of(daemon.client(), "a") == 2
    assert "read-only" in events(daemon, "file_not_loaded")[0]["message"]
    assert files_in(tmp_path / "data") == before


class MapWriter:
    """Replaces and deletes one name until the daemon dies, and knows what may have survived."""

    def __init__(self, path):
        self.path = path
        self.versions = itertools.count(1)
        self.possible = {None}
        self.acknowledged = 0

    def put(self, client, version):
        assert client.put(self.path, numbered(version, 300)).status in (200, 201)

    def between_writes(self, client):
        pass

    def version_in(self, client):
        walls = client.get(self.path).json["walls"]
        assert len(walls) == 300
        return walls[0]["a"][0]

    def write_until_cut_off(self, client):
        with contextlib.suppress(OSError, HTTPException):
            for version in self.versions:
                outcome = None if version % 5 == 0 else version
                self.possible.add(outcome)
                if outcome is None:
                    assert client.delete(self.path).status in (200, 404)
                else:
                    self.put(client, version)
                self.possible = {outcome}
                self.acknowledged += 1
                self.between_writes(client)

    def check(self, client):
        found = None if client.get(self.path).status == 404 else self.version_in(client)
        assert found in self.possible
        self.possible = {found}


class WorldWriter(MapWriter):
    """Each version is a world on a new map of the same name, and ticks for the checkpoints."""

    def put(self, client, version):
        name = self.path.replace("/", "-")
        client.put(f"/maps/{name}", numbered(version, 300))
        assert client.put(self.path, {"map": name, "epoch": version}).status in (200, 201)

    def between_writes(self, client):
        for _ in range(3):
            client.post(f"{self.path}/tick", {})

    def version_in(self, client):
        nearest = client.ask(f"{self.path}/nearest", {"point": [0, 0], "of": "walls"})["nearest"]
        assert nearest[0]["distance"] == client.get(self.path).json["epoch"]
        return nearest[0]["distance"]


@pytest.mark.concurrent
@pytest.mark.parametrize("rounds", [8, pytest.param(200, marks=pytest.mark.slow)])
def test_kill_9_loses_nothing_acknowledged(start_daemon, tmp_path, rounds):
    rng = random.Random(rounds)
    writers = [MapWriter("/maps/a"), MapWriter("/maps/b"),
               WorldWriter("/worlds/a"), WorldWriter("/worlds/b")]
    for _ in range(rounds):
        daemon = start_daemon("--data", tmp_path, "--checkpoint", 0.01)
        assert not events(daemon, "file_not_loaded")
        for writer in writers:
            writer.check(daemon.client())
        with ThreadPoolExecutor(len(writers)) as pool:
            running = [pool.submit(each.write_until_cut_off, daemon.client()) for each in writers]
            time.sleep(rng.uniform(0.02, 0.15))
            wait_until(lambda: all(writer.acknowledged for writer in writers))
            daemon.process.kill()
        daemon.kill()
        for writer in running:
            writer.result()
    assert all(writer.acknowledged for writer in writers)
