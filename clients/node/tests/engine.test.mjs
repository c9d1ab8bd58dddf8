// Tests the WebAssembly engine: that a game can swap it for a client, and that it survives abuse.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { Client, World } from "sightline-client";
import {
  BusyError,
  ConflictError,
  Engine,
  EngineWorld,
  InvalidError,
  NotFoundError,
} from "sightline-client/engine";

import { Daemon, connect } from "./daemon.mjs";

const SCRIPT = fileURLToPath(new URL("../../../tests/support/random_match.py", import.meta.url));
const WALLS = [{ id: "fence", type: "segment", a: [5, -9], b: [5, 9] }];
const STEP = { position: [0, 0], radius: 1, by: [9, 0] };

const crowd = (count) => ({ entities: Array.from({ length: count }, (_, x) => [x, 0]) });

// Runs a module in a Node of its own, with these flags, and returns what it prints.
function runInNode(flags, code) {
  const source = `import { Engine } from "sightline-client/engine";\n${code}`;
  const options = { cwd: new URL("..", import.meta.url), encoding: "utf8" };
  return execFileSync(process.execPath, [...flags, "--input-type=module", "-e", source], options);
}

// Plays a match through the typed methods, and returns all that it was told.
async function play(service, match) {
  const told = [await service.putMap("arena", match.map), await service.getMap("arena")];
  const world = await service.createWorld("match", { ...match.setup, ttl: 60 });
  for (const [index, tick] of match.ticks.entries()) {
    const place = { ...tick.place, positions: Float64Array.from(tick.place.positions) };
    told.push(await (index % 2 ? world.tickPacked({ ...tick, place }) : world.tick(tick)));
    told.push([...world.sight.ofTeam("red")], world.lastTick);
    told.push(await world.castRays(Float32Array.of(0, 0, 40, index / 4)));
  }
  told.push(await service.map("arena").batch("move", [STEP, { by: "far" }]));
  told.push(await world.visibleLines([0, 0, 40, 40]), await service.listMaps());
  await world.delete();
  return [...told, await service.listWorlds()];
}

test("a game is told the same by an engine as by a client", async (t) => {
  const match = JSON.parse(execFileSync("python3", [SCRIPT]));
  const client = connect(t, (await Daemon.start(t)).url);
  assert.deepEqual(await play(await Engine.load(), match), await play(client, match));
});

test("a world takes and refuses what a client's does", async (t) => {
  for (const service of [await Engine.load(), connect(t, (await Daemon.start(t)).url)]) {
    for (const ttl of [0, "soon", 1e300]) {
      await assert.rejects(async () => service.createWorld("match", { ttl }), { path: "/ttl" });
    }
    const world = await service.createWorld("match", { ttl: 60 });
    assert.equal((await service.getWorld("match")).ttl, 60);
    assert.equal((await world.tick({ tick: 7 })).tick, 1);
    assert.equal((await world.tick({ place: false })).tick, 2);
    assert.deepEqual((await world.move({ ...STEP, tick: 7 })).position, [9, 0]);
  }
});

test("an engine and its worlds have every method of a client's", () => {
  const helpers = ["sendTick", "updateSets", "withRecovery", "rebuild", "enqueue"];
  const missing = (from, model) =>
    Object.getOwnPropertyNames(model.prototype).filter(
      (name) => !(name in from.prototype) && !helpers.includes(name),
    );
  assert.deepEqual([missing(Engine, Client), missing(EngineWorld, World)], [[], []]);
});

test("methods return at once, and throw a client's errors", async () => {
  const engine = await Engine.load({ plane: "xz", unknown: "ignore" });
  engine.putMap("yard", { walls: WALLS });
  const yard = engine.map("yard");
  assert.deepEqual(yard.move({ ...STEP, by: [1, 7, 2], hat: "red" }).position, [1, 2]);
  assert.throws(() => yard.move({ ...STEP, by: [NaN, 0] }), { code: "invalid", path: "/by/0" });
  assert.throws(() => yard.castRays([1, 2, 3]), InvalidError);
  assert.throws(() => engine.map("absent").move(STEP), NotFoundError);
  assert.throws(() => engine.putMap("tiled", "<map/>"), /reads no level files/);
  assert.throws(() => engine.request("POST", "/move", STEP), /JSON.stringify/);
  assert.throws(() => engine.request("GET", "/maps/yard\0more"), /NUL/);
  assert.equal(engine.request("POST", "/move", new Uint8Array(65 << 20)).status, 413);

  const replaced = engine.createWorld("match");
  engine.createWorld("match");
  assert.throws(() => replaced.tick(), ConflictError);
  engine.close();
  assert.throws(() => yard.move(STEP), { code: "closed" });
});

test("a document means the same whichever way it is written", async (t) => {
  const client = connect(t, { url: (await Daemon.start(t)).url, unknown: "ignore" });
  const engine = await Engine.load({ unknown: "ignore" });
  const circular = {};
  circular.self = circular;
  const moved = {
    get x() {
      return engine.move({ position: [1, 2], by: [3, 4] }).position[0];
    },
    y: 1,
  };
  const growing = {
    x: 1,
    get y() {
      return engine.request("POST", "/move", " ".repeat(engine.memoryBytes)).status;
    },
  };
  class Point {
    x = 1.5;
    y = 2;
  }
  const points = [
    ...[-0, 1e-7, 1 / 3, 5e-324, 1e15, 1e21, NaN, null, undefined, "1", 1n].map((x) => [x, 0]),
    ...[[], {}, Float32Array.of(1, 2), { x: 1, y: 2, z: undefined }, circular, moved],
    { toJSON: () => [1, 2] },
    ...[new Point(), Object.create({ x: 1, y: 2 }), Buffer.of(1, 2), [Object(1), 2], Array(2)],
    { x: 1, y: 2, "ä b": 3, ["__proto__"]: 4 },
    growing,
  ];
  const ids = ["", ",", "#", 'a"b', "a\\", "\n", "é", "😀", "\ufeff", "\ud800", "x".repeat(70_000)];
  ids.push(0, 2 ** 31 - 1, 2 ** 31, 2 ** 53, "Aa", "BB"); // The last two have the same hash.
  const requests = [
    ...points.map((point) => ({ point, walls: [[0, 0]], of: "walls" })),
    ...ids.map((id) => ({ point: [0, 0], entities: [{ id, position: [1, 1] }] })),
    ...[10, 3000, 9000].map((count) => ({ point: [0.5, 0], ...crowd(count) })),
  ];
  const outcome = async (service, request) => {
    try {
      return await service.nearest(request);
    } catch (error) {
      return String(error);
    }
  };
  for (const request of requests) {
    assert.deepEqual(await outcome(engine, request), await outcome(client, request));
  }
});

test("typed calls give what the text of every worked case does", async () => {
  const folder = new URL("../../../tests/cases/", import.meta.url);
  const cases = readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(new URL(name, folder), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));
  assert.ok(cases.length > 100);
  const engines = {};
  const plain = (result) =>
    result instanceof Error
      ? { error: { code: result.code, message: result.message, path: result.path } }
      : result;
  for (const { path, request } of cases) {
    const [name, query] = path.slice(1).split("?");
    engines[query] ??= await Engine.load(Object.fromEntries(new URLSearchParams(query)));
    const { body } = engines[query].request("POST", path, JSON.stringify([request, request]));
    const results = engines[query].batch(name, [request, request]);
    assert.deepEqual(results.map(plain), JSON.parse(body));
  }
});

test("a binary number may hold any bytes, and only a typed call may send one", async () => {
  const engine = await Engine.load();
  const spelledBy = (text) => Buffer.from(text, "latin1").readDoubleLE();
  for (const x of [...'",]}\\#\0'].map((mark) => spelledBy(`${mark.repeat(7)},`))) {
    const query = { point: [0, 0], shape: [x, 1] };
    assert.deepEqual(engine.batch("nearest", [query, query])[1].point, [x, 1]);
  }
  const { body } = engine.request("POST", "/move", '{"radius": #12345678}');
  assert.equal(JSON.parse(body).error.code, "syntax");
});

test("engines share nothing, and can be made from the module's bytes", async () => {
  const require = createRequire(import.meta.url);
  const wasm = readFileSync(require.resolve("sightline-client/sightline.wasm"));
  const [first, second] = [await Engine.load(), await Engine.load({ wasm })];
  first.putMap("yard", { walls: WALLS });
  assert.deepEqual(second.listMaps(), []);
  await assert.rejects(Engine.load({ wasm: "sightline.wasm" }), /must be bytes/);
  await assert.rejects(Engine.load({ wasm: wasm.subarray(0, 8) }), /not this package's/);
  assert.equal(second.version, require("../package.json").version);
});

test("an engine that reaches maxMemory is busy, and then carries on", async () => {
  await assert.rejects(Engine.load({ maxMemory: 1 }), RangeError);
  const engine = await Engine.load({ maxMemory: 4 << 20 });
  const fill = () => {
    for (let index = 0; index < 1000; index++) {
      engine.createWorld(`world-${index}`, crowd(500));
    }
  };
  assert.throws(fill, BusyError);
  engine.listWorlds().forEach(({ name }) => engine.deleteWorld(name));
  assert.equal(engine.createWorld("match", crowd(500)).tick().tick, 1);
});

test("an engine whose memory cannot grow is busy, and then carries on", () => {
  const output = runInNode(
    ["--wasm-max-mem-pages=200"],
    `const engine = await Engine.load();
     const crowd = JSON.stringify({ entities: Array.from({ length: 500 }, (_, x) => [x, 0]) });
     let count = 0;
     while (engine.request("PUT", "/worlds/w" + count, crowd).status === 201) count++;
     const refusals = [crowd, " ".repeat(1 << 24)].map((body) => engine.request("PUT", "/worlds/x", body));
     while (count > 0) engine.deleteWorld("w" + --count);
     const codes = refusals.map(({ status, body }) => [status, JSON.parse(body).error.code]);
     console.log(String(codes), engine.request("PUT", "/worlds/x", crowd).status);`,
  );
  assert.equal(output, "503,busy,503,busy 201\n");
});

test("a world with a ttl lasts while the game holds it, and no longer", () => {
  const output = runInNode(
    ["--expose-gc"],
    `const engine = await Engine.load();
     const held = engine.createWorld("held", { ttl: 0.001 });
     (() => {
       engine.createWorld("dropped", { ttl: 0.001 });
       engine.createWorld("lasting");
       engine.createWorld("replaced", { ttl: 0.001 });
       engine.request("PUT", "/worlds/replaced", "{}");
     })();
     for (let round = 0; round < 500 && engine.listWorlds().length > 3; round++) {
       await new Promise((resolve) => setTimeout(resolve, 10));
       gc();
     }
     console.log(String(engine.listWorlds().map(({ name }) => name)), held.tick().tick);`,
  );
  assert.equal(output, "held,lasting,replaced 1\n");
});

test("many calls leak nothing", async () => {
  const engine = await Engine.load();
  engine.putMap("yard", { walls: WALLS });
  const world = engine.createWorld("match", { map: "yard", ...crowd(2) });
  const playRounds = (count) => {
    for (let round = 0; round < count; round++) {
      world.tick({ slide: [{ id: 0, by: [round % 2 ? 1 : -1, 0] }] });
      world.move(STEP);
      world.castRays([0, 0, 9, 0]);
      engine.request("POST", "/move", "{");
    }
  };
  playRounds(100);
  const settled = engine.memoryBytes;
  playRounds(process.env.SIGHTLINE_SLOW ? 250_000 : 10_000);
  assert.equal(engine.memoryBytes, settled);
});
