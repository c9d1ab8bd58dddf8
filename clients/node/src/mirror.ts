/** A world's state after some tick, kept by applying each tick's writes as the daemon does. */
import type { Fields } from "./codec.js";
import type { Id, Point } from "./values.js";
import { WallLog } from "./walls.js";
import { type Columns, type Writes, plainFields, plainName } from "./writes.js";

/** A tick that the daemon has applied, and where its slides ended. */
export interface Step {
  writes: Writes;
  slid: Point[];
}

function entityOf(given: object): Fields {
  const fields = plainFields(given);
  return "position" in fields ? fields : { position: given };
}

/** Whether the newer columns leave nothing of the older ones. */
function replaces(newer: Columns, older: Columns): boolean {
  const { ids } = newer;
  if (ids?.length !== older.ids.length || !Object.keys(older).every((name) => name in newer)) {
    return false;
  }
  for (let row = 0; row < ids.length; row++) {
    if (ids[row] !== older.ids[row]) {
      return false;
    }
  }
  return true;
}

export class Mirror {
  tick: number;
  time: number | undefined;
  private readonly entities = new Map<Id, Fields>();
  /** The last `place`. Most games replace it whole each tick, so it is applied only on need. */
  private placed: Columns | undefined;
  private readonly walls = new WallLog();
  private readonly setup: Fields;
  private readonly firstTick: number;

  /** The setup has plain names. */
  constructor({ entities = [], ...setup }: Fields) {
    this.setup = setup;
    this.tick = this.firstTick = (setup.tick as number | undefined) ?? 0;
    this.time = setup.time as number | undefined;
    (entities as object[]).map(entityOf).forEach((entity, index) => {
      entity.id ??= index;
      this.entities.set(entity.id as Id, entity);
    });
  }

  apply({ writes, slid }: Step): void {
    const { remove = [], upsert = [], place, slide = [] } = writes;
    this.tick++;
    this.time = writes.time ?? this.time;
    writes.removewalls?.forEach((id) => this.walls.remove(id));
    writes.upsertwalls?.forEach((change) => this.walls.upsert(change));

    if (remove.length + upsert.length > 0) {
      this.settle();
      remove.forEach((id) => this.entities.delete(id));
      upsert.forEach((change) => this.upsert(change));
    }
    if (place?.ids) {
      if (this.placed && !replaces(place, this.placed)) {
        this.settle();
      }
      this.placed = place;
    }
    slide.forEach(({ id }, index) => {
      this.settle();
      this.entity(id as Id).position = slid[index];
    });
  }

  /**
   * The body of a PUT, and the ticks that then bring the world to this state. A PUT cannot change
   * part of a map's wall, so it starts early and ticks do that.
   */
  restoration(): { setup: Fields; ticks: Writes[] } {
    this.settle();
    const setup = { ...this.setup, entities: [...this.entities.values()], time: this.time };
    if (this.tick === this.firstTick) {
      return { setup, ticks: [] };
    }
    const ticks = this.walls.ticks().map((writes) => ({ ...writes, time: this.time }));
    return { setup: { ...setup, tick: this.tick - ticks.length }, ticks };
  }

  private entity(id: Id): Fields {
    let entity = this.entities.get(id);
    if (!entity) {
      this.entities.set(id, (entity = {}));
    }
    return entity;
  }

  private upsert({ unset = [], ...fields }: Fields): void {
    const entity = this.entity(fields.id as Id);
    const cleared = (unset as string[]).map(plainName);
    if (
      [...cleared, ...Object.keys(fields)].some((name) => name === "radius" || name === "shape")
    ) {
      cleared.push("radius", "shape");
    }
    cleared.forEach((name) => delete entity[name]);
    delete fields.teleport;
    Object.assign(entity, fields);
  }

  private settle(): void {
    if (!this.placed) {
      return;
    }
    const { ids, positions, velocities, facings } = this.placed;
    this.placed = undefined;
    for (let row = 0; row < ids.length; row++) {
      const entity = this.entity(ids[row]);
      if (positions) {
        entity.position = [positions[2 * row], positions[2 * row + 1]];
      }
      if (velocities) {
        entity.velocity = [velocities[2 * row], velocities[2 * row + 1]];
      }
      if (facings) {
        entity.facing = facings[row];
      }
    }
  }
}
