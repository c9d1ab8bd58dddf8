/** Picks the scene from the address, and steps it, one round of requests at a time. */
/** @import { Scene } from "./types.js" */
import { call } from "./daemon.js";
import { byId, element, say } from "./dom.js";
import { createInspector } from "./inspector.js";
import { furnish, onLevel } from "./level.js";
import { createBounce } from "./scene-bounce.js";
import { createMissiles } from "./scene-missiles.js";
import { createNearest } from "./scene-nearest.js";
import { createOverlap } from "./scene-overlap.js";
import { createSight } from "./scene-sight.js";
import { Stage } from "./stage.js";
import { token } from "./token.js";
import { clearWire } from "./wire.js";

const LONGEST_STEP_SECONDS = 0.1;
const RETRY_MILLISECONDS = 1000;

/** @type {Map<string, (place: string) => Scene>} */
const SCENES = new Map([
  ["sight", createSight],
  ["bounce", createBounce],
  ["nearest", createNearest],
  ["overlap", createOverlap],
  ["missiles", createMissiles],
  ["inspect", createInspector],
]);

const darkMode = matchMedia("(prefers-color-scheme: dark)");
let paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
let scene = sceneFromAddress();
let changed = true;
let stepping = false;
let lastStep = 0;
let nextStep = 0;
const stage = new Stage(scene, () => (changed = true));

/** An address such as #inspect/worlds/arena names a scene, and a place within it. */
function sceneFromAddress() {
  const [, wanted, place] = /^#?([^/]*)(.*)$/.exec(location.hash) ?? [];
  const name = SCENES.has(wanted) ? wanted : "sight";
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.getAttribute("href") === `#${name}`;
    link.ariaCurrent = isCurrent ? "page" : null;
    if (isCurrent) {
      link.scrollIntoView({ block: "nearest", inline: "center" });
    }
  }
  return (SCENES.get(name) ?? createSight)(place);
}

function show(/** @type {Scene} */ next) {
  scene = next;
  changed = true;
  byId("title").textContent = scene.title;
  byId("summary").textContent = scene.summary;
  byId("controls").replaceChildren(...scene.controls);
  byId("verdict").replaceChildren();
  byId("level").hidden = byId("findings").hidden = true;
  clearWire();
  stage.show(scene);
}

function setPaused(/** @type {boolean} */ value) {
  paused = value;
  changed = true;
  byId("pause").textContent = paused ? "Play" : "Pause";
}

async function step(/** @type {number} */ now) {
  const stepped = scene;
  const seconds = paused ? 0 : Math.min((now - lastStep) / 1000, LONGEST_STEP_SECONDS);
  lastStep = now;
  changed = false;
  stepping = true;
  let verdict;
  try {
    verdict = await stepped.step(seconds);
    nextStep = performance.now() + (stepped.rest ?? 0);
  } catch (error) {
    verdict = /** @type {const} */ ({ tone: "red", text: /** @type {Error} */ (error).message });
    nextStep = performance.now() + RETRY_MILLISECONDS;
  }
  stepping = false;
  if (stepped === scene) {
    say(byId("verdict"), verdict);
    stage.needsDrawing = true;
  }
}

function frame(/** @type {number} */ now) {
  requestAnimationFrame(frame);
  if (stage.needsDrawing) {
    stage.draw();
  }
  if (!stepping && (changed || (!paused && now >= nextStep))) {
    step(now);
  }
}

function useTheme(/** @type {string | null} */ theme) {
  document.documentElement.dataset.theme = theme ?? (darkMode.matches ? "dark" : "light");
  stage.pen.forgetColours();
  stage.needsDrawing = true;
}

byId("theme").onclick = () => {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  localStorage.setItem("sightline-theme", theme);
  useTheme(theme);
};
darkMode.onchange = () => useTheme(localStorage.getItem("sightline-theme"));

// A plain link cannot carry the token.
byId("openapi").onclick = async (event) => {
  if (token()) {
    event.preventDefault();
    const text = JSON.stringify(await call("/openapi.json"), null, 2);
    element("a", { href: URL.createObjectURL(new Blob([text])), download: "openapi.json" }).click();
  }
};

byId("pause").onclick = () => setPaused(!paused);
byId("controls").oninput = byId("findings").onclick = () => (changed = true);
window.onhashchange = byId("reset").onclick = () => show(sceneFromAddress());
onLevel(async (level) => {
  await (scene.open ? scene.open(level) : furnish(scene, level));
  changed = true;
});

useTheme(localStorage.getItem("sightline-theme"));
setPaused(paused);
show(scene);
requestAnimationFrame(frame);
