/**
 * The types of requests and replies. Angles are degrees, and times are seconds.
 * Generated from the OpenAPI document by clients/generator/generate_types.py. Do not edit.
 */

/** [x, y] or {x, y}. Three components need the client's `plane`. */
export type Vector = readonly number[] | { x: number; y: number; z?: number };

export type TypedShape = (
  | { type: "point"; at: Vector }
  | { type: "segment"; a: Vector; b: Vector }
  | { type: "polyline"; points: readonly Vector[] }
  | { type: "circle"; center: Vector; radius: number }
  | { type: "capsule"; a: Vector; b: Vector; radius: number }
  | { type: "box"; min: Vector; max: Vector }
  | { type: "box"; center: Vector; size: Vector; angle?: number }
  | { type: "polygon"; points: readonly Vector[]; holes?: readonly (readonly Vector[])[] }
);

/** Comes back as it was given; 1 and "1" differ. */
export type Id = string | number;

export type Channel = "sight" | "motion" | "shots";

export interface WallProperties {
  /** By default, its index among the walls. */
  id?: Id;
  blocks?: readonly Channel[];
  /** An open door, which every query skips. */
  open?: boolean;
  /** Multiplies a ball's. */
  restitution?: number;
  /** For a segment or polyline: stops only what arrives from the side that (-dy, dx) points to. */
  one_way?: boolean;
}

export type WallObject = TypedShape & WallProperties;

export type Wall = WallObject | Vector | readonly Vector[];

export type Shape = TypedShape | Vector | readonly Vector[];

/** An angle, or a vector of any length but zero. */
export type Direction = number | Vector;

export interface Entity {
  /** By default, its index among the entities. */
  id?: Id;
  position: Vector;
  /** Makes it a disc. With no radius or shape it is a point. */
  radius?: number;
  /** Relative to the position. */
  shape?: Shape;
  /** Turns the shape. */
  angle?: number;
  /** Used by /reflect and /home. */
  velocity?: Vector;
  team?: Id;
  layers?: readonly Id[];
  facing?: Direction;
  /** The whole width of its cone of view; or the quadrant that it faces. */
  fov?: number | "quadrant";
  /** How far it sees; unlimited by default. */
  range?: number;
  /** Within this distance it sees all round. */
  near?: number;
  /** Met only by a filter that names one of its layers. */
  sensor?: boolean;
}

export interface SceneFields {
  /** Added to the map's, for this query alone. Not in a world. */
  walls?: readonly Wall[];
  /** Not in a world. */
  entities?: readonly (Entity | Vector)[];
  /** Only in a world: the past time to rewind to. */
  at?: number;
}

/**
 * Chooses the entities that are searched. Without layers, /reflect and /move meet none, and the
 * rest meet all but sensors.
 */
export interface Filter {
  /** Keeps entities that have one of these. */
  layers?: readonly Id[];
  exclude?: readonly Id[];
  exclude_teams?: readonly Id[];
}

/** A position, an entity, or the id of an entity in the scene. */
export type Subject = Entity | Vector | Id;

/** Asks whether the observer sees one target. */
export interface TargetRequest extends SceneFields, Filter {
  observer: Subject;
  target: Subject;
  /** Also say how much of each target shows. */
  exposure?: boolean;
  /** Which walls hide things. */
  channel?: Channel;
}

/** Asks whether the observer sees each of several targets. */
export interface TargetsRequest extends SceneFields, Filter {
  observer: Subject;
  targets: readonly Subject[];
  /** Also say how much of each target shows. */
  exposure?: boolean;
  /** Which walls hide things. */
  channel?: Channel;
}

/** Asks which of the scene's entities the observer sees. */
export interface SeenRequest extends SceneFields, Filter {
  observer: Subject;
  /** Also say how much of each target shows. */
  exposure?: boolean;
  /** Which walls hide things. */
  channel?: Channel;
}

/** Mirrors a velocity in a normal. */
export interface MirrorRequest {
  velocity: Vector;
  normal: Vector;
  /** The share of normal speed kept. */
  restitution?: number;
  /** The share of tangential speed lost. */
  friction?: number;
}

/** Moves a bouncing ball for dt seconds. */
export interface BallRequest extends SceneFields, Filter {
  position: Subject;
  velocity?: Vector;
  dt: number;
  radius?: number;
  /** The gap to keep from what it meets. */
  skin?: number;
  max_bounces?: number;
  /** The share of normal speed kept. */
  restitution?: number;
  /** The share of tangential speed lost. */
  friction?: number;
  /** Which walls it bounces off. */
  channel?: Channel;
  /** Walls to pass through. */
  exclude_walls?: readonly Id[];
  /** End at the first entity that it meets. */
  stop?: boolean;
}

/** Asks for the closest point of one shape. */
export interface ClosestPointRequest extends SceneFields {
  point: Subject;
  shape: Shape | Entity | Id;
}

/** Asks for the closest entities or walls. */
export interface NeighboursRequest extends SceneFields, Filter {
  point: Subject;
  /** The most to return. */
  k?: number;
  /** The greatest distance. */
  range?: number;
  of?: "entities" | "walls";
  /** Keeps only what the point can see. */
  visible?: boolean;
  /**
   * Which walls are found, and which hide things. By default all are found, and sight walls hide.
   */
  channel?: Channel;
}

/** Compares two shapes. */
export interface RelationRequest extends SceneFields {
  a: Shape | Entity | Id;
  b: Shape | Entity | Id;
}

/** Asks what overlaps one shape. */
export interface AreaRequest extends SceneFields, Filter {
  shape: Shape | Entity | Id;
  /** Which walls are found; by default all. */
  channel?: Channel;
}

/** Asks for every overlapping pair of entities. */
export interface PairsRequest extends SceneFields, Filter {
  pairs: true;
}

export interface Missile {
  position: Vector;
  /** Comes back as an angle. */
  heading: Direction;
  speed: number;
  /** Degrees a second; unlimited by default. */
  turn_rate?: number;
  age?: number;
  /** It flies straight until this age. */
  lock_delay?: number;
  hit_radius?: number;
  /** The age at which it expires. */
  lifetime?: number;
  guidance?: "pursuit" | "lead" | "proportional";
  /** The entity that it has locked. */
  target?: Id;
  /** An entity that it neither locks nor hits. */
  owner?: Id;
}

/** Flies a missile for dt seconds. Send the reply's missile in the next request. */
export interface HomeRequest extends SceneFields, Filter {
  missile: Missile;
  dt: number;
  /** What to chase, in place of its lock. */
  target?: Subject;
  /** How it picks a target when it has no lock. */
  acquire?: "nearest" | "first" | "none";
  /** It locks nothing further off, but keeps a lock that it has. */
  range?: number;
  /** It locks nothing that sight walls hide, but keeps a lock that it has. */
  visible?: boolean;
  /** Which walls stop it. */
  channel?: Channel;
  /** Walls to pass through. */
  exclude_walls?: readonly Id[];
  /** Also return the path flown. */
  path?: boolean;
}

/** Asks for every hit. It takes to, or direction and range. */
export type CastAllRequest = SceneFields & Filter & {
  from: Subject;
  radius?: number;
  shape?: Shape;
  /** Which walls stop it. */
  channel?: Channel;
  /** Walls to pass through. */
  exclude_walls?: readonly Id[];
  all: true;
} & (
  | { to: Subject }
  | { direction: Direction; range: number }
);

/** Asks for the first hit. It takes to, or direction and range. */
export type CastRequest = SceneFields & Filter & {
  from: Subject;
  radius?: number;
  shape?: Shape;
  /** Which walls stop it. */
  channel?: Channel;
  /** Walls to pass through. */
  exclude_walls?: readonly Id[];
  all?: false;
} & (
  | { to: Subject }
  | { direction: Direction; range: number }
);

/** What /move and a tick's slides have in common. */
export interface MoveOptions {
  /** Which walls stop the body. */
  channel?: Channel;
  /** Walls to pass through. */
  exclude_walls?: readonly Id[];
  /** The furthest that walls may push the body out of an overlap. */
  max_push?: number;
  /** Makes the body a platformer's character. */
  up?: Direction;
  /** With up: the steepest floor. */
  max_slope?: number;
  /** With up: the highest ledge that it walks up onto. */
  step?: number;
  /** With up: it stays on a floor that falls away by at most this. */
  snap?: number;
}

/** Moves a body, sliding along walls that block motion. An entity's shape is the default. */
export interface MoveRequest extends SceneFields, Filter, MoveOptions {
  position: Subject;
  by: Vector;
  radius?: number;
  shape?: Shape;
  /** The gap to keep from what it meets. */
  skin?: number;
}

/** At most 4,194,304 cells. */
export interface FogGrid {
  /** [columns, rows] */
  size: readonly [number, number];
  cell?: number | Vector;
  origin?: Vector;
}

/** Asks which cells of a grid some observers, or a team, see. */
export type FogRequest = SceneFields & {
  grid: FogGrid;
  /** Light a cell if any point of it is seen, not only its centre. */
  any?: boolean;
  /** Which walls hide things. */
  channel?: Channel;
} & (
  | { observers: readonly Subject[] }
  | { team: Id }
);

/** Asks for the shortest way to a goal. */
export interface RouteRequest extends SceneFields {
  from: Subject;
  to: Subject;
  /** Of the disc. The default is that of an entity in from, or else 0. */
  radius?: number;
  /** The longest path. */
  range?: number;
  /** With no way to the goal, go as near as possible. */
  partial?: boolean;
  /** Which walls are in the way. */
  channel?: Channel;
  /** Walls to pass through. */
  exclude_walls?: readonly Id[];
}

/** Asks which entities can be reached within a range. */
export interface HearingRequest extends SceneFields, Filter {
  from: Subject;
  /** Of the disc. The default is that of an entity in from, or else 0. */
  radius?: number;
  /** The longest path. */
  range: number;
  /** Which walls are in the way. */
  channel?: Channel;
  /** Walls to pass through. */
  exclude_walls?: readonly Id[];
}

export interface ViewRequest extends SceneFields {
  /** It must have a range. */
  observer: Subject;
  /** Which walls hide things. */
  channel?: Channel;
  /** How closely arcs are drawn; by default a thousandth of the range. */
  tolerance?: number;
}

export interface Watch extends Filter {
  /** A target that is seen stays so out to here. */
  lose_range?: number;
  /** Seconds for which a lost target is kept. */
  linger?: number;
}

export interface Cull extends Filter {
  /** How far viewer and target might each move. */
  margin: number;
  /** By default, the entity's own. */
  range?: number;
  /** Seconds for which a lost target is kept. */
  linger?: number;
}

/** Steers a projectile as /home steers a missile. */
export interface Homing {
  /** Degrees a second; unlimited by default. */
  turn_rate?: number;
  /** It flies straight until this age. */
  lock_delay?: number;
  /** Added to the projectile's radius. */
  hit_radius?: number;
  guidance?: "pursuit" | "lead" | "proportional";
  /** The entity that it has locked. */
  target?: Id;
  acquire?: "nearest" | "first" | "none";
  /** It locks nothing further off. */
  range?: number;
  /** It locks nothing that a sight wall hides. */
  visible?: boolean;
}

/** The filter chooses what it hits: by default, all but sensors and projectiles. */
export interface Projectile extends Filter {
  /** An entity that it neither hits nor locks. */
  owner?: Id;
  /** Which walls it meets. */
  channel?: Channel;
  /** Walls to pass through. */
  exclude_walls?: readonly Id[];
  /** How many more walls it bounces off. */
  bounces?: number;
  /** The share of its speed into a wall that it keeps. */
  restitution?: number;
  /** The share of its speed along a wall that it loses. */
  friction?: number;
  /** How many more entities it passes through. */
  pierce?: number;
  /** The entities that it has passed through, and will not hit again. */
  pierced?: readonly Id[];
  age?: number;
  /** The age at which it expires. */
  lifetime?: number;
  homing?: boolean | Homing;
  /** Its last event lists the entities within this radius. */
  blast?: number;
}

export interface WorldEntity {
  /** By default, its index among the entities. */
  id?: Id;
  position: Vector;
  /** Makes it a disc. With no radius or shape it is a point. */
  radius?: number;
  /** Relative to the position. */
  shape?: Shape;
  /** Turns the shape. */
  angle?: number;
  /** Used by /reflect and /home. */
  velocity?: Vector;
  team?: Id;
  layers?: readonly Id[];
  facing?: Direction;
  /** The whole width of its cone of view; or the quadrant that it faces. */
  fov?: number | "quadrant";
  /** How far it sees; unlimited by default. */
  range?: number;
  /** Within this distance it sees all round. */
  near?: number;
  /** Ticks report what it sees, in sight. */
  watch?: boolean | Watch;
  /** Ticks report what it could soon see, in relevant. */
  cull?: false | Cull;
  /** Ticks report what overlaps it, in sensors. */
  sensor?: boolean | Filter;
  /** A heavier entity gives way less to separate. */
  mass?: number;
  /** Each tick flies it, and reports its events. It is a point or a disc, and needs a velocity. */
  projectile?: boolean | Projectile;
}

export interface WorldSetup {
  map?: string;
  /** Walls of the map to leave out. */
  remove_walls?: readonly Id[];
  /** One with the id of a map's wall takes its place. */
  walls?: readonly Wall[];
  entities?: readonly (WorldEntity | Vector)[];
  /** Seconds kept for rewinding. */
  history?: number;
  /** Idle seconds until it is dropped. */
  ttl?: number;
  tick?: number;
  time?: number;
}

/** Fields that are left out keep their values. A new entity needs a position. */
export interface EntityChange {
  /** By default, its index among the entities. */
  id: Id;
  position?: Vector;
  /** Makes it a disc. With no radius or shape it is a point. */
  radius?: number;
  /** Relative to the position. */
  shape?: Shape;
  /** Turns the shape. */
  angle?: number;
  /** Used by /reflect and /home. */
  velocity?: Vector;
  team?: Id;
  layers?: readonly Id[];
  facing?: Direction;
  /** The whole width of its cone of view; or the quadrant that it faces. */
  fov?: number | "quadrant";
  /** How far it sees; unlimited by default. */
  range?: number;
  /** Within this distance it sees all round. */
  near?: number;
  /** Ticks report what it sees, in sight. */
  watch?: boolean | Watch;
  /** Ticks report what it could soon see, in relevant. */
  cull?: false | Cull;
  /** Ticks report what overlaps it, in sensors. */
  sensor?: boolean | Filter;
  /** A heavier entity gives way less to separate. */
  mass?: number;
  /** Each tick flies it, and reports its events. It is a point or a disc, and needs a velocity. */
  projectile?: boolean | Projectile;
  /** Fields to put back to their defaults. */
  unset?: readonly ("radius" | "shape" | "angle" | "velocity" | "team" | "layers" | "facing" | "fov" | "range" | "near" | "watch" | "cull" | "sensor" | "mass" | "projectile")[];
  /** It jumped, and passed nothing between. */
  teleport?: boolean;
}

export interface Geometry {
  /** Circles, capsules, boxes and polygons are solid. */
  type?: "point" | "segment" | "polyline" | "circle" | "capsule" | "box" | "polygon";
  /** Of a point. */
  at?: Vector;
  /** One end of a segment or capsule. */
  a?: Vector;
  /** The other end. */
  b?: Vector;
  /** Of a polyline, or a polygon wound either way. */
  points?: readonly Vector[];
  /** In a polygon. */
  holes?: readonly (readonly Vector[])[];
  /** Of a circle, or of a box that has a size. */
  center?: Vector;
  /** Of a circle or capsule. */
  radius?: number;
  /** A box's least corner. */
  min?: Vector;
  /** A box's greatest corner. */
  max?: Vector;
  /** A box's whole width and height. */
  size?: Vector;
  /** Turns a box about its center. */
  angle?: number;
}

/** Fields that are left out keep their values. A new wall needs a shape. */
export interface WallChange extends Geometry {
  /** By default, its index among the walls. */
  id: Id;
  blocks?: readonly Channel[];
  /** An open door, which every query skips. */
  open?: boolean;
  /** Multiplies a ball's. */
  restitution?: number;
  /** For a segment or polyline: stops only what arrives from the side that (-dy, dx) points to. */
  one_way?: boolean;
  /** Fields to put back to their defaults. */
  unset?: readonly ("blocks" | "open" | "restitution" | "one_way" | "holes")[];
}

/** A flat list of numbers. A typed array is packed without conversion. */
export type Column = readonly number[] | Float64Array | Float32Array | Uint32Array | Int32Array | Uint16Array | Uint8Array;

/**
 * Moves many entities at once, by any of the three columns. Vectors lie flat: x0, y0, x1, y1 and so
 * on.
 */
export interface Placement {
  ids: readonly Id[] | Column;
  positions?: Column;
  facings?: Column;
  velocities?: Column;
}

/** Moves an entity as /move would. */
export interface Slide extends Filter, MoveOptions {
  id: Id;
  by: Vector;
  skin?: number;
  /**
   * These entities do not stop it. It shoves them along, and with up it carries those that stand on
   * it.
   */
  push?: boolean | Filter;
}

/** Moves apart the entities that overlap each other, but never through a wall. */
export interface Separation extends Filter {
  /** The furthest that each moves in a tick. By default, half its least width. */
  limit?: number;
}

/** The fields apply in the order in which they are listed here. */
export interface TickFields {
  /** The game's clock, which never goes back. History, linger and projectiles need it. */
  time?: number;
  remove?: readonly Id[];
  remove_walls?: readonly Id[];
  upsert?: readonly EntityChange[];
  upsert_walls?: readonly WallChange[];
  place?: Placement;
  slide?: readonly Slide[];
  separate?: boolean | Separation;
  /** Returns where these entities are, in located. */
  locate?: boolean | Filter;
  /** Return every row, with its whole set. */
  full?: boolean;
}

export interface Grid {
  /** A character for each cell. The first row has the least y. */
  rows: readonly string[];
  /** The characters that are solid. */
  solid?: string;
  cell?: number | Vector;
  origin?: Vector;
  /** Joins cells into seamless outlines. If false, each is a wall with the id "column,row". */
  merge?: boolean;
}

/**
 * Something placed in a level, such as a spawn point. It is kept for the game, and affects no
 * query.
 */
export interface MapObjectInput {
  /** The default is its index. */
  id?: Id;
  name?: string;
  class?: string;
  layer?: string;
  level?: string;
  position?: Vector;
  angle?: number;
  shape?: Shape;
  wall?: Id;
  walls?: readonly Id[];
  properties?: Record<string, unknown>;
}

export interface MapDocument {
  walls?: readonly Wall[];
  grid?: Grid;
  objects?: readonly MapObjectInput[];
}

/** Walls, a grid, or the content of a level file. */
export type MapSource = MapDocument | string | Uint8Array;

export interface Rewound {
  /** If the query had one: the time used, within the history. */
  at?: number;
}

export interface Sighting extends Rewound {
  visible: boolean;
  /** To the target's position. */
  distance: number;
  /** From the facing. */
  angle: number;
  /** The first that hides it. */
  reason?: "range" | "fov" | "wall";
  /** The nearest wall in the way. */
  blocked_by?: Id;
  /** How much of its angular width is seen. */
  exposure?: number;
}

export interface Sightings extends Rewound {
  results: Sighting[];
}

export interface Exposure {
  id: Id;
  /** To the entity's position. */
  distance: number;
  /** From the facing. */
  angle: number;
  /** How much of its angular width is seen. */
  exposure: number;
}

export interface Seen extends Rewound {
  seen: Id[];
  /** With exposure: one for each id in seen. */
  results?: Exposure[];
}

/** A vector as replies give it: [x, y]. */
export type Point = [number, number];

export interface Mirrored {
  velocity: Point;
}

/** Names a wall or an entity. */
export type Obstacle = (
  | { wall: Id; entity?: undefined }
  | { entity: Id; wall?: undefined }
);

export type Contact = Obstacle & {
  normal: Point;
};

export type Bounce = Contact & {
  /** From the start of the step. */
  time: number;
  /** The ball's centre. */
  position: Point;
  /** The place of contact. */
  point: Point;
};

export interface Ball extends Rewound {
  position: Point;
  velocity: Point;
  bounces: Bounce[];
  /** The time not used when max_bounces ran out, or at the hit. */
  remaining: number;
  /** With stop: the entity that ended the flight. */
  hit?: Bounce | null;
}

export interface ClosestPoint extends Rewound {
  point: Point;
  distance: number;
  inside: boolean;
  /** For a segment: 0 at a, and 1 at b. */
  t?: number;
}

export interface Neighbour {
  id: Id;
  point: Point;
  distance: number;
}

export interface Neighbours extends Rewound {
  /** Closest first. */
  nearest: Neighbour[];
}

export type Relation = Rewound & {
  /** They meet, but do not overlap. */
  touching: boolean;
  distance: number;
} & (
  | { depth: number; normal: Point; overlap: true }
  | { overlap: false; depth?: undefined; normal?: undefined }
);

export interface Occupants extends Rewound {
  entities: Id[];
  walls: Id[];
}

export interface Pairs extends Rewound {
  /** Each pair once, in no set order. */
  pairs: ([Id, Id])[];
}

/** The missile after the step, ready for the next request. */
export interface FlownMissile {
  position: Point;
  heading: number;
  speed: number;
  /** Degrees a second; unlimited by default. */
  turn_rate?: number;
  age: number;
  /** It flies straight until this age. */
  lock_delay?: number;
  hit_radius?: number;
  /** The age at which it expires. */
  lifetime?: number;
  guidance?: "pursuit" | "lead" | "proportional";
  /** The entity that it has locked. */
  target?: Id;
  /** An entity that it neither locks nor hits. */
  owner?: Id;
}

/** The earliest straight shot at the missile's speed, from where it started. */
export interface Intercept {
  point: Point;
  time: number;
}

export interface Flight extends Rewound {
  missile: FlownMissile;
  status: "flying" | "tracking" | "hit" | "wall" | "expired";
  /** The entity hit or locked. */
  target: Id | null;
  /** How long it flew. */
  time: number;
  intercept: Intercept | null;
  wall?: Id;
  path?: Point[];
}

export type Hit = Contact & {
  point: Point;
  distance: number;
  fraction: number;
  /** It started inside this solid. */
  inside: boolean;
  /** Where the body or ray stops; safe to send back. */
  position: Point;
};

export interface AllHits extends Rewound {
  /** Nearest first. */
  hits: Hit[];
}

export interface FirstHit extends Rewound {
  hit: Hit | null;
}

export interface Movement extends Rewound {
  position: Point;
  contacts: Contact[];
  /** True if there was no room within reach; otherwise absent. */
  stuck?: boolean;
  /** With up: whether it ends on a floor. */
  grounded?: boolean;
  /** That floor. */
  ground?: Contact;
}

export interface Fog extends Rewound {
  /** 1 or 0 for each cell, row by row from the least y. */
  cells: Column;
}

export type Route = Rewound & (
  | { length: number; points: Point[]; found: true; reason?: undefined }
  | { reason: "blocked" | "range" | "goal"; found: false; length?: undefined; points?: undefined }
);

export interface Listener {
  id: Id;
  /** Of the shortest path to it. */
  length: number;
  /** The last corner on the way, or the start. */
  via: Point;
}

export interface Hearing extends Rewound {
  /** Shortest first. */
  reached: Listener[];
}

export interface View extends Rewound {
  polygon: Point[];
  /** That of the true arcs, not of the polygon. */
  area: number;
}

/** An object or entity of a level, solid or not. */
export interface MapObject {
  id: Id;
  name: string;
  class: string;
  layer: string;
  /** Its level or map file, if the map is made of several. */
  level?: string;
  position: Point;
  /** Its rotation in the editor, unless that is 0. */
  angle?: number;
  /** In the map's coordinates. A marker has none. */
  shape?: TypedShape;
  /** The wall that it became, or the first of them. */
  wall?: Id;
  /** All its walls, if there are several. */
  walls?: Id[];
  properties: Record<string, unknown>;
}

export interface MapWalls {
  walls: WallObject[];
  /** Absent if there are none. */
  objects?: MapObject[];
}

/** Null if there are no walls. */
export interface Bounds {
  min: Point;
  max: Point;
}

export interface MapSummary {
  name: string;
  walls: number;
  bounds: Bounds | null;
}

export interface StoredMap extends MapSummary {
  warnings: string[];
  /** Whether it is on disk. */
  stored: boolean;
}

export interface WorldClock {
  name: string;
  tick: number;
  time: number;
}

export interface WorldSummary extends WorldClock {
  map?: string;
  entities?: number;
  walls?: number;
}

/** Names the entity or the team that a set belongs to. */
export type Owner = (
  | { entity: Id; team?: undefined }
  | { team: Id; entity?: undefined }
);

/** How one set changed. What passed right through a sensor is in both lists. */
export type Row = Owner & {
  entered: Id[];
  left: Id[];
  /** The whole set, if the tick asked for full. */
  seen?: Id[];
};

/** In a packed reply: (entity, other) pairs of numeric ids, and rows for the rest. */
export interface PackedRows {
  entered: Float64Array;
  left: Float64Array;
  rows: Row[];
}

/** An entity that the tick moved, and where it is now. */
export interface Displacement {
  id: Id;
  position: Point;
  /** It was pushed, and could not get out of the pusher's way. */
  stuck?: boolean;
}

export interface Slid extends Rewound {
  position: Point;
  contacts: Contact[];
  /** True if there was no room within reach; otherwise absent. */
  stuck?: boolean;
  /** With up: whether it ends on a floor. */
  grounded?: boolean;
  /** That floor. */
  ground?: Contact;
  id: Id;
  /** If the slide had push. */
  pushed?: Displacement[];
}

export interface BlastVictim {
  id: Id;
  /** From the blast to the entity's position. */
  distance: number;
  /** The share of its angular width that the blast reaches. */
  exposure: number;
}

export interface ProjectileEvent {
  id: Id;
  event: "bounce" | "hit" | "wall" | "lock" | "expired";
  /** On the game's clock. */
  time: number;
  position: Point;
  /** After a bounce; otherwise as it arrived. */
  velocity: Point;
  /** With bounce and wall. */
  wall?: Id;
  /** With hit and lock. */
  entity?: Id;
  /** With bounce, hit and wall. */
  normal?: Point;
  /** This is its last event, and it is gone from the world. */
  ended?: boolean;
  /** On the last event of one with a blast. */
  blast?: BlastVictim[];
}

/**
 * A row for each entity. Vectors lie flat: x0, y0, x1, y1 and so on. In a packed reply these are
 * packed, except for ids that include a string.
 */
export interface Located {
  ids: Id[] | Float64Array;
  positions: Column;
  velocities: Column;
}

export interface TickReplyFields {
  tick: number;
  /** Only on the world's first tick. */
  reset?: true;
  slid: Slid[];
  /** If the tick had separate. */
  separated?: Displacement[];
  /** In order of time. Present if the world had any projectile in this tick. */
  projectiles?: ProjectileEvent[];
  /** If the tick had locate. */
  located?: Located;
}

/** Each query's forms as [request, reply], the most specific first. */
export interface QueryForms {
  visible: [[TargetRequest, Sighting], [TargetsRequest, Sightings], [SeenRequest, Seen]];
  reflect: [[MirrorRequest, Mirrored], [BallRequest, Ball]];
  nearest: [[ClosestPointRequest, ClosestPoint], [NeighboursRequest, Neighbours]];
  overlap: [[RelationRequest, Relation], [AreaRequest, Occupants], [PairsRequest, Pairs]];
  home: [[HomeRequest, Flight]];
  cast: [[CastAllRequest, AllHits], [CastRequest, FirstHit]];
  move: [[MoveRequest, Movement]];
  fog: [[FogRequest, Fog]];
  path: [[RouteRequest, Route], [HearingRequest, Hearing]];
  view: [[ViewRequest, View]];
}
