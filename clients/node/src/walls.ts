/** What ticks have done to a world's walls. We never see the map's own, so we keep the changes. */
import type { Fields } from "./codec.js";
import type { Id } from "./values.js";
import { type Writes, plainName } from "./writes.js";

/** What `unset` gives each property. */
const DEFAULTS: Fields = {
  open: false,
  restitution: 1,
  blocks: ["sight", "motion", "shots"],
  oneway: false,
};

interface Changes {
  properties: Fields;
  /** Part of a shape means something only after those before it, so these are not merged. */
  shapes: Fields[];
}

export class WallLog {
  private readonly removed = new Set<Id>();
  private readonly changed = new Map<Id, Changes>();

  remove(id: Id): void {
    this.removed.add(id);
    this.changed.delete(id);
  }

  upsert({ id, unset = [], ...given }: Fields): void {
    const cleared = (unset as string[]).map(plainName);
    const defaults = cleared.map((name) =>
      name in DEFAULTS ? [name, DEFAULTS[name]] : ["unset", [name]],
    );
    const changes = this.changed.get(id as Id) ?? { properties: {}, shapes: [] };
    this.changed.set(id as Id, changes);

    const shape: Fields = {};
    for (const [name, value] of Object.entries({ ...Object.fromEntries(defaults), ...given })) {
      // Only a line can be one-way, so that property keeps its place among the shapes.
      (name in DEFAULTS && name !== "oneway" ? changes.properties : shape)[name] = value;
    }
    if (Object.keys(shape).length > 0) {
      if (Object.keys(changes.shapes.at(-1) ?? {}).every((name) => name in shape)) {
        changes.shapes.pop();
      }
      changes.shapes.push(shape);
    }
  }

  /** One or more ticks that make the same changes. */
  ticks(): Writes[] {
    const upserts: Fields[][] = [[]];
    for (const [id, { properties, shapes }] of this.changed) {
      const [first, ...later] = shapes;
      upserts[0].push({ id, ...properties, ...first });
      later.forEach((shape, index) => (upserts[index + 1] ??= []).push({ id, ...shape }));
    }
    return upserts.map((upsertwalls, index) => ({
      removewalls: index === 0 ? [...this.removed] : [],
      upsertwalls,
    }));
  }
}
