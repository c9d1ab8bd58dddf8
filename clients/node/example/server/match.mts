/** The authoritative game: one call to Sightline a tick. */
import { randomUUID } from "node:crypto";

import type { Client, Id, Located, Point, World } from "sightline-client";

import type { Snapshot } from "../protocol.mjs";
import {
  HEALTH,
  MAX_REWIND,
  TICK,
  type Team,
  WEAPONS,
  type WeaponName,
  stepOf,
} from "../rules.mjs";
import { Bot, type Character } from "./bot.mjs";
import { Combat } from "./combat.mjs";
import { Fighter } from "./fighter.mjs";
import { type Level, loadLevel, sensorId } from "./level.mjs";
import { Orders } from "./orders.mjs";

const RESPAWN_SECONDS: Record<Team, number> = { red: 2.5, blue: 2.5, guards: 10 };
const HEALING_PER_TICK = 1;

export class Match {
  readonly fighters = new Map<Id | undefined, Fighter>();
  private readonly combat = new Combat(this.fighters, (victim) => {
    victim.spawnAt = this.time + RESPAWN_SECONDS[victim.team];
    this.orders.remove.push(victim.id);
  });
  /** For the next tick. */
  private orders = new Orders();
  /** What each team saw before the last tick. */
  private readonly sawBefore = new Map<Team, Set<Id>>();
  private lastId = 0;
  private time = 0;

  private constructor(
    readonly level: Level,
    private readonly world: World,
  ) {
    for (const tour of level.patrols) {
      this.add("Guard", "guards", tour[0], { tour, pace: 0.4, weapon: "ricochet" });
    }
  }

  static async start(client: Client, onRebuild?: () => void): Promise<Match> {
    const level = await loadLevel(client);
    const world = await client.createWorld(
      `arena-${randomUUID()}`,
      { map: "arena", entities: level.sensors, history: MAX_REWIND, ttl: 60 },
      { retryMs: Infinity, onRebuild },
    );
    return new Match(level, world);
  }

  /** Adds a player to the smaller team. They appear in the next tick. */
  join(kind: "Player" | "Bot"): Fighter {
    const sizeOf = (team: Team) =>
      [...this.fighters.values()].filter((f) => f.team === team).length;
    const team = sizeOf("blue") < sizeOf("red") ? "blue" : "red";
    const spawns = this.level.spawns.filter(({ name }) => name === team);
    const { position } = spawns[sizeOf(team) % spawns.length];
    if (kind === "Player") {
      return this.add(kind, team, position);
    }
    // Each bot has a tour and a weapon of its own.
    const { patrols } = this.level;
    const turn = sizeOf(team) + (team === "red" ? 0 : 1);
    const tour = patrols.map((_, index) => patrols[(turn + index) % patrols.length][0]);
    const weapons = Object.keys(WEAPONS) as WeaponName[];
    return this.add(kind, team, position, {
      tour,
      pace: 0.8,
      weapon: weapons[turn % weapons.length],
    });
  }

  leave({ id }: Fighter): void {
    this.fighters.delete(id);
    this.orders.remove.push(id);
  }

  /** Await each step before the next. */
  async step(): Promise<void> {
    const { orders, world } = this;
    this.orders = new Orders();
    this.time += TICK;
    this.combat.beginTick();
    this.fighters.forEach((fighter) => this.act(fighter, orders));
    const alive = [...this.fighters.values()].filter(({ isAlive }) => isAlive);
    for (const team of ["red", "blue"] as const) {
      this.sawBefore.set(team, new Set(world.sight.ofTeam(team)));
    }

    const reply = await world.tickPacked({
      time: this.time,
      remove: orders.remove,
      upsert: orders.upsert,
      upsert_walls: this.doors().map(({ id, open }) => ({ id, open })),
      place: { ids: alive.map(({ id }) => id), facings: alive.map(({ aim }) => aim) },
      slide: orders.slide,
      separate: { layers: ["body"] },
      locate: { layers: ["shot"] },
      queries: orders.queries,
    });

    for (const { id, position } of [...reply.slid, ...(reply.separated ?? [])]) {
      const fighter = this.fighters.get(id);
      if (fighter) {
        fighter.position = position;
      }
    }
    orders.answer(reply.results);
    this.combat.follow(reply.projectiles ?? [], reply.located as Located);
    this.heal();
  }

  /** Nothing with a place is sent unless the team sees it or soon could, so no cheat can draw it. */
  snapshotFor({ team, confirmed }: Fighter): Snapshot {
    const relevant = this.world.relevant.ofTeam(team);
    const seen = this.world.sight.ofTeam(team);
    const knows = (id: Id) =>
      relevant.has(id) || seen.has(id) || this.fighters.get(id)?.team === team;
    // A shot that has just ended is no longer in the set.
    const knew = (id?: Id) => id === undefined || knows(id) || this.sawBefore.get(team)?.has(id);
    const { shots, effects, kills, score } = this.combat;
    return {
      time: this.time,
      confirmed,
      bodies: [...this.fighters.values()]
        .filter((f) => f.isAlive && knows(f.id))
        .map((f) => f.body),
      shots: shots.filter(({ id }) => knows(id)),
      // An open door gives away that someone is near it.
      doors: this.doors().flatMap(({ id, opener, open }) => (knows(opener) ? [{ id, open }] : [])),
      effects: effects.filter(({ reveals }) => reveals.every(knew)).map(({ effect }) => effect),
      kills,
      score,
    };
  }

  end(): Promise<void> {
    return this.world.delete();
  }

  private add(kind: string, team: Team, home: Point, character?: Character): Fighter {
    const id = ++this.lastId;
    const doors = this.level.doors.map((door) => door.id);
    const bot = character && new Bot(character, doors);
    const fighter = new Fighter(id, `${kind} ${id}`, team, home, bot);
    this.fighters.set(id, fighter);
    return fighter;
  }

  private act(fighter: Fighter, orders: Orders): void {
    if (fighter.isAlive && fighter.bot) {
      const seen = [...this.world.sight.ofEntity(fighter.id)];
      const enemies = seen.flatMap((id) => this.fighters.get(id) ?? []);
      fighter.queue(fighter.bot.decide(fighter, enemies, this.time, orders));
    } else if (!fighter.isAlive && this.time >= fighter.spawnAt) {
      orders.upsert.push(fighter.spawn());
    }
    for (const input of fighter.takeInputs()) {
      fighter.aim = input.aim;
      orders.slide.push({ id: fighter.id, by: stepOf(input.move) });
      this.combat.fire(fighter, input, this.time, orders);
    }
  }

  /** A door is open while anyone stands in its trigger. */
  private doors(): { id: string; opener: string; open: boolean }[] {
    const { sensors } = this.world;
    return this.level.doors.map((door) => ({
      ...door,
      open: sensors.ofEntity(door.opener).size > 0,
    }));
  }

  private heal(): void {
    for (const medkit of this.level.medkits) {
      for (const id of this.world.sensors.ofEntity(sensorId(medkit))) {
        const fighter = this.fighters.get(id);
        if (fighter?.isAlive) {
          fighter.health = Math.min(fighter.health + HEALING_PER_TICK, HEALTH);
        }
      }
    }
  }
}
