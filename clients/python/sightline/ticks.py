"""What a world is made from, and what its ticks take and give."""

from array import array
from collections.abc import Sequence
from typing import Literal, TypedDict, Union

from .errors import SightlineError
from .queries import Movement, Query, Result
from .values import Column, Filter, Id, Traits, Vector, Wall, WallFields


class Watch(Filter, total=False):
    lose_range: float
    linger: float


class _Cull(Filter, total=False):
    range: float
    linger: float


class Cull(_Cull):
    margin: float


class _Senses(Traits, total=False):
    watch: Union[bool, Watch]
    cull: Union[Literal[False], Cull]
    sensor: Union[bool, Filter]


class _WorldEntity(_Senses, total=False):
    id: Id


class WorldEntity(_WorldEntity):
    position: Vector


class WorldSetup(TypedDict, total=False):
    map: str
    walls: Sequence[Wall]
    remove_walls: Sequence[Id]
    entities: Sequence[Union[WorldEntity, Vector]]
    history: float
    ttl: float
    tick: int
    time: float


class WorldSummary(TypedDict):
    name: str
    tick: int
    time: float


class _EntityChange(_Senses, total=False):
    position: Vector
    unset: Sequence[str]
    teleport: bool


class EntityChange(_EntityChange):
    """Fields that are left out keep their value."""

    id: Id


class WallChange(WallFields, total=False):
    """It must have an `id`."""

    unset: Sequence[str]


class _Placement(TypedDict, total=False):
    positions: Column
    facings: Column
    velocities: Column


class Placement(_Placement):
    """A row for each id. Positions and velocities are [x0, y0, x1, y1, ...]; facings are angles."""

    ids: Column


class _Slide(Filter, total=False):
    skin: float


class Slide(_Slide):
    id: Id
    by: Vector


class Tick(TypedDict, total=False):
    time: float
    remove: Sequence[Id]
    remove_walls: Sequence[Id]
    upsert: Sequence[EntityChange]
    upsert_walls: Sequence[WallChange]
    place: Placement
    slide: Sequence[Slide]
    queries: Sequence[Query]
    full: bool


class _Row(TypedDict, total=False):
    entity: Id
    team: Id
    seen: list[Id]


class Row(_Row):
    """How the set of an entity or team changed. What passed right through is in both lists."""

    entered: list[Id]
    left: list[Id]


class PackedRows(TypedDict):
    """`entered` and `left` hold (entity, other) pairs; `rows` has teams, string ids and `seen`."""

    entered: "array[float]"
    left: "array[float]"
    rows: list[Row]


class Slid(Movement):
    id: Id


class _Reset(TypedDict, total=False):
    # Only on the world's first tick: a rebuild does not show here.
    reset: bool


class _TickReply(_Reset):
    tick: int
    slid: list[Slid]
    results: list[Union[Result, SightlineError]]


class TickReply(_TickReply):
    sight: list[Row]
    relevant: list[Row]
    sensors: list[Row]


class PackedTickReply(_TickReply):
    sight: PackedRows
    relevant: PackedRows
    sensors: PackedRows
