/** Level files, dropped or opened, and the bar that reports on them. /import stores nothing. */
/** @import { Level } from "./types.js" */
import { call } from "./daemon.js";
import { byId, plural, say } from "./dom.js";

/**
 * A file and how to read it. `copy` holds its bytes, because a browser loses its hold on a file
 * that is saved again.
 * @typedef {{file: File, copy?: Blob, rules: string, part: string}} Source
 */

/** The daemon words its advice for a command line or a URL. Here there are fields to fill in. */
const ADVICE = [
  ["Give a rule with --solid or ?solid=", "Type a rule under Solid"],
  ["set --level or ?level= to", "set Level to"],
  ["upload what it prints", "drop what it prints here"],
];
const SAVED_AGAIN =
  "The file has changed since it was opened, and this is the earlier version. Open it again.";

const form = byId("level", HTMLFormElement);
const picker = byId("file", HTMLInputElement);
const report = byId("level-report");
const rulesField = byId("level-rules", HTMLInputElement);
const partField = byId("level-name", HTMLInputElement);

/** Every level that this tab has read, by name. @type {Map<string, Level>} */
export const levels = new Map();
/** @type {WeakMap<Level, {source: Source, text: string}>} */
const origins = new WeakMap();
/** @type {Level | undefined} */
let current;
/** The level on the stage: none while the inspector shows a world. @type {Level | undefined} */
let onStage;
/** @type {Source | undefined} */
let inBar;
let reading = new AbortController();
/** @type {(level: Level | undefined) => void} */
let listener = () => {};

/** The level that the scenes use, until it is closed or another is chosen. */
export const currentLevel = () => current;

/** `told` hears of each level that is read, and of its closing. @param {typeof listener} told */
export function onLevel(told) {
  listener = told;
}

/** Makes this the current level, or only hides the bar. @param {Level | undefined} level */
export function showLevelBar(level) {
  const origin = level && origins.get(level);
  onStage = level;
  form.hidden = !origin;
  if (origin) {
    current = level;
    fillBar(origin.source);
    say(report, { tone: "muted", text: origin.text });
  }
}

function fillBar(/** @type {Source} */ source) {
  inBar = source;
  form.hidden = false;
  rulesField.value = source.rules;
  partField.value = source.part;
}

const reworded = (/** @type {string} */ message) =>
  ADVICE.reduce((text, [theirs, ours]) => text.replaceAll(theirs, ours), message);

/** Commas part the rules, but also the channels within one: `class:Glass;blocks=motion,shots`. */
function parametersOf(/** @type {Source} */ { rules, part }) {
  const joined = rules.replace(/\s*,\s*(?=(sight|motion|shots)\s*([,;]|$))/g, "\0");
  const solid = joined.split(",").map((rule) => ["solid", rule.replaceAll("\0", ",").trim()]);
  return [...solid, ["level", part.trim()]]
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`)
    .join("&");
}

/** @type {(file: File) => Promise<Blob>} */
async function copyOf(file) {
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Error("the browser cannot read it. Is it a file, and still there?");
  }
}

/** @type {(file: File, copy: Blob) => Promise<boolean>} */
async function hasChanged(file, copy) {
  return (await file.text().catch(() => "")) !== (await copy.text());
}

/** @type {(source: Source, signal: AbortSignal) => Promise<{level: Level, lines: string[]}>} */
async function importLevel(source, signal) {
  const copy = (source.copy ??= await copyOf(source.file));
  const { map, bounds, warnings } = await call(`/import?${parametersOf(source)}`, copy, { signal });
  if (!bounds) {
    throw new Error("it has no walls");
  }
  const { walls, objects = [] } = map;
  const counts = [plural(walls, "wall"), ...(objects.length ? [plural(objects, "object")] : [])];
  return {
    level: { name: source.file.name, walls, objects, bounds },
    lines: [`${counts.join(", ")}.`, ...warnings],
  };
}

/** A new read ends the last one, or a slow file would replace the level chosen after it. */
async function read(/** @type {Source} */ source) {
  const { file, copy } = source;
  reading.abort();
  const { signal } = (reading = new AbortController());
  fillBar(source);
  say(report, { tone: "muted", text: `Reading ${file.name}…` });
  const notes = copy && (await hasChanged(file, copy)) ? [SAVED_AGAIN] : [];
  const { level, lines } = await importLevel(source, signal).catch((error) => ({
    level: undefined,
    lines: [error.message],
  }));
  if (signal.aborted) {
    return;
  }
  const text = `${file.name}: ${[...lines.map(reworded), ...notes].join("\n")}`;
  if (level) {
    levels.set(level.name, level);
    origins.set(level, { source, text });
    showLevelBar(level);
    listener(level);
  } else {
    fillBar(source);
    say(report, { tone: "red", text });
  }
}

function open(/** @type {File | undefined} */ file) {
  if (file) {
    read({ file, rules: "", part: "" });
  }
}

/** Closing the report on a file that could not be read goes back to the level in use. */
function close() {
  reading.abort();
  if (onStage && origins.get(onStage)?.source.file === inBar?.file) {
    current = undefined;
    listener(undefined);
  } else {
    showLevelBar(onStage);
  }
}

function onDrag(/** @type {DragEvent} */ event) {
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") {
    open(event.dataTransfer?.files[0]);
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (inBar) {
    read({ ...inBar, rules: rulesField.value, part: partField.value });
  }
});
picker.onchange = () => {
  open(picker.files?.[0]);
  picker.value = "";
};
byId("open").onclick = () => picker.click();
byId("level-close").onclick = close;
document.ondragover = document.ondragleave = document.ondrop = onDrag;
