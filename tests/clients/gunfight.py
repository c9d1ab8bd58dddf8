"""A seeded match full of projectiles. Run as a script, prints it for the Node tests."""

import json
import random

TICK_COUNT = 300
PLAYERS = range(6)
YARD = [[-15, -15], [15, -15], [15, 15], [-15, 15], [-15, -15]]
WEAPONS = [{"bounces": 4, "pierce": 2, "restitution": 0.9},
           {"homing": {"turn_rate": 120, "lock_delay": 0.1, "guidance": "lead"}, "pierce": 1},
           {"bounces": 9, "lifetime": 0.7, "blast": 6}]


def _vector(rng, size):
    return [rng.uniform(-size, size), rng.uniform(-size, size)]


def _tick(rng, number):
    shot = {"id": 100 + number, "position": _vector(rng, 14), "velocity": _vector(rng, 20),
            "layers": ["shot"], "projectile": {"lifetime": 3, **rng.choice(WEAPONS)}}
    return {"time": number / 30, "upsert": [shot], "locate": {"layers": ["shot"]},
            "slide": [{"id": player, "by": _vector(rng, 0.5)} for player in PLAYERS]}


def gunfight(seed=1):
    rng = random.Random(seed)
    players = [{"id": player, "position": _vector(rng, 10), "radius": 1.5} for player in PLAYERS]
    return {"setup": {"walls": [YARD], "entities": players},
            "ticks": [_tick(rng, number) for number in range(1, TICK_COUNT + 1)]}


if __name__ == "__main__":
    print(json.dumps(gunfight()))
