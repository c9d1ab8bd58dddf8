"""What a tick moves by itself: bullets beside Rapier, firing, and separating a crowd."""

import json
import math
import os
import random
import subprocess
import sys
from typing import Any

import numpy as np

import scenes
import servers
from city import City
from contenders import SCRIPTS, Contender, Engine
from measure import Table, duration, figure, peak_mebibytes, verdict

TICKS = Contender("Sightline", (scenes.FOLDER / "engine_ticks",), {})

DT, WALKER_RADIUS, WALKER_STEP, SKIN = 1 / 60, 0.4, 0.1, 0.01
BULLET_RADIUS, BULLET_SPEED = 0.1, 30

# Bullets are compared after this many ticks. Rapier computes in floats, and takes walkers where a
# tick leaves them, so a bullet that grazes a corner or a walker may go another way.
COMPARED_TICKS, SAME_PLACE, MOST_DIFFERING = 20, 0.05, 0.03

# At this radius a tenth of the scatter's entities overlap another.
CROWD_RADIUS = 3.75

Cells = tuple[str, str, str, str]


def _match(walker_count: int, bullet_count: int) -> dict[str, Any]:
    city, rng = City.default(), random.Random(1)

    def vector(length: float) -> list[float]:
        turn = rng.uniform(0, math.tau)
        return [round(length * math.cos(turn), 4), round(length * math.sin(turn), 4)]

    return {
        "dt": DT, "skin": SKIN, "walkerRadius": WALKER_RADIUS, "comparedTicks": COMPARED_TICKS,
        "segments": scenes.outlines(scenes.solid_cells()).reshape(-1, 2, 2).tolist(),
        "walkers": [{"position": city.open_point(rng, WALKER_RADIUS + SKIN),
                     "step": vector(WALKER_STEP)} for _ in range(walker_count)],
        "bullets": [{"position": city.open_point(rng, BULLET_RADIUS),
                     "velocity": vector(BULLET_SPEED)} for _ in range(bullet_count)],
    }


def _play(walker_count: int, bullet_count: int, radius: float, peers: list[str],
          rounds: int, poll_ms: float = 0) -> tuple[dict[str, Any], float]:
    """Returns each contender's result, and how far the daemon's memory grew."""
    with servers.daemon() as daemon:
        idle = peak_mebibytes(daemon.pid)
        work = {**_match(walker_count, bullet_count), "url": daemon.url, "bulletRadius": radius,
                "peers": peers, "rounds": rounds, "ticksPerRound": max(8, 80_000 // bullet_count),
                "busyPollMs": poll_ms}
        played = subprocess.run(["node", SCRIPTS / "bullets.mjs"], input=json.dumps(work),
                                text=True, stdout=subprocess.PIPE, check=True)
        return json.loads(played.stdout), peak_mebibytes(daemon.pid) - idle


def _race(walker_count: int, bullet_count: int, radius: float, target: float,
          options: Any, poll_ms: float = 0) -> Cells:
    ways = [] if options.alone else ["casts", "bodies"] if radius else ["casts"]
    peers = [f"{way} and {walls}" for way in ways for walls in ("segments", "a polyline")]
    results, _ = _play(walker_count, bullet_count, radius, peers, options.rounds, poll_ms)
    ours = results["sightline"]
    beside = []
    for way in ways:
        best = min((results[name] for name in peers if name.startswith(way)),
                   key=lambda result: result["seconds"])
        gaps = np.hypot(*np.subtract(best["positions"], ours["positions"]).T)
        differing = np.mean(gaps > SAME_PLACE)
        # The solver bounces a body only at the end of a step, so bodies are expected to differ.
        if way == "casts" and differing > MOST_DIFFERING:
            sys.exit(f"Rapier has {differing:.1%} of the bullets elsewhere")
        beside.append(f"Rapier's {way}: {duration(best['seconds'])} "
                      f"({figure(best['seconds'] / ours['seconds'])}x; {differing:.1%} differ)")
    is_met = all(results[name]["seconds"] >= target * ours["seconds"] for name in peers)
    title = f"{walker_count} walkers and {bullet_count:,} {'bullets' if radius else 'points'}"
    title += f", from Node with `busyPollMs: {poll_ms}`" if poll_ms else ", from Node"
    return (title, duration(ours["seconds"]), "; ".join(beside),
            verdict(f"{target}x", is_met) if peers and target else "")


def _race_on_one_core(options: Any) -> Cells:
    """The daemon and Node share the one core that Rapier uses, so neither has to wake another."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        title, ours, beside, met = _race(11, 200, BULLET_RADIUS, 2, options)
    finally:
        os.sched_setaffinity(0, cores)
    return f"{title} on the daemon's core", ours, beside, met


def _growth(options: Any) -> Cells:
    (usual, memory), (larger, more_memory) = (
        _play(100, count, BULLET_RADIUS, [], options.rounds) for count in (10_000, 100_000))
    seconds, more_seconds = usual["sightline"]["seconds"], larger["sightline"]["seconds"]
    growth, memory_growth = more_seconds / seconds, more_memory / memory
    return ("100 walkers and 100,000 bullets, from Node",
            f"{duration(more_seconds)}, {figure(more_memory)} MiB",
            f"10,000: {duration(seconds)}, {figure(memory)} MiB "
            f"(ours is {figure(growth)}x and {figure(memory_growth)}x)",
            verdict("at most 12x", max(growth, memory_growth) <= 12))


def _side_by_side(jobs: tuple[str, str], options: Any) -> tuple[list[list[float]], list[float]]:
    """Returns the answer and the time of each job."""
    scene, settings = scenes.path("scatter"), {"radius": CROWD_RADIUS}
    with Engine(TICKS, jobs[0], scene, settings) as first, \
            Engine(TICKS, jobs[1], scene, settings) as second:
        turns = [[engine.seconds_per_tick(32) for engine in (first, second)]
                 for _ in range(options.rounds)]
        return ([engine.answer().tolist() for engine in (first, second)],
                [min(times) for times in zip(*turns)])


def _firing(options: Any) -> Cells:
    answers, (firing, flying) = _side_by_side(("fire", "fly"), options)
    if answers[0] != answers[1]:
        sys.exit(f"The two worlds have different numbers of bullets: {answers}")
    return ("Firing and ending 100 bullets among 10,000 entities", duration(firing),
            f"only flying them: {duration(flying)} (ours is {figure(firing / flying)}x)", "")


def _separating(options: Any) -> Cells:
    (answer, pairs), (separating, pairing) = _side_by_side(("separate", "pairs"), options)
    moved, overlapping = set(answer), set(pairs)
    # One of each pair must move. Another entity moves only if a neighbour is pushed into it.
    if (any(moved.isdisjoint(pair) for pair in zip(pairs[::2], pairs[1::2]))
            or len(moved) > 1.05 * len(overlapping)):
        sys.exit(f"separate moved {len(moved)} entities, but {len(overlapping)} overlap")
    return (f"A tick that separates 10,000 discs, {len(overlapping):,} overlapping",
            duration(separating),
            f"finding their pairs: {duration(pairing)} (ours is {figure(separating / pairing)}x)",
            verdict("at most 4x", separating <= 4 * pairing))


ROWS = {
    "bullets": lambda options: _race(11, 200, BULLET_RADIUS, 2, options),
    "polled-bullets": lambda options: _race(11, 200, BULLET_RADIUS, 2, options, poll_ms=1),
    "one-core-bullets": _race_on_one_core,
    "many-bullets": lambda options: _race(100, 10_000, BULLET_RADIUS, 10, options),
    "many-points": lambda options: _race(100, 10_000, 0, 10, options),
    "grow-bullets": _growth,
    "firing": _firing,
    "separate": _separating,
}


def run(names: list[str], options: Any) -> None:
    table = Table("Projectiles and crowds", "Work", "Sightline", "Beside it", "Target")
    for name in names:
        table.add(*ROWS[name](options))
