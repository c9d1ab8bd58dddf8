"""The types of requests and replies. Angles are degrees, and times are seconds.

Generated from the OpenAPI document by clients/generator/generate_types.py. Do not edit.

A TypedDict cannot mix required and optional keys before Python 3.11, so many come in two halves.
"""

# flake8: noqa: E501
from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Optional, Protocol, TypedDict, Union

from .errors import SightlineError


class Column(Protocol):
    """A flat list of numbers. An array.array or NumPy array is packed without conversion."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Any]: ...


# [x, y] or {x, y}. Three components need the client's `plane`.
Vector = Union[Sequence[float], Mapping[Literal["x", "y", "z"], float]]


class Geometry(TypedDict, total=False):
    # Circles, capsules, boxes and polygons are solid.
    type: Literal["point", "segment", "polyline", "circle", "capsule", "box", "polygon"]
    # Of a point.
    at: Vector
    # One end of a segment or capsule.
    a: Vector
    # The other end.
    b: Vector
    # Of a polyline, or a polygon wound either way.
    points: Sequence[Vector]
    # In a polygon.
    holes: Sequence[Sequence[Vector]]
    # Of a circle, or of a box that has a size.
    center: Vector
    # Of a circle or capsule.
    radius: float
    # A box's least corner.
    min: Vector
    # A box's greatest corner.
    max: Vector
    # A box's whole width and height.
    size: Vector
    # Turns a box about its center.
    angle: float


# Comes back as it was given; 1 and "1" differ.
Id = Union[str, int]


Channel = Literal["sight", "motion", "shots"]


class WallProperties(TypedDict, total=False):
    # By default, its index among the walls.
    id: Id
    blocks: Sequence[Channel]
    # An open door, which every query skips.
    open: bool
    # Multiplies a ball's.
    restitution: float
    # For a segment or polyline: stops only what arrives from the side that (-dy, dx) points to.
    one_way: bool


class WallFields(Geometry, WallProperties):
    pass


Wall = Union[WallFields, Union[Vector, Sequence[Vector]]]


Shape = Union[Geometry, Union[Vector, Sequence[Vector]]]


# An angle, or a vector of any length but zero.
Direction = Union[float, Vector]


class _Entity(TypedDict, total=False):
    # By default, its index among the entities.
    id: Id
    # Makes it a disc. With no radius or shape it is a point.
    radius: float
    # Relative to the position.
    shape: Shape
    # Turns the shape.
    angle: float
    # Used by /reflect and /home.
    velocity: Vector
    team: Id
    layers: Sequence[Id]
    facing: Direction
    # The whole width of its cone of view; or the quadrant that it faces.
    fov: Union[float, Literal["quadrant"]]
    # How far it sees; unlimited by default.
    range: float
    # Within this distance it sees all round.
    near: float
    # Met only by a filter that names one of its layers.
    sensor: bool


class Entity(_Entity):
    position: Vector


class SceneFields(TypedDict, total=False):
    # Added to the map's, for this query alone. Not in a world.
    walls: Sequence[Wall]
    # Not in a world.
    entities: Sequence[Union[Entity, Vector]]
    # Only in a world: the past time to rewind to.
    at: float


class Filter(TypedDict, total=False):
    """Chooses the entities that are searched. Without layers, /reflect and /move meet none, and the
    rest meet all but sensors."""

    # Keeps entities that have one of these.
    layers: Sequence[Id]
    exclude: Sequence[Id]
    exclude_teams: Sequence[Id]


# A position, an entity, or the id of an entity in the scene.
Subject = Union[Union[Entity, Vector], Id]


class _TargetRequest(SceneFields, Filter, total=False):
    # Also say how much of each target shows.
    exposure: bool
    # Which walls hide things.
    channel: Channel


class TargetRequest(_TargetRequest):
    """Asks whether the observer sees one target."""

    observer: Subject
    target: Subject


class _TargetsRequest(SceneFields, Filter, total=False):
    # Also say how much of each target shows.
    exposure: bool
    # Which walls hide things.
    channel: Channel


class TargetsRequest(_TargetsRequest):
    """Asks whether the observer sees each of several targets."""

    observer: Subject
    targets: Sequence[Subject]


class _SeenRequest(SceneFields, Filter, total=False):
    # Also say how much of each target shows.
    exposure: bool
    # Which walls hide things.
    channel: Channel


class SeenRequest(_SeenRequest):
    """Asks which of the scene's entities the observer sees."""

    observer: Subject


class _MirrorRequest(TypedDict, total=False):
    # The share of normal speed kept.
    restitution: float
    # The share of tangential speed lost.
    friction: float


class MirrorRequest(_MirrorRequest):
    """Mirrors a velocity in a normal."""

    velocity: Vector
    normal: Vector


class _BallRequest(SceneFields, Filter, total=False):
    velocity: Vector
    radius: float
    # The gap to keep from what it meets.
    skin: float
    max_bounces: int
    # The share of normal speed kept.
    restitution: float
    # The share of tangential speed lost.
    friction: float
    # Which walls it bounces off.
    channel: Channel
    # Walls to pass through.
    exclude_walls: Sequence[Id]
    # End at the first entity that it meets.
    stop: bool


class BallRequest(_BallRequest):
    """Moves a bouncing ball for dt seconds."""

    position: Subject
    dt: float


class ClosestPointRequest(SceneFields):
    """Asks for the closest point of one shape."""

    point: Subject
    shape: Union[Shape, Entity, Id]


class _NeighboursRequest(SceneFields, Filter, total=False):
    # The most to return.
    k: int
    # The greatest distance.
    range: float
    of: Literal["entities", "walls"]
    # Keeps only what the point can see.
    visible: bool
    # Which walls are found, and which hide things. By default all are found, and sight walls hide.
    channel: Channel


class NeighboursRequest(_NeighboursRequest):
    """Asks for the closest entities or walls."""

    point: Subject


class RelationRequest(SceneFields):
    """Compares two shapes."""

    a: Union[Shape, Entity, Id]
    b: Union[Shape, Entity, Id]


class _AreaRequest(SceneFields, Filter, total=False):
    # Which walls are found; by default all.
    channel: Channel


class AreaRequest(_AreaRequest):
    """Asks what overlaps one shape."""

    shape: Union[Shape, Entity, Id]


class PairsRequest(SceneFields, Filter):
    """Asks for every overlapping pair of entities."""

    pairs: Literal[True]


class _Missile(TypedDict, total=False):
    # Degrees a second; unlimited by default.
    turn_rate: float
    age: float
    # It flies straight until this age.
    lock_delay: float
    hit_radius: float
    # The age at which it expires.
    lifetime: float
    guidance: Literal["pursuit", "lead", "proportional"]
    # The entity that it has locked.
    target: Id
    # An entity that it neither locks nor hits.
    owner: Id


class Missile(_Missile):
    position: Vector
    # Comes back as an angle.
    heading: Direction
    speed: float


class _HomeRequest(SceneFields, Filter, total=False):
    # What to chase, in place of its lock.
    target: Subject
    # How it picks a target when it has no lock.
    acquire: Literal["nearest", "first", "none"]
    # It locks nothing further off, but keeps a lock that it has.
    range: float
    # It locks nothing that sight walls hide, but keeps a lock that it has.
    visible: bool
    # Which walls stop it.
    channel: Channel
    # Walls to pass through.
    exclude_walls: Sequence[Id]
    # Also return the path flown.
    path: bool


class HomeRequest(_HomeRequest):
    """Flies a missile for dt seconds. Send the reply's missile in the next request."""

    missile: Missile
    dt: float


_CastAllRequestFrom = TypedDict("_CastAllRequestFrom", {"from": Subject}, total=True)


class _CastAllRequest(SceneFields, Filter, _CastAllRequestFrom, total=False):
    to: Subject
    direction: Direction
    range: float
    radius: float
    shape: Shape
    # Which walls stop it.
    channel: Channel
    # Walls to pass through.
    exclude_walls: Sequence[Id]


class CastAllRequest(_CastAllRequest):
    """Asks for every hit. It takes to, or direction and range."""

    all: Literal[True]


_CastRequestFrom = TypedDict("_CastRequestFrom", {"from": Subject}, total=True)


class CastRequest(SceneFields, Filter, _CastRequestFrom, total=False):
    """Asks for the first hit. It takes to, or direction and range."""

    to: Subject
    direction: Direction
    range: float
    radius: float
    shape: Shape
    # Which walls stop it.
    channel: Channel
    # Walls to pass through.
    exclude_walls: Sequence[Id]


class MoveOptions(TypedDict, total=False):
    """What /move and a tick's slides have in common."""

    # Which walls stop the body.
    channel: Channel
    # Walls to pass through.
    exclude_walls: Sequence[Id]
    # The furthest that walls may push the body out of an overlap.
    max_push: float
    # Makes the body a platformer's character.
    up: Direction
    # With up: the steepest floor.
    max_slope: float
    # With up: the highest ledge that it walks up onto.
    step: float
    # With up: it stays on a floor that falls away by at most this.
    snap: float


class _MoveRequest(SceneFields, Filter, MoveOptions, total=False):
    radius: float
    shape: Shape
    # The gap to keep from what it meets.
    skin: float


class MoveRequest(_MoveRequest):
    """Moves a body, sliding along walls that block motion. An entity's shape is the default."""

    position: Subject
    by: Vector


class _FogGrid(TypedDict, total=False):
    cell: Union[float, Vector]
    origin: Vector


class FogGrid(_FogGrid):
    """At most 4,194,304 cells."""

    # [columns, rows]
    size: Sequence[int]


class _FogRequest(SceneFields, total=False):
    observers: Sequence[Subject]
    # In place of observers: the scene's entities on this team.
    team: Id
    # Light a cell if any point of it is seen, not only its centre.
    any: bool
    # Which walls hide things.
    channel: Channel


class FogRequest(_FogRequest):
    """Asks which cells of a grid some observers, or a team, see."""

    grid: FogGrid


_RouteRequestFrom = TypedDict("_RouteRequestFrom", {"from": Subject}, total=True)


class _RouteRequest(SceneFields, _RouteRequestFrom, total=False):
    # Of the disc. The default is that of an entity in from, or else 0.
    radius: float
    # The longest path.
    range: float
    # With no way to the goal, go as near as possible.
    partial: bool
    # Which walls are in the way.
    channel: Channel
    # Walls to pass through.
    exclude_walls: Sequence[Id]


class RouteRequest(_RouteRequest):
    """Asks for the shortest way to a goal."""

    to: Subject


_HearingRequestFrom = TypedDict("_HearingRequestFrom", {"from": Subject}, total=True)


class _HearingRequest(SceneFields, Filter, _HearingRequestFrom, total=False):
    # Of the disc. The default is that of an entity in from, or else 0.
    radius: float
    # Which walls are in the way.
    channel: Channel
    # Walls to pass through.
    exclude_walls: Sequence[Id]


class HearingRequest(_HearingRequest):
    """Asks which entities can be reached within a range."""

    # The longest path.
    range: float


class _ViewRequest(SceneFields, total=False):
    # Which walls hide things.
    channel: Channel
    # How closely arcs are drawn; by default a thousandth of the range.
    tolerance: float


class ViewRequest(_ViewRequest):
    # It must have a range.
    observer: Subject


class Watch(Filter, total=False):
    # A target that is seen stays so out to here.
    lose_range: float
    # Seconds for which a lost target is kept.
    linger: float


class _Cull(Filter, total=False):
    # By default, the entity's own.
    range: float
    # Seconds for which a lost target is kept.
    linger: float


class Cull(_Cull):
    # How far viewer and target might each move.
    margin: float


class Homing(TypedDict, total=False):
    """Steers a projectile as /home steers a missile."""

    # Degrees a second; unlimited by default.
    turn_rate: float
    # It flies straight until this age.
    lock_delay: float
    # Added to the projectile's radius.
    hit_radius: float
    guidance: Literal["pursuit", "lead", "proportional"]
    # The entity that it has locked.
    target: Id
    acquire: Literal["nearest", "first", "none"]
    # It locks nothing further off.
    range: float
    # It locks nothing that a sight wall hides.
    visible: bool


class Projectile(Filter, total=False):
    """The filter chooses what it hits: by default, all but sensors and projectiles."""

    # An entity that it neither hits nor locks.
    owner: Id
    # Which walls it meets.
    channel: Channel
    # Walls to pass through.
    exclude_walls: Sequence[Id]
    # How many more walls it bounces off.
    bounces: int
    # The share of its speed into a wall that it keeps.
    restitution: float
    # The share of its speed along a wall that it loses.
    friction: float
    # How many more entities it passes through.
    pierce: int
    # The entities that it has passed through, and will not hit again.
    pierced: Sequence[Id]
    age: float
    # The age at which it expires.
    lifetime: float
    homing: Union[bool, Homing]
    # Its last event lists the entities within this radius.
    blast: float


class _WorldEntity(TypedDict, total=False):
    # By default, its index among the entities.
    id: Id
    # Makes it a disc. With no radius or shape it is a point.
    radius: float
    # Relative to the position.
    shape: Shape
    # Turns the shape.
    angle: float
    # Used by /reflect and /home.
    velocity: Vector
    team: Id
    layers: Sequence[Id]
    facing: Direction
    # The whole width of its cone of view; or the quadrant that it faces.
    fov: Union[float, Literal["quadrant"]]
    # How far it sees; unlimited by default.
    range: float
    # Within this distance it sees all round.
    near: float
    # Ticks report what it sees, in sight.
    watch: Union[bool, Watch]
    # Ticks report what it could soon see, in relevant.
    cull: Union[Literal[False], Cull]
    # Ticks report what overlaps it, in sensors.
    sensor: Union[bool, Filter]
    # A heavier entity gives way less to separate.
    mass: float
    # Each tick flies it, and reports its events. It is a point or a disc, and needs a velocity.
    projectile: Union[bool, Projectile]


class WorldEntity(_WorldEntity):
    position: Vector


class WorldSetup(TypedDict, total=False):
    map: str
    # Walls of the map to leave out.
    remove_walls: Sequence[Id]
    # One with the id of a map's wall takes its place.
    walls: Sequence[Wall]
    entities: Sequence[Union[WorldEntity, Vector]]
    # Seconds kept for rewinding.
    history: float
    # Idle seconds until it is dropped.
    ttl: float
    tick: int
    time: float


class _EntityChange(TypedDict, total=False):
    position: Vector
    # Makes it a disc. With no radius or shape it is a point.
    radius: float
    # Relative to the position.
    shape: Shape
    # Turns the shape.
    angle: float
    # Used by /reflect and /home.
    velocity: Vector
    team: Id
    layers: Sequence[Id]
    facing: Direction
    # The whole width of its cone of view; or the quadrant that it faces.
    fov: Union[float, Literal["quadrant"]]
    # How far it sees; unlimited by default.
    range: float
    # Within this distance it sees all round.
    near: float
    # Ticks report what it sees, in sight.
    watch: Union[bool, Watch]
    # Ticks report what it could soon see, in relevant.
    cull: Union[Literal[False], Cull]
    # Ticks report what overlaps it, in sensors.
    sensor: Union[bool, Filter]
    # A heavier entity gives way less to separate.
    mass: float
    # Each tick flies it, and reports its events. It is a point or a disc, and needs a velocity.
    projectile: Union[bool, Projectile]
    unset: Sequence[str]
    # It jumped, and passed nothing between.
    teleport: bool


class EntityChange(_EntityChange):
    """Fields that are left out keep their values. A new entity needs a position."""

    # By default, its index among the entities.
    id: Id


class WallChange(WallFields, total=False):
    """Fields that are left out keep their values. A new wall needs a shape."""

    unset: Sequence[str]


class _Placement(TypedDict, total=False):
    positions: Column
    facings: Column
    velocities: Column


class Placement(_Placement):
    """Moves many entities at once, by any of the three columns. Vectors lie flat: x0, y0, x1, y1
    and so on."""

    ids: Union[Sequence[Id], Column]


class _Slide(Filter, MoveOptions, total=False):
    skin: float
    # These entities do not stop it. It shoves them along, and with up it carries those that stand
    # on it.
    push: Union[bool, Filter]


class Slide(_Slide):
    """Moves an entity as /move would."""

    id: Id
    by: Vector


class Separation(Filter, total=False):
    """Moves apart the entities that overlap each other, but never through a wall."""

    # The furthest that each moves in a tick. By default, half its least width.
    limit: float


class Query(TypedDict, total=False):
    """Has one field, named for the query."""

    visible: Union[TargetRequest, TargetsRequest, SeenRequest]
    reflect: Union[MirrorRequest, BallRequest]
    nearest: Union[ClosestPointRequest, NeighboursRequest]
    overlap: Union[RelationRequest, AreaRequest, PairsRequest]
    home: HomeRequest
    cast: Union[CastAllRequest, CastRequest]
    move: MoveRequest
    fog: FogRequest
    path: Union[RouteRequest, HearingRequest]
    view: ViewRequest


class Tick(TypedDict, total=False):
    """The fields apply in the order in which they are listed here."""

    # The game's clock, which never goes back. History, linger and projectiles need it.
    time: float
    remove: Sequence[Id]
    remove_walls: Sequence[Id]
    upsert: Sequence[EntityChange]
    upsert_walls: Sequence[WallChange]
    place: Placement
    slide: Sequence[Slide]
    separate: Union[bool, Separation]
    # Returns where these entities are, in located.
    locate: Union[bool, Filter]
    queries: Sequence[Query]
    # Return every row, with its whole set.
    full: bool


class _Grid(TypedDict, total=False):
    # The characters that are solid.
    solid: str
    cell: Union[float, Vector]
    origin: Vector
    # Joins cells into seamless outlines. If false, each is a wall with the id "column,row".
    merge: bool


class Grid(_Grid):
    # A character for each cell. The first row has the least y.
    rows: Sequence[str]


_MapObjectInputClass = TypedDict("_MapObjectInputClass", {"class": str}, total=False)


class MapObjectInput(_MapObjectInputClass, total=False):
    """Something placed in a level, such as a spawn point. It is kept for the game, and affects no
    query."""

    # The default is its index.
    id: Id
    name: str
    layer: str
    level: str
    position: Vector
    angle: float
    shape: Shape
    wall: Id
    walls: Sequence[Id]
    properties: dict[str, Any]


class MapDocument(TypedDict, total=False):
    walls: Sequence[Wall]
    grid: Grid
    objects: Sequence[MapObjectInput]


# Walls, a grid, or the content of a level file.
MapSource = Union[MapDocument, str, bytes]


class Traits(TypedDict, total=False):
    """An entity's fields, apart from its id, its position and its sets."""

    # Makes it a disc. With no radius or shape it is a point.
    radius: float
    # Relative to the position.
    shape: Shape
    # Turns the shape.
    angle: float
    # Used by /reflect and /home.
    velocity: Vector
    team: Id
    layers: Sequence[Id]
    facing: Direction
    # The whole width of its cone of view; or the quadrant that it faces.
    fov: Union[float, Literal["quadrant"]]
    # How far it sees; unlimited by default.
    range: float
    # Within this distance it sees all round.
    near: float


class Rewound(TypedDict, total=False):
    # If the query had one: the time used, within the history.
    at: float


class _Sighting(Rewound, total=False):
    # The first that hides it.
    reason: Literal["range", "fov", "wall"]
    # The nearest wall in the way.
    blocked_by: Id
    # How much of its angular width is seen.
    exposure: float


class Sighting(_Sighting):
    visible: bool
    # To the target's position.
    distance: float
    # From the facing.
    angle: float


class Sightings(Rewound):
    results: list[Sighting]


class Exposure(TypedDict):
    id: Id
    # To the entity's position.
    distance: float
    # From the facing.
    angle: float
    # How much of its angular width is seen.
    exposure: float


class _Seen(Rewound, total=False):
    # With exposure: one for each id in seen.
    results: list[Exposure]


class Seen(_Seen):
    seen: list[Id]


# A vector as replies give it: [x, y].
Point = list[float]


class Mirrored(TypedDict):
    velocity: Point


class Obstacle(TypedDict, total=False):
    """Names a wall or an entity."""

    wall: Id
    entity: Id


class Contact(Obstacle):
    normal: Point


class Bounce(Contact):
    # From the start of the step.
    time: float
    # The ball's centre.
    position: Point
    # The place of contact.
    point: Point


class _Ball(Rewound, total=False):
    # With stop: the entity that ended the flight.
    hit: Optional[Bounce]


class Ball(_Ball):
    position: Point
    velocity: Point
    bounces: list[Bounce]
    # The time not used when max_bounces ran out, or at the hit.
    remaining: float


class _ClosestPoint(Rewound, total=False):
    # For a segment: 0 at a, and 1 at b.
    t: float


class ClosestPoint(_ClosestPoint):
    point: Point
    distance: float
    inside: bool


class Neighbour(TypedDict):
    id: Id
    point: Point
    distance: float


class Neighbours(Rewound):
    # Closest first.
    nearest: list[Neighbour]


class _Relation(Rewound, total=False):
    # Moving a this far along the normal parts them.
    depth: float
    normal: Point


class Relation(_Relation):
    overlap: bool
    # They meet, but do not overlap.
    touching: bool
    distance: float


class Occupants(Rewound):
    entities: list[Id]
    walls: list[Id]


class Pairs(Rewound):
    # Each pair once, in no set order.
    pairs: list[list[Id]]


class Intercept(TypedDict):
    """The earliest straight shot at the missile's speed, from where it started."""

    point: Point
    time: float


class _Flight(Rewound, total=False):
    wall: Id
    path: list[Point]


class Flight(_Flight):
    missile: Missile
    status: Literal["flying", "tracking", "hit", "wall", "expired"]
    # The entity hit or locked.
    target: Optional[Id]
    # How long it flew.
    time: float
    intercept: Optional[Intercept]


class Hit(Contact):
    point: Point
    distance: float
    fraction: float
    # It started inside this solid.
    inside: bool
    # Where the body or ray stops; safe to send back.
    position: Point


class AllHits(Rewound):
    # Nearest first.
    hits: list[Hit]


class FirstHit(Rewound):
    hit: Optional[Hit]


class _Movement(Rewound, total=False):
    # True if there was no room within reach; otherwise absent.
    stuck: bool
    # With up: whether it ends on a floor.
    grounded: bool
    # That floor.
    ground: Contact


class Movement(_Movement):
    position: Point
    contacts: list[Contact]


class Fog(Rewound):
    # 1 or 0 for each cell, row by row from the least y.
    cells: Sequence[float]


class _Route(Rewound, total=False):
    # There is no way, or none within the range, or the disc does not fit at the goal.
    reason: Literal["blocked", "range", "goal"]
    # Along the points.
    length: float
    # From the start on. Each leg is clear.
    points: list[Point]


class Route(_Route):
    found: bool


class Listener(TypedDict):
    id: Id
    # Of the shortest path to it.
    length: float
    # The last corner on the way, or the start.
    via: Point


class Hearing(Rewound):
    # Shortest first.
    reached: list[Listener]


class View(Rewound):
    polygon: list[Point]
    # That of the true arcs, not of the polygon.
    area: float


class Bounds(TypedDict):
    """Null if there are no walls."""

    min: Point
    max: Point


class MapSummary(TypedDict):
    name: str
    walls: int
    bounds: Optional[Bounds]


class StoredMap(MapSummary):
    warnings: list[str]
    # Whether it is on disk.
    stored: bool


class WorldClock(TypedDict):
    name: str
    tick: int
    time: float


class WorldSummary(WorldClock, total=False):
    map: str
    entities: int
    walls: int


class Owner(TypedDict, total=False):
    """Names the entity or the team that a set belongs to."""

    entity: Id
    team: Id


class _Row(Owner, total=False):
    # The whole set, if the tick asked for full.
    seen: list[Id]


class Row(_Row):
    """How one set changed. What passed right through a sensor is in both lists."""

    entered: list[Id]
    left: list[Id]


class PackedRows(TypedDict):
    """In a packed reply: (entity, other) pairs of numeric ids, and rows for the rest."""

    entered: "array[float]"
    left: "array[float]"
    rows: list[Row]


class _Displacement(TypedDict, total=False):
    # It was pushed, and could not get out of the pusher's way.
    stuck: bool


class Displacement(_Displacement):
    """An entity that the tick moved, and where it is now."""

    id: Id
    position: Point


class _Slid(Rewound, total=False):
    # True if there was no room within reach; otherwise absent.
    stuck: bool
    # With up: whether it ends on a floor.
    grounded: bool
    # That floor.
    ground: Contact
    # If the slide had push.
    pushed: list[Displacement]


class Slid(_Slid):
    position: Point
    contacts: list[Contact]
    id: Id


class BlastVictim(TypedDict):
    id: Id
    # From the blast to the entity's position.
    distance: float
    # The share of its angular width that the blast reaches.
    exposure: float


class _ProjectileEvent(TypedDict, total=False):
    # With bounce and wall.
    wall: Id
    # With hit and lock.
    entity: Id
    # With bounce, hit and wall.
    normal: Point
    # This is its last event, and it is gone from the world.
    ended: bool
    # On the last event of one with a blast.
    blast: list[BlastVictim]


class ProjectileEvent(_ProjectileEvent):
    id: Id
    event: Literal["bounce", "hit", "wall", "lock", "expired"]
    # On the game's clock.
    time: float
    position: Point
    # After a bounce; otherwise as it arrived.
    velocity: Point


class Located(TypedDict):
    """A row for each entity. Vectors lie flat: x0, y0, x1, y1 and so on. In a packed reply these
    are packed, except for ids that include a string."""

    ids: Union[list[Id], "array[float]"]
    positions: Sequence[float]
    velocities: Sequence[float]


class _TickReply(TypedDict, total=False):
    # Only on the world's first tick.
    reset: bool
    # If the tick had separate.
    separated: list[Displacement]
    # In order of time. Present if the world had any projectile in this tick.
    projectiles: list[ProjectileEvent]
    # If the tick had locate.
    located: Located


class TickReply(_TickReply):
    tick: int
    sight: list[Row]
    relevant: list[Row]
    sensors: list[Row]
    slid: list[Slid]
    results: list[Union["Result", SightlineError]]


class _PackedTickReply(TypedDict, total=False):
    # Only on the world's first tick.
    reset: bool
    # If the tick had separate.
    separated: list[Displacement]
    # In order of time. Present if the world had any projectile in this tick.
    projectiles: list[ProjectileEvent]
    # If the tick had locate.
    located: Located


class PackedTickReply(_PackedTickReply):
    tick: int
    sight: PackedRows
    relevant: PackedRows
    sensors: PackedRows
    slid: list[Slid]
    results: list[Union["Result", SightlineError]]


# The reply to any query.
Result = Union[Sighting, Sightings, Seen, Mirrored, Ball, ClosestPoint, Neighbours, Relation, Occupants, Pairs, Flight, AllHits, FirstHit, Movement, Fog, Route, Hearing, View]
