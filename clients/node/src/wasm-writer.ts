/**
 * Writes an ordinary request straight into the module's memory, with binary numbers. For a small one
 * this is many times as fast as JSON.stringify and TextEncoder, which take whatever it declines.
 */
import { type Body, type Fields, JSON_TYPE, isTypedArray, jsonBody } from "./codec.js";
import { BINARY_NUMBER_SIZE, Byte } from "./wasm-syntax.js";

/** A JSON body that has not been written yet. Send it before the game can change the document. */
export class UnwrittenBody implements Body {
  readonly type = JSON_TYPE;

  constructor(readonly document: unknown) {}

  get bytes(): Uint8Array {
    return jsonBody(this.document).bytes;
  }
}

export const unwrittenBody = (document: unknown): Body => new UnwrittenBody(document);

/** A deeper document may be circular, which JSON.stringify explains. */
const MAX_DEPTH = 16;

/** More than a number, and all the punctuation that can follow it, can take. */
const SPARE_BYTES = 128;

/** What a method returns in place of an offset at anything unusual, or when the room runs out. */
const DECLINED = 0;

/** Whether JSON leaves the character as it is, and it is one byte in UTF-8. */
const needsNoEscape = (code: number): boolean =>
  code >= Byte.Space && code <= Byte.Tilde && code !== Byte.Quote && code !== Byte.Backslash;

const needsNoEscapeInUrl = (code: number): boolean =>
  (code >= Byte.LowerA && code <= Byte.LowerZ) ||
  (code >= Byte.UpperA && code <= Byte.UpperZ) ||
  (code >= Byte.Zero && code <= Byte.Nine) ||
  code === Byte.Hyphen ||
  code === Byte.Underscore ||
  code === Byte.Dot;

/**
 * Each method writes at an offset, and returns the end of what it has written. A writer is good
 * until the module's memory grows.
 */
export class RequestWriter {
  private readonly bytes: Uint8Array;
  private readonly view: DataView;

  constructor(
    memory: ArrayBuffer,
    private readonly end: number,
  ) {
    this.bytes = new Uint8Array(memory);
    this.view = new DataView(memory);
  }

  /** Writes a path and a NUL. */
  path(route: readonly string[], at: number): number {
    for (let index = 0; at && index < route.length; index++) {
      at = this.text(`${route[index]}`, this.mark(Byte.Slash, at), needsNoEscapeInUrl);
    }
    return at && this.mark(Byte.Nul, at);
  }

  /** Writes a query string, which is escaped already, and a NUL. */
  query(text: string, at: number): number {
    at = this.text(text, at, needsNoEscape);
    return at && this.mark(Byte.Nul, at);
  }

  /** Writes a document and a NUL. */
  body(document: unknown, at: number): number {
    at = this.value(document, at, 0);
    return at && this.mark(Byte.Nul, at);
  }

  private value(value: unknown, at: number, depth: number): number {
    if (typeof value === "number") {
      return this.number(value, at);
    }
    if (typeof value === "string") {
      return this.string(value, at);
    }
    if (typeof value === "boolean" || value === null) {
      return this.text(String(value), at, needsNoEscape);
    }
    if (typeof value !== "object" || depth > MAX_DEPTH || !this.hasRoom(at) || "toJSON" in value) {
      return DECLINED;
    }
    return Array.isArray(value) || isTypedArray(value)
      ? this.list(value, at, depth + 1)
      : this.object(value as Fields, at, depth + 1);
  }

  /** The bytes are empty if a getter in the document has made the module's memory grow. */
  private hasRoom(at: number): boolean {
    return at + SPARE_BYTES <= this.end && this.bytes.length > 0;
  }

  private mark(code: Byte, at: number): number {
    this.bytes[at] = code;
    return at + 1;
  }

  private number(value: number, at: number): number {
    if (!Number.isFinite(value) || !this.hasRoom(at)) {
      return DECLINED;
    }
    // As in JSON.stringify, a negative zero becomes 0.
    this.view.setFloat64(this.mark(Byte.NumberMark, at), value + 0, true);
    return at + BINARY_NUMBER_SIZE;
  }

  private string(text: string, at: number): number {
    at = this.text(text, this.mark(Byte.Quote, at), needsNoEscape);
    return at && this.mark(Byte.Quote, at);
  }

  private text(text: string, at: number, isAllowed: (code: number) => boolean): number {
    const { bytes } = this;
    if (!this.hasRoom(at + text.length)) {
      return DECLINED;
    }
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (!isAllowed(code)) {
        return DECLINED;
      }
      bytes[at + index] = code;
    }
    return at + text.length;
  }

  private list(items: ArrayLike<unknown>, start: number, depth: number): number {
    let at = start;
    for (let index = 0; at && index < items.length; index++) {
      const item = items[index];
      at = this.mark(at === start ? Byte.OpenList : Byte.Comma, at);
      at = typeof item === "number" ? this.number(item, at) : this.value(item, at, depth);
    }
    return at && this.mark(Byte.CloseList, at === start ? this.mark(Byte.OpenList, at) : at);
  }

  private object(fields: Fields, start: number, depth: number): number {
    // A boxed number, for one, is not written as its fields.
    if (fields.valueOf !== Object.prototype.valueOf) {
      return DECLINED;
    }
    let at = start;
    for (const key in fields) {
      const value = Object.prototype.hasOwnProperty.call(fields, key) ? fields[key] : undefined;
      if (at && value !== undefined) {
        at = this.string(key, this.mark(at === start ? Byte.OpenObject : Byte.Comma, at));
        at &&= this.value(value, this.mark(Byte.Colon, at), depth);
      }
    }
    return at && this.mark(Byte.CloseObject, at === start ? this.mark(Byte.OpenObject, at) : at);
  }
}
