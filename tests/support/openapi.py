"""Holds real exchanges to the daemon's own OpenAPI document.

The published schemas leave objects open, so that replies may grow. Here they are closed: a field
that the daemon sends or accepts, and that the document lacks, is a failure.
"""

import json
import re
import struct
from urllib.parse import parse_qsl, unquote, urlsplit

import jsonschema

PACKED = "application/vnd.sightline.packed"
METHODS = {"get", "put", "post", "delete"}

# What keeps the checks cheap: the middle of a long list is passed over, and so is a huge body.
LIST_ENDS = 12
LARGEST_BODY = 1 << 20


def fold(name):
    """The daemon ignores letter case and underscores in the names that it is sent."""
    return name.lower().replace("_", "")


def unpack(body):
    """The JSON of a packed body."""
    return body[4:4 + struct.unpack_from("<I", body)[0]]


def ends_of(items):
    return items if len(items) <= 2 * LIST_ENDS else items[:LIST_ENDS] + items[-LIST_ENDS:]


def walk(value):
    """Every object within a JSON value."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from walk(item)


def failed(result):
    return isinstance(result, dict) and "error" in result


def is_map_document(value):
    """A Foundry VTT scene has a map's keys too, but it is a level file."""
    is_scene = value.keys() & {"tokenVision", "padding"} or any(
        isinstance(wall, dict) and "c" in wall for wall in value.get("walls") or ())
    return bool(value.keys() & {"walls", "grid"}) and not is_scene


def without_refused_items(request, reply):
    """A batch, and a tick's queries, succeed though some of their items do not."""
    if isinstance(request, list) and isinstance(reply, list):
        return [item for item, result in zip(request, reply) if not failed(result)]
    if isinstance(request, dict):
        return {
            key: without_refused_items(value, reply.get("results", []))
            if fold(key) == "queries" else value
            for key, value in request.items()
        }
    return request


class Specification:
    def __init__(self, document):
        self.document = document
        objects = list(walk(document["components"]["schemas"]))
        fields = {name for each in objects for name in each.get("properties", {})}
        keywords = {word for each in objects for word in each.get("enum", [each.get("const")])}
        self.fields = {fold(name): name for name in fields}
        self.keywords = {fold(word): word for word in keywords if isinstance(word, str)}
        self.parameters = {
            each["name"]: each
            for _, _, operation in self.operations()
            for each in operation["parameters"] if each["in"] == "query"
        }
        self.routes = [
            (re.compile(re.escape(path.rstrip("/")).replace(r"\{name\}", "[^/]+") + "/?", re.I),
             method, operation)
            for path, method, operation in self.operations()
        ]
        self._expanded = {}
        self._checked = set()

    def follow(self, node):
        if "$ref" not in node:
            return node
        target = self.document
        for step in node["$ref"].split("/")[1:]:
            target = target[step]
        return self.follow(target)

    def operations(self):
        for path, item in self.document["paths"].items():
            for method in sorted(item.keys() & METHODS):
                parameters = item.get("parameters", []) + item[method].get("parameters", [])
                parameters = [self.follow(each) for each in parameters]
                yield path, method.upper(), {**item[method], "parameters": parameters}

    def expand(self, schema, closed=True):
        """A copy without references, in which an object has the fields of all its parts."""
        if "$ref" in schema:
            key = schema["$ref"], closed
            if key not in self._expanded:
                self._expanded[key] = self.expand(self.follow(schema), closed)
            return self._expanded[key]
        copy = dict(schema)
        fields = {name: self.expand(field, closed)
                  for name, field in schema.get("properties", {}).items()}
        parts = [self.expand(part, closed) for part in copy.pop("allOf", [])]
        for part in parts:
            fields = {**part.get("properties", {}), **fields}
            rules = {name: part[name] for name in part.keys() & {"required", "anyOf", "allOf"}}
            copy.setdefault("allOf", []).append(rules)
        if fields:
            copy["properties"] = fields
            copy["additionalProperties"] = not (closed and "object" in schema.get("type", ""))
        if "items" in schema:
            copy["items"] = self.expand(schema["items"], closed)
        if "anyOf" in schema:
            copy["anyOf"] = [self.expand(branch, closed) for branch in schema["anyOf"]]
        return copy

    def tidy(self, value, as_read):
        """Cuts long lists short. `as_read` also spells a request as the daemon reads it."""
        if isinstance(value, list):
            return [self.tidy(item, as_read) for item in ends_of(value)]
        if isinstance(value, dict):
            return {
                self.fields.get(fold(key), key) if as_read else key: self.tidy(item, as_read)
                for key, item in value.items() if item is not None or not as_read
            }
        if as_read and isinstance(value, str):
            return self.keywords.get(fold(value), self.fields.get(fold(value), value))
        return value

    def outline(self, value):
        """What values that would fare alike against a schema have in common."""
        if isinstance(value, list):
            return min(len(value), 5), frozenset(map(self.outline, value))
        if isinstance(value, dict):
            return tuple((key, self.outline(item)) for key, item in value.items())
        if isinstance(value, str):
            return value if fold(value) in self.keywords else "text"
        if type(value) in (int, float):
            return type(value), value < 0, value == 0, value > 1
        return value

    def validate(self, value, schema, what, closed=True):
        key = schema.get("$ref"), closed, self.outline(value)
        if key in self._checked:
            return
        validator = jsonschema.Draft202012Validator(self.expand(schema, closed))
        errors = list(validator.iter_errors(value))
        assert not errors, f"{what} does not fit /openapi.json: {describe(errors)}"
        self._checked.add(key)

    def find(self, method, path):
        method = "GET" if method == "HEAD" else method
        for pattern, its_method, operation in self.routes:
            if its_method == method and pattern.fullmatch(unquote(path)):
                return operation
        return None

    def check_reply(self, operation, reply, what):
        """Returns the reply's JSON, or None if it has none that is worth reading."""
        responses = operation["responses"]
        response = responses.get(str(reply.status)) or responses.get(f"{reply.status // 100}XX")
        assert response, f"/openapi.json lacks the status {reply.status} for {what}"
        content, kind = self.follow(response)["content"], reply.headers.get_content_type()
        assert kind in content, f"/openapi.json lacks the type {kind} for {what}"
        text = unpack(reply.body) if kind == PACKED else reply.body
        if kind not in (PACKED, "application/json") or not 0 < len(text) <= LARGEST_BODY:
            return None
        value = json.loads(text)
        schema = content["application/json"]["schema"]
        self.validate(self.tidy(value, False), schema, f"the reply to {what}")
        return value

    def check_request(self, operation, url, body, answer, what):
        """For a request that the daemon accepted."""
        parameters = {fold(name): fold(value) for name, value in parse_qsl(url.query)}
        closed = parameters.get("unknown") != "ignore"
        assert not closed or parameters.keys() <= self.parameters.keys(), (
            f"/openapi.json lacks a parameter of {what}")
        content = operation.get("requestBody", {}).get("content")
        if not content or answer is None or not 0 < len(body) <= LARGEST_BODY:
            return
        takes_levels = "application/octet-stream" in content
        try:
            value = json.loads(body)
        except (ValueError, RecursionError):
            assert takes_levels or not closed, f"the daemon accepted {what}, which is not JSON"
            return
        value = self.tidy(without_refused_items(value, answer), True)
        if not takes_levels or is_map_document(value):
            self.validate(value, content["application/json"]["schema"], what, closed)

    def check(self, method, target, headers, body, reply):
        """An observer for harness.Client."""
        url, what = urlsplit(target), f"{method} {target[:200]}"
        operation = self.find(method, url.path)
        if not operation:
            is_preflight = method == "OPTIONS"
            assert reply.status >= 400 or is_preflight, f"/openapi.json lacks {what}"
            return
        answer = self.check_reply(operation, reply, what)
        if reply.status < 400:
            is_packed = reply.headers.get_content_type() == PACKED
            self.check_request(operation, url, unpack(body) if is_packed else body or b"", answer,
                               what)


def describe(errors):
    """The deepest complaints, which among the branches of an anyOf are the telling ones."""
    leaves = []
    while errors:
        error = errors.pop()
        errors.extend(error.context)
        leaves += [] if error.context else [error]
    leaves.sort(key=lambda error: (error.validator == "type", -len(error.absolute_path)))
    return "; ".join(
        f"at /{'/'.join(map(str, error.absolute_path))}: {error.message[:200]}"
        for error in leaves[:4])
