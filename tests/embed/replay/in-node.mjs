// Prints the replies to the requests in script.json, from the main thread and from a worker.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Worker, isMainThread, parentPort } from "node:worker_threads";

import { Engine } from "sightline-client/engine";

import { replay } from "./replay.mjs";

const main = replay(await Engine.load(), JSON.parse(readFileSync("script.json", "utf8")));
if (isMainThread) {
  const [worker] = await once(new Worker(new URL(import.meta.url)), "message");
  console.log(JSON.stringify({ main, worker }));
} else {
  parentPort.postMessage(main);
}
