// Tests that a Node game sees the same match, whatever happens to its daemon.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { BusyError, InvalidError, NotFoundError } from "sightline-client";

import {
  Daemon,
  Relay,
  busyFor,
  connect,
  cutReply,
  loseReply,
  stall,
  temporaryFolder,
} from "./daemon.mjs";

const SET_NAMES = ["sight", "relevant", "sensors"];
const SCRIPT = fileURLToPath(new URL("../../../tests/support/random_match.py", import.meta.url));
const MATCH = JSON.parse(execFileSync("python3", [SCRIPT]));

const GUARD = { id: "guard", position: [0, 0], watch: true, range: 10 };
const THIEF = { id: "thief", position: [8, 0] };
const FENCE = { id: "fence", type: "segment", a: [5, -9], b: [5, 9] };

// Plays the match without the client or any fault, and returns the replies and the final state.
async function uninterrupted(t) {
  const { url } = await Daemon.start(t);
  async function call(method, path, document) {
    const reply = await fetch(url + path, { method, body: JSON.stringify(document) });
    assert.ok(reply.ok, await reply.clone().text());
    return reply.json();
  }
  await call("PUT", "/maps/arena", MATCH.map);
  await call("PUT", "/worlds/match", MATCH.setup);
  const replies = [];
  for (const tick of MATCH.ticks) {
    replies.push(await call("POST", "/worlds/match/tick", tick));
  }
  return { replies, state: await call("GET", "/worlds/match") };
}

// Returns a JSON or packed reply with its changes as sorted lines, for comparing.
function flattened(reply) {
  const flatten = (changes) => {
    const lines = (changes.rows ?? changes).flatMap(({ entity, team, ...lists }) =>
      Object.entries(lists).flatMap(([list, ids]) => ids.map((id) => [entity, team, list, id])),
    );
    for (const list of changes.rows ? ["entered", "left"] : []) {
      for (let index = 0; index < changes[list].length; index += 2) {
        lines.push([changes[list][index], undefined, list, changes[list][index + 1]]);
      }
    }
    return lines.map((line) => JSON.stringify(line)).sort();
  };
  return { ...reply, ...Object.fromEntries(SET_NAMES.map((name) => [name, flatten(reply[name])])) };
}

function withTypedColumns({ place, ...tick }) {
  const typed = ([name, column]) => [
    name,
    column.every(Number.isFinite) ? Float64Array.from(column) : column,
  ];
  return { ...tick, place: Object.fromEntries(Object.entries(place).map(typed)) };
}

// Plays the match, calling the mishap before the first tick and every eleventh. Compares each reply
// with that of an undisturbed daemon, and returns the number of rebuilds.
async function playThrough(t, client, mishap) {
  const { replies, state } = await uninterrupted(t);
  let rebuilds = 0;
  await client.putMap("arena", MATCH.map);
  const world = await client.createWorld("match", MATCH.setup, { onRebuild: () => rebuilds++ });

  for (const [index, given] of MATCH.ticks.entries()) {
    if (index % 11 === 0) {
      await mishap(index / 11);
    }
    const tick = withTypedColumns(given);
    const pending = index % 2 ? world.tickPacked(tick) : world.tick(tick);
    tick.place.positions.fill(NaN);
    const reply = await pending;
    assert.deepEqual(flattened(reply), flattened(replies[index]), `tick ${index + 1}`);
    if (index % 2 === 0) {
      assert.deepEqual(reply, replies[index], `the order in tick ${index + 1}`);
    }
    for (const name of given.full ? SET_NAMES : []) {
      for (const { entity, team, seen } of replies[index][name]) {
        const set = team === undefined ? world[name].ofEntity(entity) : world[name].ofTeam(team);
        assert.deepEqual(set, new Set(seen));
      }
    }
  }
  const actual = await client.getWorld("match");
  actual.remove_walls.sort();
  state.remove_walls.sort();
  assert.deepEqual(actual, { ...state, epoch: actual.epoch });
  return rebuilds;
}

async function startWorld(t, setup, options, ...flags) {
  const daemon = await Daemon.start(t, ...flags);
  const relay = await Relay.start(t, daemon);
  const client = connect(t, relay.url);
  return { daemon, relay, client, world: await client.createWorld("match", setup, options) };
}

test("a match is the same when its daemon is killed", async (t) => {
  const daemon = await Daemon.start(t);
  const rebuilds = await playThrough(t, connect(t, { unix: daemon.unix }), async () => {
    await daemon.stop();
    sleep(20).then(() => daemon.resume());
  });
  assert.equal(rebuilds, 11);
});

for (const when of [2, 6, 10]) {
  test(`a match is the same when it is rebuilt from a snapshot at tick ${11 * when}`, async (t) => {
    const relay = await Relay.start(t, await Daemon.start(t));
    const mishap = async (count) => {
      if (count === when) {
        await relay.daemon.restart();
        relay.seen.length = 0;
      }
    };
    assert.equal(await playThrough(t, connect(t, relay.url), mishap), 1);
    assert.ok(JSON.parse(relay.seen.find(({ method }) => method === "PUT").body).tick > 0);
  });
}

for (const signal of ["SIGKILL", "SIGTERM"]) {
  test(`a match is the same when ${signal} takes it back to a checkpoint`, async (t) => {
    const daemon = await Daemon.start(t, "--data", temporaryFolder(t));
    const rebuilds = await playThrough(t, connect(t, { unix: daemon.unix }), () =>
      daemon.restart(signal),
    );
    assert.equal(rebuilds, 10);
  });
}

test("a match is the same when it fails over, and back to a stale copy", async (t) => {
  const daemons = [await Daemon.start(t), await Daemon.start(t)];
  const relay = await Relay.start(t, daemons[1]);
  assert.equal(
    await playThrough(t, connect(t, relay.url), (count) => (relay.daemon = daemons[count % 2])),
    11,
  );
});

test("a match is the same when the daemon dies after applying a tick, and again in the rebuild", async (t) => {
  const daemon = await Daemon.start(t, "--data", temporaryFolder(t));
  const relay = await Relay.start(t, daemon);
  const die = async (response, forward) => {
    await forward();
    await daemon.restart("SIGTERM");
    response.destroy();
  };
  const mishap = (count) => relay.faults.push(die, ...Array(count % 5), die);
  assert.ok((await playThrough(t, connect(t, relay.url), mishap)) >= 11);
});

test("a tick whose reply is lost is sent again as it was, and applied once", async (t) => {
  const relay = await Relay.start(t, await Daemon.start(t));
  const mishap = () => relay.faults.push(loseReply, cutReply, busyFor(0));
  assert.equal(await playThrough(t, connect(t, relay.url), mishap), 0);
  const ticks = relay.seen
    .filter(({ method }) => method === "POST")
    .map(({ body }) => body.toString("hex"));
  assert.equal(ticks.length, MATCH.ticks.length + 33);
  assert.equal(new Set(ticks).size, MATCH.ticks.length);
});

test("a tick that times out is applied once", async (t) => {
  const relay = await Relay.start(t, await Daemon.start(t));
  const world = await connect(t, { url: relay.url, timeoutMs: 500 }).createWorld("match", {
    entities: [THIEF],
  });
  relay.faults.push(stall);
  assert.deepEqual(
    (await world.tick({ slide: [{ id: "thief", by: [1, 0] }] })).slid[0].position,
    [9, 0],
  );
});

test("a tick that throws has not happened, even if the daemon applied it", async (t) => {
  const { relay, world } = await startWorld(t, { entities: [GUARD, THIEF] });
  await world.tick();
  relay.faults.push(loseReply, busyFor(3600));
  await assert.rejects(world.tick({ remove: ["thief"] }), BusyError);
  assert.deepEqual(await world.visible({ observer: "guard" }), { seen: ["thief"] });

  relay.faults.push(loseReply, busyFor(3600));
  await assert.rejects(world.tick({ remove: ["thief"] }), BusyError);
  const { tick, sight } = await world.tick();
  assert.deepEqual([tick, sight, world.sight.ofEntity("guard")], [2, [], new Set(["thief"])]);
});

test("a bad write is the game's error, and a bad query fails alone", async (t) => {
  const { world } = await startWorld(t, { entities: [GUARD] }, { onRebuild: assert.fail });
  await assert.rejects(
    world.tick({ place: { ids: ["nobody"], positions: [0, 0] } }),
    NotFoundError,
  );
  await assert.rejects(
    world.tickPacked({ place: { ids: Uint32Array.of(9), positions: [0, 0] } }),
    NotFoundError,
  );
  await assert.rejects(world.tick({ time: NaN }), InvalidError);
  await assert.rejects(world.visible({ observer: "nobody" }), NotFoundError);
  const { tick, results } = await world.tick({ queries: [{ visible: { observer: "nobody" } }] });
  assert.equal(tick, 1);
  assert.ok(results[0] instanceof NotFoundError);
});

test("calls that are not awaited run in order", async (t) => {
  const { world } = await startWorld(t, { entities: [THIEF] });
  const step = () => world.tick({ slide: [{ id: "thief", by: [1, 0] }] });
  const [first, between, second] = await Promise.all([
    step(),
    world.nearest({ point: [0, 0] }),
    step(),
  ]);
  assert.deepEqual([first.tick, between.nearest[0].distance, second.tick], [1, 9, 2]);
});

test("a query is never answered from a checkpoint's past", async (t) => {
  const { daemon, world } = await startWorld(
    t,
    { entities: [THIEF] },
    {},
    "--data",
    temporaryFolder(t),
  );
  const request = { point: [0, 0] };
  for (const [x, ask] of [
    [3, () => world.nearest(request)],
    [4, async () => (await world.batch("nearest", [request]))[0]],
  ]) {
    await world.tick({ upsert: [{ id: "thief", position: [x, 0] }] });
    await daemon.restart();
    assert.equal((await ask()).nearest[0].distance, x);
  }
});

test("what a rebuild cannot bring back is reported as leaving", async (t) => {
  for (const method of ["tick", "tickPacked"]) {
    const guard = { ...GUARD, id: 1, team: "law", watch: { lose_range: 20 } };
    const { daemon, world } = await startWorld(t, {
      entities: [guard, THIEF, { ...THIEF, id: 2 }],
    });
    await world.tick();
    assert.deepEqual(
      (await world.tick({ place: { ids: ["thief", 2], positions: [15, 0, 15, 1] } })).sight,
      [],
    );
    await daemon.restart();

    const { sight, reset } = await world[method]();
    const team = { team: "law", entered: [], left: ["thief", 2] };
    const rows = [{ entity: 1, entered: [], left: ["thief", 2] }, team];
    const packed = {
      entered: Float64Array.of(),
      left: Float64Array.of(1, 2),
      rows: [{ ...rows[0], left: ["thief"] }, team],
    };
    assert.deepEqual([sight, reset], [method === "tick" ? rows : packed, undefined]);
    assert.deepEqual([world.sight.ofEntity(1).size, world.sight.ofTeam("law").size], [0, 0]);
  }
});

test("a rebuilt world has the map that it began with", async (t) => {
  const { daemon, client } = await startWorld(t);
  await client.putMap("yard", { walls: [FENCE] });
  const world = await client.createWorld("old", { map: "yard", entities: [GUARD, THIEF] });
  await client.putMap("yard", { walls: [] });
  await daemon.restart();
  assert.deepEqual(await world.visible({ observer: "guard" }), { seen: [] });
  assert.deepEqual(await client.listMaps(), []);
});

test("a map that someone else stored is named if it is lost", async (t) => {
  const { daemon, client } = await startWorld(t);
  const other = connect(t, { unix: daemon.unix });
  await other.putMap("yard", { walls: [FENCE] });
  const world = await client.createWorld("guest", { map: "yard" });
  await daemon.restart();
  await assert.rejects(world.tick(), { code: "not_found", path: "/map", message: /yard/ });
  await other.putMap("yard", { walls: [FENCE] });
  assert.equal((await world.tick()).tick, 1);
});

test("a rebuild stays short, however long the match", async (t) => {
  const { daemon, relay, world } = await startWorld(t, { walls: [FENCE], history: 1 });
  for (let time = 0; time < 100; time++) {
    await world.tick({
      time,
      upsert_walls: [time % 2 ? { id: "fence", b: [5, time] } : { id: "fence", open: true }],
    });
  }
  await daemon.restart();
  relay.seen.length = 0;
  await world.tick({ time: 100 });
  assert.deepEqual(
    relay.seen.map(({ method }) => method),
    ["POST", "PUT", "POST", "POST", "POST"],
  );
});
