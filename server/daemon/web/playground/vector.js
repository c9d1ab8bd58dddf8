/** The little arithmetic that drawing and dragging need. Angles are degrees, as in the API. */
/** @import { Bounds, Vector } from "./types.js" */

export const DEGREE = Math.PI / 180;

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times];

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(vector: Vector, factor: number) => Vector} */
export const scale = (vector, factor) => add([0, 0], vector, factor);

/** @type {(a: Vector, b: Vector) => number} */
export const distance = (a, b) => Math.hypot(...subtract(a, b));

/** @type {(angle: number, length?: number) => Vector} */
export const polar = (angle, length = 1) =>
  scale([Math.cos(angle * DEGREE), Math.sin(angle * DEGREE)], length);

/** @type {(direction: number | Vector) => number} */
export const angleOf = (direction) =>
  typeof direction === "number" ? direction : Math.atan2(direction[1], direction[0]) / DEGREE;

/** @type {(vector: Vector, angle: number) => Vector} */
export const rotate = ([x, y], angle) => add(polar(angle, x), polar(angle + 90, y));

/** @type {(number: number, least: number, most: number) => number} */
export const clamp = (number, least, most) => Math.min(Math.max(number, least), most);

/** @type {(from: number, to: number, most: number) => number} */
export const turnTowards = (from, to, most) =>
  angleOf(polar(from + clamp(angleOf(polar(to - from)), -most, most)));

/** @type {(bounds: Bounds) => Vector} */
export const middleOf = ({ min, max }) => scale(add(min, max), 0.5);

/** @type {(bounds: Bounds) => Vector} */
export const sizeOf = ({ min, max }) => subtract(max, min);

/** @type {(a: Bounds, b: Bounds) => boolean} */
export const meet = (a, b) =>
  a.min[0] <= b.max[0] && b.min[0] <= a.max[0] && a.min[1] <= b.max[1] && b.min[1] <= a.max[1];

/** @type {(center: Vector, reach: Vector) => Bounds} */
export const around = (center, reach) => ({
  min: subtract(center, reach),
  max: add(center, reach),
});

/** @type {(points: Vector[]) => Bounds} */
export function boundsOf(points) {
  const [first = [0, 0]] = points;
  /** @type {Bounds} */
  const bounds = { min: first, max: first };
  for (const [x, y] of points) {
    bounds.min = [Math.min(bounds.min[0], x), Math.min(bounds.min[1], y)];
    bounds.max = [Math.max(bounds.max[0], x), Math.max(bounds.max[1], y)];
  }
  return bounds;
}
