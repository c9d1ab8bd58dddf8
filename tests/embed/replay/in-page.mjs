// Gives the test a function that answers the requests in script.json, in the page and in a worker.
import { Engine } from "sightline-client/engine";

import { replay } from "./replay.mjs";

globalThis.replayEverywhere = async () => {
  const requests = await (await fetch("/script.json")).json();
  const thread = new Worker(new URL("./in-worker.mjs", import.meta.url), { type: "module" });
  const worker = await new Promise((resolve, reject) => {
    thread.onmessage = ({ data }) => resolve(data);
    thread.onerror = (event) => reject(new Error(`the worker failed: ${event.message}`));
    thread.postMessage(requests);
  });
  return { main: await replay(Engine, requests), worker };
};
