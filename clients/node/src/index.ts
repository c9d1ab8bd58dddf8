/** The package's main entry point: the HTTP client, for Node. */
export { Client, type ClientOptions } from "./client.js";
export * from "./common.js";
export { World } from "./world.js";
