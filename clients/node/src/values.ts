/** What scenes are made of. Angles are degrees, and times are seconds. */

export type Id = string | number;

/** `[x, y]` or `{x, y}`; three components need the client's `plane`. */
export type Vector = readonly number[] | { x: number; y: number; z?: number };

/** A vector in a reply. */
export type Point = [x: number, y: number];

/** An angle, or any vector but zero. */
export type Direction = number | Vector;

export type Channel = "sight" | "motion" | "shots";

/** A flat list of numbers. Typed arrays travel as they are in a packed request. */
export type Column =
  | readonly number[]
  | Float64Array
  | Float32Array
  | Uint32Array
  | Int32Array
  | Uint16Array
  | Uint8Array;

export type TypedShape =
  | { type: "point"; at: Vector }
  | { type: "segment"; a: Vector; b: Vector }
  | { type: "polyline"; points: readonly Vector[] }
  | { type: "circle"; center: Vector; radius: number }
  | { type: "capsule"; a: Vector; b: Vector; radius: number }
  | { type: "box"; min: Vector; max: Vector }
  | { type: "box"; center: Vector; size: Vector; angle?: number }
  | { type: "polygon"; points: readonly Vector[]; holes?: readonly (readonly Vector[])[] };

/** A bare vector is a point, and a list of them is a segment or polyline. */
export type Shape = TypedShape | Vector | readonly Vector[];

export interface WallProperties {
  id?: Id;
  blocks?: readonly Channel[];
  open?: boolean;
  restitution?: number;
  one_way?: boolean;
}

export type Wall = (TypedShape & WallProperties) | Vector | readonly Vector[];

export interface Filter {
  layers?: readonly Id[];
  exclude?: readonly Id[];
  exclude_teams?: readonly Id[];
}

export interface Entity {
  position: Vector;
  id?: Id;
  radius?: number;
  shape?: Shape;
  angle?: number;
  velocity?: Vector;
  team?: Id;
  layers?: readonly Id[];
  sensor?: boolean;
  facing?: Direction;
  fov?: number | "quadrant";
  range?: number;
  near?: number;
}

/** An entity, a bare position, or the id of an entity in the scene. */
export type Subject = Entity | Vector | Id;

export interface Grid {
  rows: readonly string[];
  solid?: string;
  cell?: number | Vector;
  origin?: Vector;
  merge?: boolean;
}

/** Walls, a grid, or the content of a level file. */
export type MapSource = { walls?: readonly Wall[]; grid?: Grid } | string | Uint8Array;

/** What to take from a level file. */
export interface LevelOptions {
  solid?: readonly string[];
  level?: string;
}

export interface MapSummary {
  name: string;
  walls: number;
  bounds: { min: Point; max: Point } | null;
}

export interface StoredMap extends MapSummary {
  warnings: string[];
  stored: boolean;
}
