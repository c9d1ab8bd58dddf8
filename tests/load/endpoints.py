"""For each endpoint, a random query such as a game sends, and a check of its answer."""

import math

TOLERANCE = 1e-6


def _close(a, b):
    return abs(a - b) <= TOLERANCE


def _vector(rng, length):
    turn = rng.uniform(0, math.tau)
    return [round(length * math.cos(turn), 4), round(length * math.sin(turn), 4)]


def _near(point, rng, reach):
    return [round(a + b, 4) for a, b in zip(point, _vector(rng, rng.uniform(1, reach)))]


def _turn(degrees):
    return (degrees + 180) % 360 - 180


def _bearing(a, b):
    return math.degrees(math.atan2(b[1] - a[1], b[0] - a[0]))


def visible_query(city, rng):
    position = city.open_point(rng)
    return {"observer": {"position": position, "facing": _vector(rng, 1), "fov": 200, "range": 30},
            "target": _near(position, rng, 35)}


def visible_is_right(city, query, answer):
    """Without a city there are no walls."""
    observer, target = query["observer"], query["target"]
    eye = observer["position"]
    distance = math.dist(eye, target)
    angle = _turn(_bearing(eye, target) - _bearing((0, 0), observer["facing"]))
    reason = ("range" if distance > observer["range"] else
              "fov" if abs(angle) > observer["fov"] / 2 else
              "wall" if city and city.blocks(eye, target) else None)
    return (answer["visible"] == (reason is None) and answer.get("reason") == reason
            and _close(answer["distance"], distance) and _close(answer["angle"], angle))


def reflect_query(city, rng):
    return {"position": city.open_point(rng, 0.25), "velocity": _vector(rng, 40), "dt": 0.1,
            "radius": 0.25}


def reflect_is_right(city, query, answer):
    """It goes its whole way at its own speed, through no wall, and turns only where it touches."""
    turns = [bounce["position"] for bounce in answer["bounces"]]
    path = [query["position"], *turns, answer["position"]]
    legs = list(zip(path, path[1:]))
    speed = math.hypot(*query["velocity"])
    return (_close(math.hypot(*answer["velocity"]), speed)
            and _close(sum(math.dist(*leg) for leg in legs), speed * query["dt"])
            and not any(city.blocks(*leg) for leg in legs)
            and all(_close(city.distance(turn, 1), query["radius"]) for turn in turns)
            and city.distance(answer["position"], 1) > query["radius"] - TOLERANCE)


def nearest_query(city, rng):
    return {"point": city.open_point(rng), "of": "walls", "range": 12}


def nearest_is_right(city, query, answer):
    distance = city.distance(query["point"], query["range"])
    if distance > query["range"]:
        return answer["nearest"] == []
    (wall,) = answer["nearest"]
    return (_close(wall["distance"], distance) and _close(city.distance(wall["point"], 1), 0)
            and _close(math.dist(wall["point"], query["point"]), distance))


def overlap_query(city, rng):
    return {"shape": {"type": "circle", "center": city.open_point(rng), "radius": 2}}


def overlap_is_right(city, query, answer):
    center, radius = query["shape"]["center"], query["shape"]["radius"]
    return bool(answer["walls"]) == (city.distance(center, radius) < radius)


def home_query(city, rng):
    position = city.open_point(rng)
    missile = {"position": position, "heading": round(rng.uniform(-180, 180), 2), "speed": 30,
               "turn_rate": 180, "hit_radius": 0.5}
    target = {"position": _near(position, rng, 35), "velocity": _vector(rng, 5)}
    return {"missile": missile, "target": target, "dt": 0.05}


def home_is_right(city, query, answer):
    """It keeps its speed and turn rate, and stops only at a wall or at its target."""
    before, after, time = query["missile"], answer["missile"], answer["time"]
    start, velocity = query["target"]["position"], query["target"]["velocity"]
    target = [a + b * time for a, b in zip(start, velocity)]
    flown, path = math.dist(before["position"], after["position"]), before["speed"] * time
    ends_rightly = {
        "tracking": _close(time, query["dt"]) and city.distance(after["position"], 0) > 0,
        "wall": _close(city.distance(after["position"], 1), 0),
        "hit": math.dist(after["position"], target) <= before["hit_radius"] + TOLERANCE,
    }
    return (ends_rightly[answer["status"]] and 0.99 * path - TOLERANCE <= flown <= path + TOLERANCE
            and abs(_turn(after["heading"] - before["heading"]))
            <= before["turn_rate"] * time + TOLERANCE)


ENDPOINTS = {
    "visible": (visible_query, visible_is_right),
    "reflect": (reflect_query, reflect_is_right),
    "nearest": (nearest_query, nearest_is_right),
    "overlap": (overlap_query, overlap_is_right),
    "home": (home_query, home_is_right),
}
