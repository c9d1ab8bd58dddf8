/** The sets that a world's entered and left lists add up to. */
import type { Owner, PackedRows, Row } from "./ticks.js";
import type { Id } from "./values.js";

export type Changes = Row[] | PackedRows;

/** What each entity and team has in its set now. Read a set again after each tick. */
export interface Sets {
  ofEntity(id: Id): ReadonlySet<Id>;
  ofTeam(id: Id): ReadonlySet<Id>;
}

const NOTHING: ReadonlySet<Id> = new Set();

const keyOf = (owner: Owner): string => JSON.stringify([owner.entity, owner.team]);

/** Finds or adds the owner's row. */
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

const saysSomething = (row: Row): boolean =>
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
    rows: rows.filter(saysSomething),
  };
}

/** An id in both lists ends as it began, so each mention of an id flips it. */
function flip(sets: Map<Id, Set<Id>>, owner: Id, id: Id): void {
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
    return this.entities.get(id) ?? NOTHING;
  }

  ofTeam(id: Id): ReadonlySet<Id> {
    return this.teams.get(id) ?? NOTHING;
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
      row.entered.forEach((id) => flip(sets, owner, id));
      row.left.forEach((id) => flip(sets, owner, id));
    }
  }

  /**
   * Takes over the sets of a rebuilt world, which need not be the ones that the game was told of.
   * `changes` is that world's next tick; the result is the same tick as seen from our sets.
   */
  adopt(rebuilt: TrackedSets, changes: Changes): Changes {
    rebuilt.apply(changes);
    const rows = rowsByOwner(changes);
    for (const owner of [...this.owners(), ...rebuilt.owners()]) {
      rowOf(rows, owner);
    }
    const corrected = Array.from(rows.values(), (row) =>
      correct(row, this.of(row), rebuilt.of(row)),
    )
      .filter(saysSomething)
      .sort((a, b) => Number("team" in a) - Number("team" in b));
    this.entities = rebuilt.entities;
    this.teams = rebuilt.teams;
    return Array.isArray(changes) ? corrected : packedRows(corrected);
  }

  private applyPairs(pairs: Float64Array): void {
    for (let index = 0; index < pairs.length; index += 2) {
      flip(this.entities, pairs[index], pairs[index + 1]);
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

/** The row that leads from one set to the other, keeping the daemon's order where it can. */
function correct(row: Row, before: ReadonlySet<Id>, after: ReadonlySet<Id>): Row {
  const left = new Set(row.left);
  const passed = new Set(
    row.entered.filter((id) => left.has(id) && before.has(id) === after.has(id)),
  );
  const gained = (listed: Id[], from: ReadonlySet<Id>, to: ReadonlySet<Id>): Id[] =>
    [...new Set([...listed, ...to])].filter(
      (id) => passed.has(id) || (to.has(id) && !from.has(id)),
    );
  return {
    ...row,
    entered: gained(row.entered, before, after),
    left: gained(row.left, after, before),
  };
}
