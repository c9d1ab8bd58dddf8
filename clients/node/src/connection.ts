/**
 * One keep-alive connection, which carries one request at a time. It uses a bare socket, because
 * node:http's objects and streams for each request take longer than the daemon does for a tick.
 */
import type { OnReadOpts, Socket } from "node:net";

import type { Body } from "./codec.js";
import { ConnectionError, ProtocolError, type SightlineError, TimeoutError } from "./errors.js";
import { type Reply, ReplyParser } from "./reply-parser.js";
import { TextBody } from "./text-body.js";

/** The other end closed an idle connection just as the client reused it. */
export class StaleConnectionError extends ConnectionError {}

/** What a connection needs of the pool that it belongs to. */
export interface ConnectionOwner {
  /** The other end's name, for messages. */
  readonly address: string;
  readonly timeoutMs: number | undefined;
  readonly busyPollMs: number;
  openSocket(onread: OnReadOpts): Socket;
  /** Takes back a connection that is ready for another request. */
  release(connection: Connection): void;
  forget(connection: Connection): void;
}

interface Exchange {
  parser: ReplyParser;
  resolve: (reply: Reply) => void;
  reject: (error: Error) => void;
}

const CLOSED_BY_PEER = ["ECONNRESET", "EPIPE"];

/** A longer body is written apart from its head, to save copying it. */
const MAX_JOINED_LENGTH = 16 * 2 ** 10;

/** Every socket reads into this. Each read is parsed before the next begins. */
const readBuffer = Buffer.allocUnsafe(256 * 2 ** 10);

/** A system error is worth a retry. An error from TLS or from the parser is not. */
function networkError(address: string, cause: NodeJS.ErrnoException): SightlineError {
  const { code = "" } = cause;
  // A name with several addresses fails with one error for each.
  const causes: Error[] = cause instanceof AggregateError ? cause.errors : [cause];
  const reasons = causes.map((error) => error.message || code).join("; ");
  const message = `cannot talk to ${address}: ${reasons}`;
  return /^E(?!RR_|PROTO)/.test(code)
    ? new ConnectionError({ code: "connection", message }, { cause })
    : new ProtocolError({ code: "protocol", message }, { cause });
}

export class Connection {
  private readonly socket: Socket;
  /** Each request restarts it. It never keeps the process alive: the socket does that. */
  private readonly timer: NodeJS.Timeout | undefined;
  private current: Exchange | undefined;
  private isReused = false;

  constructor(private readonly owner: ConnectionOwner) {
    this.socket = owner.openSocket({ buffer: readBuffer, callback: (count) => this.read(count) });
    this.socket.on("error", (cause) => this.fail(cause));
    this.socket.on("end", () => this.ended());
    this.socket.on("close", () => this.ended());
    if (owner.timeoutMs) {
      this.timer = setTimeout(() => this.timeOut(), owner.timeoutMs).unref();
    }
  }

  /** `head` ends with its blank line. A request in the background lets the process exit. */
  exchange(head: string, body: Body | undefined, background: boolean): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.write(head, body);
      this.current = { parser: new ReplyParser(), resolve, reject };
      this.timer?.refresh();
      if (background) {
        this.socket.unref();
      } else {
        this.socket.ref();
        this.busyPoll(this.current);
      }
    });
  }

  /** Closes the connection. A request that is under way fails with the error. */
  destroy(error?: Error): void {
    if (error) {
      this.current?.reject(error);
    }
    this.current = undefined;
    clearTimeout(this.timer);
    this.socket.destroy();
    this.owner.forget(this);
  }

  /** Node does not sleep while an immediate is pending, but still runs its timers and other I/O. */
  private busyPoll(exchange: Exchange): void {
    if (this.owner.busyPollMs <= 0) {
      return;
    }
    const deadline = performance.now() + this.owner.busyPollMs;
    const poll = (): void => {
      if (this.current === exchange && performance.now() < deadline) {
        setImmediate(poll);
      }
    };
    setImmediate(poll);
  }

  /** The head and the body go in one system call, so the daemon wakes only once. */
  private write(head: string, body: Body | undefined): void {
    const { socket } = this;
    const content = body instanceof TextBody ? body.text : (body?.bytes ?? "");
    if (content.length > MAX_JOINED_LENGTH) {
      socket.cork();
      socket.write(head);
      socket.write(content);
      socket.uncork();
    } else if (typeof content === "string") {
      socket.write(head + content);
    } else {
      socket.write(Buffer.concat([Buffer.from(head), content]));
    }
  }

  private read(count: number): true {
    if (!this.current) {
      // Nobody asked for these bytes. Some proxies send a 408 before they close an idle connection.
      this.destroy();
      return true;
    }
    try {
      const reply = this.current.parser.push(readBuffer, count);
      if (reply) {
        this.finish(this.current, reply);
      }
    } catch (cause) {
      this.fail(cause as Error);
    }
    return true;
  }

  private finish({ parser, resolve }: Exchange, reply: Reply): void {
    this.current = undefined;
    // A refusal can arrive before the whole request has gone.
    if (parser.isReusable && this.socket.writableLength === 0) {
      this.isReused = true;
      this.socket.unref();
      this.owner.release(this);
    } else {
      this.destroy();
    }
    resolve(reply);
  }

  private ended(): void {
    const reply = this.current?.parser.end();
    if (this.current && reply) {
      this.finish(this.current, reply);
    } else {
      const cause = new Error("the connection closed before the end of the reply");
      this.fail(Object.assign(cause, { code: "ECONNRESET" }));
    }
  }

  private fail(cause: NodeJS.ErrnoException): void {
    const error = networkError(this.owner.address, cause);
    const isStale =
      this.isReused && !this.current?.parser.hasBegun && CLOSED_BY_PEER.includes(cause.code ?? "");
    this.destroy(isStale ? new StaleConnectionError(error, { cause }) : error);
  }

  private timeOut(): void {
    if (this.current) {
      const message = `no reply from ${this.owner.address} within ${this.owner.timeoutMs} ms`;
      this.destroy(new TimeoutError({ code: "timeout", message }));
    }
  }
}
