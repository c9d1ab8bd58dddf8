/** Whether time runs in the scenes. */
import { byId } from "./dom.js";

let paused = false;

export const isPaused = () => paused;

export function setPaused(/** @type {boolean} */ value) {
  paused = value;
  byId("pause").textContent = paused ? "Play" : "Pause";
}

byId("pause").onclick = () => setPaused(!paused);
setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
