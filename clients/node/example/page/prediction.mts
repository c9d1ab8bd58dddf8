/** Moves the player at once, on the same engine as the server's, and corrects that when it must. */
import type { MapWalls, Point } from "sightline-client";
import type { Engine, EngineWorld } from "sightline-client/engine";

import type { Body, Input, Snapshot } from "../protocol.mjs";
import { MAX_UNCONFIRMED, RADIUS, RIFLE_RANGE, stepOf } from "../rules.mjs";

export class Prediction {
  /** The level, with its doors as they were last seen. */
  readonly world: EngineWorld;
  /** Undefined while the player is dead. */
  position: Point | undefined;
  unconfirmed: Input[] = [];
  corrections = 0;

  constructor(
    engine: Engine,
    map: MapWalls,
    private readonly you: number,
  ) {
    engine.putMap("arena", map);
    this.world = engine.createWorld("arena", { map: "arena" });
  }

  get mustWait(): boolean {
    return this.unconfirmed.length >= MAX_UNCONFIRMED;
  }

  apply(input: Input): void {
    this.unconfirmed.push(input);
    this.position &&= this.after(this.position, input);
  }

  /** Starts again from the server's position, and replays the inputs that it has yet to apply. */
  reconcile({ bodies, doors, confirmed }: Snapshot): void {
    const predicted = this.position;
    const start = bodies.find(({ id }) => id === this.you)?.position;
    this.world.tick({ upsert_walls: doors });
    this.unconfirmed = this.unconfirmed.filter(({ number }) => number > confirmed);
    this.position =
      start && this.unconfirmed.reduce((from, input) => this.after(from, input), start);
    if (predicted && this.position?.some((part, axis) => part !== predicted[axis])) {
      this.corrections++;
    }
  }

  /** Where a rifle shot ends among the enemies on the screen, to which the server will rewind. */
  trace(from: Point, direction: number, enemies: Body[]): Point {
    this.world.tick({
      upsert: enemies.map(({ id, position }) => ({ id, position, radius: RADIUS })),
    });
    const { hit } = this.world.cast({ from, direction, range: RIFLE_RANGE });
    this.world.tick({ remove: enemies.map(({ id }) => id) });
    return hit?.point ?? from;
  }

  private after(position: Point, { move }: Input): Point {
    return this.world.move({ position, radius: RADIUS, by: stepOf(move) }).position;
  }
}
