"""The playground's scenes of single queries, in a real browser against a real daemon."""

import math

import pytest

from browser import eventually
from page import PLAYER, RIVAL

BALL = (110, 200)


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


@pytest.mark.slow
def test_the_rival_patrols(page):
    page.open("sight", playing=True)
    eventually(lambda: page.panel("#request")["observer"]["position"][0] > RIVAL[0] + 10)


def test_walls_are_drawn_dragged_and_erased(page):
    page.open("sight")
    page.press("Draw wall")
    page.drag((260, 150), (260, 220))
    page.shows("behind wall “drawn 1”")
    page.press("Move")
    page.drag((260, 185), (430, 185))
    page.shows("^Spotted")
    page.drag((430, 185), (260, 185))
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


@pytest.mark.parametrize("radius", [9, pytest.param(0, marks=pytest.mark.slow)])
def test_a_dragged_wall_shoves_the_ball_and_stops_rather_than_crush_it(page, radius):
    def ball_and_wall():
        request = page.panel("#request")
        return request["position"][0], request["walls"][-1].get("a", [0])[0]

    page.open("bounce")
    page.set("Radius", radius)
    page.press("Draw wall")
    page.drag((70, 160), (70, 240))
    page.press("Move")
    page.drag((70, 170), (200, 170))
    ball, wall = eventually(ball_and_wall, lambda both: both[1] > 190)
    assert ball == pytest.approx(wall + radius, abs=0.1)

    # The wedge stands in the ball's way, at about 297.
    page.drag((200, 170), (420, 170))
    ball, wall = eventually(ball_and_wall, lambda both: both[1] > 210)
    assert wall < ball < 300


def test_a_ball_that_leaves_by_a_gap_is_put_back_whatever_the_tool(page):
    page.open("bounce")
    page.set("Speed", 2000)
    page.press("Erase")
    page.shows("erase", "#readout")
    page.click((305, 5))
    page.watch_calls()
    page.press("Play")
    page.shows("left by a gap 2×, and was put back")
    starts = [each["request"]["position"] for each in page.calls("/reflect")]
    assert list(BALL) in starts[2:]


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


def test_the_rocket_is_grabbed_by_its_nose_and_the_zone_by_its_corner(page):
    page.open("overlap")
    page.set("Heading", 0)
    page.drag((268, 222), (168, 222))
    page.shows(r"^Clear by 8[567]")
    page.drag((460, 120), (490, 120))
    page.shows(r"^Clear by 11[567]")


@pytest.mark.parametrize("heading, zone", [
    (90, (370, 190)), (0, (120, 190)),
    *(pytest.param(heading, zone, marks=pytest.mark.slow)
      for heading in (-135, -90, 45, 180) for zone in ((370, 190), (115, 55)))])
def test_the_rocket_comes_back_on_the_stage_and_flies_on(page, heading, zone):
    def middles():
        hulls = [each["request"].get("shape") for each in page.calls("/overlap")]
        return [[sum(hull["points"][i][axis] for i in (0, 3, 4)) / 3 for axis in (0, 1)]
                for hull in hulls if hull]

    def after_the_jump():
        way = middles()
        jumps = [i for i in range(1, len(way)) if math.dist(way[i - 1], way[i]) > 30]
        return way[jumps[0]:] if jumps else []

    page.open("overlap")
    page.set("Heading", heading)
    edge = (350 + 235 * round(math.cos(math.radians(heading))),
            190 + 135 * round(math.sin(math.radians(heading))))
    page.drag((370, 190), zone)
    page.drag((232, 222), edge)
    page.watch_calls()
    page.press("Play")
    way = eventually(after_the_jump, lambda way: way and math.dist(way[0], way[-1]) > 20)
    assert 100 < way[0][0] < 600 and 40 < way[0][1] < 340


def test_the_walls_tab_of_overlap_follows_the_walls(page):
    page.open("overlap")
    page.press("Draw wall")
    page.drag((232, 150), (232, 300))
    eventually(lambda: page.latest("walls", "#reply")["walls"] == ["drawn 1"])
    page.press("Erase")
    page.click((232, 160))
    eventually(lambda: page.panel("#reply")["walls"] == [])


def test_missiles_lock_after_their_delay_and_hit_by_every_law(page):
    page.open("missiles")
    page.set("Speed", 400)
    page.set("Turn rate", 600)
    page.shows("^pursuit: not locked.*lead: not locked.*proportional: not locked")
    assert [each["missile"]["lock_delay"] for each in page.panel("#request")] == [0.2] * 3
    panel = page.box("#reply")
    bottoms = page.run("""return [...document.querySelectorAll("#reply .key")]
        .filter((key) => key.textContent === '"status"')
        .map((key) => key.getBoundingClientRect().bottom)""")
    assert len(bottoms) == 3 and max(bottoms) < panel["bottom"], "every status is in view"
    page.press("Unfold")
    assert [each["missile"]["age"] for each in page.panel("#reply")] == [0] * 3
    page.press("Play")
    page.shows("^pursuit: hit at.*lead: hit at.*proportional: hit at")


def test_the_ship_glances_off_a_wall(page):
    page.open("missiles")
    page.press("Draw wall")
    page.drag((230, -10), (230, 390))
    page.watch_calls()
    page.press("Play")
    eventually(lambda: any(each["reply"]["bounces"] for each in page.calls("/reflect")[:-3]))
    ships = [each["request"][0]["entities"][0] for each in page.calls("/home")]
    assert max(ship["position"][0] for ship in ships) < 221
