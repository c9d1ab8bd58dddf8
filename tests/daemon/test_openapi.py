"""The OpenAPI document against the daemon: its examples, and that it leaves nothing out.

conftest.py also holds every exchange of every other test to the document.
"""

import copy
import functools
import json
import re
import struct

import jsonschema
import pytest

from openapi import PACKED, walk
from harness import ROOT, assert_contains

NONSENSE = "zzzzzzzzzzzzzzzzzzzzzzzz"
ROUTE_TABLES = ["server/engine/routes/routes.c", "server/daemon/http/status.c"]


def names_offered(error):
    """Given a name like none that it knows, the daemon lists all those that it does."""
    listed = re.search(r"expected (.*?)\.( With|$)", error["message"])
    assert listed, error
    return set(re.split(", | or ", listed[1]))


def example_of(specification, holder):
    media = specification.follow(holder).get("content", {}).get("application/json", {})
    examples = [specification.follow(each)["value"] for each in media.get("examples", {}).values()]
    assert len(examples) <= 1
    return examples[0] if examples else media.get("example")


def story(specification):
    """Every operation with its example, in an order in which each finds what it needs."""
    steps = []
    for path, method, operation in specification.operations():
        for parameter in operation["parameters"]:
            path = path.replace(f"{{{parameter['name']}}}", parameter.get("example", ""))
        steps.append((method, path, operation))
    order = {"PUT": 0, "GET": 1, "POST": 2, "DELETE": 4}
    steps.sort(key=lambda step: (3 if step[1].endswith("/tick") else order[step[0]], step[1]))
    return [(method, path, operation, example_of(specification, operation.get("requestBody", {})))
            for method, path, operation in steps]


def objects_allowed(schema):
    """The object schemas among the alternatives."""
    if "properties" in schema:
        return [schema]
    return [each for branch in schema.get("anyOf", []) for each in objects_allowed(branch)]


def items_allowed(schema):
    if "items" in schema:
        return [schema["items"]]
    return [each for branch in schema.get("anyOf", []) for each in items_allowed(branch)]


def objects_in(value, schema):
    """Each object within a valid value, with the schema that it fits."""
    if isinstance(value, dict):
        fitting = next(each for each in objects_allowed(schema)
                       if jsonschema.Draft202012Validator(each).is_valid(value))
        yield value, fitting
        for key, member in value.items():
            yield from objects_in(member, fitting["properties"][key])
    elif isinstance(value, list):
        for item in value:
            yield from objects_in(item, {"anyOf": items_allowed(schema)})


def from_first_corner(reply):
    """Nothing is promised about the corner at which a view's polygon starts."""
    if "polygon" not in reply:
        return reply
    ring = reply["polygon"]
    start = ring.index(min(ring))
    return {**reply, "polygon": ring[start:] + ring[:start]}


def request_schema(specification, operation):
    return specification.expand(operation["requestBody"]["content"]["application/json"]["schema"])


def probes(specification, client):
    """For each object in each example: the object, its schema, and a function that sends the
    example as it then stands, and returns the names that the daemon offers for NONSENSE."""
    steps = [step for step in story(specification) if step[3] is not None]

    def offered(method, path, body):
        for _, place, _, example in (step for step in steps if step[0] == "PUT"):
            client.put(place, example)
        reply = client.request(method, path, body).json
        errors = [each["error"] for each in walk(reply) if "error" in each]
        return names_offered(next(error for error in errors if NONSENSE in error["message"]))

    for method, path, operation, example in steps:
        body = copy.deepcopy(example)
        for holder, schema in list(objects_in(body, request_schema(specification, operation))):
            before = dict(holder)
            yield holder, schema, functools.partial(offered, method, path, body)
            holder.clear()
            holder.update(before)


def test_it_is_openapi_3_1_for_this_version(specification):
    document = specification.document
    assert document["openapi"].startswith("3.1.")
    assert f"VERSION {document['info']['version']} " in (ROOT / "CMakeLists.txt").read_text()
    for schema in document["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)


def test_every_example_gets_the_reply_that_it_shows(specification, start_daemon):
    client = start_daemon().client()
    for method, path, operation, body in story(specification):
        assert (body is not None) == ("requestBody" in operation), f"{path} has no example"
        reply = client.request(method, path, body)
        assert reply.status == (201 if method == "PUT" else 200), (path, reply.body)
        shown = example_of(specification, operation["responses"][str(reply.status)])
        if shown is None:
            assert operation["tags"] == ["Operation"], f"{path} shows no reply"
        else:
            got, shown = from_first_corner(reply.json), from_first_corner(shown)
            assert_contains(got, shown, path)
            assert_contains(shown, got, path)


def test_it_has_exactly_the_daemons_routes_and_methods(specification, client):
    """No route takes PATCH, so each answers it with the list of what it does take."""
    words = {"{name}"}
    for path in (f"/{NONSENSE}", f"/maps/yard/{NONSENSE}"):
        words |= names_offered(client.get(path).error)
    for table in ROUTE_TABLES:
        words |= set(re.findall(r'"/?([a-z][a-z0-9_.-]*)"', (ROOT / table).read_text()))

    def methods(path):
        reply = client.request("PATCH", path.replace("{name}", NONSENSE))
        return reply.headers["Allow"].split(", ") if reply.status == 405 else []

    paths = {"/"}
    for first in words:
        takes_name = methods(f"/{first}/{{name}}")
        paths |= {f"/{first}", f"/{first}/{{name}}"}
        paths |= {f"/{first}/{{name}}/{last}" if takes_name else f"/{first}/{last}"
                  for last in words}
    served = {(path, method) for path in paths for method in methods(path) if method != "HEAD"}
    assert served == {(path, method) for path, method, _ in specification.operations()}


def test_it_has_exactly_the_daemons_parameters(specification, client):
    assert names_offered(client.get(f"/maps?{NONSENSE}=1").error) == set(specification.parameters)


def test_it_has_exactly_the_daemons_fields(specification, start_daemon):
    client = start_daemon().client()
    probed = set()
    for holder, schema, offered in probes(specification, client):
        if schema.get("maxProperties") == 1:
            holder.clear()
        holder[NONSENSE] = 1
        assert offered() == set(schema["properties"]), holder
        probed.add(frozenset(schema["properties"]))

    text = json.dumps({"lines": {NONSENSE: 1}}).encode().ljust(60)
    packed = client.post("/visible", struct.pack("<I", 60) + text, {"Content-Type": PACKED})
    probed.add(frozenset(names_offered(packed.error)))
    described = {
        frozenset(each["properties"])
        for _, _, operation, example in story(specification) if example is not None
        for each in walk(request_schema(specification, operation))
        if each.get("additionalProperties") is False
    }
    assert probed == described, "each kind of object must be in some example"


def test_it_has_exactly_the_daemons_keywords(specification, start_daemon):
    compared = set()
    for holder, schema, offered in probes(specification, start_daemon().client()):
        for name, field in schema["properties"].items():
            keywords = field.get("items", field).get("enum")
            if keywords:
                before = holder.get(name)
                holder[name] = [NONSENSE] if "items" in field else NONSENSE
                assert offered() == set(keywords), holder
                holder[name] = before
                compared.add(name)
    assert compared >= {"type", "blocks", "guidance", "unset"}


def test_it_says_which_routes_need_the_token(specification, start_daemon, tmp_path):
    (tmp_path / "token").write_text("a-token-for-this-test")
    client = start_daemon("--token-file", tmp_path / "token").client()
    for method, path, operation, _ in story(specification):
        is_open = operation.get("security") == []
        assert client.request(method, path).status == (200 if is_open else 401), path


@pytest.mark.parametrize("schema, field, complaint", [
    ("Sighting", "reason", "the reply to POST /visible does not fit"),
    ("EntityFields", "fov", "^POST /visible does not fit"),
])
def test_the_check_of_exchanges_notices_a_missing_field(specification, client, schema, field,
                                                        complaint):
    request = {"observer": {"position": [0, 0], "fov": 10}, "target": [0, 1]}
    reply = client.post("/visible", request)
    document = copy.deepcopy(specification.document)
    del document["components"]["schemas"][schema]["properties"][field]
    with pytest.raises(AssertionError, match=complaint):
        type(specification)(document).check("POST", "/visible", {}, json.dumps(request), reply)
