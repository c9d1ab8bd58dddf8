/** Anyone in the arena, whether a person, a bot or a guard. All of them act through inputs. */
import type { EntityChange, Point } from "sightline-client";

import type { Body, Input } from "../protocol.mjs";
import {
  GUARD_SIGHT,
  HEALTH,
  MARGIN,
  MAX_UNCONFIRMED,
  RADIUS,
  SIGHT_RANGE,
  type Team,
} from "../rules.mjs";
import type { Bot } from "./bot.mjs";

/** The most inputs that one tick applies, when they have been held up on the way. */
const MAX_CATCH_UP = 4;

export class Fighter implements Body {
  position: Point;
  aim = 0;
  health = 0;
  spawnAt = 0;
  /** The inputs to go until it can fire. */
  reload = 0;
  confirmed = 0;

  private readonly inputs: Input[] = [];
  private allowance = 0;

  constructor(
    readonly id: number,
    readonly name: string,
    readonly team: Team,
    private readonly home: Point,
    readonly bot?: Bot,
  ) {
    this.position = home;
  }

  get isAlive(): boolean {
    return this.health > 0;
  }

  get alert(): boolean {
    return this.team === "guards" && Boolean(this.bot?.isAlert);
  }

  /** What players are told of it. */
  get body(): Body {
    const { id, name, team, position, aim, health, alert } = this;
    return { id, name, team, position, aim, health, alert };
  }

  queue(input: Input): void {
    if (this.inputs.length < MAX_UNCONFIRMED) {
      this.inputs.push(input);
    }
  }

  /** Each tick allows one more input, so sending them faster gains no speed. */
  takeInputs(): Input[] {
    this.allowance = Math.min(this.allowance + 1, MAX_UNCONFIRMED);
    const taken = this.inputs.splice(0, Math.min(this.allowance, MAX_CATCH_UP));
    this.allowance -= taken.length;
    this.confirmed = taken.at(-1)?.number ?? this.confirmed;
    return this.isAlive ? taken : [];
  }

  /** Brings it to life, and returns its entity. */
  spawn(): EntityChange {
    const { id, team, home } = this;
    this.position = home;
    this.health = HEALTH;
    this.reload = 0;
    this.bot?.forget();

    const entity = { id, team, position: home, radius: RADIUS, layers: ["body"] };
    const enemies = { layers: ["body"], exclude_teams: [team] };
    if (team === "guards") {
      return { ...entity, ...GUARD_SIGHT, watch: enemies, mass: 3 };
    }
    const cull = { ...enemies, margin: MARGIN };
    const watch = { ...enemies, layers: ["body", "shot", "Opener"] };
    return { ...entity, range: SIGHT_RANGE, cull, watch };
  }
}
