// The arena's clock and input queue on simulated time: a stall must leave no lasting lag.
import assert from "node:assert/strict";
import test from "node:test";

import { MAX_UNCONFIRMED, TICK, nextDue } from "../build/example/rules.mjs";
import { Fighter } from "../build/example/server/fighter.mjs";

// Plays five seconds, the second of which is a stall. Returns how many inputs are still waiting.
function backlogAfterStallOf(stalled) {
  const player = new Fighter(1, "Player", "red", [0, 0]);
  const onTheWay = [];
  let [sent, inputDue, tickDue] = [0, 0, 0];
  for (let now = 0; now < 5000; now++) {
    const isStalled = (part) => part === stalled && now >= 1000 && now < 2000;
    if (now >= inputDue) {
      inputDue += 1000 * TICK;
      if (sent - player.confirmed < MAX_UNCONFIRMED) {
        onTheWay.push({ number: ++sent });
      }
    }
    if (!isStalled("network")) {
      onTheWay.splice(0).forEach((input) => player.queue(input));
    }
    if (now >= tickDue && !isStalled("server")) {
      player.takeInputs();
      tickDue = nextDue(tickDue, now);
    }
  }
  return sent - player.confirmed;
}

for (const part of ["server", "network"]) {
  test(`a stall of the ${part} leaves no inputs waiting`, () => {
    assert.ok(backlogAfterStallOf(part) <= 1, `${backlogAfterStallOf(part)} are waiting`);
  });
}
