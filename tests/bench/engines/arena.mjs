// Times the arena's tick beside Rapier, and prints the results as JSON.
// Usage: node arena.mjs URL ROUNDS tick|cull-bullets|bots [alone]
import * as rules from "../../../clients/node/build/example/rules.mjs";
import { Fighter } from "../../../clients/node/build/example/server/fighter.mjs";
import { loadLevel } from "../../../clients/node/build/example/server/level.mjs";
import { Match } from "../../../clients/node/build/example/server/match.mjs";
import { Client } from "../../../clients/node/dist/index.js";
import { RAPIER, addCastBullets, addWalkers, vector } from "./rapier.mjs";
import { bestRounds, secondsPerTick } from "./rounds.mjs";

const { RADIUS, SIGHT_RANGE, TICK } = rules;
const GUN = rules.WEAPONS.ricochet.launch;
const [url, rounds, mode, alone] = process.argv.slice(2);

const TEAMS = [...Array(4).fill("red"), ...Array(4).fill("blue"), ...Array(3).fill("guards")];
const BULLET_COUNT = 200;
const COMPARED_TICKS = 10;
// Node takes a few thousand calls to compile a function fully, and a tick calls ours only once.
const TICKS_PER_ROUND = 600;
const TICKS_BEFORE_TURNING = 20;
const GOLDEN_ANGLE = 2.399963229728653;

const heading = (turn, length) => [length * Math.cos(turn), length * Math.sin(turn)];

function stepAt(tick, mover) {
  const leg = Math.floor(tick / TICKS_BEFORE_TURNING);
  return rules.stepOf(heading(GOLDEN_ANGLE * (mover + TEAMS.length * leg), 1));
}

// Places spread evenly over the level, clear of its walls.
async function freePlaces(client, count) {
  const spread = (index) => [1600 * ((index * 0.7548777) % 1), 896 * ((index * 0.5698403) % 1)];
  const points = Array.from({ length: 4 * count }, (_, index) => spread(index));
  const requests = points.map((point) => ({ point, of: "walls" }));
  const replies = await client.map("arena").batch("nearest", requests);
  return points.filter((_, index) => replies[index].nearest[0].distance > RADIUS).slice(0, count);
}

// The game's own entities and tick, with scripted steps. A bullet that hits is fired again.
async function sightline(client, level, { movers, bullets }) {
  const launch = (id) => ({
    id,
    ...bullets[id],
    radius: GUN.radius,
    layers: ["shot"],
    projectile: { bounces: 1e9, layers: ["body"] },
  });
  const ids = movers.map((_, index) => BULLET_COUNT + index);
  const bodies = ids.map((id, index) => new Fighter(id, "", TEAMS[index], movers[index]).spawn());
  for (const { cull, watch } of bodies.filter(({ cull }) => cull && mode === "cull-bullets")) {
    cull.layers = ["body", "shot"];
    watch.layers = watch.layers.filter((layer) => layer !== "shot");
  }
  const entities = [...level.sensors, ...bodies, ...bullets.map((_, id) => launch(id))];
  const setup = { map: "arena", entities, history: rules.MAX_REWIND };
  const world = await client.createWorld("match", setup);
  let ended = [];
  let reply;
  return {
    async tick(number) {
      reply = await world.tickPacked({
        time: (number + 1) * TICK,
        upsert: ended.map(launch),
        upsert_walls: level.doors.map(({ id }) => ({ id, open: false })),
        place: { ids, facings: ids.map((id) => id + number) },
        slide: ids.map((id, index) => ({ id, by: stepAt(number, index) })),
        separate: { layers: ["body"] },
        locate: { layers: ["shot"] },
      });
      ended = reply.projectiles.filter((event) => event.ended).map(({ id }) => id);
    },
    // Bullets come first, so an index here is an id. One that has just hit has no place.
    places() {
      const { located, slid, separated } = reply;
      const places = [];
      located.ids.forEach((id, i) => (places[id] = located.positions.slice(2 * i, 2 * i + 2)));
      [...slid, ...separated].forEach(({ id, position }) => (places[id] = position));
      return places;
    },
    sent: (viewer) =>
      new Set(
        [...world.relevant.ofEntity(viewer), ...world.sight.ofEntity(viewer)].filter(
          Number.isInteger,
        ),
      ),
  };
}

// A collider's groups say which of these it stops, and a query's which one it is.
const CHANNELS = { sight: 1, motion: 2, shots: 4 };
const asking = (channel) => 0xffff_0000 + CHANNELS[channel];
const stopping = (channels) => channels.reduce((sum, name) => sum + (CHANNELS[name] << 16), 0xffff);

function rapierWall({ points, center, radius, blocks = Object.keys(CHANNELS) }) {
  const wall = points
    ? RAPIER.ColliderDesc.polyline(Float32Array.from([...points, points[0]].flat()))
    : RAPIER.ColliderDesc.ball(radius).setTranslation(...center);
  return wall.setCollisionGroups(stopping(blocks));
}

// It has no sensors, history or pushing, and sends a target only once its centre is in view.
function rapier(level, { movers, bullets }) {
  const world = new RAPIER.World({ x: 0, y: 0 });
  level.map.walls.forEach((wall) => world.createCollider(rapierWall(wall)));
  const crowd = addWalkers(world, movers, {
    radius: RADIUS,
    skin: 0.01,
    groups: stopping(["shots"]),
    stoppedBy: asking("motion"),
  });
  const shots = addCastBullets(world, bullets, crowd, {
    radius: GUN.radius,
    clearance: 0.01,
    stoppedBy: asking("shots"),
  });
  const places = [...shots.places, ...crowd.places];
  const ray = new RAPIER.Ray({ x: 0, y: 0 }, { x: 0, y: 0 });
  const sight = asking("sight");

  function seenBy(viewer, where) {
    const team = TEAMS[viewer - BULLET_COUNT];
    const seen = [];
    ray.origin = where[viewer];
    where.forEach(({ x, y }, id) => {
      const dx = (ray.dir.x = x - ray.origin.x);
      const dy = (ray.dir.y = y - ray.origin.y);
      const isTarget = id < BULLET_COUNT || TEAMS[id - BULLET_COUNT] !== team;
      if (isTarget && dx * dx + dy * dy < SIGHT_RANGE ** 2) {
        if (!world.castRay(ray, 1, true, undefined, sight)) {
          seen.push(id);
        }
      }
    });
    return seen;
  }

  return {
    tick(number) {
      crowd.walk((index) => stepAt(number, index));
      world.step();
      shots.fly(TICK);
      VIEWERS.forEach((viewer) => seenBy(viewer, places));
    },
    places,
    seenBy,
  };
}

const VIEWERS = TEAMS.flatMap((team, index) => (team === "guards" ? [] : [BULLET_COUNT + index]));

// Rapier looks from Sightline's places, so that both answer the same question.
function compare(ours, theirs) {
  const places = ours.places().map(vector);
  const isElsewhere = ({ x, y }, id) =>
    Math.hypot(x - theirs.places[id].x, y - theirs.places[id].y) > 1;
  const seen = VIEWERS.flatMap((viewer) =>
    theirs.seenBy(viewer, places).map((id) => ours.sent(viewer).has(id)),
  );
  return {
    elsewhere: places.filter(isElsewhere).length / places.length,
    seen: seen.length,
    withheld: seen.filter((isSent) => !isSent).length,
    sent: VIEWERS.reduce((sum, viewer) => sum + ours.sent(viewer).size, 0),
  };
}

async function race(client) {
  const level = await loadLevel(client);
  const places = await freePlaces(client, TEAMS.length + BULLET_COUNT);
  const movers = places.splice(0, TEAMS.length);
  const bullets = places.map((position, id) => ({ position, velocity: heading(id, GUN.speed) }));
  const players = [await sightline(client, level, { movers, bullets })];
  if (!alone) {
    await RAPIER.init();
    players.push(rapier(level, { movers, bullets }));
  }
  for (const player of players) {
    await secondsPerTick(player, 0, COMPARED_TICKS);
  }
  const comparison = alone ? {} : compare(...players);
  const timing = { firstTick: COMPARED_TICKS, rounds, ticksPerRound: TICKS_PER_ROUND };
  const seconds = await bestRounds(players, timing);
  return { seconds, ...comparison };
}

// The whole game, with its paths and hearing. Every round plays the same match.
async function botMatch(client) {
  let best = Infinity;
  for (let round = 0; round < Math.ceil(rounds / 3); round++) {
    const match = await Match.start(client);
    VIEWERS.forEach(() => match.join("Bot"));
    best = Math.min(best, await secondsPerTick({ tick: () => match.step() }, 0, 900));
    await match.end();
  }
  return { seconds: [best] };
}

const client = new Client({ url, timeoutMs: 120_000 });
console.log(JSON.stringify(await (mode === "bots" ? botMatch(client) : race(client))));
client.close();
