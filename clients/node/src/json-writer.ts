/**
 * Writes ordinary documents as JSON straight into the module's memory. For a small request this is
 * several times as fast as JSON.stringify and TextEncoder, mostly because the engine's own code
 * formats the numbers.
 */
import { type Body, JSON_TYPE, jsonBody } from "./codec.js";

/** A JSON body that has not been written yet. Send it before the game can change the document. */
export class UnwrittenBody implements Body {
  readonly type = JSON_TYPE;

  constructor(readonly document: unknown) {}

  get bytes(): Uint8Array {
    return jsonBody(this.document).bytes;
  }
}

export const unwrittenBody = (document: unknown): Body => new UnwrittenBody(document);

/** Writes a finite number at an offset, and returns its length. */
export type FormatNumber = (value: number, at: number) => number;

/** More than a number and the punctuation after it can take. */
const NUMBER_ROOM = 128;

/** A deeper document may be circular, which JSON.stringify explains. */
const MAX_DEPTH = 16;

const [SPACE, TILDE, QUOTE, BACKSLASH, COMMA, COLON] = [...' ~"\\,:'].map(codeOf);
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [..."[]{}"].map(codeOf);

function codeOf(character: string): number {
  return character.charCodeAt(0);
}

/** Each method returns false at anything unusual, or when the room runs out. */
export class JsonWriter {
  constructor(
    private readonly memory: Uint8Array,
    private readonly formatNumber: FormatNumber,
    public at: number,
    private readonly end: number,
  ) {}

  value(value: unknown, depth = 0): boolean {
    if (this.at + NUMBER_ROOM > this.end || depth > MAX_DEPTH) {
      return false;
    }
    switch (typeof value) {
      case "number":
        return Number.isFinite(value) && this.number(value);
      case "string":
        return this.mark(QUOTE) && this.text(value) && this.mark(QUOTE);
      case "boolean":
        return this.text(String(value));
      case "object":
        if (value === null) {
          return this.text("null");
        }
        return Array.isArray(value) ? this.list(value, depth + 1) : this.object(value, depth + 1);
      default:
        return false;
    }
  }

  private number(value: number): boolean {
    this.at += this.formatNumber(value, this.at);
    return true;
  }

  private mark(code: number): boolean {
    this.memory[this.at++] = code;
    return true;
  }

  /** Takes only characters that need no escape and are one byte in UTF-8. */
  private text(text: string): boolean {
    const { memory, at } = this;
    if (at + text.length + NUMBER_ROOM > this.end) {
      return false;
    }
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code < SPACE || code > TILDE || code === QUOTE || code === BACKSLASH) {
        return false;
      }
      memory[at + index] = code;
    }
    this.at += text.length;
    return true;
  }

  private list(items: unknown[], depth: number): boolean {
    if ("toJSON" in items) {
      return false;
    }
    this.mark(OPEN_LIST);
    for (let index = 0; index < items.length; index++) {
      if (!this.value(items[index], depth)) {
        return false;
      }
      this.mark(COMMA);
    }
    return this.close(CLOSE_LIST);
  }

  private object(fields: object, depth: number): boolean {
    if (Object.getPrototypeOf(fields) !== Object.prototype) {
      return false;
    }
    this.mark(OPEN_OBJECT);
    for (const key of Object.keys(fields)) {
      const value = (fields as Record<string, unknown>)[key];
      if (value === undefined) {
        continue;
      }
      if (!(this.value(key) && this.mark(COLON) && this.value(value, depth))) {
        return false;
      }
      this.mark(COMMA);
    }
    return this.close(CLOSE_OBJECT);
  }

  /** Takes back the comma after the last item, if there was one. */
  private close(code: number): boolean {
    this.at -= Number(this.memory[this.at - 1] === COMMA);
    return this.mark(code);
  }
}
