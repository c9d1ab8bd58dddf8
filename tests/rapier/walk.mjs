// Walks Rapier's character controller along each course on standard input, and prints where it is
// after each move. Walls are convex polygons, and the body is a disc or a square of width 1.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const requireTool = createRequire(new URL("../tools/", import.meta.url));
const RAPIER = requireTool("@dimforge/rapier2d-compat");

const RADIANS_PER_DEGREE = Math.PI / 180;

function walk(course) {
  const world = new RAPIER.World({ x: 0, y: 0 });
  for (const { points } of course.walls) {
    world.createCollider(RAPIER.ColliderDesc.convexHull(new Float32Array(points.flat())));
  }
  const shape = course.radius
    ? RAPIER.ColliderDesc.ball(0.5)
    : RAPIER.ColliderDesc.cuboid(0.5, 0.5);
  const body = world.createCollider(shape.setTranslation(...course.position));

  const controller = world.createCharacterController(course.skin);
  controller.setUp({ x: course.up[0], y: course.up[1] });
  controller.setMaxSlopeClimbAngle(course.max_slope * RADIANS_PER_DEGREE);
  controller.setMinSlopeSlideAngle(course.max_slope * RADIANS_PER_DEGREE);
  if (course.step) {
    controller.enableAutostep(course.step, 0.1, false);
  }
  if (course.snap) {
    controller.enableSnapToGround(course.snap);
  }

  const replies = course.moves.map(([x, y]) => {
    world.step(); // brings its index up to date
    controller.computeColliderMovement(body, { x, y });
    const from = body.translation();
    const moved = controller.computedMovement();
    const position = [from.x + moved.x, from.y + moved.y];
    body.setTranslation({ x: position[0], y: position[1] });
    return { position, grounded: controller.computedGrounded() };
  });
  world.free();
  return replies;
}

await RAPIER.init();
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(walk(JSON.parse(line))));
}
