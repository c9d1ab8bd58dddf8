/** Calls to the daemon that served the page. */
import { askForToken, token } from "./token.js";

const TIMEOUT_MILLISECONDS = 60_000;

/**
 * @typedef {object} Exchange
 * @property {string[]} names The tabs that it is listed under.
 * @property {string} path
 * @property {string} body
 * @property {number} status
 * @property {unknown} reply
 */

/** @typedef {{method?: string, signal?: AbortSignal}} Options */

/** An error in a reply, as opposed to no reply at all. */
export class Refusal extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** For `catch`, where the page can do without the answer. @param {unknown} error */
export function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) {
    throw error;
  }
}

/** @type {Set<{since: number}>} */
const unanswered = new Set();
let sceneCalls = new AbortController();
/** @type {(exchange: Exchange) => void} */
let listener = () => {};

/** @type {(told: typeof listener) => void} */
export function onExchange(told) {
  listener = told;
}

/** Makes the calls under way throw, so that a scene that was left makes no more of them. */
export function abandonCalls() {
  sceneCalls.abort();
  sceneCalls = new AbortController();
}

/** How long the oldest call has gone unanswered. */
export function secondsWaited() {
  const [oldest] = unanswered;
  return oldest ? (performance.now() - oldest.since) / 1000 : 0;
}

/** Relative to the page, so that a proxy may serve the daemon under a prefix. */
export const urlOf = (/** @type {string} */ path) => new URL(`.${path}`, document.baseURI).href;

/** @type {(path: string, request: RequestInit) => Promise<{status: number, text: string}>} */
async function fetchText(path, request) {
  const wait = { since: performance.now() };
  unanswered.add(wait);
  try {
    const response = await fetch(urlOf(path), request);
    return { status: response.status, text: await response.text() };
  } catch {
    throw new Error("The daemon does not answer. Is it still running?");
  } finally {
    unanswered.delete(wait);
  }
}

/**
 * A POST if there is a body. A call with no signal of its own belongs to the scene, and times out.
 * @type {(path: string, body?: string | Blob, options?: Options) =>
 *   Promise<{status: number, reply: unknown}>}
 */
async function send(path, body, options = {}) {
  const { method = body ? "POST" : "GET", signal: owner = sceneCalls.signal } = options;
  const signal =
    options.signal ?? AbortSignal.any([owner, AbortSignal.timeout(TIMEOUT_MILLISECONDS)]);
  const sent = token();
  const headers = new Headers(sent ? { Authorization: `Bearer ${sent}` } : {});
  const { status, text } = await fetchText(path, { method, headers, body, signal });
  if (status === 401 && token() === sent) {
    await askForToken();
  }
  owner.throwIfAborted();
  if (status === 401) {
    return send(path, body, options);
  }
  try {
    return { status, reply: JSON.parse(text) };
  } catch {
    const message = `The reply, of status ${status}, is not JSON.`;
    return { status, reply: { error: { message } } };
  }
}

/** Throws the first error in a reply, or in a batch of them. @type {(reply: any) => any} */
function checked(reply) {
  const failed = [reply].flat().find((item) => item.error);
  if (failed) {
    throw new Refusal(failed.error);
  }
  return reply;
}

/**
 * For the page's own needs.
 * @type {(path: string, body?: string | Blob, options?: Options) => Promise<any>}
 */
export const call = async (path, body, options) => checked((await send(path, body, options)).reply);

/**
 * A query that is shown beside the scene, under a name or under those that suit its reply.
 * @type {(path: string, request: object, name?: string | ((reply: any) => string[])) =>
 *   Promise<any>}
 */
export async function ask(path, request, name = path.slice(path.lastIndexOf("/"))) {
  const body = JSON.stringify(request);
  const { status, reply } = await send(path, body);
  listener({ names: typeof name === "string" ? [name] : name(reply), path, body, status, reply });
  return checked(reply);
}
