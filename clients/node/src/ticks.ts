/** What a world is made from, and what its ticks take and give. */
import type { Movement, Outcome, QueryName, RequestOf } from "./queries.js";
import type {
  Column,
  Entity,
  Filter,
  Id,
  TypedShape,
  Vector,
  Wall,
  WallProperties,
} from "./values.js";

export interface WorldEntity extends Omit<Entity, "sensor"> {
  watch?: boolean | (Filter & { lose_range?: number; linger?: number });
  cull?: false | (Filter & { margin: number; range?: number; linger?: number });
  sensor?: boolean | Filter;
}

export interface WorldSetup {
  map?: string;
  walls?: readonly Wall[];
  remove_walls?: readonly Id[];
  entities?: readonly (WorldEntity | Vector)[];
  history?: number;
  ttl?: number;
  tick?: number;
  time?: number;
}

export interface WorldSummary {
  name: string;
  tick: number;
  time: number;
}

/** Fields that are left out keep their value. */
export interface EntityChange extends Partial<WorldEntity> {
  id: Id;
  unset?: readonly Exclude<keyof WorldEntity, "id" | "position">[];
  teleport?: boolean;
}

/** Fields that are left out keep their value, those of the shape too. */
export type WallChange = Partial<TypedShape> &
  WallProperties & { id: Id; unset?: readonly (Exclude<keyof WallProperties, "id"> | "holes")[] };

/** A row for each id. Positions and velocities are `[x0, y0, x1, y1, ...]`; facings are angles. */
export interface Placement {
  ids: readonly Id[] | Column;
  positions?: Column;
  facings?: Column;
  velocities?: Column;
}

export interface Slide extends Filter {
  id: Id;
  by: Vector;
  skin?: number;
}

/** One query under its name, such as `{cast: {...}}`. */
export type Query = { [Name in QueryName]: Record<Name, RequestOf<Name>> }[QueryName];

/** The `[]` makes TypeScript infer a tuple, so that each result has its own query's type. */
export type Queries = readonly Query[] | [];

type OutcomeOf<Item> = {
  [Name in keyof Item & QueryName]: Outcome<Name, Item[Name]>;
}[keyof Item & QueryName];

type Results<List> = {
  -readonly [Index in keyof List]: List[Index] extends infer Item
    ? Item extends Query
      ? OutcomeOf<Item>
      : never
    : never;
};

export interface Tick<List extends Queries = Queries> {
  time?: number;
  remove?: readonly Id[];
  remove_walls?: readonly Id[];
  upsert?: readonly EntityChange[];
  upsert_walls?: readonly WallChange[];
  place?: Placement;
  slide?: readonly Slide[];
  queries?: List;
  full?: boolean;
}

export type Owner = { entity: Id; team?: undefined } | { team: Id; entity?: undefined };

/** How one set changed. What passed right through a sensor is in both lists. */
export type Row = Owner & { entered: Id[]; left: Id[]; seen?: Id[] };

/** `entered` and `left` hold (entity, other) pairs; `rows` has teams, string ids and `seen`. */
export interface PackedRows {
  entered: Float64Array;
  left: Float64Array;
  rows: Row[];
}

export interface TickReply<Changes = Row[], List extends Queries = Queries> {
  tick: number;
  /** Only on the world's first tick: a rebuild does not show here. */
  reset?: true;
  sight: Changes;
  relevant: Changes;
  sensors: Changes;
  slid: (Movement & { id: Id })[];
  results: Results<List>;
}
