"""What scenes are made of. Angles are degrees, and times are seconds.

A TypedDict cannot mix required and optional keys before Python 3.11, so many come in two halves.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Optional, Protocol, TypedDict, Union

Id = Union[str, int]

# [x, y] or {"x": x, "y": y}; three components need the client's `plane`.
Vector = Union[Sequence[float], Mapping[Literal["x", "y", "z"], float]]

# A vector in a reply: [x, y].
Point = list[float]

# An angle, or any vector but zero.
Direction = Union[float, Vector]

Channel = Literal["sight", "motion", "shots"]


class Column(Protocol):
    """A flat list of numbers. An array.array or NumPy array is packed without conversion."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Any]: ...


class Geometry(TypedDict, total=False):
    """Each type takes its own few of these fields."""

    type: Literal["point", "segment", "polyline", "circle", "capsule", "box", "polygon"]
    at: Vector
    a: Vector
    b: Vector
    points: Sequence[Vector]
    holes: Sequence[Sequence[Vector]]
    center: Vector
    radius: float
    min: Vector
    max: Vector
    size: Vector
    angle: float


# A bare vector is a point, and a list of them is a segment or polyline.
Shape = Union[Geometry, Vector, Sequence[Vector]]


class WallFields(Geometry, total=False):
    id: Id
    blocks: Sequence[Channel]
    open: bool
    restitution: float
    one_way: bool


Wall = Union[WallFields, Vector, Sequence[Vector]]


class Filter(TypedDict, total=False):
    layers: Sequence[Id]
    exclude: Sequence[Id]
    exclude_teams: Sequence[Id]


class Traits(TypedDict, total=False):
    radius: float
    shape: Shape
    angle: float
    velocity: Vector
    team: Id
    layers: Sequence[Id]
    facing: Direction
    fov: Union[float, Literal["quadrant"]]
    range: float
    near: float


class _Entity(Traits, total=False):
    id: Id
    sensor: bool


class Entity(_Entity):
    position: Vector


# An entity, a bare position, or the id of an entity in the scene.
Subject = Union[Entity, Vector, Id]


class _Grid(TypedDict, total=False):
    solid: str
    cell: Union[float, Vector]
    origin: Vector
    merge: bool


class Grid(_Grid):
    rows: Sequence[str]


class MapDocument(TypedDict, total=False):
    walls: Sequence[Wall]
    grid: Grid


# Walls, a grid, or the content of a level file.
MapSource = Union[MapDocument, str, bytes]


class Bounds(TypedDict):
    min: Point
    max: Point


class MapSummary(TypedDict):
    name: str
    walls: int
    bounds: Optional[Bounds]


class StoredMap(MapSummary):
    warnings: list[str]
    stored: bool
