/** The request and the reply of every form of every query. */
import type { SightlineError } from "./errors.js";
import type {
  Channel,
  Direction,
  Entity,
  Filter,
  Id,
  Point,
  Shape,
  Subject,
  Vector,
  Wall,
} from "./values.js";

export interface SceneFields {
  /** Added to the scene for this query. Not in a world. */
  walls?: readonly Wall[];
  entities?: readonly (Entity | Vector)[];
  /** A past time to answer for. Only in a world. */
  at?: number;
}

export interface Rewound {
  /** The time that was used, if the request had one. */
  at?: number;
}

interface Search extends SceneFields, Filter {}

/** Names a wall or an entity. */
export type Obstacle = { wall: Id; entity?: undefined } | { entity: Id; wall?: undefined };

export interface SeenRequest extends Search {
  observer: Subject;
}

export interface TargetRequest extends SeenRequest {
  target: Subject;
  exposure?: boolean;
}

export interface TargetsRequest extends SeenRequest {
  targets: readonly Subject[];
  exposure?: boolean;
}

export interface Sighting extends Rewound {
  visible: boolean;
  distance: number;
  angle: number;
  reason?: "range" | "fov" | "wall";
  blocked_by?: Id;
  exposure?: number;
}

export interface Sightings extends Rewound {
  results: Sighting[];
}

export interface Seen extends Rewound {
  seen: Id[];
}

interface Surface {
  restitution?: number;
  friction?: number;
}

export interface MirrorRequest extends Surface {
  velocity: Vector;
  normal: Vector;
}

export interface Mirrored {
  velocity: Point;
}

export interface BallRequest extends Search, Surface {
  position: Subject;
  velocity?: Vector;
  dt: number;
  radius?: number;
  max_bounces?: number;
  skin?: number;
}

export type Bounce = Obstacle & { time: number; position: Point; point: Point; normal: Point };

export interface Ball extends Rewound {
  position: Point;
  velocity: Point;
  bounces: Bounce[];
  remaining: number;
}

export interface ClosestPointRequest extends SceneFields {
  point: Subject;
  shape: Shape | Subject;
}

export interface ClosestPoint extends Rewound {
  point: Point;
  distance: number;
  inside: boolean;
  t?: number;
}

export interface NeighboursRequest extends Search {
  point: Subject;
  k?: number;
  range?: number;
  of?: "entities" | "walls";
  visible?: boolean;
}

export interface Neighbours extends Rewound {
  nearest: { id: Id; point: Point; distance: number }[];
}

export interface RelationRequest extends SceneFields {
  a: Shape | Subject;
  b: Shape | Subject;
}

export type Relation = Rewound & { touching: boolean; distance: number } & (
    { overlap: true; depth: number; normal: Point } | { overlap: false }
  );

export interface AreaRequest extends Search {
  shape: Shape | Subject;
}

export interface Occupants extends Rewound {
  entities: Id[];
  walls: Id[];
}

export interface PairsRequest extends Search {
  pairs: true;
}

export interface Pairs extends Rewound {
  pairs: [Id, Id][];
}

export interface Missile {
  position: Vector;
  heading: Direction;
  speed: number;
  turn_rate?: number;
  age?: number;
  lock_delay?: number;
  hit_radius?: number;
  lifetime?: number;
  guidance?: "pursuit" | "lead" | "proportional";
  target?: Id;
  owner?: Id;
}

export interface HomeRequest extends Search {
  missile: Missile;
  dt: number;
  target?: Subject;
  acquire?: "nearest" | "first";
  path?: boolean;
}

export interface Flight extends Rewound {
  missile: Missile & { position: Point; heading: number; age: number };
  status: "flying" | "tracking" | "hit" | "wall" | "expired";
  target: Id | null;
  time: number;
  intercept: { point: Point; time: number } | null;
  wall?: Id;
  path?: Point[];
}

interface Cast extends Search {
  from: Subject;
  radius?: number;
  shape?: Shape;
  channel?: Channel;
}

type Aim = { to: Subject } | { direction: Direction; range: number };

export type CastRequest = Cast & Aim & { all?: false };
export type CastAllRequest = Cast & Aim & { all: true };

export type Hit = Obstacle & {
  point: Point;
  normal: Point;
  distance: number;
  fraction: number;
  inside: boolean;
};

export interface FirstHit extends Rewound {
  hit: Hit | null;
}

export interface AllHits extends Rewound {
  hits: Hit[];
}

export interface MoveRequest extends Search {
  position: Subject;
  by: Vector;
  radius?: number;
  shape?: Shape;
  skin?: number;
}

export interface Movement extends Rewound {
  position: Point;
  contacts: (Obstacle & { normal: Point })[];
}

export interface ViewRequest extends SceneFields {
  observer: Subject;
  tolerance?: number;
}

export interface View extends Rewound {
  polygon: Point[];
  area: number;
}

/** Each query's forms as [request, reply], the most specific first. */
interface Forms {
  visible: [[TargetRequest, Sighting], [TargetsRequest, Sightings], [SeenRequest, Seen]];
  reflect: [[MirrorRequest, Mirrored], [BallRequest, Ball]];
  nearest: [[ClosestPointRequest, ClosestPoint], [NeighboursRequest, Neighbours]];
  overlap: [[RelationRequest, Relation], [AreaRequest, Occupants], [PairsRequest, Pairs]];
  home: [[HomeRequest, Flight]];
  cast: [[CastAllRequest, AllHits], [CastRequest, FirstHit]];
  move: [[MoveRequest, Movement]];
  view: [[ViewRequest, View]];
}

type FirstMatch<List, Request> = List extends [[infer Form, infer Reply], ...infer Rest]
  ? Request extends Form
    ? Reply
    : FirstMatch<Rest, Request>
  : never;

export type QueryName = keyof Forms;
export type RequestOf<Name extends QueryName> = Forms[Name][number][0];

/** An item of a batch or of a tick's `results`: the reply, or the error that it failed with. */
export type Outcome<Name extends QueryName, Request> =
  FirstMatch<Forms[Name], Request> | SightlineError;
