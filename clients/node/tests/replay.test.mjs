// Tests the snapshots and recorded ticks from which the Node client rebuilds a world.
import assert from "node:assert/strict";
import test from "node:test";

import { Journal } from "../dist/journal.js";
import { WrittenTick } from "../dist/written-tick.js";
import { Daemon, Relay, busyFor, connect } from "./daemon.mjs";

const FENCE = { id: "fence", type: "segment", a: [5, -9], b: [5, 9] };
// prettier-ignore
const SQUARE = [[0, 0], [9, 0], [9, 9], [0, 9]];
// prettier-ignore
const HOLE = [[3, 3], [6, 3], [6, 6], [3, 6]];
const RUNNER = { id: "runner", position: [0, 0], radius: 0.25 };
const STEP = { slide: [{ id: "runner", by: [1, 0] }] };

// A world with no clock takes a snapshot this often.
const INTERVAL = 128;

async function repeatTick(world, count, tick) {
  for (let done = 0; done < count; done++) {
    await world.tick(tick);
  }
}

test("a rebuild stays short when the two ends of a wall move in turn", async (t) => {
  const relay = await Relay.start(t, await Daemon.start(t));
  const client = connect(t, relay.url);
  const world = await client.createWorld("match", { walls: [FENCE] });
  for (let number = 0; number < 4 * INTERVAL; number++) {
    await world.tick({ upsert_walls: [{ id: "fence", ["ab"[number % 2]]: [number, 1] }] });
  }
  const { walls } = await client.getWorld("match");
  await relay.daemon.restart();
  relay.seen.length = 0;
  await world.tick();
  assert.ok(relay.seen.length < 2 * INTERVAL + 10, `${relay.seen.length} requests`);
  assert.deepEqual((await client.getWorld("match")).walls, walls);
});

for (const laterTicks of [1, 2 * INTERVAL]) {
  test(`a polygon that lost its hole ${laterTicks} ticks ago is rebuilt without it`, async (t) => {
    const daemon = await Daemon.start(t);
    const world = await connect(t, { unix: daemon.unix }).createWorld("match");
    const shapes = [{ type: "polygon", holes: [HOLE] }, { type: "polyline" }, { type: "polygon" }];
    for (const shape of shapes) {
      await world.tick({ upsert_walls: [{ id: "keep", points: SQUARE, ...shape }] });
    }
    await repeatTick(world, laterTicks);
    const inTheHole = { shape: { type: "circle", center: [4.5, 4.5], radius: 1 } };
    assert.deepEqual((await world.overlap(inTheHole)).walls, ["keep"]);
    await daemon.restart();
    assert.deepEqual((await world.overlap(inTheHole)).walls, ["keep"]);
  });
}

test("what the daemon moves crosses each sensor exactly once", async (t) => {
  const daemon = await Daemon.start(t);
  // The runner stops inside each even gate for a tick, and passes right through each odd one.
  const ids = Array.from({ length: INTERVAL }, (_, index) => 1 + 3 * index);
  const gates = ids.map((x) => ({
    id: x,
    position: [x - (x % 2) / 2, 0],
    radius: 0.1,
    sensor: true,
  }));
  let rebuilds = 0;
  const world = await connect(t, { unix: daemon.unix }).createWorld(
    "match",
    { entities: [RUNNER, ...gates] },
    { onRebuild: () => rebuilds++ },
  );
  const crashes = [5, INTERVAL, INTERVAL + 1, INTERVAL + 2, INTERVAL + 3, 2 * INTERVAL + 40];
  const rows = [];
  for (let x = 1; x <= 3 * INTERVAL; x++) {
    if (crashes.includes(x)) {
      await daemon.restart();
    }
    const { slid, sensors } = await world.tick(STEP);
    assert.deepEqual(slid[0].position, [x, 0]);
    rows.push(...sensors);
  }
  for (const list of ["entered", "left"]) {
    const crossed = rows.filter((row) => row[list].length > 0).map(({ entity }) => entity);
    assert.deepEqual(crossed, ids);
  }
  assert.equal(rebuilds, crashes.length);
});

test("ticks and a rebuild go on while a snapshot hangs", async (t) => {
  const relay = await Relay.start(t, await Daemon.start(t));
  const client = connect(t, { url: relay.url, timeoutMs: 0 });
  const world = await client.createWorld("match", { entities: [RUNNER] });
  relay.getFault = () => (relay.getFault = undefined);
  await repeatTick(world, 2 * INTERVAL + 1, STEP);
  assert.equal(relay.seen.filter(({ method }) => method === "GET").length, 1);
  await relay.daemon.restart();
  assert.deepEqual((await world.tick(STEP)).slid[0].position, [2 * INTERVAL + 2, 0]);
});

test("a world is rebuilt from its first document if every snapshot has failed", async (t) => {
  const relay = await Relay.start(t, await Daemon.start(t));
  const world = await connect(t, relay.url).createWorld("match", { entities: [RUNNER] });
  relay.getFault = busyFor(0);
  await repeatTick(world, INTERVAL + 9, STEP);
  await relay.daemon.restart();
  assert.deepEqual((await world.tick(STEP)).slid[0].position, [INTERVAL + 10, 0]);
});

test("the journal is bounded while snapshots fail, and works again once one succeeds", () => {
  const journal = new Journal({}, undefined);
  const bytes = Buffer.from("{}");
  for (let tick = 1; tick <= 5000; tick++) {
    journal.addTick({}, { bytes });
    assert.equal(journal.replay()?.backlog.length, tick <= 4097 ? tick - 1 : undefined);
  }
  journal.addSnapshot({ tick: 4990, bytes });
  const { backlog, window } = journal.replay();
  assert.deepEqual([backlog[0].number, backlog.length, window.length], [4991, 9, 1]);
});

test("a tick is written as the daemon will read it, with the world's own epoch and number", () => {
  const entity = { toJSON: () => ({ id: 1, Cull: { LIN_GER: 2 } }) };
  const tick = new WrittenTick({ epoch: "mine", tick: 9, Time: 3, upsert: [entity] }, false);
  assert.deepEqual([tick.time, tick.linger], [3, 2]);
  const fields = '"Time":3,"upsert":[{"id":1,"Cull":{"LIN_GER":2}}]';
  assert.equal(tick.body("e", 1).text, `{${fields},"epoch":"e","tick":1}`);
  assert.equal(new WrittenTick({}, false).body("e", 2).text, '{"epoch":"e","tick":2}');
  assert.equal(new WrittenTick({ time: { toJSON: () => 4 } }, false).time, 4);
});

test("a place that is false or 0 is left out of a tick", () => {
  for (const isPacked of [false, true]) {
    const bytesOf = (tick) => new WrittenTick(tick, isPacked).body("e", 1).bytes;
    assert.deepEqual(bytesOf({ place: false }), bytesOf({}));
    assert.deepEqual(bytesOf({ place: 0 }), bytesOf({}));
  }
});
