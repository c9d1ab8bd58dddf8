/** The things that move, each drawn about its own origin and facing +x. */
/** @import { Pen } from "./pen.js" */
/** @import { Colour, Vector } from "./types.js" */
import { add, DEGREE } from "./vector.js";

const CAR_WHEELS = new Path2D("M-11-9h6v18h-6z M5-9h6v18h-6z");
const CAR_BODY = new Path2D("M-12-7.5H9q6 0 6 5v5q0 5-6 5H-12q-3 0-3-3v-9q0-3 3-3z");
const CAR_GLASS = new Path2D("M2-5l4.5-.8q2 5.8 0 11.6L2 5z M-8-4.5l-3-.5v10l3-.5z");
const MISSILE = new Path2D("M8 0Q5-2.5 1-2.5H-5l-4-3 1 5.5-1 5.5 4-3H1Q5 2.5 8 0z");
const SHIP = new Path2D("M13 0-9-10-5 0-9 10z");

/** @type {(pen: Pen, position: Vector, facing: number, colour: Colour) => void} */
export function drawCar(pen, position, facing, colour) {
  pen.placed(position, facing, () => {
    pen.path(CAR_WHEELS, { fill: "muted" });
    pen.path(CAR_BODY, { fill: colour });
    pen.path(CAR_GLASS, { fill: "floor", tint: 0.85 });
  });
}

/** @type {(pen: Pen, position: Vector, heading: number, colour: Colour) => void} */
export function drawMissile(pen, position, heading, colour) {
  pen.placed(position, heading, () => pen.path(MISSILE, { fill: colour }));
}

/** @type {(pen: Pen, position: Vector, heading: number) => void} */
export function drawShip(pen, position, heading) {
  pen.placed(position, heading, () => pen.path(SHIP, { fill: "ink" }));
}

/**
 * Someone seen from above.
 * @type {(pen: Pen, position: Vector, facing: number, radius: number, colour: Colour) => void}
 */
export function drawPerson(pen, position, facing, radius, colour) {
  pen.placed(position, facing, () => {
    pen.disc([0, 0], radius, { fill: colour });
    for (const side of [-1, 1]) {
      pen.disc([0.5 * radius, 0.35 * side * radius], 0.2 * radius, { fill: "floor" });
    }
  });
}

/**
 * Marks what can be dragged.
 * @type {(pen: Pen, position: Vector, radius: number, colour: Colour) => void}
 */
export function drawHalo(pen, position, radius, colour) {
  pen.disc(position, radius, { fill: colour, tint: 0.25, stroke: colour, width: 1, opacity: 0.45 });
}

/**
 * The outline of a cone of view as it was asked for, before any wall cuts it.
 * @type {(pen: Pen, cone: {position: Vector, facing: number, fov: number, range: number}) => void}
 */
export function drawCone(pen, { position, facing, fov, range }) {
  const path = new Path2D();
  if (fov < 360) {
    path.moveTo(...position);
  }
  path.arc(...position, range, (facing - fov / 2) * DEGREE, (facing + fov / 2) * DEGREE);
  path.closePath();
  pen.path(path, { stroke: "muted", width: 1, dashed: true, opacity: 0.5 });
}

/** @type {(pen: Pen, at: Vector, colour: Colour) => void} */
export function drawCross(pen, at, colour) {
  const arm = 4.5 * pen.pixel;
  for (const slope of [arm, -arm]) {
    pen.line([add(at, [-arm, -slope]), add(at, [arm, slope])], { stroke: colour, width: 2.5 });
  }
}
