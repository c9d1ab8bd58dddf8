"""What the tests of level files share: the import command, small maps, and walls as geometry."""

import json
import subprocess
from dataclasses import dataclass
from urllib.parse import urlencode

from shapely.geometry import LineString, Point, Polygon
from shapely.ops import unary_union

from harness import BINARY, ROOT, SANITIZER_REPORT, TIMEOUT

LEVELS = ROOT / "tests" / "cases" / "levels"


@dataclass
class Imported:
    status: int
    output: bytes
    messages: str

    @property
    def walls(self):
        assert self.status == 0, self.messages
        return json.loads(self.output)["walls"]

    @property
    def error(self):
        assert self.status == 1 and not self.output, self.output[:500]
        return self.messages


def run_import(path, *rules, level=None, flags=()):
    flags = [*flags, *(word for rule in rules for word in ("--solid", rule))]
    flags += ["--level", level] if level else []
    done = subprocess.run([BINARY, "import", path, *flags], capture_output=True, timeout=TIMEOUT)
    assert not SANITIZER_REPORT.search(done.stderr.decode()), done.stderr.decode()
    return Imported(done.returncode, done.stdout, done.stderr.decode())


def upload(client, body, *rules, level=None, name="level"):
    query = [("solid", rule) for rule in rules] + ([("level", level)] if level else [])
    return client.put(f"/maps/{name}?{urlencode(query)}", body)


@dataclass
class Loaded:
    walls: list
    warnings: str


def load(client, body, *rules, level=None):
    """Uploads a level that must be accepted, and reads its walls back."""
    reply = upload(client, body, *rules, level=level)
    assert reply.status in (200, 201), reply.body[:1200]
    return Loaded(client.get("/maps/level").json["walls"], "\n".join(reply.json["warnings"]))


def refusal(client, body, *rules, level=None):
    return upload(client, body, *rules, level=level).error["message"]


def tmx(content, extra=""):
    return f'<map orientation="orthogonal" tilewidth="16" tileheight="16" {extra}>{content}</map>'


def tile_layer(rows, name="Walls", extra="", inside=""):
    cells = ",".join(str(gid) for row in rows for gid in row)
    return (f'<layer name="{name}" width="{len(rows[0])}" height="{len(rows)}" {extra}>'
            f'{inside}<data encoding="csv">{cells}</data></layer>')


def object_layer(objects, name="Collision"):
    return f'<objectgroup name="{name}">{objects}</objectgroup>'


def properties(**values):
    items = "".join(f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{items}</properties>"


def geometry(wall):
    if wall["type"] == "polygon":
        return Polygon(wall["points"], wall.get("holes"))
    if wall["type"] == "circle":
        return Point(wall["center"]).buffer(wall["radius"], 64)
    line = LineString(wall["points"] if wall["type"] == "polyline" else [wall["a"], wall["b"]])
    return line.buffer(wall["radius"], 64) if wall["type"] == "capsule" else line


def boxes(walls):
    """The bounds of each wall, in order of position."""
    return sorted(geometry(wall).bounds for wall in walls)


def assert_covers_exactly(walls, expected, tolerance=1e-6):
    """The walls and the expected shapely geometries cover the same points."""
    ours, theirs = unary_union([geometry(wall) for wall in walls]), unary_union(expected)
    for label, first, second in (("extra", ours, theirs), ("missing", theirs, ours)):
        beyond = first.difference(second)
        if not beyond.is_empty:
            padded = second.buffer(tolerance)
            for part in getattr(beyond, "geoms", [beyond]):
                assert padded.covers(part), f"{label}: {part.wkt[:300]}"
