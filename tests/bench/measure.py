"""What all the benchmarks share: reading memory, and printing figures as Markdown."""

import math
import re
from pathlib import Path


def _status_mebibytes(pid, field):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) / 1024


def peak_mebibytes(pid):
    return _status_mebibytes(pid, "VmHWM")


def resident_mebibytes(pid):
    return _status_mebibytes(pid, "VmRSS")


def figure(number):
    """Three significant digits, and no exponent."""
    return f"{number:,.{max(0, 2 - math.floor(math.log10(number)))}f}" if number > 0 else "0"


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{figure(seconds / size)} {unit}"
    return f"{figure(seconds * 1e9)} ns"


def verdict(target, met):
    return f"{target}: {'met' if met else '**missed**'}"


class Table:
    """Prints its rows as they come, and nothing if there are none."""

    shows_targets = True

    def __init__(self, title, *columns):
        if columns[-1] == "Target" and not self.shows_targets:
            columns = columns[:-1]
        self.width = len(columns)
        self.heading = f"\n### {title}\n\n| {' | '.join(columns)} |\n{'|---' * self.width}|"

    def add(self, *cells):
        if self.heading:
            print(self.heading)
            self.heading = None
        print(f"| {' | '.join(cells[:self.width])} |", flush=True)
