// Plays one match of walkers and ricocheting bullets in several ways, and prints a result for each.
// It reads the match as JSON. A bullet that hits a walker is fired again in the next tick.
import { readFileSync } from "node:fs";

import { Client } from "../../../clients/node/dist/index.js";
import { RAPIER, addCastBullets, addWalkers, vector } from "./rapier.mjs";
import { bestRounds, secondsPerTick } from "./rounds.mjs";

const match = JSON.parse(readFileSync(0, "utf8"));
const { dt, skin, walkerRadius, bulletRadius, walkers, bullets, segments } = match;

const TICKS_BEFORE_TURNING = 60;
const CLEARANCE = 1e-3;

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
  const crowd = addWalkers(
    world,
    walkers.map(({ position }) => position),
    { radius: walkerRadius, skin, groups: WALKER, stoppedBy: WALLS_ONLY },
  );
  const walk = (number) => crowd.walk((index) => stepAt(number, walkers[index].step));
  return { world, crowd, walk };
}

// Bullets are rigid bodies with continuous collision detection, and the solver bounces them.
function rapierBodies(asPolyline) {
  const { ActiveEvents, ColliderDesc, EventQueue, RigidBodyDesc } = RAPIER;
  const { world, crowd, walk } = rapierWorld(asPolyline);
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
        if (started && (crowd.handles.has(first) || crowd.handles.has(second))) {
          const index = indices.get(first) ?? indices.get(second);
          launch(bodies[index], bullets[index]);
        }
      });
    },
    positions: () => bodies.map((body) => [body.translation().x, body.translation().y]),
  };
}

function rapierCasts(asPolyline) {
  const { world, crowd, walk } = rapierWorld(asPolyline);
  const shots = addCastBullets(world, bullets, crowd, {
    radius: bulletRadius,
    clearance: CLEARANCE,
  });
  return {
    tick(number) {
      walk(number);
      world.step();
      shots.fly(dt);
    },
    positions: () => shots.places.map(({ x, y }) => [x, y]),
  };
}

const client = new Client({ url: match.url, timeoutMs: 120_000, busyPollMs: match.busyPollMs });
const players = { sightline: await sightline(client) };
await RAPIER.init();
for (const name of match.peers) {
  const [way, walls] = name.split(" and ");
  players[name] = { casts: rapierCasts, bodies: rapierBodies }[way](walls === "a polyline");
}
const results = {};
for (const [name, player] of Object.entries(players)) {
  await secondsPerTick(player, 0, match.comparedTicks);
  results[name] = { positions: await player.positions() };
}
const { comparedTicks: firstTick, rounds, ticksPerRound } = match;
const seconds = await bestRounds(Object.values(players), { firstTick, rounds, ticksPerRound });
Object.values(results).forEach((result, index) => (result.seconds = seconds[index]));
client.close();
console.log(JSON.stringify(results));
