"""Keeps each entity's and team's set up to date from the `entered` and `left` lists of ticks."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from ._codec import Fields
from .schemas import Id

# Whose set it is: the word "entity" or "team", and an id.
Owner = tuple[str, Id]

# The fields of a tick's reply that report changes to sets.
SET_NAMES = ("sight", "relevant", "sensors")

_LISTS = ("entered", "left")


class Sets(Protocol):
    """The current set of each entity and team. Ask for a set again after each tick."""

    def of_entity(self, entity: Id) -> frozenset[Id]: ...

    def of_team(self, team: Id) -> frozenset[Id]: ...


def _owner_of(row: Fields) -> Owner:
    return ("team", row["team"]) if "team" in row else ("entity", row["entity"])


def _pairs(column: Sequence[float]) -> Iterator[tuple[int, int]]:
    ids = map(int, column)
    return zip(ids, ids)


def _rows_by_owner(changes: Any) -> defaultdict[Owner, Fields]:
    packed = changes if isinstance(changes, dict) else {"entered": (), "left": (), "rows": changes}
    rows: defaultdict[Owner, Fields] = defaultdict(lambda: {"entered": [], "left": []})
    for name in _LISTS:
        for entity, other in _pairs(packed[name]):
            rows["entity", entity][name].append(other)
    for row in packed["rows"]:
        owner = _owner_of(row)
        rows[owner] = {**row, **{name: rows[owner][name] + row[name] for name in _LISTS}}
    return rows


def _is_worth_reporting(row: Fields) -> bool:
    return bool(row["entered"] or row["left"] or "seen" in row)


def _packed_rows(rows: list[Fields]) -> Fields:
    """Moves every pair of numbers out of the rows and into columns."""
    packed: Fields = {name: array("d") for name in _LISTS}
    for row in rows:
        if not isinstance(row.get("entity"), int):
            continue
        for name in _LISTS:
            for other in row[name]:
                if isinstance(other, int):
                    packed[name].extend((row["entity"], other))
            row[name] = [other for other in row[name] if not isinstance(other, int)]
    return {**packed, "rows": list(filter(_is_worth_reporting, rows))}


def _row_between(row: Fields, before: frozenset[Id], after: frozenset[Id]) -> Fields:
    """Returns the row that turns `before` into `after`, in the daemon's order where possible."""
    passed = (set(row["entered"]) & set(row["left"])) - (before ^ after)

    def in_order(listed: list[Id], ids: set[Id]) -> list[Id]:
        return [other for other in listed if other in ids] + sorted(ids - set(listed), key=repr)

    entered = in_order(row["entered"], passed | (after - before))
    return {**row, "entered": entered, "left": in_order(row["left"], passed | (before - after))}


class TrackedSets:
    def __init__(self) -> None:
        self._sets: dict[Owner, set[Id]] = {}

    def of_entity(self, entity: Id) -> frozenset[Id]:
        return self._of(("entity", entity))

    def of_team(self, team: Id) -> frozenset[Id]:
        return self._of(("team", team))

    def apply(self, changes: Any) -> None:
        """Applies one tick's changes, given as rows or in the packed form."""
        for owner, row in _rows_by_owner(changes).items():
            # An id that both entered and left ends as it began, so every mention toggles it.
            members = self._sets.setdefault(owner, set())
            members.symmetric_difference_update(row["entered"])
            members.symmetric_difference_update(row["left"])
            if not members:
                del self._sets[owner]

    def reconcile(self, rebuilt: "TrackedSets", changes: Any) -> Any:
        """Switches to the sets of a rebuilt world, which may differ from those the game knows.

        Takes the changes in that world's next tick, and returns the changes from the game's sets.
        """
        rebuilt.apply(changes)
        rows = _rows_by_owner(changes)
        owners = dict.fromkeys([*rows, *self._sets, *rebuilt._sets])
        corrected = [
            {owner[0]: owner[1], **_row_between(rows[owner], self._of(owner), rebuilt._of(owner))}
            for owner in sorted(owners, key=lambda owner: owner[0] == "team")
        ]
        self._sets = rebuilt._sets
        corrected = list(filter(_is_worth_reporting, corrected))
        return _packed_rows(corrected) if isinstance(changes, dict) else corrected

    def _of(self, owner: Owner) -> frozenset[Id]:
        return frozenset(self._sets.get(owner, ()))


# A world's sets, under each of SET_NAMES.
WorldSets = dict[str, TrackedSets]


def empty_world_sets() -> WorldSets:
    return {name: TrackedSets() for name in SET_NAMES}
