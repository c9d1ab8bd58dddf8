"""Random points and walls on a small lattice, where nearly everything touches or ties."""


def point(rng):
    return [rng.randint(0, 8) / 2, rng.randint(0, 8) / 2]


def box(low, high):
    return {"type": "box", "min": low, "max": high}


def wall(rng, name):
    x, y = start = point(rng)
    shape = rng.choice([
        box(start, [x + rng.randint(1, 3) / 2, y + 1]),
        {"type": "segment", "a": start, "b": [x + 1, y + rng.randint(-1, 1)]},
        {"type": "polyline", "points": [start, [x + 1, y], [x + 1, y + 1]]},
        {"type": "circle", "center": start, "radius": 0.5},
    ])
    return {"id": name, **shape}
