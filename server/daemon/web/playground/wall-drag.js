/** Moves a dragged wall as a solid thing: it shoves the bodies in its way, or stops at them. */
/** @import { Piece, Scene, Vector, Wall } from "./types.js" */
import { call } from "./daemon.js";
import { boundsOfShape, shifted } from "./shapes.js";
import { add, distance, scale, subtract } from "./vector.js";

/** The gap that a shove leaves, so that rounding cannot put a point on the wall's far side. */
const SKIN = 0.01;
/** The shares of a drag to try, when the whole of it would crush a body. */
const SHARES = [1, 1 / 2, 1 / 4, 1 / 8, 1 / 16];

/** @type {(piece: Piece, by: Vector, walls: Wall[], skin?: number) => Promise<Vector>} */
async function slide({ position, radius, shape }, by, walls, skin) {
  const request = { position, radius, shape, by, walls, skin };
  return (await call("/move", JSON.stringify(request))).position;
}

/**
 * Where the piece ends up if `wall` moves by `offset`, or undefined if other walls leave no room.
 * @type {(piece: Piece, wall: Wall, offset: Vector, walls: Wall[]) => Promise<Vector | undefined>}
 */
async function shove(piece, wall, offset, walls) {
  // Seen from the wall, it is the piece that moves, the opposite way.
  const wanted = add(await slide(piece, scale(offset, -1), [wall], SKIN), offset);
  if (distance(wanted, piece.position) < SKIN / 100) {
    return piece.position;
  }
  const others = walls.filter((other) => other !== wall);
  const reached = await slide(piece, subtract(wanted, piece.position), others);
  return distance(reached, wanted) < SKIN / 2 ? reached : undefined;
}

/**
 * `goal` is one of the scene's walls, where the pointer has it.
 * @type {(scene: Scene, goal: Wall) => Promise<void>}
 */
export async function dragWall(scene, goal) {
  const wall = scene.walls.find(({ id }) => id === goal.id);
  if (!wall) {
    return;
  }
  const bodies = scene.pieces.filter(({ isSolid }) => isSolid);
  const whole = subtract(boundsOfShape(goal).min, boundsOfShape(wall).min);
  for (const share of SHARES) {
    const offset = scale(whole, share);
    const places = await Promise.all(bodies.map((body) => shove(body, wall, offset, scene.walls)));
    if (places.every((place) => place !== undefined)) {
      bodies.forEach((body, index) => (body.position = places[index]));
      const moved = share === 1 ? goal : shifted(wall, offset);
      scene.walls = scene.walls.map((each) => (each === wall ? moved : each));
      return;
    }
  }
}
