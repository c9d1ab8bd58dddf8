// Projectiles through the Node client: packed columns, and recovery with every event once.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { Daemon, Relay, connect, loseReply, temporaryFolder } from "./daemon.mjs";

const SCRIPT = fileURLToPath(new URL("../../../tests/clients/gunfight.py", import.meta.url));
const MATCH = JSON.parse(execFileSync("python3", [SCRIPT]));

test("no event is lost or doubled by crashes and lost replies", async (t) => {
  const daemon = await Daemon.start(t, "--data", temporaryFolder(t), "--checkpoint", "0.05");
  const relay = await Relay.start(t, daemon);
  const calm = await connect(t, (await Daemon.start(t)).url).createWorld("match", MATCH.setup);
  let rebuilds = 0;
  const onRebuild = () => rebuilds++;
  const world = await connect(t, relay.url).createWorld("match", MATCH.setup, { onRebuild });
  const kinds = new Set();
  for (const [number, tick] of MATCH.ticks.entries()) {
    if ([20, 150, 280].includes(number)) {
      await daemon.restart();
    } else if (number % 50 === 5) {
      relay.faults.push(loseReply);
    }
    const expected = await calm.tick(tick);
    const { projectiles, located } = await world.tickPacked(tick);
    assert.deepEqual(projectiles, expected.projectiles);
    for (const [name, column] of Object.entries(expected.located)) {
      assert.deepEqual(located[name], Float64Array.from(column));
    }
    projectiles.forEach(({ event }) => kinds.add(event));
  }
  assert.equal(rebuilds, 3);
  assert.deepEqual(kinds, new Set(["bounce", "hit", "wall", "lock", "expired"]));
});
