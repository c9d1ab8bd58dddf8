"""The playground by keyboard and by touch, on a phone, and in either theme."""

import json

import pytest

from browser import eventually

PHONE = (360, 740)


def test_walls_are_drawn_and_erased_by_keyboard(page):
    def aim(x, y):
        """Steers the crosshair to within half a step of a point."""
        (start, end), box = page.view(), page.box("canvas")
        step = 10 * (end[0] - start[0]) / box["width"]
        here = json.loads(page.shows(r"\[.*?\]", "#readout")[0])
        across, down = round((x - here[0]) / step), round((y - here[1]) / step)
        page.type("canvas", ["right"] * across + ["left"] * -across + ["down"] * down
                  + ["up"] * -down)

    page.open("sight")
    page.type("[value=draw]", ["enter"])
    page.shows("Enter starts", "#readout")
    aim(300, 200)
    page.type("canvas", ["enter"])
    aim(300, 140)
    page.type("canvas", ["enter"])
    page.shows("behind wall “drawn 1”")
    page.type("[value=erase]", ["enter"])
    aim(300, 180)
    page.shows("wall “drawn 1”", "#readout")
    page.type("canvas", ["enter"])
    page.shows("^Spotted")


@pytest.mark.slow
def test_the_keyboard_moves_each_piece_in_turn(page):
    page.open("sight")
    page.shows("^Spotted")
    page.type("canvas", ["left", "enter", "up"])
    request = eventually(lambda: page.panel("#request"),
                         lambda request: request["observer"]["position"][1] < 185)
    assert request["target"]["position"][0] < 378


def test_the_probe_moves_by_keyboard_and_by_touch(page):
    page.open("nearest")
    page.shows("^Nearest is “pond”")
    page.type("canvas", ["down"] * 15 + ["right"] * 8)
    page.shows("^Nearest is “log”")
    view = page.view()
    page.drag((250, 200), (200, 200), (130, 120), device="touch")
    page.shows("^Nearest is “rail”")
    assert page.view() == view


def test_a_resize_keeps_the_pan_and_zoom_but_refits_a_view_that_was_fitted(page):
    def middle_and_zoom(width):
        eventually(lambda: page.run("return innerWidth") == width)
        (start, end), box = page.view(), page.box("canvas")
        return (start[0] + end[0]) / 2, (start[1] + end[1]) / 2, box["width"] / (end[0] - start[0])

    page.open("sight")
    fitted = middle_and_zoom(1200)
    page.browser.resize(1000, 700)
    assert middle_and_zoom(1000)[2] < 0.9 * fitted[2]
    page.press("+")
    page.drag((440, 205), (400, 205))
    chosen = middle_and_zoom(1000)
    page.browser.resize(1200, 760)
    assert middle_and_zoom(1200) == pytest.approx(chosen)


def test_a_phone_shows_every_tab(page):
    page.open("", size=PHONE)
    boxes = page.run(
        "return [...document.querySelectorAll('nav a')].map((a) => a.getBoundingClientRect())")
    assert len(boxes) >= 6
    assert all(0 <= box["left"] and box["right"] <= PHONE[0] for box in boxes)


@pytest.mark.slow
def test_every_scene_fits_a_phone(page):
    page.open("", size=PHONE)
    for scene in page.texts("nav a"):
        page.press(scene)
        page.shows(scene, "nav [aria-current]")
        page.shows("^POST", "#request")
        assert page.text("#status") == "200"
        assert page.run("const root = document.documentElement;"
                        "return root.scrollWidth - root.clientWidth") == 0, scene


@pytest.mark.slow
def test_the_themes_differ_and_follow_the_system_until_one_is_chosen(page, start_daemon):
    def wall_brightness():
        return sum(page.colour_at((130, 110))[:3])

    page.url = start_daemon().url  # The choice is kept, so it needs an origin of its own.
    page.open("sight", theme="dark")
    assert wall_brightness() < 250
    page.press("#theme")
    assert wall_brightness() > 600
    page.open("sight", theme="dark")
    assert page.run("return document.documentElement.dataset.theme") == "light"
