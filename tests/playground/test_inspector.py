"""The inspector, in a real browser, on the maps and worlds of a real daemon."""

import re

import pytest

from browser import eventually
from page import MARKUP


def test_the_inspector_draws_a_stored_map_with_pan_and_zoom(page, client):
    client.put("/maps/inspected", {"walls": [
        {"id": MARKUP, "type": "box", "min": [4.8, 0], "max": [5.2, 8]}, [[0, 10], [10, 10]]]})
    page.open("inspect")
    eventually(lambda: "/maps/inspected" in page.texts("select option"))
    page.set("Look at", "/maps/inspected")
    page.shows("^POST /maps/inspected/visible", "#request")
    assert eventually(page.findings) == [("target", f"Hidden behind wall “{MARKUP}”")]
    assert page.colour_at((5, 1))[3] == 255
    page.drag((6.25, 5), (2, 2))
    page.shows("“eye” sees 1 of 1")

    def width():
        first, last = page.view()
        return last[0] - first[0]

    left, whole = page.view()[0][0], width()
    page.drag((8, 2), (9, 2))
    assert page.view()[0][0] == pytest.approx(left - 1, abs=0.1)
    page.scroll((5, 5), -400)
    eventually(width, lambda now: now < 0.6 * whole)
    page.press("Fit")
    assert width() == pytest.approx(whole, abs=0.1)


def test_the_inspector_says_why_the_guard_of_a_live_world_cannot_see(page, client):
    client.put("/maps/inspected-hall", {"walls": [
        {"id": "door", "type": "segment", "a": [5, -2], "b": [5, 2]},
        {"id": "rubble", "type": "segment", "a": [2, 1], "b": [2, 4]}]})
    client.put("/worlds/inspected-heist", {
        "map": "inspected-hall", "remove_walls": ["rubble"], "entities": [
            {"id": MARKUP, "position": [8, 0]},
            {"id": "guard", "position": [0, 0], "fov": 120, "range": 10,
             "watch": {"exclude_teams": ["staff"]}},
            {"id": 1, "position": [-3, 0]},
            {"id": "1", "position": [12, 6]},
            {"id": "cook", "position": [4, 4], "team": "staff"}]})
    page.open("inspect/worlds/inspected-heist", playing=True)
    page.shows("^“guard” sees 0 of 4 · tick 0")
    eventually(lambda: page.texts("#findings-list li") == [
        f"{MARKUP}Hidden behind wall “door”",
        "1Outside the cone: 180° off, past 60°",
        "1Out of range: 13.4 away, past 10",
        "cookIn sight, but left out by the filter in its watch"])
    assert page.texts("main img") == []
    assert page.colour_at((2, 3.9))[3] < 255, "the rubble is gone"

    client.ask("/worlds/inspected-heist/tick", {"upsert_walls": [{"id": "door", "open": True}]})
    page.shows("^“guard” sees 1 of 4 · tick 1")
    before = client.get("/worlds/inspected-heist").body
    page.hover((5, -1.5))
    page.shows("wall “door”, open", "#readout")
    page.set("Target", '"1"')
    page.shows("“guard” → “1”: Out of range")
    page.set("Target", "1")
    page.shows("“guard” → entity 1: Outside the cone")
    page.click((-3, 0))
    page.shows("^entity 1 sees 4 of 4")
    assert client.get("/worlds/inspected-heist").body == before


def test_the_inspector_says_what_it_cannot_find(page):
    page.open("inspect/maps/absent")
    page.shows('no map.*"absent"')
    for address, words in [("inspect/world/heist", "^There is nothing at /world/heist"),
                           ("inspect/files/keep.tmj", "^This tab has not read that file"),
                           ("inspect/worlds/", "^There is nothing at /worlds")]:
        page.go(address)
        page.shows(words)
        assert not page.is_visible("#findings")


def test_fit_takes_in_the_world_as_it_is_now(page, client):
    client.put("/worlds/inspected-growing", {})
    page.open("inspect/worlds/inspected-growing", playing=True)
    page.shows("^There are no entities")
    client.ask("/worlds/inspected-growing/tick", {"upsert": [
        {"id": "a", "position": [0, 0]}, {"id": "b", "position": [10, 10]}]})
    page.shows("^“a” sees 1 of 1")
    assert 10 < page.view()[1][0] < 20
    client.ask("/worlds/inspected-growing/tick", {"upsert": [{"id": "b", "position": [900, 0]}]})
    page.shows("tick 2")
    assert page.view()[1][0] < 20
    page.press("Fit")
    assert 900 < page.view()[1][0] < 1000


def test_a_sensor_is_left_out_as_the_watch_leaves_it_out(page, client):
    client.put("/worlds/inspected-alarm", {"entities": [
        {"id": "guard", "position": [0, 0], "watch": True},
        {"id": "spy", "position": [0, 5], "watch": {"layers": ["traps"]}},
        {"id": "alarm", "position": [5, 0], "radius": 1, "sensor": True, "layers": ["traps"]}]})
    rows = client.ask("/worlds/inspected-alarm/tick", {})["sight"]
    assert [row["entered"] for row in rows] == [["spy"], ["alarm"]]
    page.open("inspect/worlds/inspected-alarm")
    page.set("Target", "alarm")
    page.shows("^“guard” → “alarm”: In sight, but a sensor is left out")
    page.set("Observer", "spy")
    page.shows(r"^“spy” → “alarm”: In sight, 7.1 away")


def test_a_crowd_is_listed_with_those_seen_first(page, client):
    behind = [{"id": i, "position": [-1 - i / 100, 0]} for i in range(80)]
    client.put("/worlds/inspected-crowd", {"entities": [
        {"id": "guard", "position": [0, 0], "fov": 90}, *behind,
        {"id": "near", "position": [1, 0]}, {"id": "far", "position": [50, 0]}]})
    page.open("inspect/worlds/inspected-crowd")
    page.shows("^“guard” sees 2 of 82")
    names = [name for name, _ in eventually(page.findings)]
    assert names == ["near", "far", *map(str, range(48))]


def test_one_stalled_call_does_not_put_off_the_next(page, client):
    client.put("/maps/inspected-stall", {"walls": [[[0, 0], [1, 1]]]})
    client.put("/worlds/inspected-stall", {"map": "inspected-stall"})
    page.open("inspect")
    # The page's clock jumps by an hour during the first fetch of the map.
    page.watch_calls("""if (url.endsWith("/maps/inspected-stall") && !window.stalled) {
                          window.stalled = true;
                          const now = performance.now.bind(performance);
                          const frame = requestAnimationFrame;
                          performance.now = () => now() + 3.6e6;
                          window.requestAnimationFrame = (run) => frame((at) => run(at + 3.6e6));
                        }""")
    page.press("Play")
    page.go("inspect/worlds/inspected-stall")
    eventually(lambda: len(page.calls("/maps/inspected-stall")) > 1)
    assert len(page.calls("/worlds/inspected-stall")) > 2


@pytest.mark.slow
def test_a_world_that_is_always_slow_is_said_to_be_fetched_less_often(page, client):
    client.put("/worlds/inspected-slow", {})
    page.open("inspect/worlds/inspected-slow", playing=True)
    page.watch_calls("await new Promise((done) => setTimeout(done, 300));")
    page.shows(r"slow, so fetched every [\d.]+ s")


def test_the_inspector_draws_and_names_projectiles_and_does_not_judge_them(page, client):
    client.put("/worlds/inspected-shots", {"walls": [[[0, 0], [100, 100]]], "entities": [
        {"id": "guard", "position": [0, 50], "range": 1}]})
    client.ask("/worlds/inspected-shots/tick", {"time": 1, "upsert": [
        {"id": 7, "position": [50, 20], "velocity": [30, 0], "projectile": True}]})
    page.open("inspect/worlds/inspected-shots")
    page.shows("^“guard” sees 0 of 0")
    for point in [(80, 20), (77.5, 20)]:
        red, green, blue, opacity = page.colour_at(point)
        assert green < blue < red and opacity > 100, "pink, with a tail behind it"
    page.hover((80, 20))
    page.shows("projectile 7, speed 30", "#readout")


def test_the_inspector_draws_and_names_a_maps_objects(page, client):
    client.put("/maps/inspected-objects", {"walls": [[[0, 0], [100, 0]]], "objects": [
        {"name": MARKUP, "class": "Spawn", "position": [13, 63], "properties": {"team": "red"}},
        {"name": "pool", "position": [60, 50],
         "shape": {"type": "box", "min": [60, 50], "max": [90, 80]}}]})
    page.open("inspect/maps/inspected-objects")
    page.set("Observer", "nobody")
    page.shows("^No other entity")
    for point in [(13, 63), (67, 73)]:
        red, green, blue, opacity = page.colour_at(point)
        assert red < 100 < min(green, blue) and opacity > 10, "teal"
    page.hover((13, 63))
    page.shows(re.escape(f'object “{MARKUP}”, class Spawn, team="red"'), "#readout")
    page.hover((67, 73))
    page.shows("object “pool”", "#readout")


def test_an_objects_label_does_not_cover_a_doors(page, client):
    client.put("/maps/inspected-labels", {
        "walls": [[[0, 0], [100, 100]],
                  {"id": "door", "type": "segment", "a": [20, 60], "b": [40, 60]}],
        "objects": [{"name": "mat", "position": [30, 60]}, {"name": "key", "position": [80, 20]}]})
    page.open("inspect/maps/inspected-labels")
    page.browser.run("""
        const { prototype } = CanvasRenderingContext2D, { fillText } = prototype;
        window.labels = new Set();
        prototype.fillText = function (text, ...place) {
          labels.add(text);
          fillText.call(this, text, ...place);
        };""")
    page.set("Observer", "nobody")
    page.hover((30, 60))
    labels = eventually(lambda: page.browser.run("return [...labels]"), lambda seen: "key" in seen)
    assert "door" in labels and "mat" not in labels
