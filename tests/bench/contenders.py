"""The programs that race, and the search for each one's best settings."""

import json
import math
import select
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from measure import peak_mebibytes
from scenes import FOLDER

SCRIPTS = Path(__file__).with_name("engines")
TUNING = FOLDER / "tuning.json"
TUNING_SECONDS = 0.05
STARTING_SECONDS = 3  # ample for a contender to read a scene and index it
HOPELESS = 3  # times as slow as the best settings so far


@dataclass(frozen=True)
class Contender:
    name: str
    command: tuple
    choices: dict  # for each job that it can do, the values to try for each setting
    differences: float = 0  # the share of its answers that rounding may change


def _choices(walls, **other_jobs):
    sight = {**walls, "entity_cell": (32, 16, 64, 128)}
    return {"lines": walls, "rays": walls, "sight": sight, **other_jobs}


_CELLS = (48, 4, 6, 8, 12, 16, 24, 32, 64, 96, 128)
_DISC_CELLS = (32, 16, 24, 48, 64, 96, 128)
_PIECES = (65, 8, 16, 32, math.inf)
_REACHES = (64, 8, 12, 16, 32, 48, 80, 96)
_SLOTS = (10, 1, 2, 4, 40)

SIGHTLINE = Contender("Sightline", (FOLDER / "engine_sightline",), {})
NODE_CLIENT = Contender("Sightline", ("node", SCRIPTS / "client.mjs"), {})
EMBREE = Contender("Embree", (FOLDER / "engine_embree",),
                   _choices({"calls": (0, 1, 2, 3), "piece": _PIECES}), differences=1e-3)
CHIPMUNK = Contender("Chipmunk", (FOLDER / "engine_chipmunk",), _choices(
    {"cell": _CELLS, "slots": _SLOTS, "piece": _PIECES},
    pairs={"cell": _DISC_CELLS + (12,), "slots": _SLOTS},
    nearest={"reach": _REACHES, "cell": _CELLS, "slots": _SLOTS}), differences=1e-4)
BOX2D = Contender("Box2D", (FOLDER / "engine_box2d",), _choices(
    {"piece": _PIECES}, pairs={"metre": (64, 16, 32, 128, 256, 512)},
    nearest={"reach": _REACHES}), differences=1e-4)
JS_GRID = Contender("JavaScript grid", ("node", SCRIPTS / "grid.mjs"), _choices(
    {"cell": _CELLS}, pairs={"entity_cell": _DISC_CELLS},
    nearest={"reach": _REACHES, "entity_cell": _CELLS}), differences=1e-4)
PEERS = (EMBREE, CHIPMUNK, BOX2D, JS_GRID)


class TooSlow(Exception):
    pass


class Engine:
    """A contender's process, ready to run one job. `share` is that of the queries or watchers."""

    def __init__(self, contender, job, scene, settings, share=1, patience=None):
        self.contender = contender
        self.patience = patience
        assignments = [f"{name}={value}" for name, value in {**settings, "share": share}.items()]
        self.process = subprocess.Popen([*contender.command, job, scene, *assignments], bufsize=1,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def seconds_per_tick(self, ticks):
        return self._command(f"{ticks}") / ticks

    def answer(self):
        """Runs one tick, and returns its answer."""
        file = FOLDER / f"answer-{self.process.pid}"
        self._command(f"1 {file}")
        numbers = np.fromfile(file)
        file.unlink()
        return numbers

    def peak_mebibytes(self):
        return peak_mebibytes(self.process.pid)

    def _command(self, line):
        print(line, file=self.process.stdin)
        if not select.select([self.process.stdout], [], [], self.patience)[0]:
            raise TooSlow(f"{self.contender.name} took over {self.patience} s")
        reply = self.process.stdout.readline()
        if not reply:
            sys.exit(f"{self.contender.name} stopped: {self.process.args}")
        return float(reply)


def _trial(contender, job, scene, settings, share, ticks, to_beat):
    """The best time of a tick, or infinity as soon as it is plain that it cannot beat `to_beat`."""
    patience = STARTING_SECONDS + HOPELESS * to_beat * ticks if to_beat < math.inf else None
    try:
        with Engine(contender, job, scene, settings, share, patience) as engine:
            times = [engine.seconds_per_tick(ticks) for _ in range(2)]
            while sum(times[1:]) * ticks < TUNING_SECONDS:
                times.append(engine.seconds_per_tick(ticks))
            return min(times)
    except TooSlow:
        return math.inf


def _search(contender, job, scene, share, ticks):
    """Settings depend on each other, so it goes through them one at a time, twice."""
    choices, times = contender.choices[job], {}

    def time_of(settings):
        key = tuple(settings.values())
        if key not in times:
            to_beat = min(times.values(), default=math.inf)
            times[key] = _trial(contender, job, scene, settings, share, ticks, to_beat)
        return times[key]

    best = {name: values[0] for name, values in choices.items()}
    for name in [*choices, *choices]:
        best = min(({**best, name: value} for value in choices[name]), key=time_of)
    return best


def best_settings(contender, job, scene, share, ticks):
    """The settings under which a peer is fastest at this work. They are kept in TUNING."""
    known = json.loads(TUNING.read_text()) if TUNING.exists() else {}
    key = f"{contender.name}, {job}, {scene.stem}"
    if key not in known:
        known[key] = _search(contender, job, scene, share, ticks)
        print(f"Tuned {key}: {known[key]}", file=sys.stderr)
        TUNING.write_text(json.dumps(known, indent=1))
    return known[key]
