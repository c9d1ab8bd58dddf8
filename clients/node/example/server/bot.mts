/** The mind of a bot or a guard. It tours some places, and chases what it sees or hears. */
import type { Id, Point } from "sightline-client";

import type { Body, Input } from "../protocol.mjs";
import { RADIUS, SPEED, TICK, type WeaponName, bearing } from "../rules.mjs";
import type { Orders } from "./orders.mjs";

const REPLAN_TICKS = 15;
const REACTION_TICKS = 12;
const TURN_PER_TICK = 12;
const AIM_ERROR = 9;
const ARRIVED = 3 * RADIUS;
const FIGHTING_DISTANCE = 200;

const distance = (a: Point, b: Point): number => Math.hypot(b[0] - a[0], b[1] - a[1]);

export interface Character {
  tour: Point[];
  /** Its share of top speed while it tours. */
  pace: number;
  weapon: WeaponName;
}

export class Bot {
  /** Where it last saw or heard an enemy. */
  private clue: Point | undefined;
  private stop = 0;
  private route: Point[] = [];
  private ticks = 0;
  private ticksInSight = 0;

  constructor(
    private readonly character: Character,
    private readonly doors: Id[],
  ) {}

  get isAlert(): boolean {
    return this.clue !== undefined;
  }

  hear(source: Point): void {
    this.clue = source;
  }

  forget(): void {
    this.clue = undefined;
    this.route = [];
  }

  decide(self: Body, enemies: Body[], time: number, orders: Orders): Input {
    const away = ({ position }: Body) => distance(self.position, position);
    const enemy = enemies.sort((a, b) => away(a) - away(b)).at(0);
    this.ticksInSight = enemy ? this.ticksInSight + 1 : 0;
    this.clue = enemy?.position ?? this.clue;
    if (++this.ticks % REPLAN_TICKS === self.id % REPLAN_TICKS) {
      this.plan(self, orders);
    }

    const move =
      enemy && away(enemy) < FIGHTING_DISTANCE ? this.dodge(self, enemy) : this.follow(self);
    const focus = enemy?.position ?? this.route.at(0);
    const turn = focus ? ((bearing(self.position, focus) - self.aim + 540) % 360) - 180 : 0;
    const wobble = enemy ? AIM_ERROR * Math.sin(this.ticks / 3 + self.id) : 0;
    const aim = self.aim + Math.max(-TURN_PER_TICK, Math.min(turn + wobble, TURN_PER_TICK));
    const fire = this.ticksInSight > REACTION_TICKS ? this.character.weapon : undefined;
    return { number: this.ticks, move, aim: (aim + 360) % 360, fire, at: time };
  }

  private plan({ id, position }: Body, orders: Orders): void {
    const { tour } = this.character;
    if (this.clue && distance(position, this.clue) < ARRIVED) {
      this.clue = undefined;
    }
    if (distance(position, tour[this.stop]) < ARRIVED) {
      this.stop = (this.stop + 1) % tour.length;
    }
    // Doors open as it comes, so they are no obstacle.
    const request = { from: id, to: this.clue ?? tour[this.stop], exclude_walls: this.doors };
    orders.ask("path", { ...request, partial: true }, ({ points = [] }) => {
      this.route = points.slice(1);
    });
  }

  private follow({ position }: Body): Point {
    const step = SPEED * TICK;
    while (this.route.length > 0 && distance(position, this.route[0]) < step) {
      this.route.shift();
    }
    const next = this.route.at(0);
    if (!next) {
      return [0, 0];
    }
    const scale = (this.clue ? 0.85 : this.character.pace) / distance(position, next);
    return [(next[0] - position[0]) * scale, (next[1] - position[1]) * scale];
  }

  /** Sways from side to side. */
  private dodge({ id, position }: Body, enemy: Body): Point {
    const scale = Math.sin(this.ticks / 10 + id) / Math.max(1, distance(position, enemy.position));
    return [(position[1] - enemy.position[1]) * scale, (enemy.position[0] - position[0]) * scale];
  }
}
