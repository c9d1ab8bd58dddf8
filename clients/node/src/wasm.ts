/** Calls the functions of <sightline/engine.h> in one instance of the WebAssembly module. */
import { type Body, PACKED_TYPE, decoder, encoder } from "./codec.js";
import { BusyError } from "./errors.js";
import { ReplyReader } from "./wasm-reader.js";
import { RequestWriter } from "./wasm-writer.js";

/** An offset in the module's memory. The module returns these signed, so read them with `>>> 0`. */
type Pointer = number;

interface Exports {
  memory: WebAssembly.Memory;
  malloc(size: number): Pointer;
  free(block: Pointer): void;
  _initialize(): void;
  typed_call(
    engine: Pointer,
    path: Pointer,
    query: Pointer,
    body: Pointer,
    length: number,
  ): Pointer;
  sl_engine_version(): Pointer;
  sl_engine_create(maxMemory: number): Pointer;
  sl_engine_request(
    engine: Pointer,
    method: Pointer,
    path: Pointer,
    type: Pointer,
    body: Pointer,
    length: number,
  ): Pointer;
  sl_reply_status(reply: Pointer): number;
  sl_reply_body(reply: Pointer): Pointer;
  sl_reply_length(reply: Pointer): number;
  sl_reply_free(reply: Pointer): void;
}

interface Views {
  bytes: Uint8Array;
  writer: RequestWriter;
  reader: ReplyReader;
}

export interface RawRequest {
  method: string;
  path: string;
  body: string | Body;
}

/** Takes a reply. The bytes are the module's own, and last only for the call. */
export type ReadReply<Result> = (status: number, bytes: Uint8Array) => Result;

/** Requests up to this size share one block of memory. A larger one gets a block of its own. */
const SCRATCH_BYTES = 64 * 1024;

/** One UTF-16 code unit never takes more bytes than this in UTF-8. */
const MAX_BYTES_PER_UNIT = 3;

/** The module's memory cannot pass 4 GiB, and this leaves room for what the budget does not count. */
export const MAX_MEMORY = 2 ** 31;

const OUT_OF_MEMORY = {
  code: "busy",
  message: "the WebAssembly engine cannot get more memory",
  path: "",
};

export class WasmInstance {
  private exports!: Exports;
  private latestViews: Views | undefined;
  private engine: Pointer = 0;
  private scratch: Pointer = 0;
  private requestCount = 0;

  /** `module` is a WebAssembly.Module. A `maxMemory` of 0 means the default. */
  static async create(module: object, maxMemory: number): Promise<WasmInstance> {
    const self = new WasmInstance();
    const unused = (): number => 0;
    const { exports } = await WebAssembly.instantiate(module as WebAssembly.Module, {
      host: {
        now: () => performance.now(),
        number: (start: Pointer, end: Pointer) => Number(self.readText(start >>> 0, end >>> 0)),
        exponential: (value: number, at: Pointer) => {
          const text = value.toExponential();
          self.writeString(text, at >>> 0);
          return Number(text.slice(text.indexOf("e") + 1));
        },
      },
      // The C library's snprintf refers to these, but never calls them for the engine.
      wasi_snapshot_preview1: { fd_close: unused, fd_seek: unused, fd_write: unused },
    });
    self.exports = exports as unknown as Exports;
    if (!("typed_call" in exports)) {
      throw new TypeError("the module is not this package's sightline.wasm; is an old one cached?");
    }
    self.exports._initialize();
    self.scratch = self.exports.malloc(SCRATCH_BYTES);
    self.engine = self.exports.sl_engine_create(maxMemory);
    if (!self.scratch || !self.engine) {
      throw new BusyError(OUT_OF_MEMORY);
    }
    return self;
  }

  get version(): string {
    const start = this.exports.sl_engine_version();
    return this.readText(start, this.memory.indexOf(0, start));
  }

  /** The size of the module's memory, which grows as needed and never shrinks. */
  get memoryBytes(): number {
    return this.memory.length;
  }

  request<Result>(request: RawRequest, read: ReadReply<Result>): Result {
    const { exports } = this;
    this.requestCount++;
    const reply = this.send(request);
    if (!reply) {
      return read(503, encoder.encode(JSON.stringify({ error: OUT_OF_MEMORY })));
    }
    try {
      const start = exports.sl_reply_body(reply) >>> 0;
      const bytes = this.memory.subarray(start, start + exports.sl_reply_length(reply));
      return read(exports.sl_reply_status(reply), bytes);
    } finally {
      exports.sl_reply_free(reply);
    }
  }

  /**
   * Posts a query or a tick with binary numbers, and returns the reply's document, an error's too.
   * Returns undefined, having sent nothing, for a request that RequestWriter cannot write.
   */
  post(route: readonly string[], queryString: string, document: unknown): object | undefined {
    const { exports, scratch: path } = this;
    const { writer } = this.views;
    const requestCount = ++this.requestCount;
    const query = writer.path(route, path);
    const body = query && writer.query(queryString, query);
    const end = body && writer.body(document, body);
    // A getter in the document may itself call the engine, which overwrites the scratch block.
    if (!end || requestCount !== this.requestCount) {
      return undefined;
    }
    const reply = exports.typed_call(this.engine, path, query, body, end - 1 - body);
    if (!reply) {
      return { error: OUT_OF_MEMORY };
    }
    try {
      return this.views.reader.read(reply >>> 0) as object;
    } finally {
      exports.free(reply);
    }
  }

  /** When the memory grows, every view of it becomes empty. */
  private get views(): Views {
    if (!this.latestViews?.bytes.length) {
      const { buffer } = this.exports.memory;
      this.latestViews = {
        bytes: new Uint8Array(buffer),
        writer: new RequestWriter(buffer, this.scratch + SCRATCH_BYTES),
        reader: new ReplyReader(buffer),
      };
    }
    return this.latestViews;
  }

  private get memory(): Uint8Array {
    return this.views.bytes;
  }

  private readText(start: Pointer, end: Pointer): string {
    return decoder.decode(this.memory.subarray(start, end));
  }

  /** Returns 0 if there is no memory for a copy of the request. */
  private send({ method, path, body: given }: RawRequest): Pointer {
    const body = typeof given === "string" ? given : given.bytes;
    const type = typeof given !== "string" && given.type === PACKED_TYPE ? PACKED_TYPE : "";
    const size =
      MAX_BYTES_PER_UNIT * (method.length + path.length + type.length + 1) +
      (typeof body === "string" ? MAX_BYTES_PER_UNIT : 1) * body.length;
    const block = size <= SCRATCH_BYTES ? this.scratch : this.allocate(size);
    if (!block) {
      return 0;
    }
    try {
      const pathAt = this.writeString(method, block);
      const typeAt = this.writeString(path, pathAt);
      const bodyAt = this.writeString(type, typeAt);
      const length = this.writeBody(body, bodyAt);
      return this.exports.sl_engine_request(this.engine, block, pathAt, typeAt, bodyAt, length);
    } finally {
      if (block !== this.scratch) {
        this.exports.free(block);
      }
    }
  }

  private allocate(size: number): Pointer {
    return size <= MAX_MEMORY ? this.exports.malloc(size) >>> 0 : 0;
  }

  /** Returns the count of bytes written. */
  private writeBody(body: string | Uint8Array, at: Pointer): number {
    if (typeof body === "string") {
      const room = this.memory.subarray(at, at + MAX_BYTES_PER_UNIT * body.length);
      return encoder.encodeInto(body, room).written;
    }
    this.memory.set(body, at);
    return body.length;
  }

  /** Writes a short text and a NUL, and returns their end. A loop beats encodeInto for these. */
  private writeString(text: string, at: Pointer): Pointer {
    const { memory } = this;
    let length = 0;
    for (; length < text.length && text.charCodeAt(length) < 0x80; length++) {
      memory[at + length] = text.charCodeAt(length);
    }
    if (length < text.length) {
      length = this.writeBody(text, at);
    }
    memory[at + length] = 0;
    return at + length + 1;
  }
}
