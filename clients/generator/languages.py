"""Spells types in TypeScript and in Python. Nothing here knows about JSON Schema."""

import json
import keyword
import textwrap
from abc import ABC, abstractmethod
from typing import NamedTuple

WIDTH = 100
NOTICE = "Generated from the OpenAPI document by clients/generator/generate_types.py. Do not edit."
SUMMARY = "The types of requests and replies. Angles are degrees, and times are seconds."


class Form(NamedTuple):
    """One way to ask a query, with the names of its request's and its reply's types."""

    query: str
    request: str
    reply: str


class Field(NamedTuple):
    name: str
    type: str
    required: bool
    description: str = ""


class Record(NamedTuple):
    """An object type. If it has variants, a value has the fields of one of them."""

    bases: list[str]
    fields: list[Field]
    variants: list[list[Field]]
    in_request: bool


class Language(ABC):
    # The type for each of JSON Schema's types, and for an object with any fields.
    scalars: dict[str, str]

    @abstractmethod
    def literal(self, values: list[object]) -> str: ...

    @abstractmethod
    def union(self, types: list[str]) -> str: ...

    @abstractmethod
    def list_of(self, item: str, read_only: bool, is_pair: bool) -> str: ...

    @abstractmethod
    def alias(self, name: str, description: str, text: str) -> str: ...

    @abstractmethod
    def record(self, name: str, description: str, record: Record) -> str: ...

    @abstractmethod
    def module(self, declarations: list[str], forms: list[Form]) -> str: ...


def comment_lines(text: str, prefix: str) -> str:
    return "".join(f"{prefix}{line}\n" for line in textwrap.wrap(text, WIDTH - len(prefix)))


class TypeScript(Language):
    scalars = {"string": "string", "number": "number", "integer": "number", "boolean": "boolean",
               "null": "null", "object": "Record<string, unknown>"}

    def __init__(self) -> None:
        # An interface cannot extend a union, so whatever is based on these is an intersection.
        self.union_names: set[str] = set()

    def literal(self, values: list[object]) -> str:
        return self.union([json.dumps(value) for value in values])

    def union(self, types: list[str]) -> str:
        return " | ".join(dict.fromkeys(types))

    def list_of(self, item: str, read_only: bool, is_pair: bool) -> str:
        text = f"[{item}, {item}]" if is_pair else f"({item})[]" if " " in item else f"{item}[]"
        return f"readonly {text}" if read_only else text

    def alias(self, name: str, description: str, text: str) -> str:
        return f"{self.comment(description)}export type {name} = {text};\n"

    def record(self, name: str, description: str, record: Record) -> str:
        if not record.variants and self.union_names.isdisjoint(record.bases):
            extends = f" extends {', '.join(record.bases)}" if record.bases else ""
            body = self.body(record.fields)
            return f"{self.comment(description)}export interface {name}{extends} {body}\n"

        self.union_names.add(name)
        varying = {field.name for variant in record.variants for field in variant}
        common = [field for field in record.fields if field.name not in varying]
        parts = record.bases + ([self.body(common)] if common else [])
        lines = []
        for variant in record.variants:
            # Naming what a reply's variant lacks lets a game read that field without a test first.
            lacking = set() if record.in_request else varying - {field.name for field in variant}
            fields = variant + [Field(key, "undefined", False) for key in sorted(lacking)]
            lines.append(f"  | {{ {'; '.join(map(self.member, fields))} }}\n")
        if lines:
            parts.append(f"(\n{''.join(lines)})")
        return self.alias(name, description, " & ".join(parts))

    def module(self, declarations: list[str], forms: list[Form]) -> str:
        pairs: dict[str, list[str]] = {}
        for query, request, reply in forms:
            pairs.setdefault(query, []).append(f"[{request}, {reply}]")
        fields = [Field(query, f"[{', '.join(each)}]", True) for query, each in pairs.items()]
        description = "Each query's forms as [request, reply], the most specific first."
        table = self.record("QueryForms", description, Record([], fields, [], False))
        return "\n".join([f"/**\n * {SUMMARY}\n * {NOTICE}\n */\n", *declarations, table])

    def comment(self, text: str, indent: str = "") -> str:
        line = f"{indent}/** {text} */\n"
        if len(line) > WIDTH:
            return f"{indent}/**\n{comment_lines(text, f'{indent} * ')}{indent} */\n"
        return line if text else ""

    def member(self, field: Field) -> str:
        return f"{field.name}{'' if field.required else '?'}: {field.type}"

    def body(self, fields: list[Field]) -> str:
        lines = (f"{self.comment(each.description, '  ')}  {self.member(each)};\n"
                 for each in fields)
        return f"{{\n{''.join(lines)}}}" if fields else "{}"


PYTHON_HEAD = f'''"""{SUMMARY}

{NOTICE}

A TypedDict cannot mix required and optional keys before Python 3.11, so many come in two halves.
"""

# flake8: noqa: E501
from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Optional, Protocol, TypedDict, Union

from .errors import SightlineError


class Column(Protocol):
    """A flat list of numbers. An array.array or NumPy array is packed without conversion."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Any]: ...
'''


class Python(Language):
    scalars = {"string": "str", "number": "float", "integer": "int", "boolean": "bool",
               "null": "None", "object": "dict[str, Any]"}

    def literal(self, values: list[object]) -> str:
        words = (json.dumps(value) if isinstance(value, str) else repr(value) for value in values)
        return f"Literal[{', '.join(words)}]"

    def union(self, types: list[str]) -> str:
        members = [each for each in dict.fromkeys(types) if each != "None"]
        text = f"Union[{', '.join(members)}]" if len(members) > 1 else members[0]
        return f"Optional[{text}]" if "None" in types else text

    def list_of(self, item: str, read_only: bool, is_pair: bool) -> str:
        return f"Sequence[{item}]" if read_only else f"list[{item}]"

    def alias(self, name: str, description: str, text: str) -> str:
        return f"{comment_lines(description, '# ')}{name} = {text}\n"

    def record(self, name: str, description: str, record: Record) -> str:
        """A union of TypedDicts is awkward to read from, so the variants' fields are optional."""
        pieces, bases = [], list(record.bases)
        for field in record.fields:
            if keyword.iskeyword(field.name):  # Only this syntax can declare a key such as "from".
                bases.append(f"_{name}{field.name.title()}")
                pieces.append(f'{bases[-1]} = TypedDict("{bases[-1]}", '
                              f'{{"{field.name}": {field.type}}}, total={field.required})\n')
        fields = [field for field in record.fields if not keyword.iskeyword(field.name)]
        optional = [field for field in fields if not field.required]
        required = [field for field in fields if field.required]
        if optional and required:
            pieces.append(self.typed_dict(f"_{name}", "", bases, optional))
            bases = [f"_{name}"]
        pieces.append(self.typed_dict(name, description, bases, required or optional))
        return "\n\n".join(pieces)

    def module(self, declarations: list[str], forms: list[Form]) -> str:
        replies = self.union([form.reply for form in forms])
        result = self.alias("Result", "The reply to any query.", replies)
        return "\n\n".join([PYTHON_HEAD, *declarations, result])

    def typed_dict(self, name: str, description: str, bases: list[str], fields: list[Field]) -> str:
        """The fields must all be required, or all be optional."""
        total = "" if all(field.required for field in fields) else ", total=False"
        parts = [comment_lines(f'"""{description}"""', "    ") if description else "", "".join(
            f"{comment_lines(field.description, '    # ')}    {field.name}: {field.type}\n"
            for field in fields)]
        body = "\n".join(filter(None, parts)) or "    pass\n"
        return f"class {name}({', '.join(bases) or 'TypedDict'}{total}):\n{body}"


BATCH_MODULE = '''"""The method `batch`, with an overload for each form of each query.

{notice}
"""

# A request with `target` or `all` also fits the form without it, which mypy calls an overlap.
# mypy: disable-error-code="misc"
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, Union, overload

from . import schemas
from .errors import SightlineError


class BatchMethod(ABC):
    @abstractmethod
    def _batch(self, name: str, items: Sequence[Any]) -> list[Any]:
        """Sends the batch."""
{overloads}
    def batch(self, name: str, items: Sequence[Any]) -> list[Any]:
        """Sends many queries in one request. A SightlineError stands for each item that fails."""
        return self._batch(name, items)
'''

BATCH_OVERLOAD = '''
    @overload
    def batch(
        self, name: Literal["{query}"], items: Sequence[schemas.{request}]
    ) -> list[Union[schemas.{reply}, SightlineError]]: ...
'''


def batch_module(forms: list[Form]) -> str:
    """Python needs these overloads, where TypeScript looks the reply up in QueryForms."""
    overloads = "".join(BATCH_OVERLOAD.format(**form._asdict()) for form in forms)
    return BATCH_MODULE.format(notice=NOTICE, overloads=overloads)
