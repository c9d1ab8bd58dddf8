"""The sets that a world's entered and left lists add up to."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from ._codec import Fields
from .values import Id

# "entity" or "team", and its id.
Owner = tuple[str, Id]

_LISTS = ("entered", "left")


class Sets(Protocol):
    """What each entity and team has in its set now."""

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


def _says_something(row: Fields) -> bool:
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
    return {**packed, "rows": list(filter(_says_something, rows))}


def _corrected(row: Fields, before: frozenset[Id], after: frozenset[Id]) -> Fields:
    """The row that leads from one set to the other, keeping the daemon's order where it can."""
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
        """Takes rows, or their packed form."""
        for owner, row in _rows_by_owner(changes).items():
            # An id in both lists ends as it began, so each mention of an id flips it.
            members = self._sets.setdefault(owner, set())
            members.symmetric_difference_update(row["entered"])
            members.symmetric_difference_update(row["left"])
            if not members:
                del self._sets[owner]

    def adopt(self, rebuilt: "TrackedSets", changes: Any) -> Any:
        """Takes over the sets of a rebuilt world, which need not be those the game was told of.

        `changes` is that world's next tick; the result is the same tick as seen from our sets.
        """
        rebuilt.apply(changes)
        rows = _rows_by_owner(changes)
        owners = dict.fromkeys([*rows, *self._sets, *rebuilt._sets])
        corrected = [
            {owner[0]: owner[1], **_corrected(rows[owner], self._of(owner), rebuilt._of(owner))}
            for owner in sorted(owners, key=lambda owner: owner[0] == "team")
        ]
        self._sets = rebuilt._sets
        corrected = list(filter(_says_something, corrected))
        return _packed_rows(corrected) if isinstance(changes, dict) else corrected

    def _of(self, owner: Owner) -> frozenset[Id]:
        return frozenset(self._sets.get(owner, ()))
