/** Picks the scene from the address, and ties the parts of the page together. */
/** @import { Scene } from "./types.js" */
import { call } from "./daemon.js";
import { byId, element } from "./dom.js";
import { createInspector } from "./inspector.js";
import { currentLevel, onLevel, showLevelBar } from "./level.js";
import { Run } from "./run.js";
import { createBounce } from "./scene-bounce.js";
import { createMissiles } from "./scene-missiles.js";
import { createNearest } from "./scene-nearest.js";
import { createOverlap } from "./scene-overlap.js";
import { createPaths } from "./scene-paths.js";
import { createPlatformer } from "./scene-platformer.js";
import { createProjectiles } from "./scene-projectiles.js";
import { createSight } from "./scene-sight.js";
import { Stage } from "./stage.js";
import { pathOfLevel } from "./subjects.js";
import { token } from "./token.js";

/** @type {Map<string, (place: string) => Scene>} */
const SCENES = new Map([
  ["sight", createSight],
  ["bounce", createBounce],
  ["nearest", createNearest],
  ["overlap", createOverlap],
  ["missiles", createMissiles],
  ["projectiles", createProjectiles],
  ["paths", createPaths],
  ["platformer", createPlatformer],
  ["inspect", createInspector],
]);

const darkMode = matchMedia("(prefers-color-scheme: dark)");
const touch = () => (run.changed = true);
const stage = new Stage(touch);
let run = start();

/** An address such as #inspect/worlds/arena names a scene, and a place within it. */
function readAddress() {
  const [, name, place] = /^#?([^/]*)(.*)$/.exec(location.hash) ?? [];
  return { name: SCENES.has(name) ? name : "sight", place };
}

function start() {
  const { name, place } = readAddress();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  const scene = (SCENES.get(name) ?? createSight)(place);
  byId("title").textContent = scene.title;
  byId("summary").textContent = scene.summary;
  byId("controls").replaceChildren(...scene.controls);
  byId("findings").hidden = true;
  const started = new Run(scene, stage);
  // The inspector has the level in its own units, and sees to the bar itself.
  if (name !== "inspect") {
    started.level = currentLevel();
    showLevelBar(started.level);
  }
  return started;
}

function restart() {
  run.end();
  run = start();
}

function frame(/** @type {number} */ now) {
  requestAnimationFrame(frame);
  if (stage.needsDrawing) {
    stage.draw();
  }
  run.frame(now);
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

byId("pause").addEventListener("click", touch);
byId("controls").oninput = byId("findings").onclick = touch;
window.onhashchange = byId("reset").onclick = restart;
onLevel((level) => {
  if (readAddress().name === "inspect") {
    history.pushState(null, "", `#inspect${level ? pathOfLevel(level) : ""}`);
    restart();
  } else if (level) {
    run.level = level;
    touch();
  } else {
    restart();
  }
});

useTheme(localStorage.getItem("sightline-theme"));
byId("unloaded").remove();
requestAnimationFrame(frame);
