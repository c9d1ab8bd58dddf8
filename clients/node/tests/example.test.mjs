// Plays the arena's server without a browser: its culling, its weapons, its guards and its ports.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import WebSocket from "ws";

import { HEALTH, MARGIN, RADIUS, SIGHT_RANGE, SPEED, TICK } from "../build/example/rules.mjs";
import { Host } from "../build/example/server/host.mjs";
import { Match } from "../build/example/server/match.mjs";
import { cleanUp } from "./clean-up.mjs";
import { Daemon, connect } from "./daemon.mjs";

const MAIN = fileURLToPath(new URL("../build/example/server/main.mjs", import.meta.url));
const TICKS = process.env.SIGHTLINE_SLOW ? 9000 : 500;

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const side = (a, b, p) => (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
const crosses = ([a, b], p, q) =>
  side(a, b, p) * side(a, b, q) <= 0 && side(p, q, a) * side(p, q, b) <= 0;
const corners = ([x, y], reach) =>
  [-reach, reach].flatMap((dx) => [-reach, reach].map((dy) => [x + dx, y + dy]));

function edgesOf({ shape }) {
  const square = shape.center && corners(shape.center, shape.radius);
  const ring = shape.points ?? [0, 1, 3, 2].map((index) => square[index]);
  return ring.map((point, index) => [point, ring.at(index - 1)]);
}

// Sight by geometry of its own. Each answer is true only where it is certain.
function sightOracle({ objects }) {
  const on = (...layers) => objects.filter(({ layer }) => layers.includes(layer));
  const anyEdges = on("Walls", "Doors").flatMap(edgesOf);
  const sureEdges = on("Walls").flatMap((wall) => (wall.shape.points ? edgesOf(wall) : []));
  return {
    sees: (eye, target) =>
      distance(eye, target) < SIGHT_RANGE && !anyEdges.some((edge) => crosses(edge, eye, target)),
    // If one edge crosses every line between the corners of two squares, it separates the squares.
    isHidden: (eye, target) =>
      distance(eye, target) > SIGHT_RANGE + 2 * MARGIN + RADIUS ||
      sureEdges.some((edge) =>
        corners(eye, MARGIN).every((p) =>
          corners(target, MARGIN + RADIUS).every((q) => crosses(edge, p, q)),
        ),
      ),
  };
}

async function startMatch(t, { guards = false } = {}) {
  const daemon = await Daemon.start(t);
  const match = await Match.start(connect(t, { unix: daemon.unix }));
  for (const guard of guards ? [] : [...match.fighters.values()]) {
    match.leave(guard);
  }
  return { daemon, match };
}

function playerAt(match, home) {
  return Object.assign(match.join("Player"), { home });
}

// Gives each [player, input] pair that input, for so many ticks. Returns the first one's snapshots.
async function play(match, ticks, ...controls) {
  const snapshots = [];
  for (let tick = 0; tick < ticks; tick++) {
    for (const [player, input] of controls) {
      player.queue({ number: tick, move: [0, 0], aim: 0, at: Infinity, ...input });
    }
    await match.step();
    snapshots.push(match.snapshotFor(controls[0][0]));
  }
  return snapshots;
}

test("in a long match nothing hidden is sent, and no visible enemy withheld", async (t) => {
  const { daemon, match } = await startMatch(t, { guards: true });
  const bots = Array.from({ length: 8 }, () => match.join("Bot"));
  const { sees, isHidden } = sightOracle(match.level.map);
  const counts = { hidden: 0, seen: 0, early: 0, shots: 0, tracers: 0 };
  const weapons = new Set();

  for (let tick = 0; tick < TICKS; tick++) {
    if (tick === TICKS / 2) {
      await daemon.restart();
    }
    await match.step();
    const { bodies, shots, effects, kills } = match.snapshotFor(bots[tick % 2]);
    kills.forEach(({ weapon }) => weapons.add(weapon));
    const { team } = bots[tick % 2];
    const present = [...match.fighters.values()].filter(
      ({ isAlive, name }) => isAlive || kills.some(({ victim }) => victim.name === name),
    );
    const eyes = present.filter((one) => one.team === team).map(({ position }) => position);
    const isSecret = (position) => eyes.every((eye) => isHidden(eye, position));

    for (const { id, position } of present.filter((one) => one.team !== team && one.isAlive)) {
      const isSent = bodies.some((body) => body.id === id);
      const situation = JSON.stringify({ tick, eyes, position });
      if (isSecret(position)) {
        assert.ok(!isSent, `leaked: ${situation}`);
        counts.hidden++;
      } else if (eyes.some((eye) => sees(eye, position))) {
        assert.ok(isSent, `withheld: ${situation}`);
        counts.seen++;
      } else {
        counts.early += isSent;
      }
    }
    const origins = effects.flatMap(({ from }) => (from ? [from] : []));
    assert.deepEqual([...shots.map(({ position }) => position), ...origins].filter(isSecret), []);
    counts.shots += shots.length;
    counts.tracers += origins.length;
  }
  const { score } = match.snapshotFor(bots[0]);
  t.diagnostic(JSON.stringify({ ...counts, ...score, weapons: [...weapons] }));
  assert.ok(Math.min(counts.hidden, counts.seen, counts.early, counts.shots) > 100);
  assert.ok(counts.tracers > 0 && score.red > 0 && score.blue > 0);
});

test("a shot hits where the shooter saw its target, if the lag is within bounds", async (t) => {
  async function isHit(lagTicks, admitsLag) {
    const { match } = await startMatch(t);
    const [red, blue] = [playerAt(match, [340, 400]), playerAt(match, [400, 400])];
    const { time } = (await play(match, 3, [red])).at(-1);
    await play(match, lagTicks, [blue, { move: [0, 1] }]);
    await play(match, 1, [red, { fire: "rifle", at: admitsLag ? time : Infinity }]);
    return blue.health < HEALTH;
  }
  assert.deepEqual(
    [await isHit(4, true), await isHit(4, false), await isHit(14, true)],
    [true, false, false],
  );
});

test("each weapon meets the level in its own way", async (t) => {
  const { match } = await startMatch(t);
  async function hurts(fire, from, aim, to) {
    const [red, blue] = [playerAt(match, from), playerAt(match, to)];
    await play(match, 1, [red, { fire, aim }]);
    await play(match, 40, [red]);
    [red, blue].forEach((player) => match.leave(player));
    return blue.health < HEALTH;
  }
  const overWater = [[300, 50], 90, [300, 240]];
  const overCover = [[470, 276], 0, [580, 276]];
  const offTheWall = [[640, 80], -45, [764, 80]];
  assert.ok(await hurts("rifle", ...overWater));
  assert.ok(!(await hurts("rifle", ...overCover)));
  assert.ok(await hurts("grenade", ...overCover));
  assert.ok(!(await hurts("rifle", ...offTheWall)));
  assert.ok(await hurts("ricochet", ...offTheWall));
  assert.ok(await hurts("rocket", [600, 60], 10, [900, 50]));
});

test("doors open, water stops, medkits heal, and players push each other", async (t) => {
  const { match } = await startMatch(t);
  const [red, blue] = [playerAt(match, [100, 448]), playerAt(match, [340, 448])];
  const isOpen = ({ doors }) => doors.find(({ id }) => id === "red gate").open;
  await play(match, 50, [red, { move: [1, 0] }]);
  assert.ok(red.position[0] > 320 && blue.position[0] > 350);
  match.leave(blue);
  const back = await play(match, 50, [red, { move: [-1, 0] }]);
  assert.deepEqual([back[0], back.at(-1)].map(isOpen), [true, false]);
  assert.ok(back.at(-1).doors.every(({ id }) => id === "red gate"));

  const swimmer = playerAt(match, [80, 110]);
  await play(match, 1, [swimmer]);
  swimmer.health = 50;
  await play(match, 20, [swimmer]);
  assert.equal(swimmer.health, 70);
  await play(match, 5, [swimmer, { move: [0, 1] }]);
  await play(match, 30, [swimmer, { move: [1, 0] }]);
  assert.ok(Math.abs(swimmer.position[0] - (152 - RADIUS)) < 1e-6);
});

test("a guard hears a shot round a corner, and comes to look", async (t) => {
  for (const fire of [undefined, "rifle"]) {
    const { match } = await startMatch(t, { guards: true });
    const red = playerAt(match, [520, 40]);
    await play(match, 1, [red, { fire, aim: 180 }]);
    await play(match, 120, [red]);
    assert.equal(red.health < HEALTH, fire !== undefined);
  }
});

test("bad messages, floods and stray paths do no harm", async (t) => {
  const { match } = await startMatch(t);
  const host = new Host(match);
  cleanUp(t, () => host.close());
  const port = await host.listen(0, "127.0.0.1");
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  const { you } = JSON.parse((await once(socket, "message"))[0]);
  const player = match.fighters.get(you);

  const input = { number: 1, move: [0, 1], aim: 1e300, at: -1e300, fire: "rifle" };
  const faults = [{ move: [0, 9] }, { move: "ab" }, { fire: "toString" }, { aim: null }];
  const bad = faults.map((fault) => JSON.stringify({ ...input, move: [1, 0], ...fault }));
  ["{", "null", ...bad, ...Array(99).fill(JSON.stringify(input))].forEach((text) =>
    socket.send(text),
  );
  socket.ping();
  await once(socket, "pong");
  const [x, y] = player.position;
  for (let tick = 0; tick < 5; tick++) {
    await match.step();
  }
  assert.deepEqual(player.position, [x, y + 5 * SPEED * TICK]);

  for (const [path, status] of [
    ["/?a=b", 200],
    ["/../package.json", 404],
    ["/server/main.mjs", 404],
  ]) {
    const [reply] = await once(get({ host: "127.0.0.1", port, path }), "response");
    assert.equal(reply.resume().statusCode, status);
  }
});

test("the arena runs from its command line, and leaves no world behind", async (t) => {
  const { url } = await Daemon.start(t);
  const run = (...flags) =>
    promisify(execFile)(process.execPath, [MAIN, "--url", url, "--port", "0", ...flags]);
  assert.match((await run("--seconds", "0.3")).stdout, /^Play at http:\/\/127.0.0.1:\d+\n$/);
  assert.deepEqual(await connect(t, url).listWorlds(), []);
  await assert.rejects(run("--bots", "many"), /--bots must be a number from 0 to 64, not "many"/);
});
