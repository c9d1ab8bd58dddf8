"""The playground and its inspector, in a real browser against a real daemon."""

import json
import os
import re
import subprocess

import pytest

from browser import eventually
from page import Page

pytestmark = pytest.mark.skipif(
    "SIGHTLINE_SANITIZER" in os.environ, reason="would only repeat itself under a sanitizer")

SCENES = ["sight", "bounce", "nearest", "overlap", "missiles", "inspect"]
MARKUP = "<img src=x onerror=alert(1)>'\"$(id)"
PLAYER, RIVAL = (378, 172), (205, 185)

TILED = json.dumps({
    "type": "map", "orientation": "orthogonal", "width": 10, "height": 10, "tilewidth": 10,
    "tileheight": 10, "tilesets": [],
    "layers": [{"type": "objectgroup", "name": "My stuff", "objects": [
        {"id": 1, "name": MARKUP, "x": 48, "y": 0, "width": 4, "height": 100}]}]})


@pytest.fixture
def served(start_daemon):
    return start_daemon()


@pytest.fixture
def page(browser, served):
    page = Page(browser, served.url)
    yield page
    page.close()
    assert browser.errors() == []


def run_curl(command, **environment):
    done = subprocess.run(["sh"], input=command, capture_output=True, text=True, check=True,
                          env={"PATH": os.environ["PATH"], **environment})
    return json.loads(done.stdout)


def findings(page):
    return dict(zip(page.texts("#findings-list b"), page.texts("#findings-list span")))


def test_the_rival_lights_up_when_it_sees_you_and_walls_cast_shadows(page):
    page.open("sight")
    page.shows("^Spotted")
    observer = page.panel("#request")["observer"]
    assert (observer["fov"], observer["range"]) == (60, 200)
    _, green, blue, opacity = page.colour_at((250, 210))
    assert green < blue and opacity > 60, "red light"
    assert page.colour_at((350, 237))[3] == 0, "behind the tree"

    for start, end, words in [(PLAYER, (357, 239), "^Hidden behind wall “tree”"),
                              ((357, 239), (120, 185), "^Outside the cone"),
                              ((120, 185), (500, 185), "^Out of range")]:
        page.drag(start, end)
        page.shows(words)
    _, green, blue, _ = page.colour_at((250, 210))
    assert green > blue, "yellow light"


def test_the_rival_patrols(page):
    page.open("sight", playing=True)
    eventually(lambda: page.panel("#request")["observer"]["position"][0] > RIVAL[0] + 10)


def test_walls_are_drawn_dragged_and_erased(page):
    page.open("sight")
    page.press("Draw wall")
    page.drag((260, 150), (260, 220))
    page.shows("behind wall “drawn 1”")
    page.press("Move")
    page.drag((260, 185), (150, 185))
    page.shows("^Spotted")
    page.drag((150, 185), (260, 185))
    page.shows("behind wall “drawn 1”")
    page.press("Erase")
    page.click((260, 185))
    page.shows("^Spotted")


def test_the_ball_bounces_and_stays_in_at_full_speed(page):
    page.open("bounce", playing=True)
    page.set("Speed", 10_000)
    page.shows(r"^Bounce \d{3}")
    page.press("Pause")
    page.shows(r'"bounces": \[\]', "#reply")
    x, y = page.panel("#reply")["position"]
    assert 0 < x < 640 and 0 < y < 400


def test_the_nearest_point_follows_the_pointer(page):
    page.open("nearest")
    page.hover((330, 165))
    assert float(page.shows(r"“pond”, (49|50|51)\b")[1]) == pytest.approx(50, abs=1)
    page.hover((330, 360))
    page.shows(r"“log”, (9|10|11)\b")


def test_the_rocket_is_pushed_out_of_the_zone(page):
    page.open("overlap")
    page.set("Heading", 0)
    page.drag((232, 222), (240, 190))
    page.shows(r"^In the zone, 2[123] deep")
    eventually(lambda: page.panel("#reply").get("normal") == [-1, 0])
    page.drag((240, 190), (150, 190))
    page.shows(r"^Clear by 6[789]")


def test_missiles_lock_after_their_delay_and_hit_by_every_law(page):
    page.open("missiles")
    page.set("Speed", 400)
    page.set("Turn rate", 600)
    page.shows("^pursuit: not locked.*lead: not locked.*proportional: not locked")
    assert [each["missile"]["lock_delay"] for each in page.panel("#request")] == [0.2] * 3
    page.press("Play")
    page.shows("^pursuit: hit at.*lead: hit at.*proportional: hit at")


def test_curl_gets_the_reply_that_is_shown(page):
    page.open("sight")
    page.drag(PLAYER, (357, 239))
    page.shows("tree", "#reply")
    assert run_curl(page.copied()) == pytest.approx(page.panel("#reply"), abs=0.01)


@pytest.mark.slow
def test_curl_takes_a_body_too_long_for_an_argument(page):
    page.open("nearest")
    walls = [{"id": f"{x:01000}", "type": "point", "at": [x, 0]} for x in range(150)]
    page.drop("long.json", json.dumps({"walls": walls}))
    page.shows("138 more", "#request")
    command = page.copied()
    assert len(command) > 128 * 1024
    assert run_curl(command)["nearest"][0]["id"] == page.panel("#reply")["nearest"][0]["id"]


def test_a_level_is_dropped_in_shown_as_text_and_never_stored(page, served):
    client = served.client()
    page.open("nearest")
    page.drop(MARKUP + ".tmj", TILED)
    page.shows(f"^{re.escape(MARKUP)}.tmj: .*My stuff", "#level-report")
    page.type("#level-rules", "layer:My stuff\n")
    page.shows(": 1 wall", "#level-report")
    page.shows(re.escape(f"Nearest is “{MARKUP}”"))
    page.shows("onerror", "#reply")
    assert run_curl(page.copied())["nearest"][0]["id"] == MARKUP
    assert page.texts("main img") == []
    assert client.get("/maps").json == {"maps": []}
    assert not re.search(r'route="(map|world|tick)"', client.get("/metrics").body.decode())


def test_the_level_dropped_last_stays_though_an_earlier_one_is_slow(page):
    page.open("nearest")
    page.run("""const fetchNow = window.fetch;
                window.fetch = async (url, options) => {
                  if (options.body?.name === "slow.json") {
                    await new Promise((done) => setTimeout(done, 1000));
                  }
                  return fetchNow(url, options);
                };
                const report = document.querySelector("#level-report");
                window.reports = [];
                new MutationObserver((changes) => reports.push(
                  ...changes.map((change) => change.addedNodes[0].textContent),
                )).observe(report, {childList: true});""")
    for name in ["slow", "last"]:
        wall = {"id": name, "type": "segment", "a": [0, 0], "b": [1, 1]}
        page.drop(f"{name}.json", json.dumps({"walls": [wall]}))
    finished = eventually(lambda: [text for text in page.run("return reports") if "1 wall" in text],
                          lambda texts: len(texts) == 2)
    assert finished[-1] == "last.json: 1 wall."
    page.shows("Nearest is “last”")


def test_a_bad_file_is_explained_and_the_scene_stays(page, tmp_path):
    (tmp_path / "notes.json").write_text('{"walls": [}')
    page.open("sight")
    page.pick(tmp_path / "notes.json")
    page.shows(r"^notes.json: .*line 1", "#level-report")
    page.drag(PLAYER, (357, 239))
    page.shows("“tree”")


def test_without_the_daemon_there_is_no_answer(page, served):
    page.open("sight")
    page.shows("^Spotted")
    served.stop()
    page.drag(PLAYER, (357, 239))
    page.shows("^The daemon does not answer")


def test_it_asks_for_the_token(page, start_daemon, tmp_path):
    (tmp_path / "token").write_text("open-sesame-0123456789\n")
    page.url = start_daemon("--token-file", tmp_path / "token").url
    page.open("sight")
    eventually(lambda: page.is_visible("#token"))
    page.type("#token", "a guess\n")
    page.shows("refused", "#token-error")
    page.type("#token", " open-sesame-0123456789 \n")
    page.shows("^Spotted")
    command = page.copied()
    assert "sesame" not in command
    assert run_curl(command, SIGHTLINE_TOKEN="open-sesame-0123456789")["visible"]


def test_the_inspector_draws_a_stored_map_with_pan_and_zoom(page, served):
    served.client().put("/maps/keep", {"walls": [
        {"id": MARKUP, "type": "box", "min": [4.8, 0], "max": [5.2, 8]}, [[0, 10], [10, 10]]]})
    page.open("inspect")
    eventually(lambda: "/maps/keep" in page.texts("select option"))
    page.set("Look at", "/maps/keep")
    page.shows("^POST /maps/keep/visible", "#request")
    assert eventually(lambda: findings(page)) == {"target": f"Hidden behind wall “{MARKUP}”"}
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


def test_the_inspector_says_why_the_guard_of_a_live_world_cannot_see(page, served):
    client = served.client()
    client.put("/maps/hall", {"walls": [
        {"id": "door", "type": "segment", "a": [5, -2], "b": [5, 2]},
        {"id": "rubble", "type": "segment", "a": [2, 1], "b": [2, 4]}]})
    client.put("/worlds/heist", {"map": "hall", "remove_walls": ["rubble"], "entities": [
        {"id": MARKUP, "position": [8, 0]},
        {"id": "guard", "position": [0, 0], "fov": 120, "range": 10,
         "watch": {"exclude_teams": ["staff"]}},
        {"id": 1, "position": [-3, 0]},
        {"id": "1", "position": [12, 6]},
        {"id": "cook", "position": [4, 4], "team": "staff"}]})
    page.open("inspect/worlds/heist", playing=True)
    page.shows("^“guard” sees 0 of 4 · tick 0")
    eventually(lambda: page.texts("#findings-list li") == [
        f"{MARKUP}Hidden behind wall “door”",
        "1Outside the cone: 180° off, past 60°",
        "1Out of range: 13.4 away, past 10",
        "cookIn sight, but left out by the filter in its watch"])
    assert page.texts("main img") == []
    assert page.colour_at((2, 3.9))[3] < 255, "the rubble is gone"

    client.ask("/worlds/heist/tick", {"upsert_walls": [{"id": "door", "open": True}]})
    page.shows("^“guard” sees 1 of 4 · tick 1")
    before = client.get("/worlds/heist").body
    page.hover((5, -1.5))
    page.shows("wall “door”, open", "#readout")
    page.set("Target", '"1"')
    page.shows("“guard” → “1”: Out of range")
    page.set("Target", "1")
    page.shows("“guard” → entity 1: Outside the cone")
    page.click((-3, 0))
    page.shows("^entity 1 sees 4 of 4")
    assert client.get("/worlds/heist").body == before


def test_the_inspector_says_what_it_cannot_find(page):
    page.open("inspect/maps/absent")
    page.shows('no map.*"absent"')


@pytest.mark.slow
def test_the_themes_differ_and_follow_the_system_until_one_is_chosen(page):
    def wall_brightness():
        return sum(page.colour_at((130, 110))[:3])

    page.open("sight", theme="dark")
    assert wall_brightness() < 250
    page.press("#theme")
    assert wall_brightness() > 600
    page.open("sight", theme="dark")
    assert page.run("return document.documentElement.dataset.theme") == "light"


@pytest.mark.slow
def test_every_scene_fits_a_phone(page):
    page.open("", size=(360, 740))
    for scene in SCENES:
        page.press(f"nav a[href='#{scene}']")
        page.shows("^POST", "#request")
        assert page.text("#status") == "200"
        assert page.run("const root = document.documentElement;"
                        "return root.scrollWidth - root.clientWidth") == 0, scene
