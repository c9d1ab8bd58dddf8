/** The panel that shows the latest request and reply, and copies them as a curl command. */
/** @import { Exchange } from "./daemon.js" */
/** @import { Verdict } from "./types.js" */
import { onExchange, urlOf } from "./daemon.js";
import { byId, element, press, say } from "./dom.js";
import { viewFolded, viewJson } from "./json-view.js";
import { token } from "./token.js";

const REFRESH_MILLISECONDS = 120;
const CHARACTER_PIXELS = 7.3;
/** Linux takes at most 128 KiB in one argument, and a character may need three bytes. */
const LONGEST_ARGUMENT = 40_000;

/** The latest of each of the scene's calls. @type {Map<string, Exchange>} */
const latest = new Map();
/** The names of the calls in the step under way. @type {Set<string>} */
let thisRound = new Set();
/** And of those in the step before it. @type {Set<string>} */
let lastRound = new Set();
/** @type {Exchange | undefined} */
let shown;
let shownColumns = 0;
let chosen = "";
let isFolded = true;

const shellQuote = (/** @type {string} */ text) => `'${text.replaceAll("'", "'\\''")}'`;

/** The token itself stays out of it: commands get pasted into bug reports. */
function curlCommand(/** @type {Exchange} */ { path, body }) {
  const header = token() ? ' -H "Authorization: Bearer $SIGHTLINE_TOKEN"' : "";
  const data = body.length > LONGEST_ARGUMENT ? `@- <<'JSON'\n${body}\nJSON\n` : shellQuote(body);
  return `curl -s ${shellQuote(urlOf(path))}${header} -d ${data}`;
}

/** Browsers offer the clipboard's API only on HTTPS and localhost. */
async function copy(/** @type {string} */ text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const holder = document.body.appendChild(element("textarea", { value: text }));
    holder.select();
    const copied = document.execCommand("copy");
    holder.remove();
    return copied;
  }
}

function isBeingSelected() {
  const selection = getSelection();
  return selection?.type === "Range" && byId("wire").contains(selection.anchorNode);
}

/** @type {(exchange: Exchange, columns: number) => void} */
function show(exchange, columns) {
  const { path, body, status, reply } = exchange;
  [shown, shownColumns] = [exchange, columns];
  const route = element("span", { className: "route" }, `POST ${path}\n`);
  byId("request").replaceChildren(route, ...viewJson(JSON.parse(body), columns));
  const isBatch = Array.isArray(reply);
  const view = isBatch && isFolded ? viewFolded(reply, columns) : viewJson(reply, columns);
  byId("reply").replaceChildren(...view);
  byId("fold").hidden = !isBatch;
  say(byId("status"), { tone: status < 400 ? "green" : "red", text: `${status}` });
}

/** Says so whenever the panel is not of the present. @returns {Verdict} */
function note() {
  if (isBeingSelected()) {
    return { tone: "amber", text: "Held while text is selected" };
  }
  const isOld = shown && !thisRound.has(chosen) && !lastRound.has(chosen);
  return isOld
    ? { tone: "amber", text: "From an earlier step" }
    : { tone: "muted", text: "Numbers are rounded here" };
}

function refresh() {
  const exchange = latest.get(chosen);
  const columns = (byId("request").clientWidth - 32) / CHARACTER_PIXELS;
  if (exchange && (exchange !== shown || columns !== shownColumns) && !isBeingSelected()) {
    show(exchange, columns);
  }
  say(byId("wire-note"), note());
}

/** A click on a button leaves a selection standing, and with it the text that was selected. */
function showAfresh() {
  getSelection()?.removeAllRanges();
  shownColumns = 0;
  refresh();
}

function setFolded(/** @type {boolean} */ value) {
  isFolded = value;
  byId("fold").textContent = isFolded ? "Unfold" : "Fold";
}

function choose(/** @type {string} */ name) {
  chosen = name;
  press(byId("calls"), name);
}

function addTab(/** @type {string} */ name) {
  const onclick = () => {
    choose(name);
    showAfresh();
  };
  byId("calls").append(element("button", { value: name, onclick }, name));
  choose(chosen || name);
}

/** Marks the end of one step's calls. */
export function endRound() {
  [lastRound, thisRound] = [thisRound, new Set()];
}

/** Starts afresh for a new scene. */
export function clearWire() {
  latest.clear();
  shown = undefined;
  chosen = "";
  setFolded(true);
  byId("fold").hidden = true;
  ["calls", "request", "reply", "status"].forEach((id) => byId(id).replaceChildren());
}

onExchange((exchange) => {
  for (const name of exchange.names) {
    if (!latest.has(name)) {
      addTab(name);
    }
    latest.set(name, exchange);
    thisRound.add(name);
  }
});

byId("fold").onclick = () => {
  setFolded(!isFolded);
  showAfresh();
};

byId("copy").onclick = async () => {
  if (shown) {
    byId("copy").textContent = (await copy(curlCommand(shown))) ? "Copied" : "Not allowed";
    setTimeout(() => (byId("copy").textContent = "Copy as curl"), 1500);
  }
};

setInterval(refresh, REFRESH_MILLISECONDS);
