/**
 * Reads the reply to a query or a tick straight from the module's memory. The engine wrote it, so it
 * is valid and has no white space, and each number is either binary or a count in digits.
 */
import { type Fields, decoder } from "./codec.js";
import { BINARY_NUMBER_SIZE, Byte } from "./wasm-syntax.js";

/** Replies repeat a few names and ids, so strings are kept by their hash and seldom decoded. */
const CACHE_SLOTS = 4096;
const LONGEST_CACHED = 64;
const cache = new Array<string>(CACHE_SLOTS).fill("");

/** A reader is good until the module's memory grows. */
export class ReplyReader {
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private at = 0;

  constructor(memory: ArrayBuffer) {
    this.bytes = new Uint8Array(memory);
    this.view = new DataView(memory);
  }

  read(start: number): unknown {
    this.at = start;
    return this.value();
  }

  private value(): unknown {
    switch (this.peek()) {
      case Byte.NumberMark:
        return this.binaryNumber();
      case Byte.OpenList:
        return this.list();
      case Byte.OpenObject:
        return this.object();
      case Byte.Quote:
        return this.string();
      case Byte.LowerT:
        return this.word("true", true);
      case Byte.LowerF:
        return this.word("false", false);
      case Byte.LowerN:
        return this.word("null", null);
      default:
        return this.count();
    }
  }

  private peek(): Byte {
    return this.bytes[this.at];
  }

  /** Passes the byte if it comes next. */
  private accept(byte: Byte): boolean {
    if (this.peek() !== byte) {
      return false;
    }
    this.at++;
    return true;
  }

  private word<Value>(spelling: string, value: Value): Value {
    this.at += spelling.length;
    return value;
  }

  private binaryNumber(): number {
    const number = this.view.getFloat64(this.at + 1, true);
    this.at += BINARY_NUMBER_SIZE;
    return number;
  }

  private count(): number {
    let { at } = this;
    let count = 0;
    for (let byte: Byte; (byte = this.bytes[at]) >= Byte.Zero && byte <= Byte.Nine; at++) {
      count = 10 * count + (byte - Byte.Zero);
    }
    this.at = at;
    return count;
  }

  private string(): string {
    const { bytes } = this;
    const start = this.at + 1;
    let end = start;
    let hash = 0;
    let isAsWritten = true;
    for (let byte: Byte; (byte = bytes[end]) !== Byte.Quote; end++) {
      hash = (Math.imul(hash, 31) + byte) | 0;
      if (byte === Byte.Backslash || byte > Byte.Tilde) {
        isAsWritten = false;
        end += Number(byte === Byte.Backslash);
      }
    }
    this.at = end + 1;
    if (!isAsWritten || end - start > LONGEST_CACHED) {
      return this.parseString(start, end);
    }
    const slot = hash & (CACHE_SLOTS - 1);
    if (!this.spells(cache[slot], start, end)) {
      cache[slot] = this.parseString(start, end);
    }
    return cache[slot];
  }

  private parseString(start: number, end: number): string {
    return JSON.parse(decoder.decode(this.bytes.subarray(start - 1, end + 1))) as string;
  }

  private spells(text: string, start: number, end: number): boolean {
    let isSame = text.length === end - start;
    for (let index = 0; isSame && index < text.length; index++) {
      isSame = text.charCodeAt(index) === this.bytes[start + index];
    }
    return isSame;
  }

  private list(): unknown[] {
    this.at++;
    if (this.accept(Byte.CloseList)) {
      return [];
    }
    // Most lists are vectors. A literal has no spare room, unlike a list that has been pushed to.
    const first = this.value();
    if (this.accept(Byte.CloseList)) {
      return [first];
    }
    this.at++;
    const items = [first, this.value()];
    while (this.accept(Byte.Comma)) {
      items.push(this.value());
    }
    this.at++;
    return items;
  }

  private object(): Fields {
    const fields: Fields = {};
    this.at++;
    while (!this.accept(Byte.CloseObject)) {
      this.accept(Byte.Comma);
      const name = this.string();
      this.at++;
      fields[name] = this.value();
    }
    return fields;
  }
}
