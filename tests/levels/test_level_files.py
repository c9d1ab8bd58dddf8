"""Level files as people save and keep them: encodings, references, the command and the folder."""

import gzip
import json
import os
import shutil
import subprocess

import pytest

from level_harness import (LEVELS, boxes, load, object_layer, properties, refusal, run_import,
                           tile_layer, tmx, upload)
from harness import BINARY, TIMEOUT

SAMPLES = ["keep.tmx", "keep.tmj", "endless.tmx", "caves.ldtk", "inn.dd2vtt", "yard.map"]
KEEP = (LEVELS / "keep.tmx").read_text(encoding="utf-8")


def external(source, layer="Ground"):
    return tmx(f'<tileset firstgid="1" source="{source}"/>' + tile_layer([[1, 0, 2]], layer))


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding)
    return path


@pytest.fixture
def stone(tmp_path):
    """A tileset whose first tile collides."""
    tile = f'<tile id="0">{properties(collides="true")}</tile>'
    return write(tmp_path / "été 1" / "STONE.TSX",
                 f'<tileset tilewidth="16" tileheight="16">{tile}</tileset>', "utf-16")


@pytest.mark.parametrize("name", SAMPLES)
def test_upload_import_and_folder_agree(start_daemon, tmp_path, name):
    shutil.copy(LEVELS / name, tmp_path / f"Kept.{name.split('.')[1].upper()}")
    client = start_daemon("--maps", tmp_path).client()
    walls = load(client, (LEVELS / name).read_bytes()).walls
    assert walls == client.get("/maps/Kept").json["walls"]
    assert walls == load(client, run_import(LEVELS / name).output).walls


@pytest.mark.parametrize("name", SAMPLES)
def test_every_way_of_saving_gives_the_same_map(client, name):
    text = (LEVELS / name).read_text(encoding="utf-8")
    clean = load(client, text)
    for mark in ("", "\ufeff", "\r\n "):
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            assert load(client, (mark + text.replace("\n", "\r\n")).encode(encoding)) == clean


def test_utf16_keeps_names_beyond_the_basic_plane(client):
    body = KEEP.replace("porte", "\U0001F6AA\u6249").replace("UTF-8", "UTF-16").encode("utf-16")
    assert load(client, body).walls[1]["id"] == "\U0001F6AA\u6249 d'entrée"


def test_an_import_redirected_by_powershell_can_be_uploaded(client):
    imported = run_import(LEVELS / "keep.tmx")
    assert load(client, imported.output.decode().encode("utf-16")).walls == load(client, KEEP).walls


@pytest.mark.parametrize("body, words", [
    (KEEP.encode("cp1252"), "save the file as UTF-8"),
    ((LEVELS / "keep.tmj").read_text(encoding="utf-8").encode("cp1252"), "as UTF-8"),
    (KEEP.encode("utf-32"), "save it as UTF-8"),
    (KEEP.encode("utf-16")[:-1], "save it as UTF-8"),
    (gzip.compress(KEEP.encode(), mtime=0), "unpack it"),
    ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ('<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><map class="&b;"/>', "entities"),
    (tmx("<group>" * 1000 + "</group>" * 1000), "nested deeper"),
    ('{"tilesets": ' + "[" * 1000 + "]" * 1000 + "}", "nested deeper"),
], ids=lambda value: str(value)[-20:])
def test_a_refused_upload_names_the_cause_and_leaves_the_map(client, body, words):
    before = load(client, KEEP).walls
    assert words in refusal(client, body)
    assert client.get("/maps/level").json["walls"] == before


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_cut_short_is_refused(client, name):
    whole = (LEVELS / name).read_bytes().strip()
    for length in range(0, len(whole), 1 + len(whole) // 60):
        assert upload(client, whole[:length]).status == 400, length


def test_the_doctype_of_old_maps_is_harmless(client):
    old = KEEP.replace("<map ", '<!DOCTYPE map SYSTEM "map.dtd">\n<map ')
    assert load(client, old) == load(client, KEEP)


@pytest.mark.parametrize("source", ["../été 1/STONE.TSX", "..\\été 1\\STONE.TSX", None])
def test_import_follows_references(tmp_path, stone, source):
    path = write(tmp_path / "my maps" / "a.tmx", external(source or stone))
    assert boxes(run_import(path).walls) == [(0, 0, 16, 16)]


def test_an_upload_never_reads_the_disk(client, stone):
    for rules in ([], ["property:collides"], ["layer:Ground", "refine"]):
        message = refusal(client, external(stone), *rules)
        assert "STONE.TSX" in message and "sightline import" in message


def test_a_file_that_the_rule_does_not_need_may_be_missing(client, tmp_path):
    body = external("gone.tsx").replace("</map>", object_layer(
        '<object template="gone.tx"/>', "Props") + "</map>")
    assert len(load(client, body, "layer:Ground").walls) == 2
    path = write(tmp_path / "a.tmx", body)
    assert len(run_import(path, "layer:Ground").walls) == 2
    assert 'template "gone.tx" is needed' in run_import(path, "layer:Props").error
    assert f'"{tmp_path}/gone.tsx" there is no such file' in run_import(path, "shapes").error


def test_a_collision_layer_does_without_its_tileset_but_warns(client):
    loaded = load(client, external("gone.tsx", "Collision"))
    assert len(loaded.walls) == 2 and '"gone.tsx" was not read' in loaded.warnings


def test_a_bad_referenced_file_is_named(tmp_path):
    path = write(tmp_path / "a.tmx", external("b.tsx"))
    os.mkfifo(tmp_path / "b.tsx")
    assert "not a regular file" in run_import(path).error
    (tmp_path / "b.tsx").unlink()
    for content, words in [("<tileset>\n<", "bad XML at line 2"), ("{}", "a tileset must have"),
                           ("GIF89a", "this is neither")]:
        write(tmp_path / "b.tsx", content)
        assert f'file "b.tsx": {words}' in run_import(path).error


def test_a_template_has_its_own_tileset_and_is_overridden_field_by_field(tmp_path, stone):
    write(tmp_path / "parts" / "block.tj", {
        "tileset": {"firstgid": 5, "source": "../été 1/STONE.TSX"},
        "object": {"gid": 5, "name": "block", "width": 8, "height": 4, "rotation": 90}})
    instances = [{"x": 10}, {"x": 50, "width": 2, "rotation": 0, "name": "small"},
                 {"x": 90, "properties": [{"name": "collides", "value": False}]}]
    path = write(tmp_path / "a.json", {
        "tilewidth": 16, "tileheight": 16, "tilesets": [{"firstgid": 1, "source": "gone.tsx"}],
        "layers": [{"type": "objectgroup", "objects": [
            {"template": "parts/block.tj", **instance} for instance in instances]}]})
    walls = run_import(path).walls
    assert boxes(walls) == [(10, 0, 14, 8), (50, -4, 52, 0)]
    assert [wall["id"] for wall in walls] == ["block", "small"]


def test_each_file_in_the_folder_has_its_own_rules(start_daemon, tmp_path, stone):
    write(tmp_path / "plain.tmx", external("été 1/STONE.TSX"))
    write(tmp_path / "ruled.tmx", external("été 1/STONE.TSX"))
    write(tmp_path / "ruled.rules", '# Only grass.\r\nsolid = "layer:Ground"\r\n--solid value:2',
          "utf-16")
    shutil.copy(LEVELS / "caves.ldtk", tmp_path)
    write(tmp_path / "caves.rules", "level=East\n")
    write(tmp_path / "tiles.json", {"tilewidth": 16, "tilecount": 1, "grid": {}})
    write(tmp_path / "sprites.xml", "<tileset/>")
    write(tmp_path / "notes.txt", "not a map")
    client = start_daemon("--maps", tmp_path).client()
    found = {m["name"]: m["bounds"]["min"] for m in client.get("/maps").json["maps"]}
    assert found == {"plain": [0, 0], "ruled": [32, 0], "caves": [0, 8]}

    assert len(run_import(tmp_path / "ruled.tmx").walls) == 1
    assert len(run_import(tmp_path / "ruled.tmx", flags=["--solid=layer:Ground"]).walls) == 2
    write(tmp_path / "ruled.rules", "\nlayer:Ground")
    assert 'ruled.rules": line 2 must be' in run_import(tmp_path / "ruled.tmx").error


@pytest.mark.parametrize("name, rules, level, words", [
    ("keep.tmx", [], "West", "only an LDtk project"),
    ("yard.map", ["shapes"], None, "leave the solid rules out"),
    ("absent.tmx", [], None, "absent.tmx: cannot be read: there is no such file"),
])
def test_import_refuses_what_does_not_apply(name, rules, level, words):
    assert words in run_import(LEVELS / name, *rules, level=level).error


def test_an_empty_file_is_called_that(tmp_path):
    assert "the file is empty" in run_import(write(tmp_path / "a.tmx", "")).error


@pytest.mark.parametrize("flags", [["--solid"], ["--solids=x"], ["second.tmx"]])
def test_import_refuses_bad_arguments(flags):
    imported = run_import(LEVELS / "keep.tmx", flags=flags)
    assert imported.status == 2 and flags[0] in imported.messages and not imported.output


def test_import_has_help_and_reports_a_full_disk():
    assert b"layer:NAME" in run_import("--help").output
    with open("/dev/full", "wb") as full:
        done = subprocess.run([BINARY, "import", LEVELS / "yard.map"], stdout=full,
                              stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"cannot write" in done.stderr


def large_tiled_json():
    layer = {"name": "Collision", "type": "tilelayer", "width": 4096, "height": 4096, "data": "?"}
    cells = "[" + "1," * (4096 * 4096 - 1) + "1]"
    return json.dumps({"tilewidth": 1, "tileheight": 1, "layers": [layer]}).replace('"?"', cells)


def large_tmx():
    return tmx(tile_layer([[",".join("1" * 4096)]] * 4096, "Collision")).replace(
        'width="1"', 'width="4096"')


def large_ldtk():
    art = '{"px": [0, 0], "src": [16, 16], "f": 0, "t": 7, "d": [1, 2], "a": 1},' * 500_000
    return (LEVELS / "caves.ldtk").read_text().replace('Tiles": [', 'Tiles": [' + art, 1)


def large_object_layer():
    marker = {"id": 1, "name": "", "type": "Tree", "x": 1, "y": 1, "rotation": 0, "point": True}
    objects = [{"width": 1, "height": 1}] + [marker] * 400_000
    layer = {"name": "Collision", "type": "objectgroup", "objects": objects}
    return json.dumps({"tilewidth": 1, "tileheight": 1, "layers": [layer]})


@pytest.mark.parametrize("make", [large_tiled_json, large_tmx, large_ldtk, large_object_layer])
def test_a_32_mib_file_loads(client, make):
    body = make()
    assert len(body) >= 32 << 20 and len(load(client, body).walls) == 1


@pytest.mark.parametrize("text", ["", "keep.tmx", "# Notes"])
def test_what_is_no_level_at_all_is_told_the_formats(client, tmp_path, text):
    error = upload(client, text.encode()).error
    assert error["code"] == "syntax" and "--data-binary @FILE" in error["message"]
    write(tmp_path / "notes.tmx", text + "\n")
    message = run_import(tmp_path / "notes.tmx").error
    assert "nor a Tiled, LDtk" in message and "curl" not in message


def test_a_file_that_cannot_name_a_map_is_to_be_renamed(tmp_path):
    write(tmp_path / "été 1.TMX", KEEP)
    command = [BINARY, "--port", "0", "--maps", tmp_path]
    run = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert run.returncode == 1
    assert "été 1.TMX: a map is named for its file, so rename it" in run.stderr
