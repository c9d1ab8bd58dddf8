// Two players of the manual's Colyseus room, on either side of its wall. It prints a line and waits
// for one when the daemon is to be restarted.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { Client } from "@colyseus/sdk";

const join = () => new Client(`ws://127.0.0.1:${process.argv[2]}`).joinOrCreate("yard");
const playerIn = (room, { sessionId }) => room.state?.players?.get(sessionId);

async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!condition()) {
    assert.ok(Date.now() < deadline, `gave up on ${condition}`);
    await sleep(5);
  }
}

const ann = await join();
const bob = await join();
await until(() => playerIn(ann, ann) && playerIn(bob, bob));

const sightings = [];
bob.onStateChange(() => playerIn(bob, ann) && sightings.push(playerIn(bob, ann).y));

ann.send("move", [1e300, "far"]);
ann.send("move", [0, 1]);
await until(() => playerIn(bob, ann) && playerIn(ann, bob) && playerIn(ann, ann).y > 9);
ann.send("move", [0, 0]);
// Bob's centre is in view of hers from y = 8 on, and the margin sends her somewhat earlier.
assert.ok(sightings[0] > 4, `Ann was sent at ${sightings[0]}`);

console.log("restart");
await once(process.stdin, "data");

ann.send("move", [0, -1]);
await until(() => !playerIn(bob, ann) && !playerIn(ann, bob));
await until(() => playerIn(bob, ann)?.y < 0);
assert.deepEqual(
  sightings.filter((y) => Math.abs(y) < 4),
  [],
);

await ann.leave();
await until(() => !playerIn(bob, ann));
await bob.leave();
process.exit(0);
