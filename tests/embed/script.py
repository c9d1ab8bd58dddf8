"""The requests that every form of the engine must answer with the daemon's bytes."""

import json
import math
import os
import random
import struct

from harness import ROOT
from random_match import SIDE, random_match

IS_SLOW = os.environ.get("SIGHTLINE_SLOW") == "1"
MATCH_TICKS = 2000 if IS_SLOW else 300
MANGLED_TEXTS = 2000 if IS_SLOW else 300

CASES = [json.loads(line) for file in sorted((ROOT / "tests" / "cases").glob("*.jsonl"))
         for line in file.read_text().splitlines()]


def _cases():
    for case in CASES:
        yield "POST", case["path"], case["request"]
        yield "POST", case["path"] + "?plane=xz&unknown=ignore", [case["request"]] * 2


def _spot(rng):
    return [rng.uniform(0, SIDE), rng.uniform(0, SIDE)]


def _queries(rng):
    """These take square roots, turn angles and sort, where two compilers might differ."""
    eye = {"position": _spot(rng), "facing": rng.uniform(0, 360), "fov": 100, "range": 25}
    box = {"type": "box", "center": _spot(rng), "size": [1, 2], "angle": rng.uniform(0, 90)}
    missile = {"position": _spot(rng), "heading": rng.uniform(0, 360), "speed": 9, "turn_rate": 90}
    return rng.sample([
        {"view": {"observer": eye}},
        {"visible": {"observer": eye, "target": {"position": _spot(rng), "radius": 2},
                     "exposure": True}},
        {"reflect": {"position": _spot(rng), "velocity": _spot(rng), "radius": 0.3, "dt": 1}},
        {"move": {"position": _spot(rng), "radius": 0.5, "by": [rng.uniform(-9, 9), 5]}},
        {"move": {"position": _spot(rng), "radius": 0.5, "by": [3, -9], "up": 90, "step": 0.3}},
        {"path": {"from": _spot(rng), "to": _spot(rng), "radius": 0.5, "partial": True}},
        {"path": {"from": _spot(rng), "range": 15}},
        {"overlap": {"shape": box}},
        {"home": {"missile": missile, "dt": 0.5}},
        {"fog": {"observers": [eye], "grid": {"size": [8, 8], "cell": 5}, "any": True}},
    ], 2)


def _projectile(rng, number):
    kind = rng.choice([{"bounces": 5, "restitution": 0.9}, {"pierce": 2}, {"blast": 6},
                       {"homing": {"turn_rate": 120, "guidance": "lead"}}])
    return {"id": f"shot {number}", "position": _spot(rng), "radius": rng.choice([0, 0.2]),
            "velocity": [rng.uniform(-30, 30), rng.uniform(-30, 30)],
            "projectile": {"lifetime": 2, **kind}}


def _match(rng):
    match = random_match(seed=16, tick_count=MATCH_TICKS)
    yield "PUT", "/maps/arena", match["map"]
    yield "PUT", "/worlds/match", match["setup"]
    for number, tick in enumerate(match["ticks"], 1):
        tick["queries"] += _queries(rng)
        tick["upsert"].append(_projectile(rng, number))
        tick |= {"tick": number, "separate": {}, "locate": number % 10 == 0}
        yield "POST", "/worlds/match/tick", tick
        if number % 100 == 0:
            yield "GET", "/worlds/match", ""
    yield "DELETE", "/worlds/match", ""


def _maps():
    rows = ["#####", "#..##", "#.#.#", "#####"]
    yield "PUT", "/maps/grid", {"grid": {"rows": rows, "cell": 0.1, "origin": [-3.7, 1e6]}}
    yield "GET", "/maps/grid", ""
    yield "GET", "/maps/gr%69d?", ""
    yield "HEAD", "/maps/grid", ""
    yield "DELETE", "/maps/grid", ""


def _numbers(rng):
    """A point comes back as its own closest point, so every size of number is read and written."""
    numbers = [sign * 10.0 ** power for power in range(-323, 15) for sign in (1, -1.5)]
    while len(numbers) < 3000:
        number, = struct.unpack("d", rng.randbytes(8))
        numbers += [number] * (abs(number) < 1e15)
        numbers.append(round(rng.uniform(-1, 1), rng.randrange(18)) * 10.0 ** rng.randrange(-9, 15))
    assert all(map(math.isfinite, numbers))
    yield "PUT", "/maps/numbers", {"walls": [[x, y] for x, y in zip(numbers[::2], numbers[1::2])]}
    yield "GET", "/maps/numbers", ""
    for text in ("1e400", "1e-400", "-1e-400", "4e-324", "1e16", "12345678901234567890123", "-0",
                 "1.7976931348623157e308", "0." + "3" * 400):
        yield "POST", "/nearest", '{"point": [%s, 0], "walls": [[0, 0]]}' % text


def _large_counts():
    """A size_t has 32 bits in WebAssembly."""
    for count in (2**31, 2**32, 2**32 + 1, 2**53):
        yield "POST", "/nearest", {"point": [0, 0], "k": count, "walls": [[1, 0], [2, 0]]}
        yield "POST", "/reflect", {"position": [0, 0], "velocity": [9, 0], "dt": 1,
                                   "max_bounces": count, "walls": [[[1, -1], [1, 1]]]}
        shot = {"id": count, "position": [0, 0], "velocity": [9, 0],
                "projectile": {"bounces": count, "pierce": count}}
        yield "PUT", "/worlds/old", {"tick": count - 1, "entities": [shot]}
        yield "POST", "/worlds/old/tick", {"tick": count, "time": 1}
        yield "POST", "/worlds/old/tick", {"tick": 1}
        yield "GET", "/worlds/old", ""
        for size in ([count, 1], [count, count], [2**16, 2**16]):
            yield "POST", "/fog", {"observers": [[0, 0]], "grid": {"size": size}}


def _with_number_changed(rng, document):
    """Returns a copy in which some of the numbers are extreme."""
    if isinstance(document, dict):
        return {key: _with_number_changed(rng, item) for key, item in document.items()}
    if isinstance(document, list):
        return [_with_number_changed(rng, item) for item in document]
    is_changed = type(document) in (int, float) and rng.random() < 0.1
    return rng.choice([0, -1, 1e-300, 1e-9, 2**32 + 3, 1e15, 1e300]) if is_changed else document


def _mistakes(rng):
    yield from [("GET", "/nowhere", ""), ("GET", "/move", ""), ("POST", "/move", ""),
                ("POST", "/move?plane=up", "{}"), ("POST", "/move?a+b=%ff&&c", "{}"),
                ("POST", "/maps/absent/move", "{}"), ("PUT", "/maps/%00", "{}"),
                ("POST", "/move", "[" * 5000), ("POST", "/move", '\ufeff{"größe": "😀"}')]
    for _ in range(MANGLED_TEXTS):
        case = rng.choice(CASES)
        text = json.dumps(case["request"])
        at = rng.randrange(len(text))
        insert = rng.choice(["", "é", "\\u12", "\0", *'{}[],:"\\-.e0x '])
        yield "POST", case["path"], text[:at] + insert + text[at + rng.randrange(2):]
        yield "POST", case["path"], _with_number_changed(rng, case["request"])


def script():
    """Returns [method, path, text] for each request."""
    rng = random.Random(1)
    requests = [*_cases(), *_maps(), *_numbers(rng), *_large_counts(), *_mistakes(rng),
                *_match(rng)]
    return [[method, path, body if isinstance(body, str) else json.dumps(body)]
            for method, path, body in requests]
