/** A bot that joins as an ordinary player. It knows only the snapshots it is sent, after a lag. */
import { type Socket, connect } from "node:net";

import type { Point } from "sightline-client";

import { type Input, type Snapshot, onLine, send } from "./protocol.js";

const LAG_TICKS = 3;

const offset = (from: Point, to: Point): Point => [to[0] - from[0], to[1] - from[1]];
const distance = (from: Point, to: Point): number => Math.hypot(...offset(from, to));

/** A room's doorway leads to the yard, where any spot will do. */
function nextGoal([x]: Point): Point {
  if (x < 11 || x > 29) {
    return [x < 11 ? 11.5 : 28.5, 15];
  }
  return [14 + 12 * Math.random(), 10 + 10 * Math.random()];
}

class Bot {
  private goal: Point | undefined;

  decide({ time, you, players }: Snapshot): Input {
    const self = players.find(({ id }) => id === you);
    if (!self) {
      return { move: [0, 0] };
    }
    const { position } = self;
    if (!this.goal || distance(position, this.goal) < 1 || Math.abs(position[0] - 20) > 9) {
      this.goal = nextGoal(position);
    }
    const [target] = players
      .filter(({ team }) => team !== self.team)
      .sort((a, b) => distance(position, a.position) - distance(position, b.position));
    const move = offset(position, this.goal);
    if (!target) {
      return { move };
    }
    const [x, y] = offset(position, target.position);
    return { move, shot: { direction: (Math.atan2(y, x) * 180) / Math.PI, at: time } };
  }
}

export function startBot(port: number): Socket {
  const socket = connect(port, "127.0.0.1");
  const bot = new Bot();
  const inFlight: Snapshot[] = [];
  onLine(socket, (line) => {
    inFlight.push(JSON.parse(line) as Snapshot);
    if (inFlight.length > LAG_TICKS) {
      send(socket, bot.decide(inFlight.shift() as Snapshot));
    }
  });
  return socket;
}
