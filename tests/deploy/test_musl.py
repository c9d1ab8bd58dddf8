"""Sightline uses nothing that musl, the C library of Alpine, lacks.

Debian builds none of the daemon's libraries for musl, so the daemon is compiled but not linked."""

import json
import shlex
import shutil
import sysconfig
from pathlib import Path

import pytest

from commands import run
from harness import BINARY, ROOT

pytestmark = pytest.mark.skipif(not shutil.which("musl-gcc") or not shutil.which("dpkg"),
                                reason="needs Debian's musl-tools")


def flags_by_source(folder):
    """The definitions, include paths and standard with which CMake compiles each C file."""
    entries = json.loads((BINARY.parent / "compile_commands.json").read_text())
    flags = {Path(entry["file"]): [word for word in shlex.split(entry["command"])
                                   if word.startswith(("-D", "-I", "-std=", "-mavx"))]
             for entry in entries}
    return {source: flags[source] for source in (ROOT / folder).rglob("*.c")
            if source.parent.name != "wasm"}


@pytest.fixture
def library_headers(tmp_path):
    """A folder of the system's headers without glibc's, which would hide what musl lacks."""
    of_glibc = set(run("dpkg", "--listfiles", "libc6-dev").splitlines())
    system = Path("/usr/include")
    for path in [*system.iterdir(), *(system / sysconfig.get_config_var("MULTIARCH")).iterdir()]:
        link = tmp_path / path.name
        if str(path) not in of_glibc and not link.is_symlink():
            link.symlink_to(path)
    return tmp_path


def test_the_daemon_compiles(library_headers):
    for source, flags in flags_by_source("server").items():
        run("musl-gcc", *flags, "-idirafter", library_headers, "-fsyntax-only",
            "-Werror=implicit-function-declaration", source)


@pytest.mark.slow
def test_a_program_links_with_the_library_and_runs(tmp_path):
    for index, (source, flags) in enumerate(flags_by_source("core").items()):
        run("musl-gcc", *flags, "-c", source, "-o", tmp_path / f"{index}.o")
    run("musl-gcc", "-I", ROOT / "core/include", Path(__file__).with_name("consumer") / "main.c",
        *tmp_path.glob("*.o"), "-o", tmp_path / "consumer")
    assert run(tmp_path / "consumer") == "0 1\n"
