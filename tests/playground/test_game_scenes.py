"""The playground's scenes for projectiles, paths and a platformer's character."""

import json

import pytest

from browser import eventually


def events(page):
    return [event for each in page.calls("/tick") for event in each["reply"].get("projectiles", [])]


def own_worlds(client):
    names = [world["name"] for world in client.get("/worlds").json["worlds"]]
    return [name for name in names if name.startswith("playground-")]


def test_a_shot_bounces_off_a_drawn_wall_and_the_world_goes_with_the_scene(page, start_daemon):
    served = start_daemon()
    page.url, client = served.url, served.client()
    page.open("projectiles")
    page.set("Weapon", "bullet")
    page.press("Draw wall")
    page.drag((150, 150), (150, 330))
    page.press("Move")
    page.watch_calls()
    page.click((120, 230))
    first = eventually(lambda: events(page))[0]
    assert (first["event"], first["wall"]) == ("bounce", "drawn 1")
    assert first["position"] == pytest.approx([148, 230], abs=2)
    page.shows("^The bullet bounced")
    page.press("Pause")
    assert page.latest("shot")["upsert"][0]["projectile"]["bounces"] == 4
    assert page.latest("event", "#reply")["projectiles"]

    name, = own_worlds(client)
    client.delete(f"/worlds/{name}")
    page.press("Play")
    eventually(lambda: own_worlds(client) == [name])
    assert "drawn 1" in [wall["id"] for wall in client.get(f"/worlds/{name}").json["walls"]]
    page.press("Bounce")
    eventually(lambda: own_worlds(client) == [])


@pytest.mark.slow
@pytest.mark.parametrize("weapon, words", [
    ("arrow", "hit “scout”"), ("rocket", "locked on to “scout”"),
    ("grenade", "blast reached .*“scout”")])
def test_each_weapon_reaches_a_runner(page, weapon, words):
    page.open("projectiles")
    page.set("Weapon", weapon)
    page.set("Speed", 300)
    page.press("Draw wall")
    page.drag((20, 212), (255, 212))
    page.drag((20, 248), (255, 248))
    page.drag((255, 200), (255, 260))
    page.press("Move")
    page.drag((470, 170), (235, 230))
    page.click((130, 230))
    page.shows(words)


def test_the_way_suits_the_width_and_sound_goes_round_walls(page):
    page.open("paths")
    narrow = float(page.shows(r"^([\d.]+) to go · heard by “cook”, “porter”$")[1])
    hearing = page.latest("hearing", "#reply")["reached"]
    assert hearing[0]["via"] == [208, 150], "round the end of the hall's wall"
    page.set("Radius", 15)
    eventually(lambda: float(page.shows(r"^([\d.]+) to go")[1]) > narrow + 100)
    page.set("Loudness", 300)
    page.shows("heard by .*“butler”")
    page.click((320, 300))
    page.shows("^You do not fit at the goal")
    page.click((140, 120))
    page.shows(r"^(29|30|31)\b")
    page.press("Play")
    page.shows("^0 to go")


def test_the_character_climbs_stairs_and_slopes_and_jumps_through_a_ledge(page):
    def grounds():
        return [each["reply"].get("ground", {}).get("wall") for each in page.calls("/move")]

    page.open("platformer")
    page.shows("^On “ground”$")
    page.watch_calls()
    page.keyboard(("keyDown", "up"))
    page.shows("^On “shelf”|^In the air")
    page.keyboard(("keyUp", "up"))
    page.shows("^On “shelf”$")

    page.keyboard(("keyDown", "right"))
    eventually(lambda: "cliff" in str(page.calls("/move")[-1]["reply"]))
    page.keyboard(("keyUp", "right"))
    walked = grounds()
    assert None not in walked[walked.index("stairs"):], "it never leaves the floor"
    assert "hill" in walked and "cliff" not in walked


@pytest.mark.slow
def test_the_character_is_played_by_touch_and_stopped_by_a_step_too_high(page):
    page.open("platformer", size=(360, 740))
    page.set("Step", 5)
    page.shows("^On “ground”$")
    page.watch_calls()
    page.hold("Right", device="touch")
    moves = eventually(lambda: page.calls("/move"), lambda moves: "stairs" in str(
        [move["reply"] for move in moves[:-3]]))
    page.browser.release()
    assert moves[-1]["reply"]["position"] == pytest.approx([92, 347], abs=0.01)


@pytest.mark.slow
def test_the_character_starts_at_a_levels_spawn_point(page):
    page.open("platformer", playing=True)
    page.drop("cave.json", json.dumps({
        "walls": [{"id": "perch", "type": "box", "min": [80, 20], "max": [100, 25]},
                  {"id": "pit", "type": "box", "min": [0, 55], "max": [100, 60]},
                  {"id": "roof", "type": "box", "min": [0, 0], "max": [100, 2]}],
        "objects": [{"class": "PlayerStart", "position": [90, 12]}]}))
    page.shows("^On “perch”$")
