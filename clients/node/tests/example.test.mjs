// Tests the example shooter: what it tells each player, how it judges shots, and its command line.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { connect as connectTo } from "node:net";
import test from "node:test";
import { setImmediate as breathe } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { HEALTH, MARGIN, RADIUS, SIGHT_RANGE, WALLS } from "../build/example/arena.js";
import { startBot } from "../build/example/bot.js";
import { Match } from "../build/example/match.js";
import { onLine } from "../build/example/protocol.js";
import { GameServer } from "../build/example/server.js";
import { Daemon, connect } from "./daemon.mjs";

const EDGES = WALLS.flatMap((points) => points.slice(1).map((end, index) => [points[index], end]));
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const side = (a, b, p) => (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
const crosses = ([a, b], p, q) =>
  side(a, b, p) * side(a, b, q) <= 0 && side(p, q, a) * side(p, q, b) <= 0;
const corners = ([x, y], reach) =>
  [-reach, reach].flatMap((dx) => [
    [x + dx, y - reach],
    [x + dx, y + reach],
  ]);

const sees = (eye, target) =>
  distance(eye, target) <= SIGHT_RANGE && !EDGES.some((edge) => crosses(edge, eye, target));

// If one wall crosses every line between the corners of two squares, it separates the squares.
const isHidden = (eye, target) =>
  distance(eye, target) > SIGHT_RANGE + 2 * MARGIN + RADIUS ||
  EDGES.some((edge) =>
    corners(eye, MARGIN).every((p) =>
      corners(target, MARGIN + RADIUS).every((q) => crosses(edge, p, q)),
    ),
  );

test("no hidden enemy's position is sent, and no visible one's withheld", async (t) => {
  const daemon = await Daemon.start(t);
  const match = await Match.start(connect(t, { unix: daemon.unix }));
  const server = new GameServer(match);
  t.after(() => server.close());
  const port = await server.listen(0);
  const byTime = new Map();
  const record = (line) => {
    const snapshot = JSON.parse(line);
    byTime.set(snapshot.time, [...(byTime.get(snapshot.time) ?? []), snapshot]);
  };
  for (let count = 0; count < 4; count++) {
    onLine(startBot(port), record);
  }
  const vandal = connectTo(port, "127.0.0.1");
  onLine(vandal, (line) => {
    record(line);
    vandal.write(
      '{"move":[1e999,0]}\nnull\n{\n{"move":[0,0],"shot":{"direction":1e300,"at":-1e300}}\n',
    );
  });

  for (let tick = 0; tick < 1500; tick++) {
    if (tick === 700) {
      await daemon.restart();
    }
    await server.step();
    await breathe();
  }

  const counts = { hidden: 0, seen: 0, early: 0 };
  for (const snapshots of byTime.values()) {
    const everyone = snapshots.map(({ you, players }) => players.find(({ id }) => id === you));
    for (const { you, players, ...rest } of everyone.length === 5 ? snapshots : []) {
      assert.deepEqual(Object.keys(rest), ["time", "score"]);
      const { team } = everyone.find(({ id }) => id === you);
      const eyes = everyone
        .filter((player) => player.team === team)
        .map(({ position }) => position);
      for (const enemy of everyone.filter((player) => player.team !== team)) {
        const isSent = players.some(({ id }) => id === enemy.id);
        const situation = JSON.stringify({ eyes, enemy });
        if (eyes.every((eye) => isHidden(eye, enemy.position))) {
          assert.ok(!isSent, `leaked: ${situation}`);
          counts.hidden++;
        } else if (eyes.some((eye) => sees(eye, enemy.position))) {
          assert.ok(isSent, `withheld: ${situation}`);
          counts.seen++;
        } else {
          counts.early += isSent;
        }
      }
    }
  }
  t.diagnostic(JSON.stringify({ ...counts, ...match.score }));
  assert.ok(Math.min(...Object.values(counts)) > 100);
  assert.ok(match.score.red > 0 && match.score.blue > 0);
});

test("a shot hits where the shooter saw its target, if the lag is within bounds", async (t) => {
  const { unix } = await Daemon.start(t);
  async function healthAfterShot(lagTicks, admitsLag) {
    const match = await Match.start(connect(t, { unix }));
    const [red, blue] = [match.join(), match.join()];
    const stateOf = (id) => match.snapshotFor(id).players.find((player) => player.id === id);
    async function walk(ticks, redMove, blueMove) {
      for (let tick = 0; tick < ticks; tick++) {
        match.control(red, { move: redMove });
        match.control(blue, { move: blueMove });
        await match.step();
      }
    }
    await match.step();
    await walk(45, [0, 1], [0, -1]);
    await walk(45, [1, 0], [-1, 0]);

    const seenAt = match.snapshotFor(red).time;
    await walk(lagTicks, [0, 0], [0, 1]);
    match.control(red, {
      move: [0, 0],
      shot: { direction: 0, at: admitsLag ? seenAt : match.snapshotFor(red).time },
    });
    await match.step();
    return stateOf(blue).health;
  }
  assert.equal(await healthAfterShot(4, true), HEALTH - 1);
  assert.equal(await healthAfterShot(4, false), HEALTH);
  assert.equal(await healthAfterShot(12, true), HEALTH);
});

test("the example runs from its command line, and leaves no world behind", async (t) => {
  const { url } = await Daemon.start(t);
  const main = fileURLToPath(new URL("../build/example/main.js", import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [
    main,
    "--url",
    url,
    "--seconds",
    "0.3",
  ]);
  assert.match(stdout, /^Players join at 127.0.0.1:\d+\n0.0 s: red 0, blue 0\n$/);
  assert.deepEqual(await connect(t, url).listWorlds(), []);
});
