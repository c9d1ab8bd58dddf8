// Walkers and ricocheting bullets in Rapier, for the matches that are played beside it.
import { createRequire } from "node:module";

const require = createRequire(new URL("../../tools/", import.meta.url));
export const RAPIER = require("@dimforge/rapier2d-compat");

const MAX_BOUNCES_PER_TICK = 16;

export const vector = ([x, y]) => ({ x, y });

// Discs that slide along walls. `groups` are their own collision groups, and `stoppedBy` those of
// their moves. `walk` takes a function from each one's index to its step.
export function addWalkers(world, positions, { radius, skin, groups, stoppedBy }) {
  const colliders = positions.map((position) => {
    const ball = RAPIER.ColliderDesc.ball(radius).setTranslation(...position);
    return world.createCollider(ball.setCollisionGroups(groups));
  });
  world.step();
  const controller = world.createCharacterController(skin);
  // Seen from above, nothing is a floor or a slope.
  controller.disableSnapToGround();
  controller.setMaxSlopeClimbAngle(Math.PI);
  controller.setMinSlopeSlideAngle(0);
  const places = positions.map(vector);
  return {
    places,
    handles: new Set(colliders.map(({ handle }) => handle)),
    walk(stepOf) {
      colliders.forEach((collider, index) => {
        controller.computeColliderMovement(collider, vector(stepOf(index)), undefined, stoppedBy);
        const [from, moved] = [collider.translation(), controller.computedMovement()];
        places[index].x = from.x + moved.x;
        places[index].y = from.y + moved.y;
        collider.setTranslation(places[index]);
      });
    },
  };
}

// Bullets that are the game's own objects, which it casts and bounces itself. One that hits a walker
// starts again. One that bounces restarts `clearance` from the wall, or it would meet it again.
export function addCastBullets(world, bullets, walkers, { radius, clearance, stoppedBy }) {
  const rays = bullets.map(
    ({ position, velocity }) => new RAPIER.Ray(vector(position), vector(velocity)),
  );
  const ball = new RAPIER.Ball(radius);
  const cast = (ray, time) =>
    radius > 0
      ? world.castShape(ray.origin, 0, ray.dir, ball, 0, time, false, undefined, stoppedBy)
      : world.castRayAndGetNormal(ray, time, true, undefined, stoppedBy);

  // Returns whether the bullet has hit a walker.
  function flyOne(ray, dt) {
    const { origin, dir } = ray;
    for (let left = dt, bounces = 0; bounces < MAX_BOUNCES_PER_TICK; bounces++) {
      const hit = cast(ray, left);
      const time = hit ? (hit.time_of_impact ?? hit.timeOfImpact) : left;
      origin.x += dir.x * time;
      origin.y += dir.y * time;
      if (!hit || walkers.handles.has(hit.collider.handle)) {
        return Boolean(hit);
      }
      const { x, y } = hit.normal ?? hit.normal1;
      const into = Math.min(dir.x * x + dir.y * y, 0);
      dir.x -= 2 * into * x;
      dir.y -= 2 * into * y;
      origin.x += clearance * x;
      origin.y += clearance * y;
      left -= time;
    }
    return false;
  }
  return {
    places: rays.map(({ origin }) => origin),
    fly(dt) {
      for (let index = 0; index < rays.length; index++) {
        const ray = rays[index];
        if (flyOne(ray, dt)) {
          [ray.origin.x, ray.origin.y] = bullets[index].position;
          [ray.dir.x, ray.dir.y] = bullets[index].velocity;
        }
      }
    },
  };
}
