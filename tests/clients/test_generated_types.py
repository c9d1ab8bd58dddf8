"""Tests that the clients' types match the OpenAPI document, and follow additions to it."""

import importlib
import json
import shutil
import subprocess
import sys

import pytest
import sightline
from harness import ROOT

GENERATOR = ROOT / "clients" / "generator"

RELEASED_PYTHON_TYPES = {
    "values": """Bounds Channel Column Direction Entity Filter Geometry Grid Id MapDocument
        MapSource MapSummary Point Shape StoredMap Subject Traits Vector Wall WallFields""",
    "queries": """AllHits AreaRequest Ball BallRequest Bounce CastAllRequest CastRequest
        ClosestPoint ClosestPointRequest Contact FirstHit Flight Hit HomeRequest Intercept
        MirrorRequest Mirrored Missile MoveRequest Movement Neighbour Neighbours NeighboursRequest
        Obstacle Occupants Pairs PairsRequest Query Relation RelationRequest Result SceneFields Seen
        SeenRequest Sighting Sightings TargetRequest TargetsRequest View ViewRequest""",
    "ticks": """Cull EntityChange PackedRows PackedTickReply Placement Row Slid Slide Tick TickReply
        WallChange Watch WorldEntity WorldSetup WorldSummary""",
}


def test_the_generated_types_are_current():
    command = [sys.executable, GENERATOR / "generate_types.py", "--check"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("module", RELEASED_PYTHON_TYPES)
def test_the_released_python_modules_still_have_their_types(module):
    assert set(RELEASED_PYTHON_TYPES[module].split()) <= set(dir(getattr(sightline, module)))


def test_a_new_field_and_a_new_query_need_only_the_openapi_document(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(GENERATOR)
    generator = importlib.import_module("generate_types")
    folder = shutil.copytree(generator.OPENAPI, tmp_path / "openapi")
    parts = {name: json.loads((folder / name).read_text())
             for name in ("scene.json", "worlds.json")}
    parts["scene.json"]["EntityFields"]["properties"]["charm"] = {"$ref": "Amount"}
    worlds = parts["worlds.json"]
    worlds["TickQuery"]["properties"]["sniff"] = {"$ref": "SniffRequest"}
    worlds["SniffRequest"] = {
        "type": "object", "required": ["from"], "properties": {"from": {"$ref": "Party"}}}
    scent = {"type": "object", "required": ["ids"], "properties": {"ids": {"$ref": "Ids"}}}
    worlds["SniffReply"] = {"type": "object", "properties": {"scent": scent}}
    for name, part in parts.items():
        (folder / name).write_text(json.dumps(part))

    typescript, python, batch = generator.generate(folder).values()
    assert "  charm?: number;\n" in typescript
    assert "  sniff: [[SniffRequest, SniffReply]];\n" in typescript
    assert "export interface SniffReplyScent {\n  ids: Id[];\n}" in typescript
    assert 'name: Literal["sniff"], items: Sequence[schemas.SniffRequest]' in batch
    types = {"__name__": "sightline.trial", "__package__": "sightline"}
    exec(python, types)
    for name in "Entity", "WorldEntity", "EntityChange":
        assert "charm" in types[name].__optional_keys__
    assert types["SniffRequest"].__required_keys__ == {"from"}
    assert types["Query"].__annotations__["sniff"] is types["SniffRequest"]
