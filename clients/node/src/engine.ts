/** The engine in this process: a client's typed methods, answered at once by WebAssembly. */
import {
  JSON_TYPE,
  PACKED_TYPE,
  type Request,
  type UrlOptions,
  decode,
  decoder,
  jsonBody,
  parametersOf,
  pathOf,
} from "./codec.js";
import { EngineWorld } from "./engine-world.js";
import { NotFoundError, type Problem, SightlineError, errorFrom } from "./errors.js";
import { getField, without } from "./fields.js";
import type { Encode } from "./scene.js";
import type { WorldSetup, WorldSummary } from "./schemas.js";
import { Service, type WorldOptions } from "./service.js";
import { MAX_MEMORY, type ReadReply, WasmInstance } from "./wasm.js";
import { UnwrittenBody, unwrittenBody } from "./wasm-writer.js";

export interface EngineOptions extends UrlOptions {
  /** The bytes that maps, worlds and requests may use, from 1 MiB to 2 GiB. The default is 1 GiB. */
  maxMemory?: number;
  /** The package's sightline.wasm, as bytes or a WebAssembly.Module, if you load it yourself. */
  wasm?: object;
}

export interface EngineReply {
  status: number;
  body: string;
}

const MIN_MEMORY = 2 ** 20;
const MAX_TTL = 1e15;
const CONFLICT = 409;

const readText: ReadReply<EngineReply> = (status, bytes) => ({
  status,
  body: decoder.decode(bytes),
});

const readDocument: ReadReply<unknown> = (status, bytes) => {
  const document = decode(undefined, bytes);
  if (status >= 300) {
    throw errorFrom((document as { error: Problem }).error);
  }
  return document;
};

/** The columns are views of the reply, so it is copied out of the module's memory. */
const readPacked: ReadReply<unknown> = (status, bytes) =>
  status >= 300 ? readDocument(status, bytes) : decode(PACKED_TYPE, bytes.slice());

/** Makes an instance of `options.wasm`, or else of the module that `compileOwn` returns. */
export async function instantiate(
  { maxMemory, wasm }: EngineOptions,
  compileOwn: () => Promise<object>,
): Promise<WasmInstance> {
  if (maxMemory !== undefined && !(maxMemory >= MIN_MEMORY && maxMemory <= MAX_MEMORY)) {
    throw new RangeError(
      `maxMemory must be ${MIN_MEMORY} to ${MAX_MEMORY} bytes, got ${maxMemory}`,
    );
  }
  const source = wasm ?? (await compileOwn());
  if (typeof source === "string" || source instanceof URL) {
    throw new TypeError(`wasm must be bytes or a WebAssembly.Module, so read or fetch ${source}`);
  }
  const module =
    source instanceof WebAssembly.Module
      ? source
      : await WebAssembly.compile(source as BufferSource);
  return WasmInstance.create(module, maxMemory ?? 0);
}

/** All of `Engine` but its loading, which differs between Node and browsers. */
export abstract class LoadedEngine extends Service<"sync"> {
  /** The release of Sightline, such as "0.1.0". */
  readonly version: string;

  private readonly parameters: [string, string][];
  private readonly queryString: string;
  private worldsMade = 0;
  /** The worlds that are to go when the game lets go of them. The engine never sees their `ttl`. */
  private readonly temporary = new Map<string, { epoch: number; ttl: number }>();
  private readonly abandoned = new FinalizationRegistry<[string, number]>(([name, epoch]) => {
    if (this.instance && this.temporary.get(name)?.epoch === epoch) {
      this.temporary.delete(name);
      if (!this.isReplaced(name, epoch)) {
        this.deleteWorld(name);
      }
    }
  });

  protected constructor(
    private instance: WasmInstance | undefined,
    options: EngineOptions,
  ) {
    super();
    this.version = this.open().version;
    this.parameters = parametersOf(options);
    this.queryString = pathOf({ method: "POST", route: [] }, this.parameters).slice("/?".length);
  }

  /** The size of the engine's WebAssembly memory, which grows as needed and never shrinks. */
  get memoryBytes(): number {
    return this.open().memoryBytes;
  }

  /** Answers a request of the HTTP API with the daemon's status and text. An error is a reply too. */
  request(method: string, path: string, body: string | Uint8Array = ""): EngineReply {
    if (typeof body !== "string" && !(body instanceof Uint8Array)) {
      throw new TypeError("the body must be text or a Uint8Array; use JSON.stringify");
    }
    if (`${method}${path}`.includes("\0")) {
      throw new TypeError("the method or the path holds a NUL character");
    }
    const content = typeof body === "string" ? body : { type: JSON_TYPE, bytes: body };
    return this.open().request({ method, path, body: content }, readText);
  }

  /**
   * Creates a world, replacing any of that name. As with a client, a world that the game still
   * holds outlives its `ttl`: it is deleted once it has been garbage collected.
   */
  createWorld(name: string, setup?: WorldSetup, options?: WorldOptions): EngineWorld;
  createWorld(name: string, setup: WorldSetup = {}): EngineWorld {
    const epoch = ++this.worldsMade;
    const ttl = getField(setup, "ttl");
    // Any other ttl is sent, for the engine to refuse.
    const isTemporary = typeof ttl === "number" && ttl > 0 && ttl <= MAX_TTL;
    const fields = without({ ...setup }, isTemporary ? ["ttl", "epoch"] : ["epoch"]);
    const body = jsonBody({ ...fields, epoch });
    const { tick } = this.send({ method: "PUT", route: ["worlds", name], body }) as WorldSummary;
    const world = new EngineWorld(
      name,
      epoch,
      tick,
      (request) => this.send(request),
      () => this.deleteWorld(name),
    );
    this.temporary.delete(name);
    if (isTemporary) {
      this.temporary.set(name, { epoch, ttl });
      this.abandoned.register(world, [name, epoch]);
    }
    return world;
  }

  override getWorld(name: string): WorldSetup {
    const setup = super.getWorld(name);
    const held = this.temporary.get(name);
    return held && held.epoch === getField(setup, "epoch") ? { ...setup, ttl: held.ttl } : setup;
  }

  override deleteWorld(name: string): void {
    super.deleteWorld(name);
    this.temporary.delete(name);
  }

  /** Lets go of the engine's memory, with its maps and worlds. Later calls fail. */
  close(): void {
    this.instance = undefined;
  }

  protected override complete<Value>(
    call: () => unknown,
    convert: (reply: unknown) => Value,
  ): Value {
    return convert(call());
  }

  protected override sendQuery(route: readonly string[], encode: Encode): unknown {
    return this.send({ method: "POST", route, body: encode(undefined, unwrittenBody) });
  }

  protected send(request: Request): unknown {
    const { route, body } = request;
    const reply =
      body instanceof UnwrittenBody && this.open().post(route, this.queryString, body.document);
    if (!reply) {
      return this.sendBytes(request);
    }
    const { error } = reply as { error?: Problem };
    if (error) {
      throw errorFrom(error);
    }
    return reply;
  }

  protected sendDelete(route: readonly string[]): void {
    try {
      this.send({ method: "DELETE", route });
    } catch (error) {
      if (!(error instanceof NotFoundError)) {
        throw error;
      }
    }
  }

  /** `request` can put another world in a world's place, and any query then finds a conflict. */
  private isReplaced(name: string, epoch: number): boolean {
    const query = JSON.stringify({ point: [0, 0], shape: [0, 0], epoch });
    return this.request("POST", `/worlds/${name}/nearest`, query).status === CONFLICT;
  }

  private sendBytes(request: Request): unknown {
    const { method, body = "" } = request;
    const read = request.body?.type === PACKED_TYPE ? readPacked : readDocument;
    return this.open().request({ method, path: pathOf(request, this.parameters), body }, read);
  }

  private open(): WasmInstance {
    if (!this.instance) {
      throw new SightlineError({ code: "closed", message: "the engine is closed" });
    }
    return this.instance;
  }
}
