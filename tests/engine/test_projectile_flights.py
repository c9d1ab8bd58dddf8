"""Seeded flights, held against /reflect, /home and finely sampled time."""

import numpy as np
import pytest

from harness import assert_contains

PATH = "/worlds/flights"
SIDE = 30
SECONDS = 2
FENCE = {"id": "fence", "type": "polyline",
         "points": [[0, 0], [SIDE, 0], [SIDE, SIDE], [0, SIDE], [0, 0]]}
TRIANGLE = {"type": "polygon", "points": [[-1, -0.5], [1, -0.5], [0, 1]]}
SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 40))]


def spot(rng):
    return rng.uniform(2, SIDE - 2, 2)


def velocity(heading, speed):
    return [speed * np.cos(np.radians(heading)), speed * np.sin(np.radians(heading))]


def still_scene(rng):
    starts = [spot(rng) for _ in range(8)]
    walls = [[start.tolist(), (start + rng.uniform(-5, 5, 2)).tolist()] for start in starts]
    entities = [{"id": f"e{number}", "position": spot(rng).tolist(),
                 **({"radius": 0.6} if number % 2 else {"shape": TRIANGLE, "angle": 50 * number})}
                for number in range(6)]
    return {"walls": [FENCE, *walls], "entities": entities}


def uneven_ticks(rng):
    return [*sorted(rng.uniform(0, SECONDS, 15)), SECONDS]


def fly(client, scene, projectiles, times):
    """Returns each projectile's events, and the projectiles that are left."""
    client.put(PATH, {**scene, "entities": scene["entities"] + projectiles})
    events = []
    for time in times:
        events += client.ask(f"{PATH}/tick", {"time": time}).get("projectiles", [])
    assert [event["time"] for event in events] == sorted(event["time"] for event in events)
    left = {entity["id"]: entity for entity in client.get(PATH).json["entities"]}
    return [[event for event in events if event["id"] == each["id"]] for each in projectiles], left


def pick(source, *names):
    return {name: source[name] for name in names if name in source}


@pytest.mark.parametrize("seed", SEEDS)
def test_many_ticks_match_one_call_of_reflect(client, seed):
    rng = np.random.default_rng(seed)
    scene = still_scene(rng)
    balls = [{"position": spot(rng).tolist(), "velocity": velocity(rng.uniform(0, 360), 25),
              "radius": rng.choice([0, 0.2])} for _ in range(60)]
    surfaces = [{"restitution": rng.choice([1, 0.7]), "friction": rng.choice([0, 0.1])}
                for _ in balls]
    projectiles = [{"id": number, **ball, "projectile": {"bounces": 999, **surfaces[number]}}
                   for number, ball in enumerate(balls)]
    events, left = fly(client, scene, projectiles, uneven_ticks(rng))
    client.put(PATH, scene)
    paths = client.ask(f"{PATH}/reflect", [{**ball, **surface, "dt": SECONDS, "stop": True}
                                           for ball, surface in zip(balls, surfaces)])
    for number, path in enumerate(paths):
        contacts = path["bounces"] + ([path["hit"]] if path.get("hit") else [])
        fields = "time", "position", "normal", "wall", "entity"
        assert_contains(events[number], [pick(contact, *fields) for contact in contacts])
        if not path.get("hit"):
            assert_contains(left[number], pick(path, "position", "velocity"))
    assert 5 < len(left) - len(scene["entities"]) < 55


def home_in_steps(client, queries, times):
    """Returns each missile's last reply."""
    flights = [{"missile": query["missile"], "status": "flying"} for query in queries]
    for dt in np.diff([0.0, *times]):
        flying = [number for number, flight in enumerate(flights)
                  if flight["status"] in ("flying", "tracking")]
        steps = [{**queries[number], "missile": flights[number]["missile"], "dt": dt}
                 for number in flying]
        for number, flight in zip(flying, client.ask(f"{PATH}/home", steps)):
            flights[number] = flight
    return flights


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rocket_flies_as_home_would(client, seed):
    rng = np.random.default_rng(seed)
    scene = still_scene(rng)
    queries, projectiles = [], []
    for number in range(60):
        steering = {"turn_rate": rng.choice([90.0, 400.0]), "hit_radius": rng.choice([0, 0.5]),
                    "lock_delay": rng.choice([0, 0.3]),
                    "guidance": rng.choice(["pursuit", "lead", "proportional"])}
        seeking = [{}, {"range": 5}, {"visible": True}, {"acquire": "first"}][number % 4]
        missile = {"position": spot(rng).tolist(), "heading": rng.uniform(-180, 180), "speed": 9}
        queries.append({**seeking, "missile": {**missile, **steering, "lifetime": 1.5}})
        projectiles.append({"id": number, "position": missile["position"],
                            "velocity": velocity(missile["heading"], 9),
                            "projectile": {"homing": {**steering, **seeking}, "lifetime": 1.5}})
    times = uneven_ticks(rng)
    events, _ = fly(client, scene, projectiles, times)
    client.put(PATH, scene)
    # In the same steps the two agree closely. The size of /home's steps changes its path by 1%.
    for steps, share in (times, 1e-6), ([SECONDS], 0.01):
        for (*_, last), flight in zip(events, home_in_steps(client, queries, steps)):
            missile = flight["missile"]
            assert (last["event"], last.get("wall")) == (flight["status"], flight.get("wall"))
            assert last["event"] != "hit" or last["entity"] == flight["target"]
            assert last["time"] == pytest.approx(missile["age"], rel=share, abs=1e-9)
            assert last["position"] == pytest.approx(missile["position"],
                                                     abs=share * 9 * missile["age"] + 1e-9)


def positions_along(times, points, samples):
    return np.stack([np.interp(samples, times, column) for column in np.transpose(points)], axis=1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("speed, dt", [(20, 1), (3e3, 1 / 60), (1e9, 1e-7)])
def test_no_bullet_passes_through_a_runner_or_a_wall(client, seed, speed, dt):
    """Each runner slides into the east wall and on along it, so its path has a known bend."""
    rng = np.random.default_rng(seed)
    runners = [{"id": f"r{number}", "position": spot(rng).tolist(), "radius": 0.5}
               for number in range(10)]
    goals = [np.array([SIDE + 5, rng.uniform(1, SIDE - 1)]) for _ in runners]
    bullets = [{"id": number, "position": spot(rng).tolist(), "radius": number % 2 * 0.25,
                "velocity": velocity(rng.uniform(0, 360), speed),
                "projectile": {"bounces": 999, "pierce": 99}} for number in range(40)]
    client.put(PATH, {"walls": [FENCE], "entities": runners + bullets})
    slides = [{"id": runner["id"], "by": (goal - runner["position"]).tolist()}
              for runner, goal in zip(runners, goals)]
    events = client.ask(f"{PATH}/tick", {"time": dt, "slide": slides})["projectiles"]
    ends = client.get(PATH).json["entities"][len(runners):]

    samples = np.linspace(0, dt, 4001)
    hit_count = 0
    for bullet, end in zip(bullets, ends, strict=True):
        own = [event for event in events if event["id"] == bullet["id"]]
        times = [0, *(event["time"] for event in own), dt]
        points = np.array([each["position"] for each in (bullet, *own, end)])
        assert 0 <= points.min() and points.max() <= SIDE
        assert np.hypot(*np.diff(points, axis=0).T).sum() == pytest.approx(speed * dt)
        for runner, goal in zip(runners, goals):
            start = np.array(runner["position"])
            bend = start + (goal - start) * (SIDE - 0.5 - start[0]) / (goal[0] - start[0])
            path = np.array([start, bend, [bend[0], goal[1]]])
            lengths = np.cumsum([0, *np.hypot(*np.diff(path, axis=0).T)])
            hits = [event["time"] for event in own if event.get("entity") == runner["id"]]
            moments = np.append(samples, hits)
            offsets = (positions_along(times, points, moments)
                       - positions_along(lengths / lengths[-1] * dt, path, moments))
            gaps = np.hypot(*offsets.T) - 0.5 - bullet["radius"]
            assert len(hits) <= 1
            assert (gaps[moments < min(hits, default=np.inf)] > -1e-6).all()
            assert not hits or abs(gaps[-1]) < 1e-6 or (hits == [0] and gaps[-1] < 0)
            hit_count += len(hits)
    assert hit_count >= 5


@pytest.mark.parametrize("guidance", ["pursuit", "lead", "proportional"])
@pytest.mark.parametrize("run", [[0, 0], [1, 2]])
@pytest.mark.parametrize("body", [{}, {"radius": 0.5}, {"shape": TRIANGLE}])
def test_a_rocket_fired_from_its_target_s_position_hits_at_once(client, guidance, run, body):
    rocket = {"id": "rocket", "position": [5, 5], "velocity": [4, 3],
              "projectile": {"homing": {"guidance": guidance, "turn_rate": 90}}}
    client.put(PATH, {"entities": [{"id": "enemy", "position": [5, 5], **body}, rocket]})
    reply = client.ask(f"{PATH}/tick", {"time": 1, "slide": [{"id": "enemy", "by": run}]})
    assert_contains(reply["projectiles"], [
        {"event": "lock"}, {"event": "hit", "entity": "enemy", "time": 0, "ended": True}])
