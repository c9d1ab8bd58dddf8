"""Copies the objects that a game sends, and reads their fields by name as the daemon does."""

import json
from collections.abc import Collection, Mapping
from typing import Any, Optional

from ._codec import Fields, copy_column, dumps


def _normalize_name(name: str) -> str:
    """The daemon ignores letter case and underscores in the names of fields."""
    return name.lower().replace("_", "")


def get_field(fields: object, name: str, default: Any = None) -> Any:
    """Returns the field with this normalized name, or the default if it is null or absent."""
    found = default
    for key, value in fields.items() if isinstance(fields, dict) else ():
        if value is not None and len(key) >= len(name) and _normalize_name(key) == name:
            found = value
    return found


def without(fields: Fields, names: Collection[str]) -> Fields:
    """Returns a shallow copy that lacks the fields with these normalized names."""
    return {key: value for key, value in fields.items() if _normalize_name(key) not in names}


def copy_document(document: Mapping[str, Any]) -> Fields:
    """Returns a deep copy, because the game may change its own objects while a call is waiting."""
    return dict(json.loads(dumps(document)))


def copy_place(tick: Mapping[str, Any]) -> Optional[Fields]:
    """Returns the tick's `place`, if it has one, with a flat copy of each column."""
    if tick.get("place") is None:
        return None
    columns = tick["place"].items()
    return {name: copy_column(column) for name, column in columns if column is not None}


def copy_tick(tick: Mapping[str, Any]) -> Fields:
    """Returns a deep copy in which the columns of `place` are still arrays."""
    place = copy_place(tick)
    if place is None:
        return copy_document(tick)
    return {**copy_document({**tick, "place": None}), "place": place}
