/** The panel that shows the latest request and reply, and copies them as a curl command. */
/** @import { Exchange } from "./daemon.js" */
import { onExchange, urlOf } from "./daemon.js";
import { byId, element, press, say } from "./dom.js";
import { viewJson } from "./json-view.js";
import { token } from "./token.js";

const REFRESH_MILLISECONDS = 120;
const CHARACTER_PIXELS = 7.3;
/** Linux takes at most 128 KiB in one argument, and a character may need three bytes. */
const LONGEST_ARGUMENT = 40_000;

/** The latest of each of the scene's calls. @type {Map<string, Exchange>} */
let latest = new Map();
/** @type {Exchange | undefined} */
let shown;
let chosen = "";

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

function refresh() {
  const exchange = latest.get(chosen);
  if (!exchange || exchange === shown || isBeingSelected()) {
    return;
  }
  shown = exchange;
  const columns = (byId("request").clientWidth - 32) / CHARACTER_PIXELS;
  const route = element("span", { className: "route" }, `POST ${shown.path}\n`);
  byId("request").replaceChildren(route, ...viewJson(JSON.parse(shown.body), columns));
  byId("reply").replaceChildren(...viewJson(shown.reply, columns));
  say(byId("status"), { tone: shown.status < 400 ? "green" : "red", text: `${shown.status}` });
}

function choose(/** @type {string} */ name) {
  chosen = name;
  press(byId("calls"), name);
}

/** Starts afresh for a new scene. Late replies to the old one are not shown. */
export function clearWire() {
  const exchanges = (latest = new Map());
  shown = undefined;
  chosen = "";
  ["calls", "request", "reply", "status"].forEach((id) => byId(id).replaceChildren());
  onExchange((exchange) => {
    const { name } = exchange;
    if (exchanges === latest && !exchanges.has(name)) {
      byId("calls").append(element("button", { value: name, onclick: () => choose(name) }, name));
      choose(chosen || name);
    }
    exchanges.set(name, exchange);
  });
}

byId("copy").onclick = async () => {
  if (shown) {
    byId("copy").textContent = (await copy(curlCommand(shown))) ? "Copied" : "Not allowed";
    setTimeout(() => (byId("copy").textContent = "Copy as curl"), 1500);
  }
};

setInterval(refresh, REFRESH_MILLISECONDS);
