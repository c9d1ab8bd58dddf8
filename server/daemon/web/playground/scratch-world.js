/** A world that lasts as long as a scene: the only thing that the page stores in the daemon. */
/** @import { Entity, Wall } from "./types.js" */
import { ask, call, Refusal } from "./daemon.js";

/** It expires after this long if the tab is closed or hidden. */
const TTL_SECONDS = 30;

/** @typedef {{walls: Wall[], entities: Entity[]}} Contents */

export class ScratchWorld {
  #path = `/worlds/playground-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  /** The walls that the daemon has, if it is known to have the world. @type {Wall[] | undefined} */
  #walls;
  time = 0;
  #onBuilt;

  /** @param {() => void} onBuilt Called when the world starts afresh, with nothing in flight. */
  constructor(onBuilt) {
    this.#onBuilt = onBuilt;
  }

  /**
   * Sends a tick, with any changes to the walls. A lost world is made again from `contents`.
   * @type {(seconds: number, contents: Contents, tick: object, names: (reply: any) => string[]) =>
   *   Promise<any>}
   */
  async tick(seconds, contents, tick, names) {
    const isNew = !this.#walls;
    const before = this.#walls ?? (await this.#build(contents));
    // If this tick gets no answer, it may or may not have applied.
    this.#walls = undefined;
    this.time += seconds;
    const request = { time: this.time, ...wallChanges(before, contents.walls), ...tick };
    try {
      const reply = await ask(`${this.#path}/tick`, request, names);
      this.#walls = contents.walls;
      return reply;
    } catch (error) {
      if (!isNew && error instanceof Refusal && error.code === "not_found") {
        return this.tick(0, contents, tick, names);
      }
      throw error;
    }
  }

  remove() {
    // If this fails, the world expires.
    call(this.#path, undefined, { method: "DELETE", signal: AbortSignal.timeout(5000) }).catch(
      () => {},
    );
  }

  /** @param {Contents} contents */
  async #build(contents) {
    const world = { ttl: TTL_SECONDS, time: this.time, ...contents };
    await call(this.#path, JSON.stringify(world), { method: "PUT" });
    this.#onBuilt();
    return contents.walls;
  }
}

/** A wall that has changed is a new object. @type {(before: Wall[], now: Wall[]) => object} */
function wallChanges(before, now) {
  if (before === now) {
    return {};
  }
  const [had, has] = [new Set(before), new Set(now)];
  return {
    remove_walls: before.filter((wall) => !has.has(wall)).map(({ id }) => id),
    upsert_walls: now.filter((wall) => !had.has(wall)),
  };
}
