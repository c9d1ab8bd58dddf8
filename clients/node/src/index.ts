export { Client, type ClientOptions } from "./client.js";
export {
  BusyError,
  ConflictError,
  ConnectionError,
  ForbiddenError,
  InvalidError,
  MethodError,
  NotFoundError,
  ProtocolError,
  SightlineError,
  StorageError,
  TimeoutError,
  TooExpensiveError,
  TooLargeError,
  UnauthorizedError,
} from "./errors.js";
export type * from "./queries.js";
export { Scene } from "./scene.js";
export type { Sets } from "./sets.js";
export type * from "./ticks.js";
export type * from "./values.js";
export { World, type WorldOptions } from "./world.js";
