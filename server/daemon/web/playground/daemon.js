/** Calls to the daemon that served the page. None of them changes anything there. */
import { askForToken, token } from "./token.js";

/**
 * @typedef {object} Exchange
 * @property {string} name What the call is listed under.
 * @property {string} path
 * @property {string} body
 * @property {number} status
 * @property {unknown} reply
 */

/** @type {(exchange: Exchange) => void} */
let listener = () => {};

/** @type {(told: typeof listener) => void} */
export function onExchange(told) {
  listener = told;
}

/** Relative to the page, so that a proxy may serve the daemon under a prefix. */
export const urlOf = (/** @type {string} */ path) => new URL(`.${path}`, document.baseURI).href;

/**
 * A POST if there is a body.
 * @type {(path: string, body?: string | Blob) => Promise<{status: number, reply: unknown}>}
 */
async function send(path, body) {
  const sent = token();
  const headers = new Headers(sent ? { Authorization: `Bearer ${sent}` } : {});
  const response = await fetch(urlOf(path), { method: body ? "POST" : "GET", headers, body }).catch(
    () => Promise.reject(new Error("The daemon does not answer. Is it still running?")),
  );
  if (response.status === 401) {
    if (token() === sent) {
      await askForToken();
    }
    return send(path, body);
  }
  const reply = await response.json().catch(() => ({
    error: { message: `The reply, of status ${response.status}, is not JSON.` },
  }));
  return { status: response.status, reply };
}

/** Throws the first error in a reply, or in a batch of them. @type {(reply: any) => any} */
function checked(reply) {
  const failed = [reply].flat().find((item) => item.error);
  if (failed) {
    throw new Error(failed.error.message);
  }
  return reply;
}

/** For the page's own needs. @type {(path: string, body?: string | Blob) => Promise<any>} */
export const call = async (path, body) => checked((await send(path, body)).reply);

/**
 * A query that is shown beside the scene.
 * @type {(path: string, request: object, name?: string) => Promise<any>}
 */
export async function ask(path, request, name = path.slice(path.lastIndexOf("/"))) {
  const body = JSON.stringify(request);
  const asker = listener;
  const outcome = await send(path, body);
  asker({ name, path, body, ...outcome });
  return checked(outcome.reply);
}
