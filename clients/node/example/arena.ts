/** The level and the rules, in metres and seconds. */
import type { Point } from "sightline-client";

export type Team = "red" | "blue";

export const TICK = 1 / 30;
export const RADIUS = 0.5;
export const SPEED = 6;
export const SIGHT_RANGE = 30;
export const RELOAD = 0.4;
export const HEALTH = 3;

/** The worst lag that the server compensates for, both in rewinding shots and in sending enemies early. */
export const MAX_LAG = 0.2;
export const MARGIN = SPEED * MAX_LAG;

export const SPAWNS: Record<Team, Point> = { red: [6, 6], blue: [34, 24] };

/** A room at each end, and a yard between them with a screen on either side of its middle. */
// prettier-ignore
export const WALLS: Point[][] = [
  [[0, 0], [40, 0], [40, 30], [0, 30], [0, 0]],
  [[12, 0], [12, 12]], [[12, 18], [12, 30]],
  [[28, 0], [28, 12]], [[28, 18], [28, 30]],
  [[17, 8], [23, 8]], [[17, 22], [23, 22]],
];
