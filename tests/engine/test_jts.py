"""The JTS project's geometry cases: intersects, touches and distance, as /overlap answers them.

A collection is asked about part by part. JTS's `touches` (the interiors do not meet) is compared
only where a polygon takes part, because for two lines or points the contract defines it otherwise.
"""

import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

NUMBER = r"[-+.\deE]+"
MEETING_CELLS = (0, 1, 3, 4)  # of a DE-9IM matrix: the interiors and boundaries against each other


class Skipped(Exception):
    pass


def split_collection(text):
    depth, start = 0, 0
    for at, character in enumerate(text + ","):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if character == "," and depth == 0:
            yield text[start:at]
            start = at + 1


def shapes_of(wkt):
    kind, rest = re.fullmatch(r"\s*([A-Z]+)\s*(.*?)\s*", wkt, re.S).groups()
    if rest == "EMPTY":
        return []
    if kind == "GEOMETRYCOLLECTION":
        return [shape for part in split_collection(rest[1:-1]) for shape in shapes_of(part)]
    if kind.startswith("MULTI"):
        parts = [part.strip() for part in split_collection(rest[1:-1])]
        parts = [part if part[0] in "(E" else f"({part})" for part in parts]
        return [shape for part in parts for shape in shapes_of(f"{kind[5:]} {part}")]
    rest = re.sub(rf"({NUMBER})\s+({NUMBER})", lambda m: f"[{float(m[1])}, {float(m[2])}]", rest)
    points = json.loads(rest.replace("(", "[").replace(")", "]"))
    if kind == "POINT":
        return [{"type": "point", "at": points[0]}]
    if kind == "POLYGON":
        return [{"type": "polygon", "points": points[0], "holes": points[1:]}]
    return [{"type": "polyline", "points": points}]


class Relation:
    def __init__(self, client, first, second):
        if not first or not second:
            raise Skipped("an empty geometry is not a shape")
        results = client.ask("/overlap", [{"a": a, "b": b} for a in first for b in second])
        assert not any("error" in result for result in results), results
        self.intersects = any(result["overlap"] or result["touching"] for result in results)
        self.touches = self.intersects and not any(result["overlap"] for result in results)
        self.distance = min(result["distance"] for result in results)
        self.has_solid = any(
            all(shape["type"] == "polygon" for shape in shapes) for shapes in (first, second)
        )


def comparisons(operation, relation):
    """Yields (what, ours, expected) for all that the operation's answer implies."""
    name, answer = operation.get("name"), operation.text.strip()
    holds = answer == "true"
    if name == "distance":
        yield name, relation.distance, pytest.approx(float(answer), abs=1e-9)
    elif name == "isWithinDistance":
        yield "distance", relation.distance <= float(operation.get("arg3")), holds
    elif name in ("intersects", "disjoint"):
        yield "intersects", relation.intersects, holds == (name == "intersects")
    elif name == "touches" and relation.has_solid:
        yield name, relation.touches, holds
    elif name == "relate" and holds and "*" not in operation.get("arg3"):
        matrix = operation.get("arg3")
        meet = any(matrix[cell] != "F" for cell in MEETING_CELLS)
        yield "intersects", relation.intersects, meet
        if relation.has_solid:
            yield "touches", relation.touches, meet and matrix[0] == "F"
    elif name == "touches":
        raise Skipped("touches without a polygon")
    else:
        raise Skipped(f"no query answers {name}")


def test_jts_cases(client, shared, capsys):
    checked, skipped, wrong = Counter(), Counter(), []
    for file in sorted((shared / "data" / "jts").glob("*/*.xml")):
        for case in ElementTree.parse(file).iter("case"):
            for operation in case.iter("op"):
                arguments = (operation.get(name).lower() for name in ("arg1", "arg2"))
                try:
                    relation = Relation(client, *(shapes_of(case.findtext(a)) for a in arguments))
                    for what, ours, expected in comparisons(operation, relation):
                        checked[what] += 1
                        if ours != expected:
                            wrong.append((file.name, case.findtext("desc"), what, ours, expected))
                except Skipped as reason:
                    skipped[str(reason)] += 1
    with capsys.disabled():
        print(f"\nJTS: checked {dict(checked)}; skipped {dict(skipped)}")
    assert not wrong
    assert min(checked[what] for what in ("intersects", "touches", "distance")) >= 30
