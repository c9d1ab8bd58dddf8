"""Bodies to and from bytes: plain JSON, and the packed frame with its columns."""

import json
import math
import struct
import sys
from array import array
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Optional

from .errors import InvalidError

PACKED = "application/vnd.sightline.packed"

Fields = dict[str, Any]

_TYPECODES = {"f64": "d", "f32": "f", "u32": "I", "u8": "B"}
_COLUMN_NAMES = {typecode: name for name, typecode in _TYPECODES.items()}


class Body(NamedTuple):
    type: str
    content: bytes


def _plain(value: Any) -> Any:
    """What JSON should hold for an array, a NumPy value, a set, a game's own vector and such."""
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
        return json.dumps(document, separators=(",", ":"), allow_nan=False, default=_plain)
    except ValueError:
        _check_finite(json.loads(json.dumps(document, default=_plain)), "")
        raise


def json_body(document: object) -> Body:
    return Body("application/json", dumps(document).encode())


def _flat_list(column: Any) -> list[Any]:
    values = list(_plain(column.ravel() if hasattr(column, "ravel") else column))
    return [value.item() if hasattr(value, "item") else value for value in values]


def copy_column(column: Any) -> Any:
    """A copy: a list if it was one or holds strings, or else an array that can be packed."""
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
    """The column as an array, or as it is if it holds more than numbers."""
    try:
        return column if isinstance(column, array) else array("d", column)
    except (TypeError, OverflowError):
        return column


def _swapped(column: "array[Any]") -> "array[Any]":
    """Between the machine's byte order and the wire's."""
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
        """What stands in the JSON for a column from copy_column: a reference, or itself."""
        column = _as_array(column)
        if not isinstance(column, array):
            return column
        reference = {_COLUMN_NAMES[column.typecode]: [len(self._data), len(column)]}
        self._data += _padded(_swapped(column).tobytes())
        return reference

    def body(self, document: object) -> Body:
        text = dumps(document).encode()
        return Body(PACKED, _padded(struct.pack("<I", len(text)) + text) + self._data)


def decode(content_type: Optional[str], content: bytes) -> Any:
    if content_type != PACKED:
        return json.loads(content) if content else None
    end = 4 + int.from_bytes(content[:4], "little")
    data = memoryview(content)[end + -end % 8:]

    def attach_column(fields: Fields) -> Any:
        name = next(iter(fields), "")
        if name not in _TYPECODES:
            return fields
        offset, count = fields[name]
        column: "array[Any]" = array(_TYPECODES[name])
        column.frombytes(data[offset:offset + count * column.itemsize])
        return _swapped(column)

    return json.loads(content[4:end], object_hook=attach_column)
