/** The rules that the server and the page share. Lengths are in the level's pixels. */
import type { Point, Projectile } from "sightline-client";

export type Team = "red" | "blue" | "guards";

export const TICK = 1 / 30;
export const RADIUS = 14;
export const SPEED = 180;
export const HEALTH = 100;
export const SIGHT_RANGE = 480;
export const RIFLE_RANGE = 2000;
export const GUARD_SIGHT = { fov: 80, range: 260 };

/** The most seconds by which a shot is rewound. */
export const MAX_REWIND = 0.3;
/** An enemy is sent this far ahead of coming into view: 0.2 seconds at top speed. */
export const MARGIN = SPEED * 0.2;
/**
 * The most inputs that a page may be ahead of the server. A door's trigger reaches further than
 * so many steps, so the page learns that a door is open before its player gets there.
 */
export const MAX_UNCONFIRMED = 12;

export interface Weapon {
  damage: number;
  /** In ticks. */
  reload: number;
  /** A weapon without this hits at once. */
  launch?: { speed: number; radius: number; projectile: Projectile };
}

export type WeaponName = "rifle" | "ricochet" | "rocket" | "grenade";

export const WEAPONS: Record<WeaponName, Weapon> = {
  rifle: { damage: 30, reload: 15 },
  ricochet: {
    damage: 12,
    reload: 4,
    launch: { speed: 560, radius: 2, projectile: { bounces: 3, lifetime: 1.6 } },
  },
  rocket: {
    damage: 70,
    reload: 45,
    launch: {
      speed: 280,
      radius: 4,
      projectile: {
        homing: { turn_rate: 110, lock_delay: 0.2, range: 300, visible: true },
        lifetime: 3,
        blast: 80,
      },
    },
  },
  grenade: {
    damage: 90,
    reload: 36,
    launch: {
      speed: 260,
      radius: 5,
      // Low cover does not block sight, so a grenade flies over it.
      projectile: { channel: "sight", bounces: 20, restitution: 0.6, lifetime: 1.2, blast: 110 },
    },
  },
};

/** One tick's step. It uses only arithmetic that every JavaScript engine rounds alike. */
export function stepOf([x, y]: Point): Point {
  const scale = (SPEED * TICK) / Math.max(1, Math.sqrt(x * x + y * y));
  return [x * scale, y * scale];
}

/**
 * When the next tick is due, in milliseconds. After a stall the server makes up one tick for each
 * input that a page may have sent meanwhile. Otherwise those would stay queued, as lasting lag.
 */
export const nextDue = (due: number, now: number): number =>
  Math.max(due + 1000 * TICK, now - 1000 * TICK * MAX_UNCONFIRMED);

/** In degrees. */
export const bearing = (from: Point, to: Point): number =>
  (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
