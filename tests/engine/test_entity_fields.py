"""Every entity field in the OpenAPI document is compared, written, unset and restored.

The values come from the document's own schemas, so a new field is tested once it is published.
"""

import re

import pytest

SAMPLES = {
    "Id": ["red", 7],
    "Ids": [["a"], ["b"], ["b", 3]],
    "Vector": [[1, 2], [3, 2], [3, 4]],
    "Direction": [30, [1, 3]],
    "Shape": [{"type": "segment", "a": [0, 0], "b": [1, end]} for end in (1, 2)],
}
BASE = {"id": "e", "position": [5, 5], "velocity": [1, 0]}


def resolve(schemas, schema):
    """The schema with its $ref and allOf folded in, and `name` set to what it referred to."""
    parts = [resolve(schemas, part) for part in schema.get("allOf", [])]
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        parts.append({**resolve(schemas, schemas[name]), "name": name})
    whole = {"properties": {}, "required": []}
    for part in [*parts, schema]:
        properties = {**whole["properties"], **part.get("properties", {})}
        required = whole["required"] + part.get("required", [])
        whole = {**whole, **part, "properties": properties, "required": required}
    whole.pop("$ref", None)
    whole.pop("allOf", None)
    if "$ref" not in schema:
        whole.pop("name", None)
    return whole


def samples(schemas, schema):
    """Values other than the default. An object has only one of its optional fields."""
    schema = resolve(schemas, schema)
    if schema.get("name") in SAMPLES:
        found = SAMPLES[schema["name"]]
    elif "anyOf" in schema:
        found = [value for option in schema["anyOf"] for value in samples(schemas, option)]
    elif schema["type"] == "object":
        choices = {name: samples(schemas, part) for name, part in schema["properties"].items()}
        least = {name: choices[name][0] for name in schema["required"]}
        found = [{**least, name: value} for name in choices for value in choices[name]]
    else:
        by_type = {"number": [0.25, 0.5], "integer": [2, 3], "boolean": [True]}
        found = [schema["const"]] if "const" in schema else schema.get("enum")
        found = found or by_type[schema["type"]]
    return [value for value in found if value is not False and value != schema.get("default")]


@pytest.fixture(scope="module")
def schemas(specification):
    return specification.document["components"]["schemas"]


@pytest.fixture(scope="module")
def values(schemas):
    """Sample values for each field but the id."""
    fields = resolve(schemas, schemas["MemberFields"])["properties"]
    found = {name: samples(schemas, field) for name, field in fields.items() if name != "id"}
    assert all(found.values())
    return found


def near_misses(value):
    """Copies of an object that each lack one field, however deeply it is nested."""
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield {other: value[other] for other in value if other != key}
        yield from ({**value, key: miss} for miss in near_misses(inner))


def entities_of(client, name="fields"):
    return client.get(f"/worlds/{name}").json["entities"]


def upsert(client, change):
    """No time passes, so nothing moves by itself."""
    client.ask("/worlds/fields/tick", {"time": 0, "upsert": [{"id": "e", **change}]})
    return entities_of(client)[0]


def test_an_upsert_changes_its_field_and_keeps_the_rest(client, values):
    client.put("/worlds/fields", {"entities": [BASE]})
    for name, choices in values.items():
        for value in choices:
            assert upsert(client, {name: value}) == {**BASE, name: value}
            for miss in near_misses(value):
                client.post("/worlds/fields/tick", {"time": 0, "upsert": [{"id": "e", name: miss}]})
                assert upsert(client, {name: value}) == {**BASE, name: value}
            assert upsert(client, {"near": 9})[name] == (9 if name == "near" else value)
            assert upsert(client, {"unset": ["near"], name: value}) == {**BASE, name: value}
        client.put("/worlds/fields", {"entities": [BASE]})


def test_every_field_but_the_position_can_be_unset(client, schemas, values):
    names = schemas["MemberChange"]["properties"]["unset"]["items"]["enum"]
    assert set(names) == values.keys() - {"position"}
    for name in names:
        client.put("/worlds/fields", {"entities": [{**BASE, name: values[name][0]}]})
        expected = {key: value for key, value in BASE.items() if key != name}
        assert upsert(client, {"unset": [name]}) == expected


def test_every_field_is_restored_from_a_checkpoint(start_daemon, tmp_path, values):
    pairs = [(name, value) for name, choices in values.items() for value in choices]
    entities = [{**BASE, "id": i, name: value} for i, (name, value) in enumerate(pairs)]
    daemon = start_daemon("--data", tmp_path)
    client = daemon.client()
    client.put("/worlds/fields", {"history": 1})
    client.ask("/worlds/fields/tick", {"time": 0, "upsert": entities})
    daemon.stop()
    assert entities_of(start_daemon("--data", tmp_path).client()) == entities


def test_the_daemon_takes_no_field_that_the_document_lacks(client, values):
    message = client.put("/worlds/fields", {"entities": [{"zzzzzzzz": 1}]}).error["message"]
    accepted = re.split(", | or ", re.search(r"expected (.*?)\.", message)[1])
    assert set(accepted) == {"id", *values}
