/** The typed methods for maps and worlds, which do not depend on how a request is delivered. */
import { type Body, type Fields, type Request, encoder, jsonBody } from "./codec.js";
import type { QueryName } from "./generics.js";
import { type CallMode, type Encode, type Returned, Scene } from "./scene.js";
import type * as q from "./schemas.js";

/** What to take from a level file. */
export interface LevelOptions {
  solid?: readonly string[];
  level?: string;
}

/** How a client's world recovers from the loss of its daemon. An engine's world needs none of it. */
export interface WorldOptions {
  /** How long a call keeps trying to reach or rebuild the world. The default is 30,000. */
  retryMs?: number;
  /**
   * How many seconds of history and lingering a rebuild restores. The default is `history` or the
   * longest `linger`, whichever is greater.
   */
  replaySeconds?: number;
  /** Called after each rebuild, for your log. */
  onRebuild?: () => void;
}

/** A scene that hands each call to the service that made it. */
class MapScene<Mode extends CallMode> extends Scene<Mode> {
  constructor(
    protected readonly ask: Scene<Mode>["ask"],
    protected override readonly complete: Scene<Mode>["complete"],
  ) {
    super();
  }
}

/** Returns a copy, because a client keeps each upload. */
const bytesOf = (source: string | Uint8Array): Uint8Array =>
  typeof source === "string" ? encoder.encode(source) : new Uint8Array(source);

function mapBody(source: q.MapSource): Body {
  return typeof source === "string" || source instanceof Uint8Array
    ? { type: "application/octet-stream", bytes: bytesOf(source) }
    : jsonBody(source);
}

/** Holds maps and worlds. Its own queries run against the walls and entities in each request. */
export abstract class Service<Mode extends CallMode = "async"> extends Scene<Mode> {
  /** Delivers the request, and returns the reply's document. */
  protected abstract send(request: Request): unknown;

  /** Deletes a map or a world, and succeeds if there is none. */
  protected abstract sendDelete(route: readonly string[]): unknown;

  /** Returns the scene for queries against a stored map. */
  map(name: string): Scene<Mode> {
    return new MapScene<Mode>(
      (query, encode) => this.sendQuery(["maps", name, query], encode),
      (call, convert) => this.complete(call, convert),
    );
  }

  /** Stores walls, a grid, or the content of a level file as a map. */
  putMap(
    name: string,
    source: q.MapSource,
    { solid = [], level }: LevelOptions = {},
  ): Returned<Mode, q.StoredMap> {
    const upload = (): unknown => {
      const parameters = solid.map((rule): [string, string] => ["solid", rule]);
      if (level !== undefined) {
        parameters.push(["level", level]);
      }
      const body = mapBody(source);
      return this.uploadMap({ method: "PUT", route: ["maps", name], parameters, body });
    };
    return this.complete(upload, (reply) => reply as q.StoredMap);
  }

  getMap(name: string): Returned<Mode, q.MapWalls> {
    return this.get(["maps", name]);
  }

  listMaps(): Returned<Mode, q.MapSummary[]> {
    return this.get(["maps"], "maps");
  }

  /** Deletes a map, if there is one. */
  deleteMap(name: string): Returned<Mode, void> {
    return this.delete(["maps", name]);
  }

  /** Returns the world as it is now, in a form that `createWorld` takes. */
  getWorld(name: string): Returned<Mode, q.WorldSetup> {
    return this.get(["worlds", name]);
  }

  listWorlds(): Returned<Mode, q.WorldSummary[]> {
    return this.get(["worlds"], "worlds");
  }

  /** Deletes a world, if there is one. For a World that you hold, call its `delete` instead. */
  deleteWorld(name: string): Returned<Mode, void> {
    return this.delete(["worlds", name]);
  }

  protected ask(name: QueryName, encode: Encode): unknown {
    return this.sendQuery([name], encode);
  }

  protected sendQuery(route: readonly string[], encode: Encode): unknown {
    return this.send({ method: "POST", route, body: encode() });
  }

  protected uploadMap(upload: Request): unknown {
    return this.send(upload);
  }

  /** Returns the whole reply, or one field of it. */
  private get<Value>(route: readonly string[], field?: string): Returned<Mode, Value> {
    return this.complete(
      () => this.send({ method: "GET", route }),
      (reply) => (field ? (reply as Fields)[field] : reply) as Value,
    );
  }

  private delete(route: readonly string[]): Returned<Mode, void> {
    return this.complete<void>(
      () => this.sendDelete(route),
      () => undefined,
    );
  }
}
