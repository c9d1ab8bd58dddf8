/** What the server and its players say to each other: one JSON object a line, over TCP. */
import type { Socket } from "node:net";

import type { Point } from "sightline-client";

import type { Team } from "./arena.js";

export interface Input {
  /** Where to walk; the server limits its length to 1. */
  move: Point;
  /** `at` is the time of the snapshot that the player aimed by. */
  shot?: { direction: number; at: number };
}

export interface PlayerState {
  id: number;
  team: Team;
  position: Point;
  health: number;
}

export interface Snapshot {
  time: number;
  you: number;
  players: PlayerState[];
  score: Record<Team, number>;
}

const MAX_LINE_LENGTH = 65_536;

const isNumber = (value: unknown): value is number => Number.isFinite(value);

/** Players may send anything, and one bad number would fail the tick for everyone. */
export function parseInput(line: string): Input | undefined {
  try {
    const { move, shot } = JSON.parse(line) as { move: unknown[]; shot?: Record<string, unknown> };
    const [x, y] = move;
    const { direction, at } = shot ?? {};
    if (!isNumber(x) || !isNumber(y)) {
      return undefined;
    }
    const length = Math.max(1, Math.hypot(x, y));
    return {
      move: [x / length, y / length],
      shot: isNumber(direction) && isNumber(at) ? { direction: direction % 360, at } : undefined,
    };
  } catch {
    return undefined;
  }
}

export function send(socket: Socket, message: Input | Snapshot): void {
  // Each message replaces the last, so one that a slow reader misses does not matter.
  if (socket.writable && !socket.writableNeedDrain) {
    socket.write(`${JSON.stringify(message)}\n`);
  }
}

export function onLine(socket: Socket, handle: (line: string) => void): void {
  let rest = "";
  socket.setNoDelay().setEncoding("utf8");
  socket.on("error", () => socket.destroy());
  socket.on("data", (text: string) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    lines.forEach(handle);
    if (rest.length > MAX_LINE_LENGTH) {
      socket.destroy();
    }
  });
}
