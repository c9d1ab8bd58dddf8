// Gives the test a function that answers requests twice: in the page, and in a worker.
import { Engine } from "sightline-client/engine";

import { replay } from "./replay.mjs";

const engine = Engine.load();
const thread = new Worker(new URL("./in-worker.mjs", import.meta.url), { type: "module" });

globalThis.replayEverywhere = async (requests) => {
  const worker = new Promise((resolve, reject) => {
    thread.onmessage = ({ data }) => resolve(data);
    thread.onerror = (event) => reject(new Error(`the worker failed: ${event.message}`));
    thread.postMessage(requests);
  });
  return { main: replay(await engine, requests), worker: await worker };
};
