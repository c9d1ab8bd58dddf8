// Tests of host names with several addresses, and of the options that are lengths of time.
import assert from "node:assert/strict";
import { createHook } from "node:async_hooks";
import dns from "node:dns";
import { once } from "node:events";
import net from "node:net";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Daemon, Relay, busyFor, connect, makeCertificate } from "./daemon.mjs";

const LOOK = { observer: [0, 0], target: [0, 2] };

// This is Node 18's default, so later versions test the same thing.
net.setDefaultAutoSelectFamily?.(false);

// Makes localhost resolve to ::1 first, and returns the daemon's URL under that name.
async function throughLocalhost(t, daemon) {
  const url = new URL(daemon.url);

  // The client will try the daemon's port on ::1, so check that no other program listens there.
  const probe = net.createServer().listen(url.port, "::1");
  await once(probe, "listening").catch((error) => assert.notEqual(error.code, "EADDRINUSE"));
  await once(probe.close(), "close");

  const addresses = [
    { address: "::1", family: 6 },
    { address: "127.0.0.1", family: 4 },
  ];
  t.mock.method(dns, "lookup", (_, options, callback) =>
    setImmediate(() => (options.all ? callback(null, addresses) : callback(null, "::1", 6))),
  );
  url.hostname = "localhost";
  return url.href;
}

test("localhost reaches a daemon on 127.0.0.1 when it resolves to ::1 first", async (t) => {
  const daemon = await Daemon.start(t);
  const url = await throughLocalhost(t, daemon);
  assert.ok((await connect(t, { url, retryMs: 0 }).visible(LOOK)).visible);

  await daemon.stop();
  await assert.rejects(connect(t, { url, retryMs: 0 }).visible(LOOK), {
    name: "ConnectionError",
    message: /::1.*ECONNREFUSED 127\.0\.0\.1/,
  });
});

test("localhost does so over TLS too", async (t) => {
  const { flags, ca } = makeCertificate(t);
  const url = await throughLocalhost(t, await Daemon.start(t, ...flags));
  assert.ok((await connect(t, { url, tls: { ca }, retryMs: 0 }).visible(LOOK)).visible);
});

test("a timeout of zero or beyond Node's timers is no limit", async (t) => {
  const relay = await Relay.start(t, await Daemon.start(t));
  for (const timeoutMs of [0, Infinity, 2 ** 31, Number.MAX_SAFE_INTEGER]) {
    relay.faults.push(async (response, forward) => {
      await sleep(30);
      response.end((await forward()).content);
    });
    assert.ok((await connect(t, { url: relay.url, timeoutMs, retryMs: 0 }).visible(LOOK)).visible);
  }
});

// Returns whether the event loop is kept turning by immediates.
async function isPolling() {
  let count = 0;
  const hook = createHook({ init: (_, type) => (count += type === "Immediate") }).enable();
  for (let turn = 0; turn < 10; turn++) {
    await sleep(1);
  }
  hook.disable();
  return count > 4;
}

test("busy polling ends with the reply or at its limit, and timers still run", async (t) => {
  const relay = await Relay.start(t, await Daemon.start(t));
  for (const busyPollMs of [Infinity, 1, undefined]) {
    let polledWhileWaiting;
    relay.faults.push(async (response, forward) => {
      await sleep(5);
      polledWhileWaiting = await isPolling();
      response.end((await forward()).content);
    });
    assert.ok((await connect(t, { url: relay.url, busyPollMs }).visible(LOOK)).visible);
    assert.equal(polledWhileWaiting, busyPollMs === Infinity);
    assert.equal(await isPolling(), false);
  }
});

test("retries may go on for ever", async (t) => {
  const relay = await Relay.start(t, await Daemon.start(t));
  relay.faults.push(busyFor(0), busyFor(0), busyFor(0));
  assert.ok((await connect(t, { url: relay.url, retryMs: Infinity }).visible(LOOK)).visible);
});

test("a duration that makes no sense is refused by name", async (t) => {
  const { url, seen } = await Relay.start(t, await Daemon.start(t));
  assert.throws(() => connect(t, { url, timeoutMs: -1 }), /RangeError: timeoutMs must/);
  assert.throws(() => connect(t, { url, timeoutMs: NaN }), /RangeError: timeoutMs must/);
  assert.throws(() => connect(t, { url, busyPollMs: NaN }), /RangeError: busyPollMs must/);
  assert.throws(() => connect(t, { url, retryMs: NaN }), /RangeError: retryMs must/);
  for (const name of ["retryMs", "replaySeconds"]) {
    await assert.rejects(connect(t, url).createWorld("match", {}, { [name]: NaN }), {
      message: `${name} must be a number, got NaN`,
    });
  }
  assert.deepEqual(seen, []);
});
