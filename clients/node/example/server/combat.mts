/** Turns trigger pulls into casts and projectiles, and their results into damage and effects. */
import type { Id, Located, ProjectileEvent } from "sightline-client";

import type { Effect, Input, Kill, Shot } from "../protocol.mjs";
import { MAX_REWIND, RIFLE_RANGE, type Team, WEAPONS, type WeaponName } from "../rules.mjs";
import type { Fighter } from "./fighter.mjs";
import type { Orders } from "./orders.mjs";

const HEARING_RANGE = 520;
const SPARK_RADIUS = 12;

/** Numbers above those of fighters, which share the world's ids with shots. */
const FIRST_SHOT_ID = 1e9;

interface Flying {
  shooter: Fighter;
  weapon: WeaponName;
  isNew: boolean;
}

export class Combat {
  readonly score: Record<Team, number> = { red: 0, blue: 0, guards: 0 };
  /** This tick's effects, each with the entities whose places it gives away. */
  effects: { effect: Effect; reveals: (Id | undefined)[] }[] = [];
  kills: Kill[] = [];
  shots: Shot[] = [];

  private readonly flying = new Map<Id, Flying>();
  private nextId = FIRST_SHOT_ID;

  constructor(
    private readonly fighters: ReadonlyMap<Id | undefined, Fighter>,
    private readonly onDeath: (victim: Fighter) => void,
  ) {}

  beginTick(): void {
    this.effects = [];
    this.kills = [];
  }

  fire(shooter: Fighter, { fire: weapon, aim, at }: Input, time: number, orders: Orders): void {
    if (--shooter.reload > 0 || !weapon) {
      return;
    }
    const { id, team, position } = shooter;
    const { reload, launch } = WEAPONS[weapon];
    const enemies = { layers: ["body"], exclude_teams: [team] };
    shooter.reload = reload;

    if (launch) {
      const angle = (aim * Math.PI) / 180;
      this.flying.set(++this.nextId, { shooter, weapon, isNew: true });
      orders.upsert.push({
        id: this.nextId,
        position,
        velocity: [launch.speed * Math.cos(angle), launch.speed * Math.sin(angle)],
        radius: launch.radius,
        layers: ["shot"],
        projectile: { ...launch.projectile, ...enemies, owner: id },
      });
    } else {
      const seenAt = Math.min(Math.max(at, time - MAX_REWIND), time);
      const ray = { from: id, direction: aim, range: RIFLE_RANGE, at: seenAt, ...enemies };
      orders.ask("cast", ray, ({ hit }) => {
        if (hit) {
          this.hurt(hit.entity, shooter, weapon, 1);
          const effect = { team, position: hit.point, from: shooter.position, by: id };
          this.effects.push({ effect: { kind: "tracer", ...effect }, reveals: [id, hit.entity] });
        }
      });
    }
    this.makeNoise(shooter, orders);
  }

  /** Takes in what a tick says of the projectiles. */
  follow(events: ProjectileEvent[], { ids, positions }: Located): void {
    for (const { id, event, position, entity, blast, ended } of events) {
      const { shooter, weapon, isNew } = this.flying.get(id) as Flying;
      const reach = blast && WEAPONS[weapon].launch?.projectile.blast;
      if (reach) {
        for (const { id: victim, distance, exposure } of blast) {
          this.hurt(victim, shooter, weapon, exposure * (1 - distance / reach / 2));
        }
      } else if (event === "hit") {
        this.hurt(entity, shooter, weapon, 1);
      }
      if (reach || event === "hit" || event === "bounce" || event === "wall") {
        this.effects.push({
          effect: { kind: "burst", team: shooter.team, position, radius: reach ?? SPARK_RADIUS },
          reveals: [isNew ? shooter.id : id, entity],
        });
      }
      if (ended) {
        this.flying.delete(id);
      }
    }
    this.shots = Array.from(ids as Float64Array, (id, index) => {
      const shot = this.flying.get(id) as Flying;
      shot.isNew = false;
      const position: Shot["position"] = [positions[2 * index], positions[2 * index + 1]];
      return { id, team: shot.shooter.team, weapon: shot.weapon, position };
    });
  }

  /** Sound goes round corners and over water and cover, but not through walls or shut doors. */
  private makeNoise({ id, team, position }: Fighter, orders: Orders): void {
    const listeners = { layers: ["body"], exclude_teams: [team] };
    const noise = { from: id, radius: 0, range: HEARING_RANGE, channel: "sight" } as const;
    orders.ask("path", { ...noise, ...listeners }, ({ reached }) => {
      for (const listener of reached) {
        this.fighters.get(listener.id)?.bot?.hear(position);
      }
    });
  }

  private hurt(id: Id | undefined, killer: Fighter, weapon: WeaponName, share: number): void {
    const victim = this.fighters.get(id);
    // A rewound shot can hit someone who has since died.
    if (!victim?.isAlive) {
      return;
    }
    victim.health -= share * WEAPONS[weapon].damage;
    if (!victim.isAlive) {
      const label = ({ name, team }: Fighter) => ({ name, team });
      this.score[killer.team]++;
      this.kills.push({ killer: label(killer), victim: label(victim), weapon });
      this.onDeath(victim);
    }
  }
}
