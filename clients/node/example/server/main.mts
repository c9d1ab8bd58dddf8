/** Reads the command line, and runs the arena's clock. */
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

import { Client, ConnectionError } from "sightline-client";

import { TICK, nextDue } from "../rules.mjs";
import { Host } from "./host.mjs";
import { Match } from "./match.mjs";

const USAGE = `Usage: clients/node/example/run [FLAG]...
  --url URL       the daemon (default http://127.0.0.1:7340)
  --host ADDRESS  where to listen for players (default 127.0.0.1)
  --port N        and on which port (default 7341; 0 picks a free one)
  --bots N        how many bots play (default 7, at most 64)
  --seconds N     end the match after so long (default never)`;

function numberOf(flag: string, text: string, most: number): number {
  if (!/^\d+(\.\d+)?$/.test(text) || Number(text) > most) {
    throw new Error(`--${flag} must be a number from 0 to ${most}, not "${text}"`);
  }
  return Number(text);
}

/** Each tick waits for the last one's reply, so ticks never overlap as they would on a timer. */
async function play(match: Match, host: Host, seconds: number): Promise<void> {
  let due = performance.now();
  for (let tick = 0; tick * TICK < seconds; tick++) {
    await match.step();
    host.sendSnapshots();
    due = nextDue(due, performance.now());
    await sleep(Math.max(0, due - performance.now()));
  }
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    options: {
      url: text,
      host: text,
      port: text,
      bots: text,
      seconds: text,
      help: { type: "boolean" },
    },
  });
  if (values.help) {
    return console.log(USAGE);
  }
  const address = values.host ?? "127.0.0.1";
  const port = numberOf("port", values.port ?? "7341", 65535);
  const bots = numberOf("bots", values.bots ?? "7", 64);
  const seconds = values.seconds ? numberOf("seconds", values.seconds, 1e9) : Infinity;

  const match = await Match.start(new Client({ url: values.url }), () =>
    console.log("The daemon lost the world, and it has been rebuilt."),
  );
  for (let count = 0; count < bots; count++) {
    match.join("Bot");
  }
  const host = new Host(match);
  try {
    console.log(`Play at http://${address}:${await host.listen(port, address)}`);
    await play(match, host, seconds);
  } finally {
    host.close();
    await match.end();
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  if (error instanceof ConnectionError) {
    console.error("Start the daemon with deploy/run, or give its address with --url.");
  }
  process.exitCode = 1;
});
