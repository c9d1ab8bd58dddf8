"""A world's state after some tick, kept by applying each tick's writes as the daemon does."""

from typing import Any, NamedTuple, Optional

from ._codec import Fields
from ._walls import WallLog
from ._writes import plain_fields, plain_name
from .values import Id, Point

_SIZES = {"radius", "shape"}


class Step(NamedTuple):
    """A tick that the daemon has applied, and where its slides ended."""

    writes: Fields
    slid: list[Point]
    time: float


def entity_of(given: Any) -> Fields:
    fields = plain_fields(given) if isinstance(given, dict) else {}
    return fields if "position" in fields else {"position": given}


class Mirror:
    def __init__(self, setup: Fields) -> None:
        """The setup has plain names."""
        self.tick: int = setup.get("tick", 0)
        self.time: float = setup.get("time", 0)
        self._first_tick = self.tick
        self._setup = {**setup, "entities": None}
        self._entities: dict[Id, Fields] = {}
        for index, entity in enumerate(map(entity_of, setup.get("entities", ()))):
            self._entities[entity.setdefault("id", index)] = entity
        # The last `place`. Most games replace it whole each tick, so it is applied only on need.
        self._placed: Optional[Fields] = None
        self._walls = WallLog()

    def apply(self, step: Step) -> None:
        writes = step.writes
        self.tick += 1
        self.time = step.time
        for wall in writes.get("removewalls", ()):
            self._walls.remove(wall)
        for change in writes["upsertwalls"]:
            self._walls.upsert(change)

        for entity in writes.get("remove", ()):
            self._settle()
            self._entities.pop(entity, None)
        for change in writes["upsert"]:
            self._settle()
            self._upsert(change)
        if "place" in writes:
            self._place(writes["place"])
        for slide, position in zip(writes["slide"], step.slid):
            self._settle()
            self._entities[slide["id"]]["position"] = position

    def restoration(self) -> tuple[Fields, list[Fields]]:
        """The body of a PUT, and the ticks that then bring the world to this state.

        A PUT cannot change part of a map's wall, so it starts early and ticks do that.
        """
        self._settle()
        setup = {**self._setup, "entities": list(self._entities.values()), "time": self.time}
        if self.tick == self._first_tick:
            return setup, []
        ticks = [{**writes, "time": self.time} for writes in self._walls.ticks()]
        return {**setup, "tick": self.tick - len(ticks)}, ticks

    def _upsert(self, change: Fields) -> None:
        entity = self._entities.setdefault(change["id"], {})
        cleared = set(map(plain_name, change.get("unset", ())))
        if _SIZES & (cleared | change.keys()):
            cleared |= _SIZES
        for name in cleared:
            entity.pop(name, None)
        entity.update(change)
        entity.pop("unset", None)
        entity.pop("teleport", None)

    def _place(self, columns: Fields) -> None:
        older = self._placed
        if older and not (older.keys() <= columns.keys() and older["ids"] == columns["ids"]):
            self._settle()
        self._placed = columns

    def _settle(self) -> None:
        columns, self._placed = self._placed, None
        if not columns:
            return
        entities = [self._entities[entity] for entity in columns["ids"]]
        for name, field in (("positions", "position"), ("velocities", "velocity")):
            numbers = columns.get(name, ())
            for entity, vector in zip(entities, zip(numbers[0::2], numbers[1::2])):
                entity[field] = vector
        for entity, facing in zip(entities, columns.get("facings", ())):
            entity["facing"] = facing
