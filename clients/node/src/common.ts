/** What the client's entry point and the engine's both export. None of it needs Node. */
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
export type { LevelOptions, WorldOptions } from "./service.js";
export type { Sets } from "./sets.js";
