/** Plays the server's snapshots back a little late, so that others move smoothly between them. */
import type { Point } from "sightline-client";

import type { Body, Shot, Snapshot } from "../protocol.mjs";
import { TICK } from "../rules.mjs";

const DELAY = 2 * TICK;
const MAX_HELD = 8;

export const between = (a: Point, b: Point, share: number): Point => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
];

/** Each thing has its position of a tick before in `was`, for drawing a trail. */
export type Moving<Thing> = Thing & { was: Point };

function blend<Thing extends Body | Shot>(
  before: Thing[],
  after: Thing[],
  share: number,
): Moving<Thing>[] {
  const starts = new Map(before.map(({ id, position }) => [id, position]));
  return after.map((thing) => {
    const start = starts.get(thing.id) ?? thing.position;
    const at = (moment: number) => between(start, thing.position, moment);
    return { ...thing, position: at(share), was: at(share - 1) };
  });
}

export class Playback {
  /** The game's time that is on the screen. A shot is rewound to it. */
  time = 0;
  private readonly snapshots: Snapshot[] = [];

  constructor(private readonly onReached: (snapshot: Snapshot) => void) {}

  add(snapshot: Snapshot): void {
    this.snapshots.push(snapshot);
    // A hidden tab draws no frames, and so plays nothing back.
    this.snapshots.splice(0, this.snapshots.length - MAX_HELD);
  }

  advance(seconds: number): { bodies: Moving<Body>[]; shots: Moving<Shot>[] } {
    const { snapshots } = this;
    const latest = snapshots.at(-1);
    if (!latest) {
      return { bodies: [], shots: [] };
    }
    // The clock runs a little fast or slow until it is DELAY behind the latest snapshot.
    const time = this.time + seconds + 0.1 * (latest.time - DELAY - this.time);
    this.time = Math.min(Math.max(time, snapshots[0].time), latest.time);
    while (snapshots.length > 1 && snapshots[1].time <= this.time) {
      snapshots.shift();
      this.onReached(snapshots[0]);
    }
    const [before, after = before] = snapshots;
    const share = (this.time - before.time) / TICK;
    return {
      bodies: blend(before.bodies, after.bodies, share),
      shots: blend(before.shots, after.shots, share),
    };
  }
}
