"""Plays the arena in a browser, over a link with 100 ms of latency, through a daemon's restart.

It waits for inputs and ticks, never for seconds, so a slow machine only makes it take longer."""

import contextlib
import math
import os
import subprocess

import pytest
from browser import eventually
from harness import ROOT
from shapely.geometry import LineString, Point, Polygon
from slow_link import SlowLink

PACKAGE = ROOT / "clients" / "node"
RADIUS, MARGIN, SIGHT_RANGE = 14, 36, 480

# The keys to hold, and for how many inputs. From the red base, it leads through the gate, along
# straight and slanting walls and the pond's edge, and towards the guards.
ROUTE = [("d", 8), ("sd", 13), ("d", 28), ("wd", 14), ("w", 28), ("wd", 20), ("sd", 14), ("d", 25)]

# Holds each leg's keys until the page has made so many inputs, and notes each reconciliation.
DRIVER = """
const { prediction } = await import("/page/main.mjs");
const press = (type, keys) => [...keys].forEach((key) =>
  dispatchEvent(new KeyboardEvent(type, { code: `Key${key.toUpperCase()}` })));
const steps = arguments[0].flatMap(([keys, count]) => Array(count).fill(keys));
const { apply, reconcile } = prediction;
Object.assign(window, { inputs: 0, reconciled: [] });
prediction.apply = (input) => {
  apply.call(prediction, input);
  press("keyup", "wasd");
  press("keydown", steps[inputs++ % steps.length]);
};
prediction.reconcile = (snapshot) => {
  const before = prediction.position ?? null;
  reconcile.call(prediction, snapshot);
  const { position: after = null, unconfirmed } = prediction;
  reconciled.push({ time: snapshot.time, before, after, ahead: unconfirmed.length });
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


def check_prediction(welcome, snapshots, reconciled):
    by_time = {snapshot["time"]: snapshot for snapshot in snapshots}
    checked = []
    for entry in reconciled:
        if entry["before"] and entry["after"]:
            places = {body["id"]: body["position"] for body in by_time[entry["time"]]["bodies"]}
            own = places.pop(welcome["you"])
            if all(math.dist(own, other) > 3 * RADIUS for other in places.values()):
                assert entry["after"] == entry["before"], entry
                checked.append((entry["ahead"], own))

    assert sum(ahead > 0 for ahead, _ in checked) > 30
    # It has been through the gate, and has slid along walls.
    path = LineString([place for _, place in checked])
    solids = [Polygon(wall["points"]) for wall in welcome["map"]["walls"] if "points" in wall]
    assert path.bounds[2] > 300
    assert sum(any(abs(solid.distance(Point(place)) - RADIUS) < 1e-6 for solid in solids)
               for place in path.coords) > 5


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
        play_until(sum(count for _, count in ROUTE))

        browser.perform({"type": "pointer", "id": "mouse", "actions": [
            {"type": "pointerMove", "x": 300, "y": 100}, {"type": "pointerDown", "button": 0}]})
        welcome = link.messages[0]
        eventually(lambda: any(effect.get("by") == welcome["you"]
                               for each in link.messages[1:] for effect in each["effects"]))
        eventually(lambda: any(body["team"] != welcome["team"]
                               for each in link.messages[1:] for body in each["bodies"]))
        reconciled = browser.run("return reconciled")
        assert browser.errors() == []
        assert "rebuilt" in server.stdout.readline()

    eventually(lambda: browser.run(notice).startswith("The game server has gone"))
    snapshots = link.messages[1:]
    ticks = [round(30 * snapshot["time"]) for snapshot in snapshots]
    assert ticks == list(range(ticks[0], ticks[0] + len(ticks)))
    check_prediction(welcome, snapshots, reconciled)
    check_secrecy(welcome, snapshots)
