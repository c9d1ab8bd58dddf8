/** The package's entry point, which lists everything that is public. */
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
export type * from "./generics.js";
export { Scene } from "./scene.js";
export type * from "./schemas.js";
export type { LevelOptions } from "./service.js";
export type { Sets } from "./sets.js";
export { World, type WorldOptions } from "./world.js";
