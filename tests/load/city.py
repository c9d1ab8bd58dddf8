"""A grid of solid cells, with brute-force geometry that owes nothing to the daemon's."""

import math
import random

from servers import ROOT

BERLIN = ROOT.parent / "shared" / "data" / "grids" / "Berlin_1_256.map"
SOLID = "@OT"


class City:
    def __init__(self, name, rows):
        self.name = name
        self.rows = rows
        cells = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        self.solid = {cell for cell, mark in cells.items() if mark in SOLID}
        self.open = [cell for cell in cells if cell not in self.solid]

    @classmethod
    def read(cls, path):
        """Reads a Moving AI .map."""
        lines = [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines()]
        return cls(path.stem, [line for line in lines[lines.index("map") + 1:] if line])

    @classmethod
    def generate(cls, width=256, height=256):
        """Blocks of 16 cells, each with a turned building or a square, and streets between."""
        rng = random.Random(1)
        cells = [["."] * width for _ in range(height)]
        for top in range(0, height - 15, 16):
            for left in range(0, width - 15, 16):
                if rng.random() < 0.85:
                    _build(cells, left, top, rng)
        return cls("generated city", ["".join(row) for row in cells])

    @classmethod
    def default(cls):
        return cls.read(BERLIN) if BERLIN.exists() else cls.generate()

    def document(self):
        """The body of a PUT that stores it."""
        return {"grid": {"rows": self.rows, "solid": SOLID}}

    def open_point(self, rng, clearance=0.0):
        while True:
            x, y = rng.choice(self.open)
            point = [round(x + rng.uniform(0.01, 0.99), 4), round(y + rng.uniform(0.01, 0.99), 4)]
            if self.distance(point, clearance) > clearance:
                return point

    def distance(self, point, reach):
        """To the nearest solid cell; it may be infinity when that is beyond `reach`."""
        px, py = point
        return min((math.hypot(max(x - px, 0, px - x - 1), max(y - py, 0, py - y - 1))
                    for x, y in self._solid_around(point, point, reach)), default=math.inf)

    def blocks(self, a, b):
        """Whether the segment passes through a solid cell."""
        return any(_crosses_cell(a, b, cell) for cell in self._solid_around(a, b, 0))

    def _solid_around(self, a, b, reach):
        xs, ys = (range(math.floor(min(ends) - reach), math.floor(max(ends) + reach) + 1)
                  for ends in zip(a, b))
        return ((x, y) for x in xs for y in ys if (x, y) in self.solid)


def _build(cells, left, top, rng):
    turn, length, breadth = rng.uniform(0, math.pi), rng.uniform(4, 7), rng.uniform(3, 6)
    cos, sin = math.cos(turn), math.sin(turn)
    for y in range(-7, 7):
        for x in range(-7, 7):
            if abs(x * cos + y * sin) < length and abs(y * cos - x * sin) < breadth:
                cells[top + 8 + y][left + 8 + x] = "@"


def _crosses_cell(a, b, cell):
    enter, leave = 0.0, 1.0
    for start, end, low in zip(a, b, cell):
        if start != end:
            first, second = sorted((edge - start) / (end - start) for edge in (low, low + 1))
            enter, leave = max(enter, first), min(leave, second)
    return enter <= leave
