/** The entry point "sightline-client/engine" in browsers and their workers, which fetches the module. */
import { type EngineOptions, LoadedEngine, instantiate } from "./engine.js";

export * from "./common.js";
export { EngineWorld } from "./engine-world.js";
export type { EngineOptions, EngineReply } from "./engine.js";

let compiled: object | undefined;

async function compileOwn(): Promise<object> {
  if (!compiled) {
    // Bundlers recognise this form, and copy the file into their output.
    const url = new URL("../sightline.wasm", import.meta.url);
    try {
      // Unlike compileStreaming, this works whatever Content-Type the web server gives the file.
      compiled = await WebAssembly.compile(await (await fetch(url)).arrayBuffer());
    } catch (cause) {
      const advice =
        "serve the package's dist/sightline.wasm there, or pass it to Engine.load as `wasm`";
      throw new Error(`cannot load ${url}: ${advice}`, { cause });
    }
  }
  return compiled;
}

/** Sightline in this process. Its own queries run against the walls and entities in each request. */
export class Engine extends LoadedEngine {
  /** Makes an empty engine. Engines share nothing but their compiled code. */
  static async load(options: EngineOptions = {}): Promise<Engine> {
    return new Engine(await instantiate(options, compileOwn), options);
  }
}
