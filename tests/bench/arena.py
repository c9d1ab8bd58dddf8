"""The example game's tick from Node, HTTP included, beside Rapier in process."""

import json
import subprocess
import sys
from typing import Any

import servers
from contenders import SCRIPTS
from measure import Table, duration, figure, verdict

TARGET = 3
# Rapier computes in floats, and takes bodies where a tick leaves them, so some bullets differ.
MOST_ELSEWHERE = 0.05

ROWS = {
    "arena": ("tick", "8 culled viewers, 11 movers and 200 bullets"),
    "arena-cull-bullets": ("cull-bullets", "The same, with the bullets in `cull` and not `watch`"),
    "arena-bots": ("bots", "The game as 8 bots play it, with paths and hearing"),
}


def _measure(mode: str, options: Any) -> list[str]:
    with servers.daemon() as daemon:
        command = ["node", str(SCRIPTS / "arena.mjs"), daemon.url, str(options.rounds), mode]
        result = json.loads(subprocess.check_output(command + ["alone"] * options.alone))
    ours, *peer = result["seconds"]
    if not peer:
        return [duration(ours), "", "", "", ""]
    if result["withheld"] or not result["seen"] or result["elsewhere"] > MOST_ELSEWHERE:
        sys.exit(f"Rapier disagrees about the arena: {result}")
    ratio = peer[0] / ours
    return [duration(ours), duration(peer[0]), f"{figure(ratio)}x",
            f"{result['sent']} for {result['seen']}",
            verdict(f"{TARGET}x", ratio >= TARGET) if mode == "tick" else ""]


def run(names: list[str], options: Any) -> None:
    table = Table("The arena", "A tick of", "Sightline", "Rapier", "Ratio",
                  "Pairs sent, for those that a ray finds", "Target")
    for name in names:
        mode, title = ROWS[name]
        table.add(title, *_measure(mode, options))
