"""Slides, disc casts and bounces in the city, beside the peers and any other build."""

import contextlib
import functools
import math
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import scenes
from city import City
from contenders import SCRIPTS, Contender, Engine
from measure import Table, duration, figure, verdict
from races import best_times

BODIES, SLIDE_STEPS, HORDE = 10_000, 120, 1024
PACKING_TICKS = 400
PEER_TOLERANCE = 0.1  # peers keep a gap from each wall, which adds up over bounces
CHIPMUNK_CELLS = (0, 2, 4, 8)

SIGHTLINE = Contender("Sightline", (scenes.FOLDER / "motion_sightline",), {})
CHIPMUNK = Contender("Chipmunk", (scenes.FOLDER / "motion_chipmunk",), {}, differences=0.1)
BOX2D = Contender("Box2D", (scenes.FOLDER / "motion_box2d",), {}, differences=0.1)


@dataclass(frozen=True)
class Row:
    title: str
    job: str
    radius: float
    length: float
    square: int = 0

    @property
    def steps(self):
        return SLIDE_STEPS if self.job in ("slide", "character") else 1

    @property
    def settings(self):
        return {"radius": self.radius, "length": self.length, "square": self.square}


MOVES = {
    "slide": Row("Move and slide", "slide", 0.4, 0.1),
    "short-cast": Row("Disc cast, 1 long", "cast", 0.3, 1),
    "long-cast": Row("Disc cast, 20 long", "cast", 0.3, 20),
    "short-reflect": Row("Bounce, 1 long", "reflect", 0.3, 1),
    "long-reflect": Row("Bounce, 20 long", "reflect", 0.3, 20),
    "box-slide": Row("Move and slide a box", "slide", 0.4, 0.1, square=1),
    "character": Row("Move a box with `up`", "character", 0.4, 0.1, square=1),
}
ROWS = (*MOVES, "horde")


def _boxes(solid):
    """Covers the solid cells: each row's runs, joined with equal runs in the rows that follow."""
    boxes, growing = [], {}
    for y, row in enumerate([*solid, np.zeros_like(solid[0])]):
        ends = np.flatnonzero(np.diff(np.pad(row, 1)))
        runs = set(zip(ends[::2], ends[1::2]))
        boxes += [(left, growing.pop((left, right)), right, y)
                  for left, right in sorted(growing.keys() - runs)]
        growing = {run: growing.get(run, y) for run in runs}
    return np.array(boxes)


@functools.cache
def _scene(boxes):
    """Writes the city with a cell of 1, in the layout of driver.c."""
    solid = scenes.solid_cells()
    walls = _boxes(solid) if boxes else scenes.outlines(solid)
    rng = np.random.default_rng(1)
    starts = rng.choice(np.argwhere(~solid.T), BODIES) + 0.5
    turns = rng.uniform(0, math.tau, BODIES)
    facings = np.column_stack([np.cos(turns), np.sin(turns)])
    parts = [[len(solid), 0, 0, 0, len(walls), 0, BODIES], walls, starts, facings, facings]
    file = scenes.FOLDER / f"motion-{boxes}.scene"
    np.concatenate([np.ravel(part) for part in parts]).tofile(file)
    return file


@functools.cache
def _baseline():
    """The same jobs, linked against the built checkout that SIGHTLINE_BASELINE names."""
    if not (tree := os.environ.get("SIGHTLINE_BASELINE")):
        return None
    program = scenes.FOLDER / "motion_baseline"
    subprocess.run(["cc", "-O3", "-ffp-contract=off", "-D_GNU_SOURCE", "-DBASELINE",
                    f"-I{tree}/core/include", SCRIPTS / "driver.c", SCRIPTS / "sightline_motion.c",
                    Path(tree, "build/core/libsightline.a"), "-lm", "-o", program], check=True)
    return Contender("Baseline", (program,), {}, differences=1e-3)


def _rivals(row, options):
    """Each rival, with the settings to try."""
    rivals = [(_baseline(), {})] if _baseline() and row.job != "character" else []
    if not options.alone and not row.square:
        rivals += [(CHIPMUNK, {"cell": cell}) for cell in CHIPMUNK_CELLS] + [(BOX2D, {})]
    return rivals


def _differing_share(row, ours, rival):
    tolerance = PEER_TOLERANCE if rival.contender in (CHIPMUNK, BOX2D) else 0
    share = np.mean(np.hypot(*(ours - rival.answer()).reshape(-1, 2).T) > tolerance)
    if share > rival.contender.differences:
        sys.exit(f"{row.title}: {share:.2%} of {rival.contender.name}'s answers differ")
    return share


def _race(row, boxes, options):
    share = 0.1 if row.steps > 1 else 1
    with contextlib.ExitStack() as stack:
        ours, *rivals = engines = [
            stack.enter_context(Engine(contender, row.job, _scene(boxes),
                                       {**row.settings, "boxes": boxes, **settings}, share))
            for contender, settings in [(SIGHTLINE, {}), *_rivals(row, options)]]
        answer = ours.answer()
        differing = {rival.contender.name: _differing_share(row, answer, rival) for rival in rivals}
        own, *times = best_times(engines, 1, options.rounds)
    best = {name: min(time for time, rival in zip(times, rivals) if rival.contender.name == name)
            for name in differing}
    count = BODIES * share * row.steps
    cells = [f"{duration(best[name] / count)} ({figure(best[name] / own)}x; {differing[name]:.1%})"
             if name in best else "" for name in ("Baseline", "Chipmunk", "Box2D")]
    peers = [time for name, time in best.items() if name != "Baseline"]
    target = verdict("behind none", min(peers) >= own) if peers else ""
    return [duration(own / count), *cells, target]


def _horde(options):
    settings = {"radius": 0.4, "length": 0.15, "square": 0, "boxes": 0}
    with contextlib.ExitStack() as stack:
        engines = [
            stack.enter_context(Engine(SIGHTLINE, "horde", _scene(0), {**settings, "ticks": ticks}))
            for ticks in (0, PACKING_TICKS)]
        touching = [np.mean(engine.answer() > 0) for engine in engines]
        loose, packed = best_times(engines, 4, options.rounds)
    if touching[0] > 0 or touching[1] < 0.9:
        sys.exit(f"The hordes are not loose and packed: the shares that touch are {touching}")
    Table("A horde of 1,024", "A loose slide", "A packed slide", "Ratio", "Target").add(
        duration(loose / HORDE), duration(packed / HORDE), f"{figure(packed / loose)}x",
        verdict("at most 6x", packed <= 6 * loose))


def run(names, options):
    for boxes, walls in enumerate(("segments", "polygons")):
        table = Table(f"Motion: {City.default().name} as {walls}", "Work", "Sightline", "Baseline",
                      "Chipmunk", "Box2D", "Target")
        for row in (MOVES[name] for name in names if name in MOVES):
            table.add(row.title, *_race(row, boxes, options))
    if "horde" in names:
        _horde(options)
