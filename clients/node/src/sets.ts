/** Keeps each entity's and team's set up to date from the `entered` and `left` lists of ticks. */
import type { Id, Owner, PackedRows, Row } from "./schemas.js";

export type Changes = Row[] | PackedRows;

/** The current set of each entity and team. Ask for a set again after each tick. */
export interface Sets {
  ofEntity(id: Id): ReadonlySet<Id>;
  ofTeam(id: Id): ReadonlySet<Id>;
}

const EMPTY_SET: ReadonlySet<Id> = new Set();

const keyOf = (owner: Owner): string => JSON.stringify([owner.entity, owner.team]);

/** Returns the row of an entity or team, and adds an empty one if it has none. */
function rowOf(rows: Map<string, Row>, owner: Owner): Row {
  const row = rows.get(keyOf(owner)) ?? { ...owner, entered: [], left: [] };
  rows.set(keyOf(owner), row);
  return row;
}

function rowsByOwner(changes: Changes): Map<string, Row> {
  const packed = Array.isArray(changes) ? { entered: [], left: [], rows: changes } : changes;
  const rows = new Map<string, Row>();
  for (const list of ["entered", "left"] as const) {
    const pairs = packed[list];
    for (let index = 0; index < pairs.length; index += 2) {
      rowOf(rows, { entity: pairs[index] })[list].push(pairs[index + 1]);
    }
  }
  for (const row of packed.rows) {
    const { entered, left } = rowOf(rows, row);
    rows.set(keyOf(row), {
      ...row,
      entered: entered.concat(row.entered),
      left: left.concat(row.left),
    });
  }
  return rows;
}

const isWorthReporting = (row: Row): boolean =>
  row.entered.length + row.left.length > 0 || "seen" in row;

/** Moves every pair of numbers out of the rows and into columns. */
function packedRows(rows: Row[]): PackedRows {
  const pairs = { entered: [] as number[], left: [] as number[] };
  for (const row of rows) {
    const { entity } = row;
    if (typeof entity !== "number") {
      continue;
    }
    for (const list of ["entered", "left"] as const) {
      row[list].forEach((id) => typeof id === "number" && pairs[list].push(entity, id));
      row[list] = row[list].filter((id) => typeof id !== "number");
    }
  }
  return {
    entered: Float64Array.from(pairs.entered),
    left: Float64Array.from(pairs.left),
    rows: rows.filter(isWorthReporting),
  };
}

/** An id that both entered and left ends as it began, so every mention toggles its membership. */
function toggle(sets: Map<Id, Set<Id>>, owner: Id, id: Id): void {
  const set = sets.get(owner);
  if (!set) {
    sets.set(owner, new Set([id]));
  } else if (!set.delete(id)) {
    set.add(id);
  } else if (set.size === 0) {
    sets.delete(owner);
  }
}

export class TrackedSets implements Sets {
  private entities = new Map<Id, Set<Id>>();
  private teams = new Map<Id, Set<Id>>();

  ofEntity(id: Id): ReadonlySet<Id> {
    return this.entities.get(id) ?? EMPTY_SET;
  }

  ofTeam(id: Id): ReadonlySet<Id> {
    return this.teams.get(id) ?? EMPTY_SET;
  }

  apply(changes: Changes): void {
    if (!Array.isArray(changes)) {
      this.applyPairs(changes.entered);
      this.applyPairs(changes.left);
      return this.apply(changes.rows);
    }
    for (const row of changes) {
      const [sets, owner] =
        row.team === undefined ? [this.entities, row.entity] : [this.teams, row.team];
      row.entered.forEach((id) => toggle(sets, owner, id));
      row.left.forEach((id) => toggle(sets, owner, id));
    }
  }

  /**
   * Switches to the sets of a rebuilt world, which may differ from the ones that the game knows.
   * Takes the changes in that world's next tick, and returns the changes from the game's sets.
   */
  reconcile(rebuilt: TrackedSets, changes: Changes): Changes {
    rebuilt.apply(changes);
    const rows = rowsByOwner(changes);
    for (const owner of [...this.owners(), ...rebuilt.owners()]) {
      rowOf(rows, owner);
    }
    const corrected = Array.from(rows.values(), (row) =>
      rowBetween(row, this.of(row), rebuilt.of(row)),
    )
      .filter(isWorthReporting)
      .sort((a, b) => Number("team" in a) - Number("team" in b));
    this.entities = rebuilt.entities;
    this.teams = rebuilt.teams;
    return Array.isArray(changes) ? corrected : packedRows(corrected);
  }

  private applyPairs(pairs: Float64Array): void {
    for (let index = 0; index < pairs.length; index += 2) {
      toggle(this.entities, pairs[index], pairs[index + 1]);
    }
  }

  private of(owner: Owner): ReadonlySet<Id> {
    return owner.team === undefined ? this.ofEntity(owner.entity) : this.ofTeam(owner.team);
  }

  private owners(): Owner[] {
    return [
      ...Array.from(this.entities.keys(), (entity) => ({ entity })),
      ...Array.from(this.teams.keys(), (team) => ({ team })),
    ];
  }
}

/** The fields of a tick's reply that report changes to sets. */
export const SET_NAMES = ["sight", "relevant", "sensors"] as const;

export type WorldSets = Record<(typeof SET_NAMES)[number], TrackedSets>;

export function emptyWorldSets(): WorldSets {
  return { sight: new TrackedSets(), relevant: new TrackedSets(), sensors: new TrackedSets() };
}

/** Returns the row that turns `before` into `after`, in the daemon's order where possible. */
function rowBetween(row: Row, before: ReadonlySet<Id>, after: ReadonlySet<Id>): Row {
  const left = new Set(row.left);
  const passedThrough = new Set(
    row.entered.filter((id) => left.has(id) && before.has(id) === after.has(id)),
  );
  const gained = (listed: Id[], from: ReadonlySet<Id>, to: ReadonlySet<Id>): Id[] =>
    [...new Set([...listed, ...to])].filter(
      (id) => passedThrough.has(id) || (to.has(id) && !from.has(id)),
    );
  return {
    ...row,
    entered: gained(row.entered, before, after),
    left: gained(row.left, after, before),
  };
}
