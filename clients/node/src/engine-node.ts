/** The entry point "sightline-client/engine" in Node, which reads the module from the package. */
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { type EngineOptions, LoadedEngine, instantiate } from "./engine.js";

export * from "./common.js";
export { EngineWorld } from "./engine-world.js";
export type { EngineOptions, EngineReply } from "./engine.js";

let compiled: object | undefined;

async function compileOwn(): Promise<object> {
  const path = join(__dirname, "sightline.wasm");
  try {
    return (compiled ??= new WebAssembly.Module(readFileSync(path)));
  } catch (cause) {
    const advice =
      "a package that was built without a WebAssembly toolchain has only the HTTP client; after bundling, pass the file to Engine.load as `wasm`";
    throw new Error(`cannot load ${path}: ${advice}`, { cause });
  }
}

/** Sightline in this process. Its own queries run against the walls and entities in each request. */
export class Engine extends LoadedEngine {
  /** Makes an empty engine. Engines share nothing but their compiled code. */
  static async load(options: EngineOptions = {}): Promise<Engine> {
    return new Engine(await instantiate(options, compileOwn), options);
  }
}
