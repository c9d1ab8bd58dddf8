// Tests the Node client's queries, errors and connections against the real daemon.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import * as sightline from "sightline-client";

import {
  Daemon,
  Relay,
  busyFor,
  connect,
  cutReply,
  hangUp,
  makeCertificate,
  stall,
  temporaryFolder,
} from "./daemon.mjs";

const FENCE = { id: "fence", type: "segment", a: [5, -9], b: [5, 9] };
const LOOK = { observer: [0, 0], target: [0, 2] };
const SIGHTING = { visible: true, distance: 2, angle: 90 };

async function start(t, options = {}, ...flags) {
  const { url } = await Daemon.start(t, ...flags);
  return connect(t, { url, ...options });
}

async function startRelayed(t, options = {}) {
  const relay = await Relay.start(t, await Daemon.start(t));
  return { relay, client: connect(t, { url: relay.url, ...options }) };
}

test("every query reaches its route, in each kind of scene", async (t) => {
  const client = await start(t);
  await client.putMap("yard", { walls: [FENCE] });
  const world = await client.createWorld("match", { map: "yard" });
  const missile = { position: [0, 0], heading: 0, speed: 10 };

  for (const [scene, own] of [[client, { walls: [FENCE] }], [client.map("yard")], [world]]) {
    const ask = (name, request) => scene[name]({ ...request, ...own });
    assert.equal((await ask("visible", { observer: [0, 0], target: [9, 0] })).blocked_by, "fence");
    assert.deepEqual(
      (await ask("reflect", { position: [0, 0], velocity: [6, 0], dt: 1 })).velocity,
      [-6, 0],
    );
    assert.equal((await ask("nearest", { point: [0, 0], of: "walls" })).nearest[0].distance, 5);
    assert.deepEqual(
      (
        await ask("overlap", {
          shape: [
            [0, 0],
            [9, 0],
          ],
        })
      ).walls,
      ["fence"],
    );
    assert.equal((await ask("home", { missile, dt: 1 })).status, "wall");
    assert.equal((await ask("cast", { from: [0, 0], to: [9, 0] })).hit.wall, "fence");
    assert.equal(
      (await ask("move", { position: [0, 0], by: [9, 0], radius: 1 })).contacts[0].wall,
      "fence",
    );
    assert.equal(
      Math.round((await ask("view", { observer: { position: [0, 0], fov: 90, range: 20 } })).area),
      25,
    );

    for (const Kind of [Array, Float64Array, Float32Array, Uint32Array, Int32Array, Uint8Array]) {
      const lines = Kind.from([7, 0, 0, 10, 0, 0, 0, 4, 0]).slice(1);
      assert.deepEqual(await scene.visibleLines(lines, own), Uint8Array.of(0, 1));
    }
    const route = await scene.path({ from: [0, 0], to: [9, 0], range: 9, ...own });
    assert.deepEqual(route, { found: false, reason: "range" });
    const fog = { observers: [[0, 0]], grid: { size: [3, 1], cell: 3 }, ...own };
    assert.deepEqual(await scene.fog(fog), Uint8Array.of(1, 1, 0));
    const rays = Float64Array.of(7, 0, 0, 10, 0, 0, 0, 4, 0).subarray(1);
    assert.deepEqual(await scene.castRays(rays, own), Float64Array.of(0.5, -1));
    assert.deepEqual(await scene.castRays(new Float64Array(0), own), new Float64Array(0));

    const [good, bad] = await scene.batch("visible", [
      LOOK,
      { observer: { position: [0, 0], fov: 400 } },
    ]);
    assert.deepEqual(good, SIGHTING);
    assert.ok(bad instanceof sightline.InvalidError);
    assert.equal(bad.path, "/1/observer/fov");
    assert.deepEqual(await scene.batch("visible", []), []);
  }
});

test("maps and worlds are stored, listed, read and deleted", async (t) => {
  const client = await start(t);
  const stored = await client.putMap("level", "type octile\nheight 1\nwidth 2\nmap\n.@\n");
  assert.deepEqual(stored.bounds, { min: [1, 0], max: [2, 1] });
  assert.equal((await client.getMap("level")).walls.length, 1);
  assert.deepEqual(
    (await client.listMaps()).map(({ name }) => name),
    ["level"],
  );

  const world = await client.createWorld("match", { map: "level", entities: [[0, 0]] });
  await world.tick({ time: 3 });
  const copy = await client.createWorld("copy", await client.getWorld("match"));
  assert.equal((await copy.tick()).tick, 2);
  await world.delete();
  await assert.rejects(world.tick(), { code: "closed" });
  assert.deepEqual(
    (await client.listWorlds()).map(({ name }) => name),
    ["copy"],
  );

  for (let round = 0; round < 2; round++) {
    await client.deleteWorld("copy");
    await client.deleteMap("level");
  }
  assert.deepEqual([await client.listMaps(), await client.listWorlds()], [[], []]);
});

test("a level file's rules reach the daemon as written", async (t) => {
  const layer = (name, data) => ({ type: "tilelayer", name, width: 2, height: 1, data });
  const level = {
    ...{ type: "map", orientation: "orthogonal", width: 2, height: 1, tilewidth: 8, tileheight: 8 },
    layers: [layer("floor", [1, 1]), layer("Murs & portes + é", [0, 1])],
    tilesets: [],
  };
  const client = await start(t);
  const stored = await client.putMap("level", Buffer.from(JSON.stringify(level)), {
    solid: ["layer:Murs & portes + é"],
  });
  assert.deepEqual(stored.bounds, { min: [8, 0], max: [16, 8] });
});

test("a level's objects are read back, and become sensors", async (t) => {
  const level = `<map orientation="orthogonal" tilewidth="8" tileheight="8"><objectgroup name="A">
    <object id="1" name="pool" type="Water" x="10" width="8" height="8"/></objectgroup></map>`;
  const client = await start(t);
  await client.putMap("level", level, { solid: ["class:Water;blocks=shots"] });
  const document = await client.getMap("level");
  await client.putMap("copy", document);
  assert.deepEqual(await client.getMap("copy"), document);
  assert.deepEqual(document.walls[0].blocks, ["shots"]);

  const [pool] = document.objects;
  assert.deepEqual([pool.class, pool.wall], ["Water", "pool"]);
  const zone = { id: "zone", position: [0, 0], shape: pool.shape, sensor: true };
  const world = await client.createWorld("match", { map: "level", entities: [zone] });
  const reply = await world.tick({ upsert: [{ id: "hero", position: [12, 4] }] });
  assert.deepEqual(reply.sensors, [{ entity: "zone", entered: ["hero"], left: [] }]);
});

test("errors have a class, a code, a message and a path", async (t) => {
  const client = await start(t, {}, "--max-body", "64K");
  await assert.rejects(client.visible({ observer: { position: [0, 0], fov: 400 } }), {
    name: "InvalidError",
    code: "invalid",
    message: "fov must be from 0 to 360, got 400",
    path: "/observer/fov",
  });
  await assert.rejects(client.map("absent").visible(LOOK), sightline.NotFoundError);
  await assert.rejects(client.createWorld("match", { map: "absent" }), {
    code: "not_found",
    path: "/map",
  });
  await assert.rejects(client.putMap("a/b?c", { walls: [] }), sightline.SightlineError);
  assert.deepEqual(await client.listMaps(), []);
  await assert.rejects(client.visibleLines(new Float64Array(4e6)), sightline.TooLargeError);
  assert.deepEqual(await client.visible(LOOK), SIGHTING);

  client.close();
  await assert.rejects(client.visible(LOOK), { code: "closed" });
  assert.throws(() => new sightline.Client("localhost:7340"), /must start with http/);
});

test("NaN is refused, and not sent as an absent field", async (t) => {
  const client = await start(t);
  await assert.rejects(client.visible({ observer: { position: [0, 0], facing: NaN } }), {
    name: "InvalidError",
    path: "/observer/facing",
  });
});

test("a game's own vectors and objects are taken as they are", async (t) => {
  const client = await start(t, { plane: "xz", unknown: "ignore" });
  const observer = { position: { x: 0, y: 7, z: 0 }, mana: 3, team: null };
  assert.deepEqual(await client.visible({ observer, target: Float32Array.of(0, 1, 2) }), SIGHTING);
});

test("a token, a Unix socket and TLS", async (t) => {
  const token = join(temporaryFolder(t), "token");
  writeFileSync(token, "open-sesame\n");
  const { unix } = await Daemon.start(t, "--token-file", token);
  assert.deepEqual(
    await connect(t, { unix, token: readFileSync(token, "utf8") }).visible(LOOK),
    SIGHTING,
  );
  await assert.rejects(
    connect(t, { unix, token: "wrong" }).visible(LOOK),
    sightline.UnauthorizedError,
  );

  const { flags, ca } = makeCertificate(t);
  const { url } = await Daemon.start(t, ...flags);
  assert.deepEqual(await connect(t, { url, tls: { ca } }).visible(LOOK), SIGHTING);
  await assert.rejects(connect(t, { url }).visible(LOOK), {
    name: "ProtocolError",
    message: /self.signed/,
  });
});

test("one connection serves many requests, and is replaced if closed under one", async (t) => {
  const { relay, client } = await startRelayed(t, { retryMs: 0 });
  for (let count = 0; count < 5; count++) {
    await client.visible(LOOK);
  }
  assert.equal(relay.connections, 1);

  relay.faults.push(hangUp);
  assert.deepEqual(await client.visible(LOOK), SIGHTING);
  assert.equal(relay.connections, 2);

  relay.faults.push(hangUp, hangUp);
  await assert.rejects(client.visible(LOOK), sightline.ConnectionError);
  relay.faults.push(cutReply);
  await assert.rejects(client.visible(LOOK), sightline.ConnectionError);
});

test("the daemon may close an idle connection", async (t) => {
  const client = await start(t, { retryMs: 0 }, "--idle-timeout", "1");
  await client.visible(LOOK);
  // While the event loop is blocked, Node cannot notice that the connection has ended.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2200);
  assert.deepEqual(await client.visible(LOOK), SIGHTING);
});

test("503 is tried again after Retry-After, if there is time", async (t) => {
  const { relay, client } = await startRelayed(t);
  relay.faults.push(busyFor(1));
  assert.deepEqual(await client.visible(LOOK), SIGHTING);
  assert.ok(relay.seen[1].time - relay.seen[0].time >= 1000);

  relay.faults.push(busyFor(3600));
  await assert.rejects(client.visible(LOOK), {
    name: "BusyError",
    retryAfter: 3600,
    message: "full",
  });
});

test("silence, absence and a stranger's reply each have their error", async (t) => {
  const { relay, client } = await startRelayed(t, { timeoutMs: 300, retryMs: 0 });
  relay.faults.push(stall, (response) => response.end("<h1>Welcome</h1>"));
  await assert.rejects(client.visible(LOOK), sightline.TimeoutError);
  await assert.rejects(connect(t, relay.url).visible(LOOK), {
    name: "ProtocolError",
    message: /Welcome/,
  });

  const { daemon } = relay;
  await daemon.stop();
  await assert.rejects(connect(t, { unix: daemon.unix, retryMs: 50 }).visible(LOOK), {
    code: "connection",
  });
  const waiting = connect(t, { unix: daemon.unix, retryMs: 60_000 }).visible(LOOK);
  await sleep(50);
  await daemon.resume();
  assert.deepEqual(await waiting, SIGHTING);
});
