/** The error classes: one for each of the daemon's codes, and one for each way to get no reply. */

/** An error as it appears in the daemon's JSON. */
export interface Problem {
  code: string;
  message: string;
  path?: string;
  line?: number;
  column?: number;
  tick?: number;
}

/** The base of every error that this client throws. */
export class SightlineError extends Error {
  /** One of the daemon's codes, or `connection`, `timeout`, `protocol`, `closed` or `lost`. */
  readonly code: string;
  /** A JSON Pointer to the fault in the request, or "". */
  readonly path: string;

  constructor(problem: Problem, options?: { cause?: unknown }) {
    super(problem.message, options);
    this.name = new.target.name;
    this.code = problem.code;
    this.path = problem.path ?? "";
  }
}

export class InvalidError extends SightlineError {}
export class UnauthorizedError extends SightlineError {}
export class ForbiddenError extends SightlineError {}
export class NotFoundError extends SightlineError {}
export class MethodError extends SightlineError {}
export class ConflictError extends SightlineError {}
export class TooLargeError extends SightlineError {}
export class TooExpensiveError extends SightlineError {}
export class StorageError extends SightlineError {}

/** The daemon, or a proxy in front of it, was still busy when the time for retries ran out. */
export class BusyError extends SightlineError {
  /** The seconds that the reply's Retry-After header asked the client to wait. */
  retryAfter = 0;
}

/** No reply came. `cause` is the system's error. */
export class ConnectionError extends SightlineError {}
export class TimeoutError extends ConnectionError {}

/** The server's certificate was refused, or its reply was not one of Sightline's. */
export class ProtocolError extends SightlineError {}

const CLASSES = new Map<string, typeof SightlineError>([
  ["syntax", InvalidError],
  ["invalid", InvalidError],
  ["unauthorized", UnauthorizedError],
  ["forbidden", ForbiddenError],
  ["not_found", NotFoundError],
  ["method", MethodError],
  ["conflict", ConflictError],
  ["too_large", TooLargeError],
  ["too_expensive", TooExpensiveError],
  ["storage", StorageError],
  ["busy", BusyError],
]);

export function errorFrom(problem: Problem): SightlineError {
  return new (CLASSES.get(problem.code) ?? SightlineError)(problem);
}

/** Turns each `{error}` in a list of results into an error object. */
export function withErrors(results: readonly unknown[]): unknown[] {
  return results.map((result) => {
    const { error } = result as { error?: Problem };
    return error ? errorFrom(error) : result;
  });
}
