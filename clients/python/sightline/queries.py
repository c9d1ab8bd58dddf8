"""The request and the reply of every form of every query."""

from collections.abc import Sequence
from typing import Literal, Optional, TypedDict, Union

from .values import Channel, Direction, Entity, Filter, Id, Point, Shape, Subject, Vector, Wall


class SceneFields(TypedDict, total=False):
    """`walls` and `entities` are not for a world; `at`, a past time, is only for a world."""

    walls: Sequence[Wall]
    entities: Sequence[Union[Entity, Vector]]
    at: float


class _Search(SceneFields, Filter):
    pass


class _Reply(TypedDict, total=False):
    at: float


class Obstacle(TypedDict, total=False):
    """Has one of the two."""

    wall: Id
    entity: Id


class SeenRequest(_Search):
    observer: Subject


class _Look(SeenRequest, total=False):
    exposure: bool


class TargetRequest(_Look):
    target: Subject


class TargetsRequest(_Look):
    targets: Sequence[Subject]


class _Sighting(_Reply, total=False):
    reason: Literal["range", "fov", "wall"]
    blocked_by: Id
    exposure: float


class Sighting(_Sighting):
    visible: bool
    distance: float
    angle: float


class Sightings(_Reply):
    results: list[Sighting]


class Seen(_Reply):
    seen: list[Id]


class _Surface(TypedDict, total=False):
    restitution: float
    friction: float


class MirrorRequest(_Surface):
    velocity: Vector
    normal: Vector


class Mirrored(TypedDict):
    velocity: Point


class _BallRequest(_Search, _Surface, total=False):
    velocity: Vector
    radius: float
    max_bounces: int
    skin: float


class BallRequest(_BallRequest):
    position: Subject
    dt: float


class Bounce(Obstacle):
    time: float
    position: Point
    point: Point
    normal: Point


class Ball(_Reply):
    position: Point
    velocity: Point
    bounces: list[Bounce]
    remaining: float


class ClosestPointRequest(SceneFields):
    point: Subject
    shape: Union[Shape, Subject]


class _ClosestPoint(_Reply, total=False):
    t: float


class ClosestPoint(_ClosestPoint):
    point: Point
    distance: float
    inside: bool


class _NeighboursRequest(_Search, total=False):
    k: int
    range: float
    of: Literal["entities", "walls"]
    visible: bool


class NeighboursRequest(_NeighboursRequest):
    point: Subject


class Neighbour(TypedDict):
    id: Id
    point: Point
    distance: float


class Neighbours(_Reply):
    nearest: list[Neighbour]


class RelationRequest(SceneFields):
    a: Union[Shape, Subject]
    b: Union[Shape, Subject]


class _Relation(_Reply, total=False):
    depth: float
    normal: Point


class Relation(_Relation):
    overlap: bool
    touching: bool
    distance: float


class AreaRequest(_Search):
    shape: Union[Shape, Subject]


class Occupants(_Reply):
    entities: list[Id]
    walls: list[Id]


class PairsRequest(_Search):
    pairs: Literal[True]


class Pairs(_Reply):
    pairs: list[list[Id]]


class _Missile(TypedDict, total=False):
    turn_rate: float
    age: float
    lock_delay: float
    hit_radius: float
    lifetime: float
    guidance: Literal["pursuit", "lead", "proportional"]
    target: Id
    owner: Id


class Missile(_Missile):
    position: Vector
    heading: Direction
    speed: float


class _HomeRequest(_Search, total=False):
    target: Subject
    acquire: Literal["nearest", "first"]
    path: bool


class HomeRequest(_HomeRequest):
    missile: Missile
    dt: float


class Intercept(TypedDict):
    point: Point
    time: float


class _Flight(_Reply, total=False):
    wall: Id
    path: list[Point]


class Flight(_Flight):
    missile: Missile
    status: Literal["flying", "tracking", "hit", "wall", "expired"]
    target: Optional[Id]
    time: float
    intercept: Optional[Intercept]


class _Aim(_Search, total=False):
    """Takes `to`, or `direction` and `range`."""

    to: Subject
    direction: Direction
    range: float
    radius: float
    shape: Shape
    channel: Channel


_From = TypedDict("_From", {"from": Subject})


class CastRequest(_Aim, _From):
    pass


class CastAllRequest(CastRequest):
    all: Literal[True]


class Hit(Obstacle):
    point: Point
    normal: Point
    distance: float
    fraction: float
    inside: bool


class FirstHit(_Reply):
    hit: Optional[Hit]


class AllHits(_Reply):
    hits: list[Hit]


class _MoveRequest(_Search, total=False):
    radius: float
    shape: Shape
    skin: float


class MoveRequest(_MoveRequest):
    position: Subject
    by: Vector


class Contact(Obstacle):
    normal: Point


class Movement(_Reply):
    position: Point
    contacts: list[Contact]


class _ViewRequest(SceneFields, total=False):
    tolerance: float


class ViewRequest(_ViewRequest):
    observer: Subject


class View(_Reply):
    polygon: list[Point]
    area: float


class Query(TypedDict, total=False):
    """One query under its name, as a tick's `queries` takes it."""

    visible: Union[TargetRequest, TargetsRequest, SeenRequest]
    reflect: Union[MirrorRequest, BallRequest]
    nearest: Union[ClosestPointRequest, NeighboursRequest]
    overlap: Union[RelationRequest, AreaRequest, PairsRequest]
    home: HomeRequest
    cast: Union[CastAllRequest, CastRequest]
    move: MoveRequest
    view: ViewRequest


Result = Union[
    Sighting, Sightings, Seen, Mirrored, Ball, ClosestPoint, Neighbours, Relation, Occupants, Pairs,
    Flight, FirstHit, AllHits, Movement, View,
]
