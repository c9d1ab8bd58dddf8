/** Checks the options that are lengths of time. */

/** Node's timers fire at once when they are set for longer than this, about 25 days. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Returns the option as a number. Digits in a string, as from the environment, are accepted. */
export function duration(name: string, value: number): number {
  const number = Number(value);
  if (Number.isNaN(number)) {
    throw new RangeError(`${name} must be a number, got ${value}`);
  }
  return number;
}

export function optionalDuration(name: string, value?: number | null): number | undefined {
  return value === undefined || value === null ? undefined : duration(name, value);
}

/** Returns the timer's length for `timeoutMs`, or undefined if there is to be no time limit. */
export function timeLimit(timeoutMs: number): number | undefined {
  const limit = duration("timeoutMs", timeoutMs);
  if (limit < 0) {
    throw new RangeError(`timeoutMs must not be negative, got ${limit}; 0 means no limit`);
  }
  return limit === 0 || limit > MAX_TIMER_MS ? undefined : limit;
}
