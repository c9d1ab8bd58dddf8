#!/usr/bin/env python3
"""Writes both clients' types from the schemas of the OpenAPI document.

Usage: clients/generator/generate_types.py [--check]

docs/clients.md explains how to add a field or a query.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import adjustments
from languages import Field, Form, Language, Python, Record, TypeScript, batch_module

ROOT = Path(__file__).resolve().parents[2]
OPENAPI = ROOT / "server/daemon/web/openapi"

Schema = dict[str, Any]


def load_schemas(folder: Path) -> dict[str, Schema]:
    """Reads the document's parts, so no build is needed. In them a $ref is a schema's name."""
    markers = json.loads((folder / "document.json").read_text())["components"]["schemas"]
    schemas = {}
    for marker in markers:
        directive, part = marker.split()
        if directive == "$include":
            schemas.update(json.loads((folder / part).read_text()))
    return schemas


def split_into_forms(schemas: dict[str, Schema]) -> list[Form]:
    """Adds a schema for each form of each query's request, and returns the forms.

    A field that no entry of x-forms lists belongs to every form.
    """
    forms = []
    queries = schemas["TickQuery"]["properties"]
    for query, reference in queries.items():
        request = schemas[reference["$ref"]]
        if "x-forms" not in request:
            forms.append(Form(query, reference["$ref"], f"{query.capitalize()}Reply"))
            continue
        entries = request["x-forms"]
        listed = {name: {*entry["required"], *entry.get("optional", ())}
                  for name, entry in entries.items()}
        for name, entry in entries.items():
            if entry.get("packed"):
                continue  # These have methods of their own, which take and return a column.
            constants = {key: {"const": value} for key, value in entry.get("fixed", {}).items()}
            schemas[name] = {
                "type": "object",
                "description": entry["description"],
                "allOf": [base for base in request["allOf"]
                          if base["$ref"] not in entry.get("without", ())],
                "properties": {**request["properties"], **constants},
                "required": entry["required"],
                "anyOf": entry.get("anyOf", []),
                "x-omit": set().union(*listed.values()) - listed[name],
            }
            forms.append(Form(query, name, entry["reply"]))
        queries[query] = {"anyOf": [{"$ref": form.request} for form in forms
                                    if form.query == query]}
    return forms


def adjust(schemas: dict[str, Schema], changes: dict[str, Schema]) -> None:
    for name, change in changes.items():
        schema = schemas.get(name, {})
        properties = {**schema.get("properties", {}), **change.get("properties", {})}
        omitted = {*schema.get("x-omit", ()), *change.get("x-omit", ())}
        schemas[name] = {**schema, **change, "properties": properties, "x-omit": omitted}


def fields_of_variant(variant: Schema) -> list[str]:
    return list(dict.fromkeys([*variant.get("required", ()), *variant.get("properties", ())]))


class Generator:
    """Declares each type once, after the types that it uses.

    A type that a request uses has read-only lists, so that a game may pass any sequence.
    """

    def __init__(self, folder: Path, language: Language, changes: dict[str, Schema]) -> None:
        self.schemas = load_schemas(folder)
        self.forms = split_into_forms(self.schemas)
        adjust(self.schemas, adjustments.BOTH)
        adjust(self.schemas, changes)
        self.language = language
        self.declarations: dict[str, str] = {}
        self.in_request = True

    def module(self) -> str:
        roots = {name: schema["x-root"] for name, schema in self.schemas.items()
                 if "x-root" in schema}
        for name in [form.request for form in self.forms] + [
                name for name, side in roots.items() if side == "request"]:
            self.reference(name)
        self.in_request = False
        for name in [form.reply for form in self.forms] + list(roots):
            self.reference(name)
        return self.language.module(list(self.declarations.values()), self.public_forms())

    def public_forms(self) -> list[Form]:
        return [Form(query, self.reference(request), self.reference(reply))
                for query, request, reply in self.forms]

    def reference(self, name: str) -> str:
        """Returns the type for a $ref, and declares that type if it is new."""
        schema = self.schemas[name]
        is_simple = schema.get("type") in ("array", "number", "integer", "string")
        if schema.get("x-inline", is_simple and "enum" not in schema):
            return self.type_of(schema, name)
        public_name: str = schema.get("x-name", name)
        self.declare(public_name, schema)
        if "null" in schema.get("type", ()):
            return self.language.union([public_name, self.language.scalars["null"]])
        return public_name

    def declare(self, name: str, schema: Schema) -> None:
        if name in self.declarations:
            return
        description = schema.get("description", "")
        if "object" in schema.get("type", ()) and "x-type" not in schema:
            text = self.language.record(name, description, self.record(name, schema))
        else:
            text = self.language.alias(name, description, self.type_of(schema, name))
        self.declarations[name] = text

    def type_of(self, schema: Schema, name: str) -> str:
        """`name` is for an object that has no name of its own."""
        language = self.language
        if "x-type" in schema:
            given: str = schema["x-type"]
            return given if self.in_request else schema.get("x-reply-type", given)
        if "$ref" in schema:
            return self.reference(schema["$ref"])
        if "const" in schema or "enum" in schema:
            return language.literal(schema.get("enum") or [schema["const"]])
        if "object" in schema.get("type", ()):
            if not schema.get("properties") and "allOf" not in schema:
                return language.scalars["object"]
            self.declare(name, schema)
            return name
        if "anyOf" in schema:
            return language.union([self.type_of(each, name) for each in schema["anyOf"]])
        if schema["type"] == "array":
            is_pair = schema.get("minItems") == schema.get("maxItems") == 2
            item = self.type_of(schema["items"], f"{name}Item")
            return language.list_of(item, self.in_request, is_pair)
        return language.scalars[schema["type"]]

    def field_names(self, schema: Schema) -> set[str]:
        """The names of an object's fields, with those of its bases."""
        bases = (self.schemas[base["$ref"]] for base in schema.get("allOf", ()))
        return set(schema.get("properties", ())).union(*map(self.field_names, bases))

    def merge_bases(self, schema: Schema, changed: set[str]) -> Schema:
        """Copies in each base that has a field which the object changes, and keeps the others.

        A TypedDict cannot change a field that it inherits.
        """
        bases = {base["$ref"]: self.schemas[base["$ref"]] for base in schema.get("allOf", ())}
        variants = list(schema.get("anyOf", ()))
        for name in [name for name, base in bases.items() if "type" not in base]:
            variants += bases.pop(name)["anyOf"]
        own, omitted = schema.get("properties", {}), schema.get("x-omit", ())
        required = list(schema.get("required", ()))
        changed = changed.union(own, omitted, required, *map(fields_of_variant, variants))

        kept, properties = [], {}
        for name, base in bases.items():
            if changed.isdisjoint(self.field_names(base)):
                kept.append(name)
                continue
            merged = self.merge_bases(base, changed)
            kept += merged["bases"]
            properties.update(merged["properties"])
            required += merged["required"]
            variants += merged["variants"]
        properties = {key: value for key, value in {**properties, **own}.items()
                      if key not in omitted}
        return {"bases": kept, "properties": properties, "required": required, "variants": variants}

    def record(self, name: str, schema: Schema) -> Record:
        merged = self.merge_bases(schema, set())

        def field(key: str, variant: Schema) -> Field:
            definition = merged["properties"][key]
            narrowed = variant.get("properties", {}).get(key) or definition
            text = self.type_of(narrowed, name + key.title().replace("_", ""))
            required = key in merged["required"] or key in variant.get("required", ())
            return Field(key, text, required, definition.get("description", ""))

        return Record(
            bases=[self.reference(base) for base in merged["bases"]],
            fields=[field(key, {}) for key in merged["properties"]],
            variants=[[field(key, variant) for key in fields_of_variant(variant)]
                      for variant in merged["variants"]],
            in_request=self.in_request,
        )


def generate(folder: Path = OPENAPI) -> dict[str, str]:
    """Returns the text of each generated file, under its path in the repository."""
    typescript = Generator(folder, TypeScript(), adjustments.TYPESCRIPT)
    python = Generator(folder, Python(), adjustments.PYTHON)
    return {
        "clients/node/src/schemas.ts": typescript.module(),
        "clients/python/sightline/schemas.py": python.module(),
        "clients/python/sightline/_batch.py": batch_module(python.public_forms()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes both clients' types from OpenAPI.")
    parser.add_argument("--check", action="store_true", help="only fail if a file is out of date")
    check = parser.parse_args().check
    for name, text in generate().items():
        path = ROOT / name
        if path.exists() and path.read_text() == text:
            continue
        if check:
            sys.exit(f"{name} is out of date; run clients/generator/generate_types.py")
        path.write_text(text)
        print(f"Wrote {name}")


if __name__ == "__main__":
    main()
