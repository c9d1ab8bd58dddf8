"""Level files in the playground: dropped, opened, read again, and kept from tab to tab."""

import json
import re

import pytest

from browser import eventually
from page import MARKUP, PLAYER, run_curl

TILED = json.dumps({
    "type": "map", "orientation": "orthogonal", "width": 10, "height": 10, "tilewidth": 10,
    "tileheight": 10, "tilesets": [],
    "layers": [{"type": "objectgroup", "name": "My stuff", "objects": [
        {"id": 1, "name": MARKUP, "x": 48, "y": 0, "width": 4, "height": 100}]}]})


def level_of(name):
    return json.dumps({"walls": [{"id": name, "type": "segment", "a": [0, -5], "b": [0, 5]}]})


def test_a_level_is_dropped_in_shown_as_text_and_never_stored(page, start_daemon):
    served = start_daemon()
    page.url = served.url
    client = served.client()
    page.open("nearest")
    page.drop(MARKUP + ".tmj", TILED)
    page.shows(f"^{re.escape(MARKUP)}.tmj: .*My stuff", "#level-report")
    assert not re.search("--solid|solid=", page.shows("under Solid", "#level-report").string)
    page.type("#level-rules", "layer:My stuff;blocks=sight, motion\n")
    page.shows(": 1 wall", "#level-report")
    page.shows(re.escape(f"Nearest is “{MARKUP}”"))
    page.shows("onerror", "#reply")
    assert run_curl(page.copied())["nearest"][0]["id"] == MARKUP
    assert page.texts("main img") == []
    assert client.get("/maps").json == {"maps": []}
    assert not re.search(r'route="(map|world|tick)"', client.get("/metrics").body.decode())


@pytest.mark.slow
def test_advice_on_choosing_a_level_names_the_field(page):
    levels = [{"identifier": name, "iid": name, "uid": uid, "worldX": -1, "worldY": -1,
               "pxWid": 16, "pxHei": 16, "layerInstances": []}
              for uid, name in enumerate(["Cave", "Town"])]
    page.open("sight")
    page.drop("game.ldtk", json.dumps({
        "jsonVersion": "1.5.3", "worldLayout": "LinearHorizontal", "levels": levels,
        "defs": {"layers": [], "tilesets": [], "entities": []}}))
    page.shows("; set Level to one of .*Cave.*Town", "#level-report")


@pytest.mark.slow
def test_the_level_dropped_last_stays_though_an_earlier_one_is_slow(page):
    page.open("nearest")
    page.watch_calls("""if ((await options.body.text?.())?.includes("slow")) {
                          await new Promise((done) => (window.release = done));
                        }""")
    page.drop("slow.json", level_of("slow"))
    eventually(lambda: page.run("return Boolean(window.release)"))
    page.drop("last.json", level_of("last"))
    page.shows("Nearest is “last”")
    page.run("release()")
    page.hover((100, 100))
    eventually(lambda: page.panel("#request")["point"] == pytest.approx([100, 100], abs=2))
    assert page.text("#level-report") == "last.json: 1 wall."
    assert "“last”" in page.text("#verdict")


@pytest.mark.slow
def test_a_bad_file_is_explained_and_the_scene_stays(page, tmp_path):
    (tmp_path / "notes.json").write_text('{"walls": [}')
    page.open("sight")
    page.pick(tmp_path / "notes.json")
    page.shows(r"^notes.json: .*line 1", "#level-report")
    page.drag(PLAYER, (357, 239))
    page.shows("“tree”")


def test_reading_again_a_file_that_was_saved_again_says_so(page, tmp_path):
    file = tmp_path / "keep.json"
    file.write_text(level_of("old"))
    page.open("nearest")
    page.pick(file)
    page.shows("Nearest is “old”")
    file.write_text(level_of("much newer"))
    page.press("Read again")
    page.shows("^keep.json: 1 wall.\nThe file has changed since it was opened", "#level-report")
    page.pick(file)
    page.shows("Nearest is “much newer”")
    assert page.text("#level-report") == "keep.json: 1 wall."


def test_a_level_goes_from_tab_to_tab_until_it_is_closed(page):
    page.open("nearest")
    page.drop("first one.json", level_of("first"))
    page.shows("Nearest is “first”")
    page.press("Inspector")
    page.shows('"id": "first"', "#request")
    assert page.text("[name='Look at'] :checked") == "first one.json"

    page.drop("second.json", level_of("second"))
    page.shows('"id": "second"', "#request")
    page.set("Look at", "/files/first%20one.json")
    page.shows('"id": "first"', "#request")
    page.shows("^first one.json", "#level-report")

    page.press("Nearest point")
    page.shows("Nearest is “first”")
    page.press("Close")
    page.shows("Nearest is “pond”")
    assert not page.is_visible("#level")
