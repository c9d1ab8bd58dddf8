"""Running the programs that these tests depend on."""

import os
import shutil
import subprocess

import pytest

HIDDEN_BY_A_WALL = {"observer": [0, 0], "target": [10, 0], "walls": [[[5, -1], [5, 1]]]}


def find_program(name):
    """Its path. Without it the test is skipped, but not in CI, which installs everything."""
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}")
    return path


def attempt(program, *arguments, env=None, **options):
    """The program is the name of an installed tool, or the Path of one of ours."""
    path = find_program(program) if isinstance(program, str) else program
    return subprocess.run([path, *map(str, arguments)], text=True, capture_output=True,
                          env={**os.environ, **(env or {})}, **options)


def run(*command, **options):
    """Expects success, and returns the standard output."""
    finished = attempt(*command, **options)
    assert finished.returncode == 0, finished.stdout[-4000:] + finished.stderr[-4000:]
    return finished.stdout
