/** Sends requests over keep-alive HTTP connections, and turns each failure into an error class. */
import { validateHeaderValue } from "node:http";
import type { ConnectionOptions } from "node:tls";

import { type Request, type UrlOptions, decode, parametersOf, pathOf } from "./codec.js";
import { StaleConnectionError } from "./connection.js";
import { duration, timeLimit } from "./durations.js";
import { BusyError, NotFoundError, type Problem, ProtocolError, errorFrom } from "./errors.js";
import { Pool } from "./pool.js";
import type { Reply } from "./reply-parser.js";
import { sizeOf } from "./text-body.js";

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
  /**
   * How long to poll for each reply before the process may sleep. That saves the time it takes to
   * wake, and keeps a core busy meanwhile. The default is 0.
   */
  busyPollMs?: number;
}

const BUSY_STATUSES = [502, 503, 504];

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
function problemIn({ contentType, bytes }: Reply): Problem | undefined {
  try {
    const { error } = decode(contentType, bytes) as { error: Problem };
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
    error.retryAfter = secondsUntil(reply.retryAfter);
    throw error;
  }
  throw problem ? errorFrom(problem) : new ProtocolError(unexpected(reply));
}

function documentOf(reply: Reply): unknown {
  checkStatus(reply);
  try {
    return decode(reply.contentType, reply.bytes);
  } catch {
    throw new ProtocolError(unexpected(reply));
  }
}

export class Transport {
  private readonly pool: Pool;
  private readonly prefix: string;
  /** The header lines that every request has. */
  private readonly headers: string;
  private readonly parameters: [string, string][];
  /** A world's ticks all pass the same route, which then needs escaping only once. */
  private lastRoute: readonly string[] | undefined;
  private lastPath = "";

  constructor(options: TransportOptions) {
    const text = options.url ?? "http://127.0.0.1:7340";
    if (!/^https?:\/\//i.test(text)) {
      throw new TypeError(
        `url must start with http:// or https://, got ${text}; for a socket, set unix`,
      );
    }
    const url = new URL(text);
    const timeoutMs = timeLimit(options.timeoutMs ?? 10_000);
    const busyPollMs = duration("busyPollMs", options.busyPollMs ?? 0);
    this.pool = new Pool(url, options.unix, options.tls, timeoutMs, busyPollMs);
    this.prefix = url.pathname.replace(/\/+$/, "");
    this.headers = `Host: ${url.host}\r\n`;
    if (options.token !== undefined) {
      const authorization = `Bearer ${options.token.trim()}`;
      validateHeaderValue("token", authorization);
      this.headers += `Authorization: ${authorization}\r\n`;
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
    this.pool.close();
  }

  /** Sends the request again if the other end had closed its idle connection. */
  private async deliver(request: Request, background = false): Promise<Reply> {
    const head = this.headOf(request);
    for (;;) {
      try {
        return await this.pool.acquire().exchange(head, request.body, background);
      } catch (error) {
        if (!(error instanceof StaleConnectionError)) {
          throw error;
        }
      }
    }
  }

  private headOf(request: Request): string {
    const { method, body } = request;
    if (request.route !== this.lastRoute || request.parameters) {
      this.lastPath = this.prefix + pathOf(request, this.parameters);
      this.lastRoute = request.parameters ? undefined : request.route;
    }
    const content = body ? `Content-Type: ${body.type}\r\nContent-Length: ${sizeOf(body)}\r\n` : "";
    return `${method} ${this.lastPath} HTTP/1.1\r\n${this.headers}${content}\r\n`;
  }
}
