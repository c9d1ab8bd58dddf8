/** Sends requests over keep-alive HTTP connections, and turns each failure into an error class. */
import * as http from "node:http";
import * as https from "node:https";
import type { ConnectionOptions } from "node:tls";
import { urlToHttpOptions } from "node:url";

import { type Request, type UrlOptions, decode, parametersOf, pathOf } from "./codec.js";
import { timeLimit } from "./durations.js";
import {
  BusyError,
  ConnectionError,
  NotFoundError,
  type Problem,
  ProtocolError,
  SightlineError,
  TimeoutError,
  errorFrom,
} from "./errors.js";

export interface TransportOptions extends UrlOptions {
  /** The default is `http://127.0.0.1:7340`. It may be `https:`, and end in a proxy's prefix. */
  url?: string;
  /** The path of a Unix socket to connect to, in place of the URL's host. */
  unix?: string;
  /** The text of the daemon's `--token-file`. */
  token?: string;
  /** Options for `https:`, such as `{ca}` to trust your own certificate. */
  tls?: ConnectionOptions;
  /**
   * The limit on each attempt, from connecting to the reply's last byte. The default is 10,000.
   * 0 and Infinity mean no limit.
   */
  timeoutMs?: number;
}

interface Reply {
  status: number;
  headers: http.IncomingHttpHeaders;
  bytes: Buffer;
}

const BUSY_STATUSES = [502, 503, 504];
const CLOSED_BY_PEER = ["ECONNRESET", "EPIPE"];

/** The other end closed an idle connection just as the client reused it. */
class StaleConnectionError extends ConnectionError {}

function secondsUntil(retryAfter = ""): number {
  const seconds = /^\d*$/.test(retryAfter)
    ? Number(retryAfter)
    : (Date.parse(retryAfter) - Date.now()) / 1000;
  return seconds > 0 ? seconds : 0;
}

function unexpected({ status, bytes }: Reply): Problem {
  const message = `unexpected reply ${status}: ${bytes.toString("utf8", 0, 200)}`;
  return { code: "protocol", message };
}

/** Returns the daemon's own error, or undefined for something else, such as a proxy's page. */
function problemIn({ headers, bytes }: Reply): Problem | undefined {
  try {
    const { error } = decode(headers["content-type"], bytes) as { error: Problem };
    return error.code ? error : undefined;
  } catch {
    return undefined;
  }
}

/** Throws the error that the reply stands for, unless it is a success. */
function checkStatus(reply: Reply): void {
  if (reply.status < 300) {
    return;
  }
  const problem = problemIn(reply);
  if (BUSY_STATUSES.includes(reply.status)) {
    const error = new BusyError({ code: "busy", message: (problem ?? unexpected(reply)).message });
    error.retryAfter = secondsUntil(reply.headers["retry-after"]);
    throw error;
  }
  throw problem ? errorFrom(problem) : new ProtocolError(unexpected(reply));
}

function documentOf(reply: Reply): unknown {
  checkStatus(reply);
  try {
    return decode(reply.headers["content-type"], reply.bytes);
  } catch {
    throw new ProtocolError(unexpected(reply));
  }
}

export class Transport {
  private readonly protocol: typeof http | typeof https;
  private readonly agent: http.Agent;
  private readonly target: http.RequestOptions;
  private readonly address: string;
  private readonly prefix: string;
  private readonly headers: http.OutgoingHttpHeaders = {};
  private readonly parameters: [string, string][];
  private readonly timeoutMs: number | undefined;
  private closed = false;

  constructor(options: TransportOptions) {
    const text = options.url ?? "http://127.0.0.1:7340";
    if (!/^https?:\/\//i.test(text)) {
      throw new TypeError(
        `url must start with http:// or https://, got ${text}; for a socket, set unix`,
      );
    }
    const url = new URL(text);
    const { hostname, port } = urlToHttpOptions(url);
    this.protocol = url.protocol === "https:" ? https : http;
    // By default Node 18 tries only a name's first address. For localhost that is often ::1,
    // while the daemon listens on 127.0.0.1.
    const agentOptions = { autoSelectFamily: true, ...options.tls, keepAlive: true };
    this.agent = new this.protocol.Agent(agentOptions);
    this.target = { hostname, port, socketPath: options.unix, agent: this.agent };
    this.address = options.unix ?? url.origin;
    this.prefix = url.pathname.replace(/\/+$/, "");
    this.timeoutMs = timeLimit(options.timeoutMs ?? 10_000);
    if (options.token !== undefined) {
      this.headers.authorization = `Bearer ${options.token.trim()}`;
      http.validateHeaderValue("token", this.headers.authorization);
    }
    this.parameters = parametersOf(options);
  }

  /** Returns the reply's document. */
  async send(request: Request): Promise<unknown> {
    return documentOf(await this.deliver(request));
  }

  /**
   * Returns the body of a GET without parsing it. A download in the background does not keep the
   * process alive.
   */
  async download(route: readonly string[], background: boolean): Promise<Buffer> {
    const reply = await this.deliver({ method: "GET", route }, background);
    checkStatus(reply);
    return reply.bytes;
  }

  /** Succeeds if the map or world is already gone, as it is after a lost reply to a DELETE. */
  async delete(route: readonly string[]): Promise<void> {
    try {
      await this.send({ method: "DELETE", route });
    } catch (error) {
      if (!(error instanceof NotFoundError)) {
        throw error;
      }
    }
  }

  close(): void {
    this.closed = true;
    this.agent.destroy();
  }

  /** Sends the request again if the other end had closed its idle connection. */
  private async deliver(request: Request, background = false): Promise<Reply> {
    for (;;) {
      try {
        return await this.exchange(request, background);
      } catch (error) {
        if (!(error instanceof StaleConnectionError)) {
          throw error;
        }
      }
    }
  }

  private exchange(request: Request, background: boolean): Promise<Reply> {
    const { method, body } = request;
    const headers = { ...this.headers, ...(body && { "content-type": body.type }) };
    let timer: NodeJS.Timeout | undefined;
    return new Promise<Reply>((resolve, reject) => {
      if (this.closed) {
        throw new SightlineError({ code: "closed", message: "the client is closed" });
      }
      const path = this.prefix + pathOf(request, this.parameters);
      const outgoing = this.protocol.request({ ...this.target, method, headers, path });
      if (background) {
        outgoing.on("socket", (socket) => socket.unref());
      }
      if (this.timeoutMs) {
        // The socket keeps the process alive if the request needs it to, so the timer need not.
        timer = setTimeout(() => {
          const message = `no reply from ${this.address} within ${this.timeoutMs} ms`;
          reject(new TimeoutError({ code: "timeout", message }));
          outgoing.destroy();
        }, this.timeoutMs).unref();
      }

      outgoing.on("error", (cause: NodeJS.ErrnoException) => {
        const error = this.networkError(cause);
        const stale = outgoing.reusedSocket && CLOSED_BY_PEER.includes(cause.code ?? "");
        reject(stale ? new StaleConnectionError(error, { cause }) : error);
      });
      outgoing.on("response", (incoming) => {
        const { statusCode: status = 0, headers } = incoming;
        const chunks: Buffer[] = [];
        incoming.on("data", (chunk: Buffer) => chunks.push(chunk));
        incoming.on("error", (cause) => reject(this.networkError(cause)));
        incoming.on("end", () => resolve({ status, headers, bytes: Buffer.concat(chunks) }));
      });
      outgoing.end(body?.bytes);
    }).finally(() => clearTimeout(timer));
  }

  /** A system error is worth a retry. An error from TLS or from the HTTP parser is not. */
  private networkError(cause: NodeJS.ErrnoException): SightlineError {
    const { code = "" } = cause;
    // A name with several addresses fails with one error for each.
    const causes: Error[] = cause instanceof AggregateError ? cause.errors : [cause];
    const reasons = causes.map((error) => error.message || code).join("; ");
    const message = `cannot talk to ${this.address}: ${reasons}`;
    return /^E(?!RR_|PROTO)/.test(code)
      ? new ConnectionError({ code: "connection", message }, { cause })
      : new ProtocolError({ code: "protocol", message }, { cause });
  }
}
