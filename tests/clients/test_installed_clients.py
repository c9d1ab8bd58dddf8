"""Builds each client, installs it outside the checkout and uses it there. Runs the docs' code."""

import importlib.util
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from harness import ROOT
from installed import NODE, PYTHON, blocks, run

GUIDE = ROOT / "docs" / "integrating.md"

pytestmark = pytest.mark.skipif(bool(os.environ.get("SIGHTLINE_SANITIZER")),
                                reason="packaging is the same under a sanitizer")


def aimed_at(service, code):
    assert "http://localhost:7340" in code
    return code.replace("http://localhost:7340", service.daemon.url)


def test_the_node_package_runs_its_readme(node_project, service):
    readme = NODE / "README.md"
    (node_project / "game.mjs").write_text(aimed_at(service, blocks(readme, "js")[0]))
    assert json.loads(run(node_project, "node", "game.mjs")) == json.loads(*blocks(readme, "json"))
    assert run(node_project, "node", "-p", "require('sightline-client').Client.name") == "Client\n"
    installed = [path.name for path in node_project.glob("node_modules/[!.]*")]
    assert installed == ["sightline-client"]


def test_the_node_package_has_types(node_project):
    programs = ["typed-game.ts", "released-types.ts"]
    for program in programs:
        shutil.copy(NODE / "tests" / program, node_project)
    tools = NODE / "node_modules"
    run(node_project, tools / ".bin" / "tsc", "--strict", "--noEmit", "--module", "node16",
        "--lib", "es2022", "--typeRoots", tools / "@types", "--types", "node", *programs)


def test_the_python_package_runs_its_readme(python_project, service):
    readme = PYTHON / "README.md"
    code = aimed_at(service, blocks(readme, "python")[0])
    output = run(python_project, "env/bin/python", "-I", "-c", code)
    assert json.loads(output) == json.loads(*blocks(readme, "json"))


@pytest.mark.skipif(not importlib.util.find_spec("mypy"), reason="needs mypy")
def test_the_python_package_has_types(python_project):
    shutil.copy(Path(__file__).parent / "typed_game.py", python_project)
    (python_project / "readme.py").write_text(*blocks(PYTHON / "README.md", "python"))
    run(python_project, sys.executable, "-m", "mypy", "--strict", "--python-executable",
        "env/bin/python", "typed_game.py", "readme.py")


def test_the_clients_have_the_daemons_version():
    version = re.search(r"sightline VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert json.loads((NODE / "package.json").read_text())["version"] == version
    assert f'\nversion = "{version}"' in (PYTHON / "pyproject.toml").read_text()


def test_the_guide_quotes_the_example_as_it_is():
    source = " ".join(word for file in NODE.glob("example/**/*.mts")
                      for word in file.read_text().split())
    quotes = [" ".join(block.split()) for block in blocks(GUIDE, "ts")]
    assert quotes and [quote for quote in quotes if quote not in source] == []


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("go"), reason="needs go")
def test_the_guides_go_program_runs(service, tmp_path):
    (tmp_path / "main.go").write_text(aimed_at(service, *blocks(GUIDE, "go")))
    assert [run(tmp_path, "go", "run", "main.go")] == blocks(GUIDE, "text")
