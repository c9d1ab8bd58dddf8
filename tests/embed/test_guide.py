"""Runs each program of docs/embedding.md against what is installed outside the checkout."""

import ast
import json
import os
import re
import shutil

import pytest
from harness import BINARY, ROOT, assert_contains
from installed import NODE, blocks, run

pytestmark = pytest.mark.skipif(bool(os.environ.get("SIGHTLINE_SANITIZER")),
                                reason="other programs cannot load a sanitized library")

GUIDE = ROOT / "docs" / "embedding.md"
MOVED = {"position": [4, 0], "contacts": [{"wall": 0}]}


def check_move(output):
    status, body = output.split(" ", 1)
    assert status == "200"
    assert_contains(json.loads(body), MOVED)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment in which programs find an installed Sightline."""
    prefix = tmp_path_factory.mktemp("prefix")
    run(ROOT, "cmake", "--install", BINARY.parent, "--prefix", prefix)
    library, = prefix.rglob("libsightline-engine.so")
    return {**os.environ, "LD_LIBRARY_PATH": str(library.parent),
            "PKG_CONFIG_PATH": str(library.parent / "pkgconfig"), "CMAKE_PREFIX_PATH": str(prefix)}


def test_javascript(node_project):
    first, *prediction = blocks(GUIDE, "js")
    output = run(node_project, "node", "--input-type=module", "-e", first)
    assert output == "door\n[ 'thief' ]\n"
    output = run(node_project, "node", "--input-type=module", "-e", "\n".join(prediction))
    assert [output] == blocks(GUIDE, "text")


def test_python(python_project, installed):
    output = run(python_project, "env/bin/python", "-I", "-c", *blocks(GUIDE, "python"),
                 env=installed)
    assert_contains(ast.literal_eval(output), MOVED)


@pytest.mark.parametrize("compiler", ["cc -std=c17", "c++ -x c++"])
def test_c_through_pkg_config(installed, tmp_path, compiler):
    (tmp_path / "game.c").write_text(*blocks(GUIDE, "c"))
    flags = run(tmp_path, "pkg-config", "--cflags", "--libs", "sightline-engine", env=installed)
    run(tmp_path, *compiler.split(), "-Wall", "-Werror", "game.c", *flags.split())
    check_move(run(tmp_path, "./a.out", env=installed))


def test_c_through_cmake(installed, tmp_path):
    (tmp_path / "game.c").write_text(*blocks(GUIDE, "c"))
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(game C)\nadd_executable(game game.c)\n"
        + blocks(GUIDE, "cmake")[0])
    run(tmp_path, "cmake", "-G", "Ninja", "-B", "build", env=installed)
    run(tmp_path, "cmake", "--build", "build")
    check_move(run(tmp_path, "build/game"))


def test_the_library_exports_only_its_header_and_changes_no_process_state(installed):
    library = f"{installed['LD_LIBRARY_PATH']}/libsightline-engine.so"
    header = (ROOT / "server/embed/include/sightline/engine.h").read_text()

    def symbols(which):
        names = run(ROOT, "nm", "--dynamic", which, "--format=just-symbols", library).split()
        return {name.partition("@")[0] for name in names}

    assert symbols("--defined-only") == set(re.findall(r"^SL_ENGINE_API .*?(\w+)\(", header, re.M))
    assert not symbols("--undefined-only") & {"setlocale", "signal", "sigaction", "pthread_create",
                                              "json_set_alloc_funcs", "json_object_seed"}
    assert "[libsightline-engine.so.1]" in run(ROOT, "readelf", "--dynamic", library)


def test_without_a_toolchain_the_node_package_is_the_http_client(node_project, tmp_path):
    """It builds a copy whose checkout has the toolchain file, on a PATH that has only Node."""
    copy = shutil.copytree(node_project / "node_modules" / "sightline-client", tmp_path / "a" / "b")
    shutil.copy(NODE / "build-engine.mjs", copy)
    shutil.copytree(ROOT / "server" / "embed", tmp_path / "server" / "embed")
    node = shutil.which("node")
    output = run(copy, "/bin/sh", "-c", f"{node} build-engine.mjs 2>&1", env={"PATH": tmp_path})
    assert "not the WebAssembly engine" in output and "wasi-libc" in output
    program = """console.log(require("sightline-client").Client.name);
        require("sightline-client/engine").Engine.load().catch((e) => console.log(e.message))"""
    assert re.match(r"Client\ncannot load .*toolchain", run(copy, node, "-e", program))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("mcs"), reason="needs Mono")
def test_csharp(installed, tmp_path):
    (tmp_path / "Game.cs").write_text(*blocks(GUIDE, "csharp"))
    run(tmp_path, "mcs", "-warnaserror", "Game.cs")
    check_move(run(tmp_path, "mono", "Game.exe", env=installed))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("go"), reason="needs go")
def test_go(installed, tmp_path):
    (tmp_path / "main.go").write_text(*blocks(GUIDE, "go"))
    check_move(run(tmp_path, "go", "run", "main.go", env=installed))
