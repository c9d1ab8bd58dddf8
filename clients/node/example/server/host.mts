/** Serves the page, and connects each WebSocket to a player in the match. */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type IncomingMessage, type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

import { type WebSocket, WebSocketServer } from "ws";

import { type Welcome, parseInput } from "../protocol.mjs";
import type { Fighter } from "./fighter.mjs";
import type { Match } from "./match.mjs";

const PACKAGE = new URL("../../../", import.meta.url);
const MAX_PLAYERS = 32;
const MAX_MESSAGE_BYTES = 1024;
/** A player with this much unread has stopped reading. */
const MAX_BACKLOG_BYTES = 1 << 20;

/** The paths that are served, and the package's folder for each. No pattern lets `..` through. */
const FOLDERS: [RegExp, string][] = [
  [/^\/(index\.html|style\.css)$/, "example/page"],
  [/^\/(page\/)?\w+\.mjs$/, "build/example"],
  [/^\/(web\/[\w-]+\.js|sightline\.wasm)$/, "dist"],
];

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

async function serveFile({ url = "" }: IncomingMessage, response: ServerResponse): Promise<void> {
  const path = url.split("?")[0].replace(/^\/$/, "/index.html");
  const folder = FOLDERS.find(([pattern]) => pattern.test(path))?.[1];
  const content = folder && (await readFile(new URL(folder + path, PACKAGE)).catch(() => ""));
  if (content) {
    response.writeHead(200, { "content-type": TYPES[extname(path)] }).end(content);
  } else {
    response.writeHead(404).end("Not found\n");
  }
}

export class Host {
  private readonly players = new Map<WebSocket, Fighter>();
  private readonly http = createServer(serveFile);

  constructor(private readonly match: Match) {}

  /** Returns the port. */
  async listen(port: number, host: string): Promise<number> {
    await once(this.http.listen(port, host), "listening");
    const sockets = new WebSocketServer({ server: this.http, maxPayload: MAX_MESSAGE_BYTES });
    sockets.on("connection", (socket) => this.admit(socket));
    return (this.http.address() as AddressInfo).port;
  }

  sendSnapshots(): void {
    for (const [socket, player] of this.players) {
      if (socket.bufferedAmount > MAX_BACKLOG_BYTES) {
        socket.terminate();
      } else {
        socket.send(JSON.stringify(this.match.snapshotFor(player)));
      }
    }
  }

  close(): void {
    this.http.close();
    this.http.closeAllConnections();
    this.players.forEach((_, socket) => socket.terminate());
  }

  private admit(socket: WebSocket): void {
    socket.on("error", () => socket.terminate());
    if (this.players.size >= MAX_PLAYERS) {
      return socket.close(1013, "The arena is full.");
    }
    const player = this.match.join("Player");
    const welcome: Welcome = { you: player.id, team: player.team, map: this.match.level.map };
    this.players.set(socket, player);
    socket.send(JSON.stringify(welcome));
    socket.on("message", (message) => {
      const input = parseInput(String(message));
      if (input) {
        player.queue(input);
      }
    });
    socket.on("close", () => {
      this.players.delete(socket);
      this.match.leave(player);
    });
  }
}
