/** Connects players to a match. */
import { once } from "node:events";
import { type AddressInfo, type Socket, createServer } from "node:net";

import type { Match } from "./match.js";
import { onLine, parseInput, send } from "./protocol.js";

export class GameServer {
  private readonly sockets = new Map<number, Socket>();
  private readonly listener = createServer((socket) => this.admit(socket));

  constructor(private readonly match: Match) {}

  /** Returns the port. */
  async listen(port: number): Promise<number> {
    await once(this.listener.listen(port, "127.0.0.1"), "listening");
    return (this.listener.address() as AddressInfo).port;
  }

  async step(): Promise<void> {
    await this.match.step();
    for (const [id, socket] of this.sockets) {
      const snapshot = this.match.snapshotFor(id);
      if (snapshot) {
        send(socket, snapshot);
      }
    }
  }

  close(): void {
    this.listener.close();
    this.sockets.forEach((socket) => socket.destroy());
  }

  private admit(socket: Socket): void {
    const id = this.match.join();
    this.sockets.set(id, socket);
    onLine(socket, (line) => {
      const input = parseInput(line);
      if (input) {
        this.match.control(id, input);
      }
    });
    socket.on("close", () => {
      this.sockets.delete(id);
      this.match.leave(id);
    });
  }
}
