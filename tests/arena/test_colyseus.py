"""Runs the manual's Colyseus room as it is printed, and plays in it with Colyseus's own client."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from browser import eventually
from harness import ROOT, TIMEOUT

TOOLS = ROOT / "tests" / "tools"
PACKAGE = ROOT / "clients" / "node"


@pytest.fixture
def node():
    """Node 22 or later, which Colyseus needs and Debian 12 lacks."""
    if int(subprocess.check_output(["node", "-p", "parseInt(process.versions.node)"])) >= 22:
        return "node"
    prefix = ROOT / "build" / "node-22"
    if not (prefix / "bin" / "node").exists():
        if not shutil.which("micromamba"):
            pytest.skip("Colyseus needs Node 22 or later on PATH, or micromamba to install it")
        subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
                        "--override-channels", "--channel", "conda-forge", "nodejs=22"], check=True)
    return prefix / "bin" / "node"


@pytest.fixture
def project(tmp_path):
    """A folder in which Colyseus and the client are installed."""
    modules = tmp_path / "node_modules"
    modules.mkdir()
    for folder in TOOLS, PACKAGE:
        subprocess.run([ROOT / "tests" / "npm-install", folder], check=True)
    (modules / "@colyseus").symlink_to(TOOLS / "node_modules" / "@colyseus")
    (modules / "sightline-client").symlink_to(PACKAGE)
    return tmp_path


@pytest.mark.slow
def test_the_room_sends_each_player_only_what_is_relevant(node, project, start_daemon, request):
    def start(*arguments):
        process = subprocess.Popen([node, *arguments], cwd=project, text=True,
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        request.addfinalizer(process.kill)
        return process

    daemon = start_daemon()
    guide = (ROOT / "docs" / "integrating.md").read_text()
    room, = re.findall(r"^```js\n(.*?)^```", guide, re.MULTILINE | re.DOTALL)
    for printed, ours in ("http://localhost:7340", daemon.url), ("listen(2567", "listen(0"):
        assert printed in room
        room = room.replace(printed, ours)
    (project / "room.mjs").write_text(room)
    shutil.copy(Path(__file__).with_name("colyseus_players.mjs"), project)

    port = start("room.mjs").stdout.readline().split()[-1]
    players = start("colyseus_players.mjs", port)
    assert players.stdout.readline() == "restart\n"
    daemon.kill()
    client = start_daemon("--port", daemon.port).client()
    players.communicate("go\n", TIMEOUT)
    assert players.returncode == 0
    eventually(lambda: client.get("/worlds").json["worlds"] == [])
