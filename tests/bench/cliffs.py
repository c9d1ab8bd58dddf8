"""Cost cliffs: work that should cost little more than a close relative, timed beside it."""

import functools
import itertools
import math
import statistics
import time
from typing import Any, Callable, Iterator, NamedTuple

import numpy as np

import servers
from measure import Table, duration, figure, verdict
from scenes import RADIUS, SIDE

ENTITIES, SHOTS, BATCH = 10_000, 64, 1000
TICK_RATE = 60
WALKING_SPEED = 5
FEW_ENTITIES = 100
MANY_WALLS, FEW_WALLS, CHANGED_WALLS, WALLS_ADDED_AT_ONCE = 20_000, 200, 3, 100

Document = dict[str, Any]
# Each step does the work once, and yields the seconds that it took.
Timings = Iterator[float]


class Row(NamedTuple):
    title: str
    baseline_title: str
    work: Callable[[servers.Server, str], Timings]
    baseline: Callable[[servers.Server, str], Timings]
    most_ratio: float | None
    # Some ticks pay for the others, so the best of a few would hide the cost.
    is_amortised: bool = False


def _timed(daemon: servers.Server, path: str, document: Any) -> float:
    body = servers.encode(document)
    started = time.perf_counter()
    reply = daemon.send("POST", path, body)
    seconds = time.perf_counter() - started
    if b'"error"' in reply:
        raise SystemExit(f"A query of {path} was refused: {reply[reply.index(b'error'):][:300]!r}")
    return seconds


def _points(rng: np.random.Generator, count: int, side: float = SIDE) -> np.ndarray:
    return rng.uniform(0, side, (count, 2)).round(3)


def _vectors(rng: np.random.Generator, lengths: np.ndarray) -> np.ndarray:
    turns = rng.uniform(0, math.tau, len(lengths))
    return (np.column_stack([np.cos(turns), np.sin(turns)]) * lengths[:, None]).round(3)


def _entities(positions: np.ndarray, velocities: np.ndarray) -> list[Document]:
    return [{"id": index, "position": position, "velocity": velocity, "radius": RADIUS,
             "layers": ["body"]}
            for index, (position, velocity)
            in enumerate(zip(positions.tolist(), velocities.tolist()))]


def _shots(daemon: servers.Server, world: str, rewound: bool, in_tick: bool) -> Timings:
    """Every entity moves in every tick. Each shot looks back by up to a quarter of a second."""
    rng = np.random.default_rng(1)
    starts = _points(rng, ENTITIES)
    velocities = _vectors(rng, np.full(ENTITIES, TICK_RATE))
    daemon.send("PUT", world, {"history": 1, "entities": _entities(starts, velocities)})
    for tick in itertools.count(1):
        now = tick / TICK_RATE
        positions = (starts + velocities * now).round(3).ravel().tolist()
        moves = {"time": now, "place": {"ids": list(range(ENTITIES)), "positions": positions}}
        shots = [{"from": int(rng.integers(ENTITIES)), "direction": rng.uniform(0, 360),
                  "range": 400, "at": now - rng.uniform(0.02, 0.25)} for _ in range(SHOTS)]
        if not rewound:
            for shot in shots:
                del shot["at"]
        if tick <= TICK_RATE // 4:
            daemon.send("POST", f"{world}/tick", moves)
        elif in_tick:
            queries = [{"cast": shot} for shot in shots]
            yield _timed(daemon, f"{world}/tick", {**moves, "queries": queries})
        else:
            daemon.send("POST", f"{world}/tick", moves)
            yield _timed(daemon, f"{world}/cast", shots)


def _wall_changes(daemon: servers.Server, world: str, count: int, added_by_ticks: bool) -> Timings:
    """Each tick moves a few walls, drawn afresh. The density is the same for any count."""
    rng = np.random.default_rng(1)
    side = SIDE * math.sqrt(count / MANY_WALLS)

    def walls(numbers: Any) -> list[Document]:
        starts = _points(rng, len(numbers), side)
        ends = (starts + _vectors(rng, rng.uniform(8, 64, len(numbers)))).round(3)
        return [{"id": f"wall-{number}", "type": "segment", "a": a, "b": b}
                for number, a, b in zip(numbers, starts.tolist(), ends.tolist())]

    clock = (tick / TICK_RATE for tick in itertools.count(1))
    daemon.send("PUT", "/maps/base", {"walls": [[[0, 0], [SIDE, 0]], [[0, 0], [0, SIDE]]]})
    if added_by_ticks:
        daemon.send("PUT", world, {"map": "base", "history": 1})
        for first in range(0, count, WALLS_ADDED_AT_ONCE):
            added = walls(range(first, first + WALLS_ADDED_AT_ONCE))
            daemon.send("POST", f"{world}/tick", {"time": next(clock), "upsert_walls": added})
    else:
        daemon.send("PUT", world, {"map": "base", "walls": walls(range(count))})
    for now in clock:
        changed = walls(rng.choice(count, CHANGED_WALLS, replace=False))
        yield _timed(daemon, f"{world}/tick", {"time": now, "upsert_walls": changed})


def _ball(position: list[float], heading: float) -> Document:
    velocity = [round(100 * math.cos(heading), 3), round(100 * math.sin(heading), 3)]
    return {"position": position, "velocity": velocity, "radius": 1, "dt": 0.25, "layers": ["body"]}


def _missile(position: list[float], heading: float, dt: float = 0.25, **lock: int) -> Document:
    return {"dt": dt, "missile": {"position": position, "heading": round(math.degrees(heading), 2),
                                  "speed": 100, "turn_rate": 180, "hit_radius": 1, **lock}}


class Batch(NamedTuple):
    endpoint: str
    make_query: Callable[[list[float], float], Document]


BALLS = Batch("reflect", _ball)
LOCKED_MISSILES = Batch("home", functools.partial(_missile, target=ENTITIES - 1))
SEEKING_MISSILES = Batch("home", functools.partial(_missile, dt=1 / TICK_RATE))


def _among_walkers(daemon: servers.Server, world: str, batch: Batch, count: int = ENTITIES,
                   fast_speeds: tuple[float, ...] = ()) -> Timings:
    """The first entities have `fast_speeds`. The density is the same for any count."""
    rng = np.random.default_rng(1)
    side = SIDE * math.sqrt(count / ENTITIES)
    speeds = rng.uniform(0, WALKING_SPEED, count)
    speeds[:len(fast_speeds)] = fast_speeds
    entities = _entities(_points(rng, count, side), _vectors(rng, speeds))
    daemon.send("PUT", world, {"entities": entities})
    queries = [batch.make_query(position, rng.uniform(0, math.tau))
               for position in _points(rng, BATCH, side).tolist()]
    while True:
        yield _timed(daemon, f"{world}/{batch.endpoint}", queries)


def _shots_row(title: str, in_tick: bool, most_ratio: float | None) -> Row:
    shots = functools.partial(_shots, in_tick=in_tick)
    return Row(title, "in the present", functools.partial(shots, rewound=True),
               functools.partial(shots, rewound=False), most_ratio)


def _walls_row(title: str, added_by_ticks: bool) -> Row:
    changes = functools.partial(_wall_changes, added_by_ticks=added_by_ticks)
    return Row(title, "among 200", functools.partial(changes, count=MANY_WALLS),
               functools.partial(changes, count=FEW_WALLS), 5, is_amortised=True)


def _speed_row(title: str, batch: Batch, fast_speeds: tuple[float, ...]) -> Row:
    queries = functools.partial(_among_walkers, batch=batch)
    with_fast = functools.partial(queries, fast_speeds=fast_speeds)
    return Row(title, "all walking", with_fast, queries, 2)


MIXED_SPEEDS = (60,) * 100 + (250,) * 100 + (900,) * 100

ROWS = {
    "cliff-rewind": _shots_row("Tick of 10,000 with 64 shots, each with its own `at`", True, 3),
    "cliff-rewind-batch": _shots_row("Those shots alone, as one batch", False, None),
    "cliff-walls": _walls_row("Changing 3 of 20,000 walls given in the `PUT`", False),
    "cliff-added-walls": _walls_row("Changing 3 of 20,000 added by ticks, with history", True),
    "cliff-reflect": _speed_row("1,000 `/reflect`, one entity of 10,000 at 900", BALLS, (900,)),
    "cliff-reflect-mixed": _speed_row("The same, 100 each at 60, 250 and 900", BALLS, MIXED_SPEEDS),
    "cliff-home": _speed_row("1,000 `/home`, one entity of 10,000 at 900", LOCKED_MISSILES, (900,)),
    "cliff-home-mixed": _speed_row("The same, 100 each at 60, 250 and 900", LOCKED_MISSILES,
                                   MIXED_SPEEDS),
    "cliff-acquire": Row(
        "1,000 missiles acquiring among 10,000", "among 100",
        functools.partial(_among_walkers, batch=SEEKING_MISSILES),
        functools.partial(_among_walkers, batch=SEEKING_MISSILES, count=FEW_ENTITIES), 2),
}


def _measure(row: Row, turns: int) -> tuple[tuple[float, ...], ...]:
    """The two sides take turns in one daemon, so that a slow spell falls on both."""
    with servers.daemon() as daemon:
        work, baseline = row.work(daemon, "/worlds/work"), row.baseline(daemon, "/worlds/baseline")
        return tuple(zip(*((next(work), next(baseline)) for _ in range(turns))))


def _summary(row: Row, times: tuple[float, ...]) -> tuple[float, str]:
    if not row.is_amortised:
        return min(times), duration(min(times))
    mean = statistics.fmean(times)
    return mean, f"{duration(mean)} (slowest {duration(max(times))})"


def run(names: list[str], options: Any) -> None:
    table = Table("Cost cliffs", "Work", "Time", "Beside it", "Ratio", "Target")
    for name in names:
        row = ROWS[name]
        turns = (300 if options.quick else 4000) if row.is_amortised else 3 * options.rounds
        (seconds, text), (baseline_seconds, baseline_text) = (
            _summary(row, times) for times in _measure(row, turns))
        ratio = seconds / baseline_seconds
        target = ""
        if row.most_ratio:
            target = verdict(f"at most {row.most_ratio}x", ratio <= row.most_ratio)
        table.add(row.title, text, f"{row.baseline_title}: {baseline_text}", f"{figure(ratio)}x",
                  target)
