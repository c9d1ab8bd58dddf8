"""Runs wrk on a list of request bodies, and checks every reply."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SCRIPT = Path(__file__).with_name("replay.lua")


@dataclass
class Load:
    per_second: float
    p50_ms: float
    p99_ms: float


def write_records(path, records):
    """Each is its length, a newline, and its bytes."""
    path.write_bytes(b"".join(b"%d\n%s" % (len(record), record) for record in records))
    return path


def drive(server, path, bodies, replies=(), seconds=1, connections=1):
    """POSTs the bodies in turn. Each reply must be a 200, and one of `replies` if there are any."""
    server.rest()
    command = ["wrk", "--threads=1", f"--connections={connections}", f"--duration={seconds}",
               "--timeout=60", f"--script={SCRIPT}"]
    command += [f"--header={name}: {value}" for name, value in server.headers.items()]
    with tempfile.TemporaryDirectory() as folder:
        files = [write_records(Path(folder, "bodies"), bodies),
                 write_records(Path(folder, "replies"), replies)]
        finished = subprocess.run([*command, server.url + path, "--", *files],
                                  stdout=subprocess.PIPE, text=True)
    if finished.returncode != 0:
        sys.exit(f"wrk failed on {server.url}{path}: {finished.stdout}")
    report = json.loads(finished.stdout.splitlines()[-1])
    if report["wrong"] or report["lost"] or not report["requests"]:
        sys.exit(f"{path}: of {report['requests']} replies under load {report['wrong']} were "
                 f"wrong, and {report['lost']} requests got none")
    return Load(report["requests"] / report["us"] * 1e6, report["p50"] / 1e3, report["p99"] / 1e3)


def best_of(rounds, *drives):
    """Calls each in turn, `rounds` times over, and returns the fastest Load of each."""
    loads = [[drive_once() for drive_once in drives] for _ in range(rounds)]
    return [max(column, key=lambda load: load.per_second) for column in zip(*loads)]
