/** Making, moving and outlining the API's shapes. */
/** @import { Bounds, Id, Shape, Vector, Wall } from "./types.js" */
import { add, angleOf, boundsOf, DEGREE, subtract } from "./vector.js";

/** The region in which the scenes are laid out. @type {Bounds} */
export const ARENA = { min: [0, 0], max: [640, 400] };

/** @type {(id: Id, a: Vector, b: Vector) => Wall} */
export const segment = (id, a, b) => ({ id, type: "segment", a, b });

/** @type {(id: Id, min: Vector, max: Vector) => Wall} */
export const box = (id, min, max) => ({ id, type: "box", min, max });

/** @type {(id: Id, center: Vector, radius: number) => Wall} */
export const circle = (id, center, radius) => ({ id, type: "circle", center, radius });

/** @type {(id: Id, ...points: Vector[]) => Wall} */
export const polygon = (id, ...points) => ({ id, type: "polygon", points });

/** @type {(id: Id, ...points: Vector[]) => Wall} */
export const polyline = (id, ...points) => ({ id, type: "polyline", points });

/** @type {(shape: Shape) => boolean} */
export const isLine = ({ type }) => type === "segment" || type === "polyline" || type === "point";

/**
 * A copy with every point put through `move`, and any radius multiplied by `growth`.
 * @type {<S extends Shape>(shape: S, move: (point: Vector) => Vector, growth?: number) => S}
 */
export function transform(shape, move, growth = 1) {
  /** @type {any} */
  const copy = { ...shape };
  for (const field of ["at", "a", "b", "center", "min", "max"]) {
    copy[field] &&= move(copy[field]);
  }
  copy.points &&= copy.points.map(move);
  copy.holes &&= copy.holes.map((/** @type {Vector[]} */ hole) => hole.map(move));
  copy.radius &&= copy.radius * growth;
  return copy;
}

/** @type {<S extends Shape>(shape: S, offset: Vector) => S} */
export const shifted = (shape, offset) => transform(shape, (point) => add(point, offset));

/** Points whose bounds are the shape's. @type {(shape: Shape) => Vector[]} */
export function extremesOf(shape) {
  const radius = "radius" in shape ? shape.radius : 0;
  /** @type {Vector[]} */
  const points = [];
  transform(shape, (point) => {
    points.push(add(point, [radius, radius]), subtract(point, [radius, radius]));
    return point;
  });
  return points;
}

/** @type {(path: Path2D, points: Vector[], closed?: boolean) => Path2D} */
export function trace(path, points, closed = false) {
  points.forEach((point, index) => (index === 0 ? path.moveTo(...point) : path.lineTo(...point)));
  // closePath takes time in proportion to the whole path, which a map's many holes would square.
  if (closed && points.length > 0) {
    path.lineTo(...points[0]);
  }
  return path;
}

/** @type {(shape: Shape) => Path2D} */
function buildPath(shape) {
  const path = new Path2D();
  switch (shape.type) {
    case "point":
      return trace(path, [shape.at, shape.at]);
    case "segment":
      return trace(path, [shape.a, shape.b]);
    case "polyline":
      return trace(path, shape.points);
    case "polygon":
      [shape.points, ...(shape.holes ?? [])].forEach((ring) => trace(path, ring, true));
      return path;
    case "box":
      path.rect(...shape.min, ...subtract(shape.max, shape.min));
      return path;
    case "circle":
      path.arc(...shape.center, shape.radius, 0, 2 * Math.PI);
      return path;
    case "capsule": {
      const across = (angleOf(subtract(shape.b, shape.a)) + 90) * DEGREE;
      path.arc(...shape.a, shape.radius, across, across + Math.PI);
      path.arc(...shape.b, shape.radius, across + Math.PI, across);
      path.closePath();
      return path;
    }
  }
}

/**
 * Shapes are never changed in place, so what is worked out from one stays true.
 * @type {<T>(compute: (shape: Shape) => T) => (shape: Shape) => T}
 */
function remembered(compute) {
  const known = new WeakMap();
  return (shape) => known.get(shape) ?? known.set(shape, compute(shape)).get(shape);
}

export const pathOf = remembered(buildPath);
export const boundsOfShape = remembered((shape) => boundsOf(extremesOf(shape)));
