/** Repeats a request with exponential backoff while the daemon is busy or out of reach. */
import { setTimeout as sleep } from "node:timers/promises";

import { MAX_TIMER_MS } from "./durations.js";
import { BusyError, ConnectionError } from "./errors.js";

const FIRST_PAUSE_MS = 10;
const MAX_PAUSE_MS = 500;

/** The retries of one call. Its pauses grow, and it gives up `limitMs` after the first failure. */
export class Retries {
  private deadline: number | undefined;
  private pauseMs = FIRST_PAUSE_MS;

  constructor(
    private readonly limitMs: number,
    private readonly onFailure?: () => void,
  ) {}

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
    this.onFailure?.();
    this.deadline ??= performance.now() + this.limitMs;
    const askedMs = error instanceof BusyError ? 1000 * error.retryAfter : 0;
    // Jitter keeps the matches that share a daemon from all retrying at the same moment.
    const waitMs = askedMs + this.pauseMs * (0.5 + Math.random() / 2);
    if (performance.now() + waitMs > this.deadline) {
      throw error;
    }
    this.pauseMs = Math.min(2 * this.pauseMs, MAX_PAUSE_MS);
    await sleep(Math.min(waitMs, MAX_TIMER_MS));
  }
}
