"""A door drawn in a level editor is opened and shut by its name, in one world alone."""

import shutil

import pytest

from level_harness import LEVELS, run_import, upload

# The file, its rules, the door's id, and a line of sight that crosses that door and nothing else.
DOORS = [
    ("keep.tmx", ["class:Door"], "porte d'entrée", [90, 10], [110, 10]),
    ("keep.tmj", ["class:Door"], "porte d'entrée", [90, 10], [110, 10]),
    ("caves.ldtk", ["value:rock", "class:Door"], "gate", [-23, 4], [-17, 4]),
    ("inn.dd2vtt", [], "door-0", [2.5, 2], [2.5, 0]),
]


def by_upload(start_daemon, _folder, path, rules):
    client = start_daemon().client()
    assert upload(client, path.read_bytes(), *rules).status == 201
    return client


def by_import(start_daemon, _folder, path, rules):
    client = start_daemon().client()
    assert upload(client, run_import(path, *rules).output).status == 201
    return client


def by_folder(start_daemon, folder, path, rules):
    shutil.copy(path, folder / f"level{path.suffix}")
    (folder / "level.rules").write_text("".join(f"solid = {rule}\n" for rule in rules))
    return start_daemon("--maps", folder).client()


@pytest.mark.parametrize("way_in", [by_upload, by_import, by_folder])
@pytest.mark.parametrize("file, rules, door, eye, target", DOORS)
def test_a_door_opens_by_its_id(start_daemon, tmp_path, way_in, file, rules, door, eye, target):
    client = way_in(start_daemon, tmp_path, LEVELS / file, rules)
    for name in "ours", "theirs":
        assert client.put(f"/worlds/{name}", {"map": "level"}).status == 201

    def blocker(scene):
        return client.ask(f"{scene}/visible", {"observer": eye, "target": target}).get("blocked_by")

    assert blocker("/worlds/ours") == door
    client.ask("/worlds/ours/tick", {"upsert_walls": [{"id": door, "open": True}]})
    assert blocker("/worlds/ours") is None
    assert blocker("/worlds/theirs") == blocker("/maps/level") == door
    client.ask("/worlds/ours/tick", {"upsert_walls": [{"id": door, "open": False}]})
    assert blocker("/worlds/ours") == door
