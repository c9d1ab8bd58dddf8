// Test helpers: the real daemon as a child process, and a relay that can be told to misbehave.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

import { Client } from "sightline-client";

import { cleanUp } from "./clean-up.mjs";

const BINARY =
  process.env.SIGHTLINE_BINARY ??
  fileURLToPath(new URL("../../../build/sightline", import.meta.url));

export function temporaryFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "sightline-"));
  cleanUp(test, () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

// Returns the flags that make a daemon serve TLS on loopback, and the certificate to trust.
export function makeCertificate(test) {
  const folder = temporaryFolder(test);
  const key = join(folder, "key");
  const certificate = join(folder, "certificate");
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"];
  const names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"];
  const files = ["-keyout", key, "-out", certificate];
  execFileSync("openssl", [...request, ...names, ...files], { stdio: "pipe" });
  return { flags: ["--tls-cert", certificate, "--tls-key", key], ca: readFileSync(certificate) };
}

export function connect(test, options) {
  const client = new Client(options);
  cleanUp(test, () => client.close());
  return client;
}

// The daemon listens on a free port, and on a Unix socket that stays the same across restarts.
export class Daemon {
  static async start(test, ...flags) {
    const daemon = new Daemon();
    daemon.unix = join(temporaryFolder(test), "socket");
    cleanUp(test, () => daemon.stop());
    daemon.flags = ["--port", "0", "--unix", daemon.unix, ...flags];
    await daemon.resume();
    return daemon;
  }

  async resume() {
    this.process = spawn(BINARY, [...this.flags, "--log-level", "error"], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.exited = once(this.process, "exit");
    const [banner] = await Promise.race([once(this.process.stdout, "data"), this.exited]);
    this.url = String(banner).match(/https?:\/\/[\d.]+:\d+/)[0];
  }

  async stop(signal = "SIGKILL") {
    this.process.kill(signal);
    await this.exited;
  }

  async restart(signal) {
    await this.stop(signal);
    await this.resume();
  }
}

// Passes requests to `daemon`, and keeps them in `seen`. Each of `faults` handles one request in
// the relay's place, and `getFault` handles every GET. A fault is called with the response and with
// a function that passes the request on.
export class Relay {
  faults = [];
  getFault = undefined;
  seen = [];
  connections = 0;

  static async start(test, daemon) {
    const relay = Object.assign(new Relay(), { daemon });
    const server = createServer((incoming, response) => relay.serve(incoming, response));
    server.on("connection", () => relay.connections++);
    cleanUp(test, () => {
      server.close();
      server.closeAllConnections();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    relay.url = `http://127.0.0.1:${server.address().port}`;
    return relay;
  }

  async serve(incoming, response) {
    const { method, url: path, headers } = incoming;
    const body = await buffer(incoming);
    this.seen.push({ method, path, body, time: performance.now() });
    const forward = async () => {
      const outgoing = request({
        socketPath: this.daemon.unix,
        agent: false,
        method,
        path,
        headers,
      });
      const [reply] = await once(outgoing.end(body), "response");
      return { reply, content: await buffer(reply) };
    };
    const pass = async () => {
      const { reply, content } = await forward();
      response.writeHead(reply.statusCode, { "content-type": reply.headers["content-type"] ?? "" });
      response.end(content);
    };
    try {
      const fault = this.faults.shift() ?? (method === "GET" ? this.getFault : undefined);
      await (fault ?? pass)(response, forward);
    } catch {
      response.writeHead(502).end("<h1>Bad Gateway</h1>");
    }
  }
}

export const hangUp = (response) => response.destroy();

export async function loseReply(response, forward) {
  await forward();
  response.destroy();
}

export async function cutReply(response, forward) {
  const { content } = await forward();
  response.writeHead(200, { "content-length": content.length });
  response.write(content.subarray(0, 5), () => response.destroy());
}

export const stall = (_, forward) => forward();

export const busyFor = (seconds) => (response) =>
  response
    .writeHead(503, { "retry-after": seconds })
    .end('{"error":{"code":"busy","message":"full"}}');
