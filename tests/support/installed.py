"""Builds the clients' packages and installs them outside the checkout. Finds the docs' code."""

import re
import shutil
import subprocess
import sys

from harness import ROOT

NODE = ROOT / "clients" / "node"
PYTHON = ROOT / "clients" / "python"


def run(folder, *command, **options):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900,
                            **options)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stdout


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def install_node_package(folder):
    run(ROOT, ROOT / "tests" / "npm-install", NODE)
    # That has built the package under a lock, since other tests may be packing it too.
    run(NODE, "npm", "pack", "--ignore-scripts", "--pack-destination", folder)
    (folder / "package.json").write_text("{}")
    run(folder, "npm", "install", "--offline", "--no-audit", *folder.glob("*.tgz"))
    return folder


def install_python_package(folder):
    """Makes the virtual environment `env` in the folder."""
    source = shutil.copytree(PYTHON, folder / "source")
    pip = [sys.executable, "-m", "pip"]
    run(folder, *pip, "wheel", "--no-build-isolation", "--no-index", source)
    shutil.rmtree(source)
    run(folder, sys.executable, "-m", "venv", "--without-pip", "env")
    wheel, = folder.glob("*.whl")
    run(folder, *pip, "install", "--no-index", "--target", *folder.glob("env/lib/*/site-packages"),
        wheel)
    return folder
