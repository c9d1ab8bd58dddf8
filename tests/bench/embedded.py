"""The engine in process: the WebAssembly module's size and start, a move, and a tick."""

import functools
import gzip
import json
import math
import random
import subprocess
import sys
import timeit
from pathlib import Path
from typing import Any

import scenes
from city import City
from measure import Table, duration, figure, verdict
from servers import BINARY, ROOT
from service import Match

sys.path.append(str(ROOT / "clients" / "python"))
from sightline import Engine  # noqa: E402

WALKS, STEPS, STEP, RADIUS, SKIN = 200, 120, 0.1, 0.4, 0.01
WATCHERS, TICKS = 100, 400
# Rapier computes in floats, and leaves a corner by another way now and then.
MOST_DIFFERING = 0.02

Cells = tuple[str, str, str, str]


def _in_node(row: str, work: Any = None) -> Any:
    script = Path(__file__).with_name("engines") / "embedded.mjs"
    return json.loads(subprocess.run(["node", script, row], input=json.dumps(work), text=True,
                                     stdout=subprocess.PIPE, check=True).stdout)


def _native_engine() -> Engine:
    return Engine(library=Path(BINARY).with_name("libsightline-engine.so"))


def _size(rounds: int) -> Cells:
    package = ROOT / "clients" / "node" / "dist"
    files = [package / "sightline.wasm", package / "web" / "engine-web.js"]
    size = sum(len(gzip.compress(file.read_bytes())) for file in files) / 1000
    return ("WebAssembly and its JavaScript, gzipped", f"{figure(size)} KB", "",
            verdict("at most 250 KB", size <= 250))


def _ready(rounds: int) -> Cells:
    seconds = min(_in_node("ready") for _ in range(rounds))
    return ("From import to the first answer, in a new Node", duration(seconds), "",
            verdict("within 50 ms", seconds <= 0.05))


@functools.cache
def _walking() -> dict[str, Any]:
    city, rng = City.default(), random.Random(1)
    turns = [rng.uniform(0, math.tau) for _ in range(WALKS)]
    walks = [[city.open_point(rng, RADIUS + SKIN), [STEP * math.cos(turn), STEP * math.sin(turn)]]
             for turn in turns]
    segments = scenes.outlines(scenes.solid_cells()).reshape(-1, 2, 2).tolist()
    return {"segments": segments, "walks": walks, "steps": STEPS, "radius": RADIUS, "skin": SKIN}


def _move(rounds: int) -> Cells:
    results = _in_node("move", {**_walking(), "rounds": rounds})
    ours = results.pop("sightline")["seconds"]
    rapier = min(results.values(), key=lambda result: result["seconds"])
    if rapier["differing"] > MOST_DIFFERING:
        sys.exit(f"Rapier ends {rapier['differing']:.1%} of the moves elsewhere")
    beside = (f"Rapier: {duration(rapier['seconds'])} ({figure(rapier['seconds'] / ours)}x; "
              f"{rapier['differing']:.2%} differ)")
    return ("A typed `move` from JavaScript", duration(ours), beside,
            verdict("1x Rapier", ours <= rapier["seconds"]))


def _python_move(rounds: int) -> Cells:
    work, engine = _walking(), _native_engine()
    engine.put_map("city", {"walls": work["segments"]})
    city = engine.map("city")

    def walk() -> None:
        for position, by in work["walks"]:
            for _ in range(STEPS):
                step = {"position": position, "radius": RADIUS, "skin": SKIN, "by": by}
                position = city.move(step)["position"]

    seconds = min(timeit.repeat(walk, number=1, repeat=rounds)) / (WALKS * STEPS)
    return "A typed `move` from Python", duration(seconds), "", ""


def _tick(rounds: int) -> Cells:
    city = City.default()
    match = Match(city, seed=1, entity_count=WATCHERS, spread=40)
    world = match.world()
    for entity in world["entities"]:
        entity.update(fov=120, range=40, watch=True)
    setup = [["PUT", "/maps/city", json.dumps(city.document())],
             ["PUT", "/worlds/match", json.dumps(world)]]
    loop = [text.decode() for text in match.ticks()]
    path, ticks = "/worlds/match/tick", loop * (TICKS // len(loop))

    engine = _native_engine()
    for request in setup:
        engine.request(*request)

    def play() -> list[str]:
        return [engine.request("POST", path, text)[1].decode() for text in ticks]

    replies = play()
    native = min(timeit.repeat(play, number=1, repeat=rounds)) / len(ticks)
    wasm = _in_node("tick", {"setup": setup, "path": path, "ticks": ticks, "rounds": rounds})
    if wasm["replies"] != replies or '"error"' in replies[0]:
        sys.exit("The two engines' ticks differ, or were refused")
    ratio = wasm["seconds"] / native
    return (f"Tick of {WATCHERS} watchers in WebAssembly", duration(wasm["seconds"]),
            f"shared library: {duration(native)} (ours is {figure(ratio)}x)",
            verdict("at most 2.5x", ratio <= 2.5))


ROWS = {"wasm-size": _size, "wasm-ready": _ready, "wasm-move": _move,
        "python-move": _python_move, "wasm-tick": _tick}


def run(names: list[str], options: Any) -> None:
    table = Table("The engine in process", "Work", "Sightline", "Beside it", "Target")
    for name in names:
        table.add(*ROWS[name](options.rounds))
