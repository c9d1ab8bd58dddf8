"""Encodes requests and decodes replies, as JSON or in the packed format.

A packed body has the JSON's length, the JSON, padding to a multiple of 8, and then the binary
data of its columns.
"""

import json
import math
import struct
import sys
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Optional, Union
from urllib.parse import quote, urlencode

from .errors import InvalidError

JSON_TYPE = "application/json"
_PACKED_TYPE = "application/vnd.sightline.packed"

Fields = dict[str, Any]

_TYPECODES = {"f64": "d", "f32": "f", "u32": "I", "u8": "B"}
_COLUMN_NAMES = {typecode: name for name, typecode in _TYPECODES.items()}


class Body(NamedTuple):
    type: str
    content: bytes


class Request(NamedTuple):
    """Every request must be safe to repeat."""

    method: str
    route: Sequence[str]  # The segments of the path, unescaped
    body: Optional[Body] = None
    parameters: Sequence[tuple[str, str]] = ()


def parameters_of(plane: Optional[str], unknown: Optional[str]) -> list[tuple[str, str]]:
    """Returns the parameters that these options add to every URL."""
    return [(name, value) for name, value in (("plane", plane), ("unknown", unknown)) if value]


def path_of(request: Request, shared: Sequence[tuple[str, str]]) -> str:
    """Returns the request's escaped path and query string, with the shared parameters first."""
    path = "".join("/" + quote(segment, safe="") for segment in request.route)
    parameters = [*shared, *request.parameters]
    return f"{path}?{urlencode(parameters, quote_via=quote)}" if parameters else path


def _to_json_value(value: Any) -> Any:
    """Converts what `json` cannot write: an array, a NumPy value, a set or a game's own vector."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")


def _check_finite(value: Any, path: str) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidError("invalid", f"got {value}; send a finite number", path)
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check_finite(item, f"{path}/{key}")


def dumps(document: object) -> str:
    try:
        return json.dumps(document, separators=(",", ":"), allow_nan=False, default=_to_json_value)
    except ValueError:
        _check_finite(json.loads(json.dumps(document, default=_to_json_value)), "")
        raise


def json_body(document: object) -> Body:
    return Body(JSON_TYPE, dumps(document).encode())


def _flat_list(column: Any) -> list[Any]:
    values = list(_to_json_value(column.ravel() if hasattr(column, "ravel") else column))
    return [value.item() if hasattr(value, "item") else value for value in values]


def copy_column(column: Any) -> Any:
    """Returns a list if the column is a list or holds strings, and otherwise an array."""
    if isinstance(column, (list, tuple)):
        return list(column)
    try:
        view = memoryview(column)
        if view.format in _COLUMN_NAMES:
            return array(view.format, view.tobytes())
    except (TypeError, ValueError):
        pass
    return _as_array(_flat_list(column))


def _as_array(column: Any) -> Any:
    """Returns the column as an array, or unchanged if it holds anything but numbers."""
    try:
        return column if isinstance(column, array) else array("d", column)
    except (TypeError, OverflowError):
        return column


def _little_endian(column: "array[Any]") -> "array[Any]":
    """Converts between the machine's byte order and little-endian, in either direction."""
    if sys.byteorder == "big":
        column = column[:]
        column.byteswap()
    return column


def _padded(content: bytes) -> bytes:
    return content + bytes(-len(content) % 8)


class Packer:
    """Collects the columns of one packed request."""

    def __init__(self) -> None:
        self._data = bytearray()

    def add(self, column: Any) -> Any:
        """Adds a column of numbers and returns the reference to it. Any other is returned as is."""
        column = _as_array(column)
        if not isinstance(column, array):
            return column
        reference = {_COLUMN_NAMES[column.typecode]: [len(self._data), len(column)]}
        self._data += _padded(_little_endian(column).tobytes())
        return reference

    def body(self, document: object) -> Body:
        return _packed_body(document, self._data)


def packed_tick_body(tick: Fields) -> Body:
    packer = Packer()
    place = {name: packer.add(column) for name, column in (tick.get("place") or {}).items()}
    return packer.body({**tick, "place": place} if place else tick)


def _packed_body(document: object, data: Union[bytearray, memoryview]) -> Body:
    text = dumps(document).encode()
    return Body(_PACKED_TYPE, _padded(struct.pack("<I", len(text)) + text) + data)


def _split(content_type: Optional[str], content: bytes) -> tuple[bytes, memoryview]:
    """Returns a body's JSON and its column data, which is empty unless the body is packed."""
    if content_type != _PACKED_TYPE:
        return content, memoryview(b"")
    end = 4 + int.from_bytes(content[:4], "little")
    return content[4:end], memoryview(content)[end + -end % 8:]


def repack(body: Body, edit: Callable[[Fields], Fields]) -> Body:
    """Returns a packed body with the same columns and an edited document."""
    text, data = _split(*body)
    return _packed_body(edit(json.loads(text)), data)


def decode(content_type: Optional[str], content: bytes) -> Any:
    """Returns a reply's document, in which each packed column is an array."""
    if content_type != _PACKED_TYPE:
        return json.loads(content) if content else None
    text, data = _split(content_type, content)

    def attach_column(fields: Fields) -> Any:
        name = next(iter(fields), "")
        if name not in _TYPECODES:
            return fields
        offset, count = fields[name]
        column: "array[Any]" = array(_TYPECODES[name])
        column.frombytes(data[offset:offset + count * column.itemsize])
        return _little_endian(column)

    return json.loads(text, object_hook=attach_column)
