"""Runs Sightline and its peers side by side, compares their answers, and prints Markdown tables.

It fails if answers disagree. A missed target is only marked."""

import argparse
import math
import os
import re
import subprocess
from pathlib import Path

import arena
import cliffs
import embedded
import growth
import missiles
import motion
import neighbours
import paths
import projectiles
import races
import scenes
import service
import sight
from contenders import TUNING
from measure import Table

# Each group's rows, and the function that runs some of them.
GROUPS = ((races.RACES, races.run), (service.ROWS, service.run),
          (projectiles.ROWS, projectiles.run),
          (neighbours.ROWS, neighbours.run), (growth.ROWS, growth.run), (cliffs.ROWS, cliffs.run),
          (motion.ROWS, motion.run), (missiles.ROWS, missiles.run), (embedded.ROWS, embedded.run),
          (sight.ROWS, sight.run), (arena.ROWS, arena.run), (paths.ROWS, paths.run))
PACKAGES = ("libembree-dev", "libchipmunk-dev", "libbox2d-dev", "librecast-dev",
            "libmicrohttpd-dev")


def parse_options():
    rows = [name for names, _ in GROUPS for name in names]
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    add = parser.add_argument
    add("--row", action="append", choices=rows, metavar="ROW",
        help=f"only this row (repeatable): {', '.join(rows)}")
    add("--scene", action="append", choices=scenes.NAMES, help="only this scene (repeatable)")
    add("--quick", action="store_true",
        help="few rounds, only the peers that targets name, and a sample of the heaviest work")
    add("--alone", action="store_true", help="no peers, as for profiling")
    add("--rounds", type=int, help="each figure is the best of so many (default 9; quick, 3)")
    add("--no-targets", action="store_true", help="leave out the targets, as the manual does")
    add("--retune", action="store_true", help="forget the peers' best settings, and search again")
    options = parser.parse_args()
    options.row = options.row or rows
    options.rounds = max(1, options.rounds or (3 if options.quick else 9))
    options.load_rounds = math.ceil(options.rounds / 3)
    options.patience = 10 if options.quick else 90
    options.seconds = 1 if options.quick else 2
    return options


def output_of(*command):
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()
    except FileNotFoundError:
        return ""


def describe_machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = output_of("dpkg-query", "--show", "--showformat=${Package} ${Version}, ", *PACKAGES)
    return (f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores. "
            f"{versions.replace('-dev', '')} Node {output_of('node', '--version')}.")


def main():
    options = parse_options()
    if options.retune:
        TUNING.unlink(missing_ok=True)
    Table.shows_targets = not options.no_targets
    print(describe_machine())
    for names, run in GROUPS:
        if chosen := [name for name in names if name in options.row]:
            run(chosen, options)


if __name__ == "__main__":
    main()
