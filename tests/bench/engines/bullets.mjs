// Plays one match of walkers and ricocheting bullets in several ways, and prints a result for each.
// It reads the match as JSON. A bullet that hits a walker is fired again in the next tick.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import { Client } from "../../../clients/node/dist/index.js";

const RAPIER = createRequire(new URL("../../tools/", import.meta.url))("@dimforge/rapier2d-compat");
const match = JSON.parse(readFileSync(0, "utf8"));
const { dt, skin, walkerRadius, bulletRadius, walkers, bullets, segments } = match;

const TICKS_BEFORE_TURNING = 60;
const MAX_BOUNCES_PER_TICK = 16;
// A bullet that Rapier has bounced restarts this far from the wall, or it would meet it again.
const CLEARANCE = 1e-3;

const vector = ([x, y]) => ({ x, y });

function stepAt(tick, [x, y]) {
  return Math.floor(tick / TICKS_BEFORE_TURNING) % 2 ? [-x, -y] : [x, y];
}

// A way to play returns `tick`, which plays one, and `positions`, which says where the bullets are.
async function sightline(client) {
  const launch = (id) => ({
    id,
    position: bullets[id].position,
    velocity: bullets[id].velocity,
    radius: bulletRadius,
    projectile: { bounces: 1e9 },
  });
  const entities = walkers.map(({ position }, index) => ({
    id: bullets.length + index,
    position,
    radius: walkerRadius,
  }));
  entities.push(...bullets.map((_, id) => launch(id)));
  await client.putMap("city", { walls: segments });
  const world = await client.createWorld("match", { map: "city", entities });
  let ended = [];
  return {
    async tick(number) {
      const slide = walkers.map(({ step }, index) => ({
        id: bullets.length + index,
        by: stepAt(number, step),
        skin,
      }));
      const reply = await world.tick({ time: (number + 1) * dt, upsert: ended.map(launch), slide });
      ended = reply.projectiles.filter((event) => event.ended).map(({ id }) => id);
    },
    async positions() {
      const flying = (await client.getWorld("match")).entities;
      const byId = new Map(flying.map(({ id, position }) => [id, position]));
      return bullets.map(({ position }, id) => byId.get(id) ?? position);
    },
  };
}

// The upper half of a collider's groups says what it is, and the lower half what it meets.
const WALL = 0x0001_0006;
const WALKER = 0x0002_0005;
const BULLET = 0x0004_0003;
const WALLS_ONLY = 0x0002_0001;

function rapierWorld(asPolyline) {
  const { ColliderDesc, World } = RAPIER;
  const world = new World({ x: 0, y: 0 });
  world.timestep = dt;
  const points = Float32Array.from(segments.flat(2));
  const walls = asPolyline
    ? [ColliderDesc.polyline(points, Uint32Array.from(segments.flat().keys()))]
    : segments.map((ends) => ColliderDesc.segment(...ends.map(vector)));
  for (const wall of walls) {
    world.createCollider(wall.setCollisionGroups(WALL).setRestitution(1).setFriction(0));
  }
  const bodies = walkers.map(({ position }) =>
    world.createCollider(
      ColliderDesc.ball(walkerRadius)
        .setTranslation(...position)
        .setCollisionGroups(WALKER),
    ),
  );
  world.step();
  const controller = world.createCharacterController(skin);
  // Seen from above, nothing is a floor or a slope.
  controller.disableSnapToGround();
  controller.setMaxSlopeClimbAngle(Math.PI);
  controller.setMinSlopeSlideAngle(0);
  function walk(number) {
    bodies.forEach((body, index) => {
      const by = vector(stepAt(number, walkers[index].step));
      controller.computeColliderMovement(body, by, undefined, WALLS_ONLY);
      const [from, moved] = [body.translation(), controller.computedMovement()];
      body.setTranslation({ x: from.x + moved.x, y: from.y + moved.y });
    });
  }
  return { world, walk, walkerHandles: new Set(bodies.map(({ handle }) => handle)) };
}

// Bullets are rigid bodies with continuous collision detection, and the solver bounces them.
function rapierBodies(asPolyline) {
  const { ActiveEvents, ColliderDesc, EventQueue, RigidBodyDesc } = RAPIER;
  const { world, walk, walkerHandles } = rapierWorld(asPolyline);
  world.numSolverIterations = 1;
  const launch = (body, { position, velocity }) => {
    body.setTranslation(vector(position), false);
    body.setLinvel(vector(velocity), true);
  };
  const indices = new Map();
  const bodies = bullets.map((bullet, index) => {
    const body = world.createRigidBody(RigidBodyDesc.dynamic().setCcdEnabled(true).lockRotations());
    const ball = ColliderDesc.ball(bulletRadius).setCollisionGroups(BULLET);
    ball.setRestitution(1).setFriction(0).setActiveEvents(ActiveEvents.COLLISION_EVENTS);
    indices.set(world.createCollider(ball, body).handle, index);
    launch(body, bullet);
    return body;
  });
  const events = new EventQueue(true);
  return {
    tick(number) {
      walk(number);
      world.step(events);
      events.drainCollisionEvents((first, second, started) => {
        if (started && (walkerHandles.has(first) || walkerHandles.has(second))) {
          const index = indices.get(first) ?? indices.get(second);
          launch(bodies[index], bullets[index]);
        }
      });
    },
    positions: () => bodies.map((body) => [body.translation().x, body.translation().y]),
  };
}

// Bullets are the game's own objects, which it casts and bounces itself.
function rapierCasts(asPolyline) {
  const { world, walk, walkerHandles } = rapierWorld(asPolyline);
  const launch = ({ position, velocity }) => new RAPIER.Ray(vector(position), vector(velocity));
  const flying = bullets.map(launch);
  const ball = new RAPIER.Ball(bulletRadius);
  const cast = (ray, time) =>
    bulletRadius > 0
      ? world.castShape(ray.origin, 0, ray.dir, ball, 0, time, false)
      : world.castRayAndGetNormal(ray, time, true);

  // Returns whether the bullet has hit a walker.
  function fly(ray) {
    const { origin, dir } = ray;
    for (let left = dt, bounces = 0; bounces < MAX_BOUNCES_PER_TICK; bounces++) {
      const hit = cast(ray, left);
      const time = hit ? (hit.time_of_impact ?? hit.timeOfImpact) : left;
      origin.x += dir.x * time;
      origin.y += dir.y * time;
      if (!hit || walkerHandles.has(hit.collider.handle)) {
        return Boolean(hit);
      }
      const { x, y } = hit.normal ?? hit.normal1;
      const into = Math.min(dir.x * x + dir.y * y, 0);
      dir.x -= 2 * into * x;
      dir.y -= 2 * into * y;
      origin.x += CLEARANCE * x;
      origin.y += CLEARANCE * y;
      left -= time;
    }
    return false;
  }
  return {
    tick(number) {
      walk(number);
      world.step();
      for (let index = 0; index < flying.length; index++) {
        if (fly(flying[index])) {
          flying[index] = launch(bullets[index]);
        }
      }
    },
    positions: () => flying.map(({ origin }) => [origin.x, origin.y]),
  };
}

async function secondsPerTick(player, first, count) {
  const started = performance.now();
  for (let number = first; number < first + count; number++) {
    await player.tick(number);
  }
  return (performance.now() - started) / 1000 / count;
}

const client = new Client({ url: match.url, timeoutMs: 120_000 });
const players = { sightline: await sightline(client) };
await RAPIER.init();
for (const name of match.peers) {
  const [way, walls] = name.split(" and ");
  players[name] = { casts: rapierCasts, bodies: rapierBodies }[way](walls === "a polyline");
}
const results = {};
for (const [name, player] of Object.entries(players)) {
  await secondsPerTick(player, 0, match.comparedTicks);
  results[name] = { positions: await player.positions(), seconds: Infinity };
}
for (let round = 0; round < match.rounds; round++) {
  const first = match.comparedTicks + round * match.ticksPerRound;
  for (const [name, player] of Object.entries(players)) {
    const seconds = await secondsPerTick(player, first, match.ticksPerRound);
    results[name].seconds = Math.min(results[name].seconds, seconds);
  }
}
client.close();
console.log(JSON.stringify(results));
