/** Puts a level into a scene, and finds room in it for what the scene moves about. */
/** @import { Level, Piece, Scene, Vector, Wall } from "./types.js" */
import { call } from "./daemon.js";
import { ARENA, extremesOf, transform } from "./shapes.js";
import { add, around, clamp, middleOf, polar, scale, sizeOf, subtract } from "./vector.js";

/**
 * Moves each piece to a place nearby where two crossed rays, `reach` long each way, meet no wall.
 * @type {(pieces: Piece[], walls: Wall[], reach: number) => Promise<void>}
 */
export async function findRoom(pieces, walls, reach) {
  const GOLDEN_ANGLE = 137.5;
  for (const piece of pieces) {
    const spots = Array.from({ length: 1000 }, (_, index) =>
      add(piece.position, polar(index * GOLDEN_ANGLE, Math.sqrt(index) * reach)),
    );
    const rays = spots.flatMap((spot) =>
      [45, 225, 135, 315].flatMap((angle) => add(spot, polar(angle, reach))),
    );
    const { fractions } = await call("/cast", JSON.stringify({ rays, channel: "motion", walls }));
    const isFree = (/** @type {Vector} */ _, /** @type {number} */ index) =>
      fractions[2 * index] < 0 && fractions[2 * index + 1] < 0;
    piece.position = spots.find(isFree) ?? piece.position;
  }
}

/**
 * Levels come in pixels, tiles or metres, so one is scaled to suit the scene's cars and rockets:
 * the more detail it has, the larger it is made. A large one is shown from its middle.
 * @type {(scene: Scene, level: Level) => Promise<void>}
 */
export async function furnish(scene, { walls, objects, bounds }) {
  const detail = Math.sqrt(walls.flatMap(extremesOf).length);
  const span = sizeOf(ARENA)[0] * clamp(detail / 28, 1, 4);
  const growth = span / (Math.max(...sizeOf(bounds)) || span);
  const move = (/** @type {Vector} */ point) =>
    add(middleOf(ARENA), scale(subtract(point, middleOf(bounds)), growth));
  const scaled = walls.map((wall) => transform(wall, move, growth));
  const spawn = objects.find((object) => /player|spawn|start/i.test(object.name + object.class));
  const start = move(spawn?.position ?? middleOf(bounds));
  const places = scene.pieces.map((piece) => ({
    position: piece === scene.player ? start : piece.position,
  }));
  await findRoom(places, scaled, 20);
  scene.pieces.forEach((piece, index) => (piece.position = places[index].position));
  scene.walls = scaled;
  const [width, height] = scale(sizeOf(bounds), growth / 2);
  scene.bounds = around(middleOf(ARENA), [Math.min(width, 480), Math.min(height, 300)]);
}
