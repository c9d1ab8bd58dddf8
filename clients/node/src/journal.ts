/**
 * All that is needed to make a world again: its state a little while ago, and the ticks since.
 * Playing those again brings back what no PUT can: the history, and who is lingering.
 */
import type { Fields } from "./codec.js";
import { Mirror, type Step } from "./mirror.js";
import { type Writes, plainFields } from "./writes.js";

/** Bounds the memory and the time of a rebuild, even while the game's clock stands still. */
const MOST_STEPS = 1024;

function lingerOf(sense: unknown): number {
  return Number((sense && plainFields(sense).linger) ?? 0);
}

export class Journal {
  private readonly mirror: Mirror;
  private readonly steps: (Step & { time: number })[] = [];
  /** How far back the daemon's answers depend on the past: the history, or the longest linger. */
  private memory: number;
  private time: number;

  constructor(
    setup: Fields,
    private readonly replaySeconds: number | undefined,
  ) {
    this.mirror = new Mirror(setup);
    this.memory = Number(setup.history ?? 0);
    this.time = this.mirror.time ?? 0;
    this.noteLingers((setup.entities as object[] | undefined)?.map(plainFields));
  }

  /** The number of the last tick. */
  get tick(): number {
    return this.mirror.tick + this.steps.length;
  }

  record(step: Step): void {
    this.noteLingers(step.writes.upsert);
    this.time = step.writes.time ?? this.time;
    this.steps.push({ ...step, time: this.time });

    const horizon = this.time - (this.replaySeconds ?? this.memory);
    while (this.steps.length > MOST_STEPS || this.steps[0]?.time <= horizon) {
      this.mirror.apply(this.steps.shift() as Step);
    }
  }

  /** The body of a PUT, and the ticks to play after it; the last of them has the number `tick`. */
  restoration(): { setup: Fields; ticks: Writes[] } {
    const { setup, ticks } = this.mirror.restoration();
    return { setup, ticks: [...ticks, ...this.steps.map((step) => step.writes)] };
  }

  private noteLingers(entities: Fields[] = []): void {
    for (const { watch, cull } of entities) {
      this.memory = Math.max(this.memory, lingerOf(watch), lingerOf(cull));
    }
  }
}
