/** The client of one daemon: the typed methods over HTTP, with retries, and worlds that recover. */
import type { Request } from "./codec.js";
import { duration } from "./durations.js";
import { Retries } from "./retry.js";
import type { WorldSetup } from "./schemas.js";
import { Service, type WorldOptions } from "./service.js";
import { Transport, type TransportOptions } from "./transport.js";
import { World } from "./world.js";

export interface ClientOptions extends TransportOptions {
  /** How long to keep trying while the daemon is busy or out of reach. The default is 2,000. */
  retryMs?: number;
}

/** A client of one daemon. Its own queries run against the walls and entities in each request. */
export class Client extends Service {
  private readonly transport: Transport;
  private readonly retryMs: number;
  /** The request that stored each map. A world sends it again if the daemon loses the map. */
  private readonly uploads = new Map<string, Request>();

  constructor(options: ClientOptions | string = {}) {
    super();
    const settings = typeof options === "string" ? { url: options } : options;
    this.transport = new Transport(settings);
    this.retryMs = duration("retryMs", settings.retryMs ?? 2000);
  }

  /** Deletes a map, if there is one, and the copy that the client kept for rebuilds. */
  override async deleteMap(name: string): Promise<void> {
    await super.deleteMap(name);
    this.uploads.delete(name);
  }

  /** Creates a world, replacing any of that name. Only one World may tick a name at a time. */
  createWorld(name: string, setup: WorldSetup = {}, options: WorldOptions = {}): Promise<World> {
    const state = { transport: this.transport, uploads: this.uploads, retryMs: this.retryMs };
    return World.create(state, name, setup, options);
  }

  /** Ends all connections and calls. Idle connections never keep the process alive. */
  close(): void {
    this.transport.close();
  }

  protected send(request: Request): Promise<unknown> {
    return new Retries(this.retryMs).run(() => this.transport.send(request));
  }

  protected sendDelete(route: readonly string[]): Promise<void> {
    return new Retries(this.retryMs).run(() => this.transport.delete(route));
  }

  protected override async uploadMap(upload: Request): Promise<unknown> {
    const stored = await this.send(upload);
    this.uploads.set(upload.route[1], upload);
    return stored;
  }
}
