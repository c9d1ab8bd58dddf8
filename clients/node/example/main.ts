/**
 * Runs the example shooter with some bots.
 * Usage: npm run example -- [--url URL] [--port N] [--bots N] [--seconds N]
 */
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

import { Client } from "sightline-client";

import { TICK } from "./arena.js";
import { startBot } from "./bot.js";
import { Match } from "./match.js";
import { GameServer } from "./server.js";

async function play(server: GameServer, match: Match, seconds: number): Promise<void> {
  let due = performance.now();
  let shown = "";
  for (let tick = 0; tick * TICK < seconds; tick++) {
    await server.step();
    const score = `red ${match.score.red}, blue ${match.score.blue}`;
    if (score !== shown) {
      console.log(`${(tick * TICK).toFixed(1)} s: ${(shown = score)}`);
    }
    // After a stall the game carries on from where it was, and does not rush to catch up.
    due = Math.max(due + 1000 * TICK, performance.now());
    await sleep(Math.max(0, due - performance.now()));
  }
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { url: text, port: text, bots: text, seconds: text } });
  const match = await Match.start(new Client({ url: values.url }));
  const server = new GameServer(match);
  try {
    const port = await server.listen(Number(values.port ?? 0));
    console.log(`Players join at 127.0.0.1:${port}`);
    for (let count = 0; count < Number(values.bots ?? 6); count++) {
      startBot(port);
    }
    await play(server, match, Number(values.seconds ?? Infinity));
  } finally {
    server.close();
  }
  await match.end();
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
