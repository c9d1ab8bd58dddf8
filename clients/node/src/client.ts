import { type Body, jsonBody } from "./codec.js";
import { duration } from "./durations.js";
import type { QueryName } from "./queries.js";
import { Retries } from "./retry.js";
import { type Encode, Scene } from "./scene.js";
import type { WorldSetup, WorldSummary } from "./ticks.js";
import { type Request, Transport, type TransportOptions } from "./transport.js";
import type {
  LevelOptions,
  MapSource,
  MapSummary,
  StoredMap,
  TypedShape,
  WallProperties,
} from "./values.js";
import { World, type WorldOptions } from "./world.js";

export interface ClientOptions extends TransportOptions {
  /** How long to keep trying while the daemon is busy or out of reach. 2,000 by default. */
  retryMs?: number;
}

type Send = (request: Request) => Promise<unknown>;

class MapScene extends Scene {
  constructor(
    private readonly name: string,
    private readonly send: Send,
  ) {
    super();
  }

  protected ask(name: QueryName, encode: Encode): Promise<unknown> {
    return this.send({ method: "POST", route: ["maps", this.name, name], body: encode() });
  }
}

function mapBody(source: MapSource): Body {
  return typeof source === "string" || source instanceof Uint8Array
    ? { type: "application/octet-stream", bytes: Buffer.from(source) }
    : jsonBody(source);
}

/** A daemon. Its own queries run against the walls and entities in each request. */
export class Client extends Scene {
  private readonly transport: Transport;
  private readonly retryMs: number;
  /** The request that stored each map, with which a world can store it again. */
  private readonly uploads = new Map<string, Request>();

  constructor(options: ClientOptions | string = {}) {
    super();
    const settings = typeof options === "string" ? { url: options } : options;
    this.transport = new Transport(settings);
    this.retryMs = duration("retryMs", settings.retryMs ?? 2000);
  }

  /** The queries against a stored map. */
  map(name: string): Scene {
    return new MapScene(name, (request) => this.send(request));
  }

  /** Stores a map. The client keeps a copy until `deleteMap`, for its worlds to rebuild from. */
  async putMap(
    name: string,
    source: MapSource,
    { solid = [], level }: LevelOptions = {},
  ): Promise<StoredMap> {
    const parameters = solid.map((rule): [string, string] => ["solid", rule]);
    if (level !== undefined) {
      parameters.push(["level", level]);
    }
    const upload: Request = {
      method: "PUT",
      route: ["maps", name],
      parameters,
      body: mapBody(source),
    };
    const stored = (await this.send(upload)) as StoredMap;
    this.uploads.set(name, upload);
    return stored;
  }

  getMap(name: string): Promise<{ walls: (TypedShape & WallProperties)[] }> {
    return this.get("maps", name);
  }

  async listMaps(): Promise<MapSummary[]> {
    return (await this.get<{ maps: MapSummary[] }>("maps")).maps;
  }

  /** A map that is not there is no error. */
  async deleteMap(name: string): Promise<void> {
    await this.delete("maps", name);
    this.uploads.delete(name);
  }

  /** Makes a world, in place of any of that name. Only one World may drive a name at a time. */
  createWorld(name: string, setup: WorldSetup = {}, options: WorldOptions = {}): Promise<World> {
    const host = { transport: this.transport, uploads: this.uploads, retryMs: this.retryMs };
    return World.create(host, name, setup, options);
  }

  /** The world as the daemon has it now, in a form that `createWorld` takes. */
  getWorld(name: string): Promise<WorldSetup> {
    return this.get("worlds", name);
  }

  async listWorlds(): Promise<WorldSummary[]> {
    return (await this.get<{ worlds: WorldSummary[] }>("worlds")).worlds;
  }

  /** A world that is not there is no error. To end one of your own, call its `delete`. */
  deleteWorld(name: string): Promise<void> {
    return this.delete("worlds", name);
  }

  /** Ends all connections and calls. Idle connections never keep the process alive. */
  close(): void {
    this.transport.close();
  }

  protected ask(name: QueryName, encode: Encode): Promise<unknown> {
    return this.send({ method: "POST", route: [name], body: encode() });
  }

  private send(request: Request): Promise<unknown> {
    return new Retries(this.retryMs).run(() => this.transport.send(request));
  }

  private async get<Reply>(...route: string[]): Promise<Reply> {
    return (await this.send({ method: "GET", route })) as Reply;
  }

  private delete(...route: string[]): Promise<void> {
    return new Retries(this.retryMs).run(() => this.transport.delete(route));
  }
}
