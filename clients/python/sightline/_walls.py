"""What ticks have done to a world's walls. We never see the map's own, so we keep the changes."""

from typing import NamedTuple

from ._codec import Fields
from ._writes import plain_name
from .values import Id

# What `unset` gives each property.
_DEFAULTS = {
    "open": False,
    "restitution": 1,
    "blocks": ["sight", "motion", "shots"],
    "oneway": False,
}

# Only a line can be one-way, so that property keeps its place among the shapes.
_INDEPENDENT = ("id", "open", "restitution", "blocks")


class _Changes(NamedTuple):
    properties: Fields
    # Part of a shape means something only after those before it, so these are not merged.
    shapes: list[Fields]


class WallLog:
    def __init__(self) -> None:
        self._removed: set[Id] = set()
        self._changed: dict[Id, _Changes] = {}

    def remove(self, wall: Id) -> None:
        self._removed.add(wall)
        self._changed.pop(wall, None)

    def upsert(self, change: Fields) -> None:
        shape = dict(change)
        for name in map(plain_name, shape.pop("unset", ())):
            if name in _DEFAULTS:
                shape.setdefault(name, _DEFAULTS[name])
            else:
                shape["unset"] = [name]

        properties, shapes = self._changed.setdefault(change["id"], _Changes({}, []))
        properties.update({name: shape.pop(name) for name in _INDEPENDENT if name in shape})
        if shape:
            if shapes and shapes[-1].keys() <= shape.keys():
                shapes.pop()
            shapes.append(shape)

    def ticks(self) -> list[Fields]:
        """One or more ticks that make the same changes."""
        ticks: list[Fields] = [{"removewalls": list(self._removed), "upsertwalls": []}]
        for wall, (properties, shapes) in self._changed.items():
            for index, shape in enumerate(shapes or [{}]):
                if index == len(ticks):
                    ticks.append({"upsertwalls": []})
                ticks[index]["upsertwalls"].append({"id": wall, **properties, **shape})
        return ticks
