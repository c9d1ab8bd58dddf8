/** One request and its reply, over connections that are kept alive. */
import * as http from "node:http";
import * as https from "node:https";
import type { ConnectionOptions } from "node:tls";
import { urlToHttpOptions } from "node:url";

import { type Body, decode } from "./codec.js";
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

export interface TransportOptions {
  /** `http://127.0.0.1:7340` by default. It may be `https:`, and may end in a proxy's prefix. */
  url?: string;
  /** The path of a Unix socket to connect to, in place of the URL's host. */
  unix?: string;
  token?: string;
  /** For `https:`, such as `{ca}` to trust your own certificate. */
  tls?: ConnectionOptions;
  /** Which two components of a three-component vector to keep. */
  plane?: "xy" | "xz";
  /** `ignore` lets you send your own objects, with fields that the daemon does not know. */
  unknown?: "ignore";
  /**
   * The limit on each attempt, from connecting to the reply's last byte. The default is 10,000.
   * 0 and Infinity mean no limit.
   */
  timeoutMs?: number;
}

export interface Request {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** The segments of the path, unescaped. */
  route: readonly string[];
  parameters?: readonly [string, string][];
  body?: Body;
}

const BUSY_STATUSES = [502, 503, 504];
const CLOSED_BY_PEER = ["ECONNRESET", "EPIPE"];

/** The other end closed an idle connection just as we took it up again. */
const STALE = Symbol("stale connection");

function secondsUntil(retryAfter = ""): number {
  const seconds = /^\d*$/.test(retryAfter)
    ? Number(retryAfter)
    : (Date.parse(retryAfter) - Date.now()) / 1000;
  return seconds > 0 ? seconds : 0;
}

/** The reply's document, or the error that it stands for. */
function interpret({ statusCode = 0, headers }: http.IncomingMessage, bytes: Buffer): unknown {
  let document: { error?: Problem } | undefined;
  try {
    document = decode(headers["content-type"], bytes) as typeof document;
    if (statusCode < 300) {
      return document;
    }
  } catch {
    // A proxy's own pages are not JSON.
  }
  const problem = document?.error?.code ? document.error : undefined;
  const message =
    problem?.message ?? `unexpected reply ${statusCode}: ${bytes.toString("utf8", 0, 200)}`;
  if (BUSY_STATUSES.includes(statusCode)) {
    const error = new BusyError({ code: "busy", message });
    error.retryAfter = secondsUntil(headers["retry-after"]);
    return error;
  }
  return problem ? errorFrom(problem) : new ProtocolError({ code: "protocol", message });
}

export class Transport {
  private readonly protocol: typeof http | typeof https;
  private readonly agent: http.Agent;
  private readonly target: http.RequestOptions;
  private readonly address: string;
  private readonly prefix: string;
  private readonly headers: http.OutgoingHttpHeaders = {};
  private readonly parameters: [string, string][] = [];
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
    for (const name of ["plane", "unknown"] as const) {
      if (options[name]) {
        this.parameters.push([name, options[name]]);
      }
    }
  }

  /** The request must be safe to repeat: it is sent again if its connection had gone stale. */
  async send(request: Request): Promise<unknown> {
    for (;;) {
      if (this.closed) {
        throw new SightlineError({ code: "closed", message: "the client is closed" });
      }
      const outcome = await this.exchange(request);
      if (outcome instanceof SightlineError) {
        throw outcome;
      }
      if (outcome !== STALE) {
        return outcome;
      }
    }
  }

  /** Succeeds if the thing is already gone, as it is when the first reply was lost. */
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

  /** Resolves to the reply, an error, or STALE. */
  private exchange(request: Request): Promise<unknown> {
    const { method, body } = request;
    const headers = { ...this.headers, ...(body && { "content-type": body.type }) };
    return new Promise((resolve) => {
      const outgoing = this.protocol.request({
        ...this.target,
        method,
        headers,
        path: this.pathOf(request),
      });
      const timeOut = (): void => {
        const message = `no reply from ${this.address} within ${this.timeoutMs} ms`;
        resolve(new TimeoutError({ code: "timeout", message }));
        outgoing.destroy();
      };
      const timer = this.timeoutMs && setTimeout(timeOut, this.timeoutMs);
      const finish = (outcome: unknown): void => {
        clearTimeout(timer);
        resolve(outcome);
      };

      outgoing.on("error", (cause: NodeJS.ErrnoException) => {
        const stale = outgoing.reusedSocket && CLOSED_BY_PEER.includes(cause.code ?? "");
        finish(stale ? STALE : this.failure(cause));
      });
      outgoing.on("response", (reply) => {
        const chunks: Buffer[] = [];
        reply.on("data", (chunk: Buffer) => chunks.push(chunk));
        reply.on("error", (cause) => finish(this.failure(cause)));
        reply.on("end", () => finish(interpret(reply, Buffer.concat(chunks))));
      });
      outgoing.end(body?.bytes);
    });
  }

  private pathOf({ route, parameters = [] }: Request): string {
    const path = [this.prefix, ...route.map(encodeURIComponent)].join("/");
    const pairs = [...this.parameters, ...parameters].map((pair) =>
      pair.map(encodeURIComponent).join("="),
    );
    return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
  }

  /** The network's errors may pass with time; those of TLS and of the HTTP parser will not. */
  private failure(cause: NodeJS.ErrnoException): SightlineError {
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
