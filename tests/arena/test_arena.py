"""Plays the arena in a browser, over a link with 100 ms of latency, through a daemon's restart.

It waits for inputs and ticks, never for seconds, so a slow machine only makes it take longer."""

import contextlib
import math
import os
import subprocess

import pytest
from browser import eventually
from harness import ROOT
from shapely.geometry import Point, Polygon
from slow_link import SlowLink

PACKAGE = ROOT / "clients" / "node"
RADIUS, MARGIN, SIGHT_RANGE = 14, 36, 480

# The keys to hold, and for how many inputs. From the red base, it leads through the gate, along
# straight and slanting walls and the pond's edge, and towards the guards.
ROUTE = [("d", 8), ("sd", 13), ("d", 28), ("wd", 14), ("w", 28), ("wd", 20), ("sd", 14), ("d", 25)]
MOST_LAPS = 5

# Holds each leg's keys until the page has made so many inputs. It notes each reconciliation, with
# the predicted place after each input that was confirmed: a slow page has several in one snapshot.
DRIVER = """
const { prediction } = await import("/page/main.mjs");
const press = (type, keys) => [...keys].forEach((key) =>
  dispatchEvent(new KeyboardEvent(type, { code: `Key${key.toUpperCase()}` })));
const steps = arguments[0].flatMap(([keys, count]) => Array(count).fill(keys));
const { apply, reconcile } = prediction;
Object.assign(window, { inputs: 0, reconciled: [] });
const placeAfter = new Map();
prediction.apply = (input) => {
  apply.call(prediction, input);
  placeAfter.set(input, prediction.position);
  press("keyup", "wasd");
  press("keydown", steps[inputs++ % steps.length]);
};
prediction.reconcile = (snapshot) => {
  const before = prediction.position ?? null;
  const confirmed = prediction.unconfirmed.filter(({ number }) => number <= snapshot.confirmed);
  const places = confirmed.map((input) => placeAfter.get(input)).filter(Boolean);
  reconcile.call(prediction, snapshot);
  const { position: after = null, unconfirmed } = prediction;
  reconciled.push({ time: snapshot.time, before, after, places, ahead: unconfirmed.length });
};
"""

pytestmark = pytest.mark.skipif(bool(os.environ.get("SIGHTLINE_SANITIZER")),
                                reason="the game is the same under a sanitizer")


@contextlib.contextmanager
def running_arena(daemon):
    subprocess.run([ROOT / "tests" / "npm-install", PACKAGE], check=True)
    command = ["node", PACKAGE / "build/example/server/main.mjs", "--url", daemon.url,
               "--port", "0", "--bots", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = int(process.stdout.readline().rpartition(":")[2])
            with contextlib.closing(SlowLink(port, round_trip=0.1)) as link:
                yield process, link
        finally:
            process.kill()


def is_hidden(walls, eye, target):
    """True only if it is out of range, or one wall parts all that is near the two."""
    if math.dist(eye, target) > SIGHT_RANGE + 2 * MARGIN + RADIUS:
        return True
    here, there = Point(eye).buffer(MARGIN + 1), Point(target).buffer(MARGIN + RADIUS + 1)
    corridor = here.union(there).convex_hull
    remains = (corridor.difference(wall) for wall in walls if wall.intersects(corridor))
    return any(not any(part.intersects(here) and part.intersects(there)
                       for part in getattr(rest, "geoms", [rest])) for rest in remains)


def check_secrecy(welcome, snapshots):
    walls = [Polygon(item["shape"]["points"]) for item in welcome["map"]["objects"]
             if item["layer"] == "Walls" and "points" in item["shape"]]
    assert is_hidden(walls, (100, 360), (100, 220)), "the base's wall should hide this"
    for snapshot in snapshots:
        assert snapshot.keys() == {
            "time", "confirmed", "bodies", "shots", "doors", "effects", "kills", "score"}
        friends = [body for body in snapshot["bodies"] if body["team"] == welcome["team"]]
        enemies = [body for body in snapshot["bodies"] if body not in friends]
        # One who has just died still saw in that tick, but is no longer listed.
        for thing in [] if snapshot["kills"] else enemies + snapshot["shots"]:
            assert not all(is_hidden(walls, friend["position"], thing["position"])
                           for friend in friends), (thing, friends)


def away_from_others(welcome, snapshots, reconciled):
    """The reconciliations in which the player was alive, and no other body was near."""
    by_time = {snapshot["time"]: snapshot for snapshot in snapshots}
    for entry in reconciled:
        if entry["before"] and entry["after"]:
            places = {body["id"]: body["position"] for body in by_time[entry["time"]]["bodies"]}
            own = places.pop(welcome["you"])
            if all(math.dist(own, other) > 3 * RADIUS for other in places.values()):
                yield entry


def is_fair_trial(welcome, entries):
    """Whether the player has run ahead of the server, left the base and slid along walls."""
    places = {tuple(place) for entry in entries for place in entry["places"]}
    solids = [Polygon(wall["points"]) for wall in welcome["map"]["walls"] if "points" in wall]
    at_walls = [place for place in places
                if any(abs(solid.distance(Point(place)) - RADIUS) < 1e-6 for solid in solids)]
    return (sum(entry["ahead"] > 0 for entry in entries) > 30
            and any(x > 300 for x, _ in places) and len(at_walls) > 5)


def test_a_match_over_a_slow_link(browser, start_daemon):
    daemon = start_daemon()
    with running_arena(daemon) as (server, link):
        browser.resize(640, 454)
        browser.open(link.url)
        browser.run(DRIVER, ROUTE)

        def play_until(inputs):
            while (made := browser.run("return inputs")) < inputs:
                eventually(lambda: browser.run("return inputs") > made)

        play_until(60)
        daemon.kill()
        notice = "return document.getElementById('notice').textContent"
        eventually(lambda: browser.run(notice) == "Waiting for the server…")
        start_daemon("--port", daemon.port)
        welcome = link.messages[0]

        def predictions():
            reconciled = browser.run("return reconciled")
            return list(away_from_others(welcome, link.messages[1:], reconciled))

        # A bot may keep the player company for much of a lap.
        for lap in range(1, MOST_LAPS + 1):
            play_until(lap * sum(count for _, count in ROUTE))
            if is_fair_trial(welcome, predictions()):
                break

        browser.perform({"type": "pointer", "id": "mouse", "actions": [
            {"type": "pointerMove", "x": 300, "y": 100}, {"type": "pointerDown", "button": 0}]})
        eventually(lambda: any(effect.get("by") == welcome["you"]
                               for each in link.messages[1:] for effect in each["effects"]))
        eventually(lambda: any(body["team"] != welcome["team"]
                               for each in link.messages[1:] for body in each["bodies"]))
        checked = predictions()
        assert browser.errors() == []
        assert "rebuilt" in server.stdout.readline()

    eventually(lambda: browser.run(notice).startswith("The game server has gone"))
    snapshots = link.messages[1:]
    ticks = [round(30 * snapshot["time"]) for snapshot in snapshots]
    assert ticks == list(range(ticks[0], ticks[0] + len(ticks)))
    assert is_fair_trial(welcome, checked)
    assert [entry for entry in checked if entry["after"] != entry["before"]] == []
    check_secrecy(welcome, snapshots)
