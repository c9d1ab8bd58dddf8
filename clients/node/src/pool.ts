/** The connections to one address, over TCP, a Unix socket or TLS. */
import * as net from "node:net";
import * as tls from "node:tls";
import { urlToHttpOptions } from "node:url";

import { Connection, type ConnectionOwner } from "./connection.js";
import { SightlineError } from "./errors.js";

const MAX_IDLE_CONNECTIONS = 256;

/** TCP probes a connection that has been silent this long, to notice a peer that has vanished. */
const KEEP_ALIVE_MS = 1000;

const closedError = (): SightlineError =>
  new SightlineError({ code: "closed", message: "the client is closed" });

export class Pool implements ConnectionOwner {
  readonly address: string;
  private readonly isSecure: boolean;
  private readonly options: tls.ConnectionOptions & net.TcpNetConnectOpts;
  /** The last TLS session, which spares the next connection a full handshake. */
  private session: Buffer | undefined;
  private readonly connections = new Set<Connection>();
  private idle: Connection[] = [];
  private closed = false;

  constructor(
    url: URL,
    unix: string | undefined,
    tlsOptions: tls.ConnectionOptions | undefined,
    readonly timeoutMs: number | undefined,
    readonly busyPollMs: number,
  ) {
    const host = urlToHttpOptions(url).hostname as string;
    this.address = unix ?? url.origin;
    this.isSecure = url.protocol === "https:";
    this.options = {
      host,
      port: Number(url.port || (this.isSecure ? 443 : 80)),
      // By default Node 18 tries only a name's first address. For localhost that is often ::1,
      // while the daemon listens on 127.0.0.1.
      autoSelectFamily: true,
      ...tlsOptions,
      servername: tlsOptions?.servername ?? (net.isIP(host) ? undefined : host),
      path: unix,
    };
  }

  /** Returns the connection that was used last, or a new one if all are busy. */
  acquire(): Connection {
    if (this.closed) {
      throw closedError();
    }
    let connection = this.idle.pop();
    if (!connection) {
      connection = new Connection(this);
      this.connections.add(connection);
    }
    return connection;
  }

  release(connection: Connection): void {
    if (this.idle.length < MAX_IDLE_CONNECTIONS) {
      this.idle.push(connection);
    } else {
      connection.destroy();
    }
  }

  forget(connection: Connection): void {
    if (this.connections.delete(connection)) {
      this.idle = this.idle.filter((other) => other !== connection);
    }
  }

  close(): void {
    this.closed = true;
    this.connections.forEach((connection) => connection.destroy(closedError()));
  }

  openSocket(onread: net.OnReadOpts): net.Socket {
    const options = { ...this.options, onread };
    const socket = this.isSecure ? this.openTls(options) : net.connect(options);
    return socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
  }

  private openTls(options: tls.ConnectionOptions): net.Socket {
    return tls
      .connect({ session: this.session, ...options })
      .on("session", (session) => (this.session = session))
      .on("error", () => (this.session = undefined));
  }
}
