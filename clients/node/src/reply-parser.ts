/** Parses one HTTP/1.1 reply from bytes as they arrive, with the framing rules of RFC 9112. */
import { maxHeaderSize } from "node:http";

export interface Reply {
  status: number;
  contentType?: string;
  retryAfter?: string;
  /** The body, aligned to 8 bytes. */
  bytes: Buffer;
}

/** What the next bytes must be. */
type Expected = "status" | "header" | "body" | "size" | "chunk" | "chunk end" | "trailer" | "none";

const STATUS_PREFIX = "HTTP/1.";
const STATUS_LINE = /^HTTP\/1\.[01] [1-9]\d\d(?: |$)/;
const CHUNK_SIZE = /^[\da-f]+(?=[ \t]*(?:;|$))/i;
const STATUSES_WITHOUT_BODY = [204, 304];
const NO_BYTES = Buffer.alloc(0);

/** The daemon's usual head. One match is several times as quick as reading it line by line. */
const USUAL_HEAD = /^HTTP\/1\.1 200 OK\r\nContent-Type: (\S+)\r\nContent-Length: (\d{1,9})\r\n\r\n/;

/** Lines are decoded this many bytes at a time, which usually takes in a whole head. */
const TEXT_STEP = 256;

/** A Content-Length is trusted this far. A longer body's buffer grows as its bytes arrive. */
const MAX_RESERVED_BYTES = 64 * 2 ** 20;

const malformed = (what: string, text: string): Error =>
  new Error(`the reply has ${what}: ${JSON.stringify(text.slice(0, 80))}`);

/** Its methods throw if the bytes are not a well-formed reply. */
export class ReplyParser {
  /** Whether any byte has arrived. */
  hasBegun = false;
  /** Whether the connection can carry another request after this reply. */
  isReusable = true;

  private expected: Expected = "status";
  private status = 0;
  private contentType: string | undefined;
  private retryAfter: string | undefined;
  private contentLength: number | undefined;
  private isChunked = false;
  /** The part of a line that has arrived, and the size of all lines since the last body byte. */
  private line = "";
  private lineBytes = 0;
  private body = NO_BYTES;
  private bodyLength = 0;
  /** The bytes still to come of the body or the chunk. */
  private remaining = 0;

  /** Copies what it needs of the first `length` bytes. Returns the reply once that is complete. */
  push(bytes: Buffer, length: number): Reply | undefined {
    this.hasBegun = true;
    let at = 0;
    while (at < length && this.expected !== "none") {
      at =
        this.remaining > 0 ? this.readBody(bytes, at, length) : this.readLines(bytes, at, length);
    }
    if (at < length) {
      this.isReusable = false;
    }
    return this.expected === "none" ? this.reply() : undefined;
  }

  /** Call this when the other end closes. Returns the reply if that is what marks its end. */
  end(): Reply | undefined {
    return this.remaining === Infinity ? this.reply() : undefined;
  }

  private reply(): Reply {
    const { status, contentType, retryAfter, body, bodyLength } = this;
    const bytes = bodyLength === body.length ? body : body.subarray(0, bodyLength);
    return { status, contentType, retryAfter, bytes };
  }

  private readBody(bytes: Buffer, start: number, length: number): number {
    const count = Math.min(this.remaining, length - start);
    if (this.bodyLength + count > this.body.length) {
      const larger = Buffer.allocUnsafe(Math.max(this.bodyLength + count, 2 * this.body.length));
      this.body.copy(larger, 0, 0, this.bodyLength);
      this.body = larger;
    }
    this.bodyLength += bytes.copy(this.body, this.bodyLength, start, start + count);
    this.remaining -= count;
    this.lineBytes = 0;
    if (this.remaining === 0) {
      this.expected = this.isChunked ? "chunk end" : "none";
    }
    return start + count;
  }

  private readLines(bytes: Buffer, start: number, length: number): number {
    const text = bytes.toString("latin1", start, Math.min(start + TEXT_STEP, length));
    const usual = this.expected === "status" && this.lineBytes === 0 && USUAL_HEAD.exec(text);
    if (usual) {
      this.status = 200;
      this.contentType = usual[1];
      this.contentLength = Number(usual[2]);
      this.beginBody();
      return start + usual[0].length;
    }
    let at = 0;
    while (at < text.length && this.remaining === 0 && this.expected !== "none") {
      const lineFeed = text.indexOf("\n", at);
      const end = lineFeed < 0 ? text.length : lineFeed + 1;
      this.addToLine(text.slice(at, end));
      at = end;
    }
    return start + at;
  }

  private addToLine(part: string): void {
    const line = this.line + part;
    this.lineBytes += part.length;
    if (this.lineBytes > maxHeaderSize) {
      throw new Error(`the reply has over ${maxHeaderSize} bytes of headers`);
    }
    if (line.endsWith("\n")) {
      this.line = "";
      return this.takeLine(line.slice(0, line.endsWith("\r\n") ? -2 : -1));
    }
    // Another protocol may never end its line.
    const prefix = line.trimStart().slice(0, STATUS_PREFIX.length);
    if (this.expected === "status" && !STATUS_PREFIX.startsWith(prefix)) {
      throw malformed("no HTTP status line", line);
    }
    this.line = line;
  }

  private takeLine(line: string): void {
    switch (this.expected) {
      case "status":
        return line ? this.takeStatus(line) : undefined;
      case "header":
        return line ? this.takeHeader(line) : this.beginBody();
      case "size":
        return this.beginChunk(line);
      case "chunk end":
        if (line) {
          throw malformed("a chunk that is longer than its size", line);
        }
        this.expected = "size";
        return;
      default:
        this.expected = line ? "trailer" : "none";
    }
  }

  private takeStatus(line: string): void {
    if (!STATUS_LINE.test(line)) {
      throw malformed("no HTTP status line", line);
    }
    this.status = Number(line.slice("HTTP/1.1 ".length, "HTTP/1.1 200".length));
    this.isReusable = line.startsWith("HTTP/1.1");
    this.contentType = this.retryAfter = this.contentLength = undefined;
    this.isChunked = false;
    this.expected = "header";
  }

  private takeHeader(line: string): void {
    const colon = line.indexOf(":");
    if (colon < 1) {
      throw malformed("a bad header", line);
    }
    const value = line.slice(colon + 1).trim();
    switch (line.slice(0, colon).toLowerCase()) {
      case "content-type":
        this.contentType ??= value;
        break;
      case "retry-after":
        this.retryAfter ??= value;
        break;
      case "content-length":
        if (!/^\d{1,15}$/.test(value) || this.contentLength !== undefined) {
          throw malformed("a bad or repeated Content-Length", value);
        }
        this.contentLength = Number(value);
        break;
      case "transfer-encoding":
        if (value.toLowerCase() !== "chunked") {
          throw malformed("an unknown Transfer-Encoding", value);
        }
        this.isChunked = true;
        break;
      case "connection":
        this.isReusable =
          !/\bclose\b/i.test(value) && (this.isReusable || /keep-alive/i.test(value));
    }
  }

  private beginBody(): void {
    const { status, contentLength } = this;
    if (status < 200) {
      // An interim reply, such as 103 Early Hints, comes before the real one.
      this.expected = "status";
    } else if (this.isChunked && contentLength !== undefined) {
      throw new Error("the reply has both Content-Length and Transfer-Encoding");
    } else if (contentLength === 0 || STATUSES_WITHOUT_BODY.includes(status)) {
      this.expected = "none";
    } else if (this.isChunked) {
      this.expected = "size";
    } else {
      this.expected = "body";
      this.remaining = contentLength ?? Infinity;
      this.isReusable &&= contentLength !== undefined;
      this.body = Buffer.allocUnsafe(Math.min(contentLength ?? 0, MAX_RESERVED_BYTES));
    }
  }

  private beginChunk(line: string): void {
    this.remaining = parseInt(CHUNK_SIZE.exec(line)?.[0] ?? "", 16);
    if (!Number.isSafeInteger(this.remaining)) {
      throw malformed("a bad chunk size", line);
    }
    this.expected = this.remaining > 0 ? "chunk" : "trailer";
  }
}
