import { setTimeout as sleep } from "node:timers/promises";

import { MAX_TIMER_MS } from "./durations.js";
import { BusyError, ConnectionError } from "./errors.js";

const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 500;

/** The patience of one call: its pauses grow, and end `limitMs` after its first failure. */
export class Retries {
  private deadline: number | undefined;
  private pauseMs = FIRST_PAUSE_MS;

  constructor(private readonly limitMs: number) {}

  /** Repeats the attempt for as long as the daemon is busy or out of reach. */
  async run<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof BusyError || error instanceof ConnectionError)) {
          throw error;
        }
        await this.pause(error);
      }
    }
  }

  /** Waits until it is time to try again, or throws the error if there is no time left. */
  async pause(error: unknown): Promise<void> {
    this.deadline ??= performance.now() + this.limitMs;
    const askedMs = error instanceof BusyError ? 1000 * error.retryAfter : 0;
    // The random share keeps the matches of one daemon from all coming back at once.
    const waitMs = askedMs + this.pauseMs * (0.5 + Math.random() / 2);
    if (performance.now() + waitMs > this.deadline) {
      throw error;
    }
    this.pauseMs = Math.min(2 * this.pauseMs, LONGEST_PAUSE_MS);
    await sleep(Math.min(waitMs, MAX_TIMER_MS));
  }
}
