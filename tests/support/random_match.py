"""A seeded match that uses every kind of write. Run as a script, prints it for the Node tests."""

import json
import random

TICK_COUNT = 120
SIDE = 40

MAP = {"walls": [
    {"id": "door", "type": "segment", "a": [20, 10], "b": [20, 30]},
    {"id": "lift", "type": "box", "min": [5, 18], "max": [12, 20]},
    *({"id": f"brick {x}", "type": "box", "min": [x, 8], "max": [x + 4, 9]}
      for x in range(0, SIDE, 4)),
]}


def _spot(rng):
    return [rng.uniform(0, SIDE), rng.uniform(0, SIDE)]


def _traits(rng):
    triangle = {"type": "polygon", "points": [[0, 0], [2, 0], [0, 2]]}
    return rng.choice([
        {"radius": rng.uniform(0.2, 1)},
        {"shape": triangle, "angle": rng.uniform(0, 360)},
        {"watch": True, "fov": 140, "range": 18},
        {"Watch": {"LINGER": 0.35}, "Range": 12},
        {"cull": {"margin": 0.5, "range": 15}},
        {"sensor": True, "radius": 4},
        {"team": rng.choice(["red", 7]), "watch": True, "range": 15},
        {"position": _spot(rng), "teleport": True, "team": None},
        {"unset": [rng.choice(["Radius", "shape", "watch", "sensor", "team", "fov"])]},
    ])


def _wall_change(rng):
    return rng.choice([
        {"id": "door", "open": rng.random() < 0.5},
        {"id": "door", "unset": ["open", "one_way"]},
        {"id": "door", "oneWay": True},
        {"id": "door", "b": [rng.uniform(15, 25), 30]},
        {"id": "door", "a": [rng.uniform(15, 25), 10]},
        {"id": "lift", "center": [rng.randrange(5, 15), 19]},
        {"id": "lift", "min": [1, rng.randrange(14, 18)], "blocks": ["sight"]},
        {"id": "shield", "type": "circle", "center": _spot(rng), "radius": 2},
        {"id": "shield", "type": "segment", "a": _spot(rng), "b": _spot(rng)},
    ])


def _tick(rng, number, alive):
    remove = rng.sample(alive, rng.random() < 0.2)
    alive[:] = [entity for entity in alive if entity not in remove]
    upsert = [{"id": entity, **_traits(rng)} for entity in rng.sample(alive, rng.randrange(3))]
    for entity in remove:
        alive.append(rng.choice([entity, 100 + number, f"é{number}"]))
        upsert.append({"id": alive[-1], "position": _spot(rng), **_traits(rng)})

    # Place the same ids for a few ticks, and then others.
    placed = [entity for entity in alive if isinstance(entity, int) or number % 9 == 0]
    placed = placed[number // 4 % 3::2]
    place = {"ids": placed, "positions": [part for _ in placed for part in _spot(rng)]}
    if rng.random() < 0.3:
        place["facings"] = [rng.uniform(0, 360) for _ in placed]
        place["velocities"] = [part for _ in placed for part in _spot(rng)]
    time = number / 10
    return {
        "time": time,
        "remove": remove,
        "remove_walls": [rng.choice(["shield", "rubble", f"brick {4 * rng.randrange(20)}"])
                         for _ in range(rng.random() < 0.2)],
        "upsert": upsert,
        "upsertWalls": [_wall_change(rng)],
        "place": place,
        "slide": [{"id": entity, "by": [rng.uniform(-3, 3), rng.uniform(-3, 3)]}
                  for entity in rng.sample(alive, rng.randrange(3))],
        "queries": [{"nearest": {"point": _spot(rng), "k": 3, "at": time - 0.25}},
                    {"cast": {"from": _spot(rng), "to": _spot(rng), "all": True}}],
        "full": number % 7 == 0,
    }


def random_match(seed=1, tick_count=TICK_COUNT):
    rng = random.Random(seed)
    entities = [{"position": _spot(rng), "watch": True, "team": "red"}, _spot(rng)]
    entities += [{"id": name, "position": _spot(rng), "radius": 0.5, "watch": True, "range": 20}
                 for name in (*range(2, 14), "0", "guard")]
    rubble = {"id": "rubble", "type": "circle", "center": [30, 30], "radius": 3}
    setup = {"map": "arena", "walls": [rubble], "remove_walls": ["brick 0"], "entities": entities,
             "history": 0.3}
    alive = [*range(14), "0", "guard"]
    ticks = [_tick(rng, number, alive) for number in range(1, tick_count + 1)]
    return {"map": MAP, "setup": setup, "ticks": ticks}


if __name__ == "__main__":
    print(json.dumps(random_match()))
