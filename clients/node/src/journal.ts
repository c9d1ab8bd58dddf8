/**
 * Keeps what is needed to rebuild a world: snapshots of it, and the ticks since, as they were sent.
 * The daemon is deterministic, so the client need not know what a tick does.
 *
 * A snapshot lacks the history and the sets, which only ticks can bring back. The latest ticks that
 * those depend on are the replay window, and a rebuild starts from a snapshot before that window.
 */
import type { Body, Fields } from "./codec.js";
import { getField } from "./fields.js";
import { sizeOf } from "./text-body.js";

/** Bounds the replay window even while the game's clock stands still. */
export const MAX_WINDOW_TICKS = 1024;

/** These bound the backlog, which keeps growing only while snapshots keep failing. */
const MAX_BACKLOG_TICKS = 4096;
const MAX_BACKLOG_BYTES = 256 * 2 ** 20;

/** A world's JSON document, as it stood after the tick with this number. */
export interface Snapshot {
  tick: number;
  bytes: Buffer;
}

export interface RecordedTick {
  number: number;
  time: number;
  body: Body;
}

/** What a rebuild sends, in this order. */
export interface Replay {
  snapshot: Snapshot;
  /** The ticks between the snapshot and the replay window. */
  backlog: readonly RecordedTick[];
  window: readonly RecordedTick[];
}

/** What the journal must know of a tick. */
export interface TickSummary {
  time?: number;
  /** The longest `linger` that it gives to an entity. */
  linger?: number;
}

export function longestLinger(entities: unknown): number {
  let longest = 0;
  for (const entity of Array.isArray(entities) ? entities : []) {
    for (const setting of ["watch", "cull"]) {
      longest = Math.max(longest, Number(getField(getField(entity, setting), "linger") ?? 0));
    }
  }
  return longest;
}

export class Journal {
  /** The number and the time of the last tick. */
  tick: number;
  time: number;
  /** The oldest snapshot comes first, and is the one that a rebuild starts from. */
  private readonly snapshots: Snapshot[];
  private readonly backlog: RecordedTick[] = [];
  private backlogBytes = 0;
  private readonly window: RecordedTick[] = [];
  /** How far back the daemon's answers depend on the past: the history, or the longest linger. */
  private lookback: number;

  constructor(
    setup: Fields,
    private readonly replaySeconds: number | undefined,
  ) {
    this.tick = Number(getField(setup, "tick") ?? 0);
    this.time = Number(getField(setup, "time") ?? 0);
    this.snapshots = [{ tick: this.tick, bytes: Buffer.from(JSON.stringify(setup)) }];
    const history = Number(getField(setup, "history") ?? 0);
    this.lookback = Math.max(history, longestLinger(getField(setup, "entities")));
  }

  get windowSeconds(): number {
    return this.replaySeconds ?? this.lookback;
  }

  get windowTicks(): number {
    return this.window.length;
  }

  /** The size of the newest snapshot, or undefined if the journal has none left. */
  get snapshotBytes(): number | undefined {
    return this.snapshots.at(-1)?.bytes.length;
  }

  /** Returns what the world's clock will read after this tick. */
  timeAfter(tick: TickSummary): number {
    return tick.time ?? this.time;
  }

  /** Records a tick that the daemon has applied. */
  addTick(tick: TickSummary, body: Body): void {
    this.tick++;
    this.time = this.timeAfter(tick);
    this.lookback = Math.max(this.lookback, tick.linger ?? 0);
    this.window.push({ number: this.tick, time: this.time, body });

    // The window begins with the last tick at or before the horizon, which fills the empty sets.
    const horizon = this.time - this.windowSeconds;
    while (this.window.length > MAX_WINDOW_TICKS + 1 || this.window[1]?.time <= horizon) {
      const oldest = this.window.shift() as RecordedTick;
      this.backlog.push(oldest);
      this.backlogBytes += sizeOf(oldest.body);
    }
    this.trim();
  }

  /** The snapshot must be newer than the others, and older than the last tick. */
  addSnapshot(snapshot: Snapshot): void {
    this.snapshots.push(snapshot);
    this.trim();
  }

  /** Returns undefined if the backlog outgrew its limit and no snapshot has succeeded since. */
  replay(): Replay | undefined {
    const [snapshot] = this.snapshots;
    if (!snapshot) {
      return undefined;
    }
    const window = this.window.filter(({ number }) => number > snapshot.tick);
    return { snapshot, backlog: this.backlog, window };
  }

  private trim(): void {
    const { snapshots, backlog, window } = this;
    // Of the snapshots before the window, only the newest is needed, and only the ticks after it.
    while (snapshots[1]?.tick < window[0].number) {
      snapshots.shift();
    }
    while (
      backlog[0]?.number <= snapshots[0]?.tick ||
      backlog.length > MAX_BACKLOG_TICKS ||
      this.backlogBytes > MAX_BACKLOG_BYTES
    ) {
      this.backlogBytes -= sizeOf((backlog.shift() as RecordedTick).body);
    }
    // A snapshot is useless once the tick that follows it has been dropped.
    while (snapshots[0]?.tick + 1 < (backlog[0] ?? window[0]).number) {
      snapshots.shift();
    }
  }
}
