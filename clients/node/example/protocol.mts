/** What the server and its players say to each other: JSON over a WebSocket. */
import type { MapWalls, Point } from "sightline-client";

import { type Team, WEAPONS, type WeaponName } from "./rules.mjs";

/** What a player does for one tick. */
export interface Input {
  number: number;
  /** Each part is from -1 to 1. */
  move: Point;
  /** In degrees. */
  aim: number;
  fire?: WeaponName;
  /** The game's time at which the player's screen showed the others. */
  at: number;
}

/** The server's first message. All the others are snapshots. */
export interface Welcome {
  you: number;
  team: Team;
  map: MapWalls;
}

export interface Body {
  id: number;
  name: string;
  team: Team;
  position: Point;
  aim: number;
  health: number;
  /** Whether a guard is after someone. */
  alert: boolean;
}

export interface Shot {
  id: number;
  team: Team;
  weapon: WeaponName;
  position: Point;
}

export type Effect =
  | { kind: "tracer"; team: Team; position: Point; from: Point; by: number }
  | { kind: "burst"; team: Team; position: Point; radius: number };

export interface Kill {
  killer: Pick<Body, "name" | "team">;
  victim: Pick<Body, "name" | "team">;
  weapon: WeaponName;
}

/** All that one player may know after a tick. */
export interface Snapshot {
  time: number;
  /** The number of the player's last input that has been applied. */
  confirmed: number;
  bodies: Body[];
  shots: Shot[];
  doors: { id: string; open: boolean }[];
  effects: Effect[];
  kills: Kill[];
  score: Record<Team, number>;
}

/** Players may send anything, and one bad number would fail the tick for everyone. */
export function parseInput(text: string): Input | undefined {
  try {
    const { number, move, aim, fire, at } = JSON.parse(text) as Input;
    const [x, y] = move;
    const isValid =
      [number, x, y, aim, at].every(Number.isFinite) &&
      Math.max(Math.abs(x), Math.abs(y)) <= 1 &&
      (fire === undefined || Object.keys(WEAPONS).includes(fire));
    return isValid ? { number, move: [x, y], aim: aim % 360, fire, at } : undefined;
  } catch {
    return undefined;
  }
}
