"""Private copies of what the game sends, since it may change its own objects at any time."""

import json
from collections.abc import Mapping
from typing import Any

from ._codec import Fields, copy_column, dumps


def plain_name(name: str) -> str:
    """The daemon ignores case and underscores in names, so we must too."""
    return name.lower().replace("_", "")


def plain_fields(fields: Mapping[str, Any]) -> Fields:
    """The fields that are not absent, under their plain names."""
    return {plain_name(name): value for name, value in fields.items() if value is not None}


def copy_of(document: Mapping[str, Any]) -> Fields:
    return dict(json.loads(dumps(document)))


def copy_of_tick(tick: Mapping[str, Any]) -> Fields:
    """A copy in which the columns of `place` stay arrays."""
    if tick.get("place") is None:
        return copy_of(tick)
    columns = {name: column for name, column in tick["place"].items() if column is not None}
    place = {name: copy_column(column) for name, column in columns.items()}
    return {**copy_of({**tick, "place": None}), "place": place}


def writes_of(tick: Fields) -> Fields:
    """The part of an accepted tick that changed the world, under plain names."""
    fields = plain_fields(tick)
    writes = {name: fields[name] for name in ("time", "remove", "removewalls") if name in fields}
    for name in ("upsert", "upsertwalls", "slide"):
        writes[name] = [plain_fields(item) for item in fields.get(name, ())]
    if fields.get("place"):
        writes["place"] = plain_fields(fields["place"])
    return writes
