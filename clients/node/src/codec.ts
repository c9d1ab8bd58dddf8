/**
 * Encodes requests and decodes replies, as JSON or in the packed format. A packed body has the
 * JSON's length, the JSON, padding to a multiple of 8, and then the binary data of its columns.
 */
import { InvalidError } from "./errors.js";

export const JSON_TYPE = "application/json";
export const PACKED_TYPE = "application/vnd.sightline.packed";

export interface Body {
  type: string;
  bytes: Uint8Array;
}

/** Every request must be safe to repeat. */
export interface Request {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** The segments of the path, unescaped. */
  route: readonly string[];
  parameters?: readonly [string, string][];
  body?: Body;
}

export interface UrlOptions {
  /** Which two components of a three-component vector to keep. */
  plane?: "xy" | "xz";
  /** `ignore` lets you send your own objects, with fields that the daemon does not know. */
  unknown?: "ignore";
}

/** Returns the parameters that the options add to every URL. */
export function parametersOf(options: UrlOptions): [string, string][] {
  return (["plane", "unknown"] as const).flatMap((name): [string, string][] =>
    options[name] ? [[name, options[name]]] : [],
  );
}

/** Returns the request's escaped path and query string, with the shared parameters first. */
export function pathOf({ route, parameters = [] }: Request, shared: [string, string][]): string {
  const path = `/${route.map(encodeURIComponent).join("/")}`;
  const pairs = [...shared, ...parameters].map((pair) => pair.map(encodeURIComponent).join("="));
  return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
}

// Without these annotations, the declarations would need the types of a browser.
export const encoder: InstanceType<typeof TextEncoder> = new TextEncoder();
export const decoder: InstanceType<typeof TextDecoder> = new TextDecoder();

export type Fields = Record<string, unknown>;

const COLUMN_TYPES = { f64: Float64Array, f32: Float32Array, u32: Uint32Array, u8: Uint8Array };
const COLUMN_NAMES = Object.keys(COLUMN_TYPES) as (keyof typeof COLUMN_TYPES)[];

/** The size of the number at the start of a packed body. */
const LENGTH_SIZE = 4;

const aligned = (size: number): number => 8 * Math.ceil(size / 8);

export const isTypedArray = (value: unknown): value is ArrayBufferView & ArrayLike<number> =>
  ArrayBuffer.isView(value);

/** Returns a copy with lists in place of typed arrays, or throws at a NaN or an infinity. */
function toJsonValue(value: unknown, path: string): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new InvalidError({
      code: "invalid",
      message: `${path} is ${value}; send a finite number`,
      path,
    });
  }
  if (Array.isArray(value) || isTypedArray(value)) {
    return Array.from(value, (item, index) => toJsonValue(item, `${path}/${index}`));
  }
  if (typeof value !== "object" || value === null || "toJSON" in value) {
    return value;
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, toJsonValue(item, `${path}/${key}`)]),
  );
}

/**
 * JSON.stringify writes NaN as null, which the daemon takes for an absent field, and a typed array
 * as an object. The slower, exact conversion runs only if the text shows signs of either.
 */
export function stringify(document: unknown): string {
  const text = JSON.stringify(document);
  return /null|\{"0":|\{\}|"Buffer"/.test(text) ? JSON.stringify(toJsonValue(document, "")) : text;
}

export function jsonBody(document: unknown): Body {
  return { type: JSON_TYPE, bytes: encoder.encode(stringify(document)) };
}

/** Collects the columns of one packed request. */
export class Packer {
  private readonly columns: [offset: number, column: ArrayBufferView][] = [];
  private size = 0;

  /** Adds a typed array and returns the reference to it. Any other value is returned as it is. */
  add(value: unknown): unknown {
    if (!isTypedArray(value)) {
      return value;
    }
    const type = COLUMN_NAMES.find((name) => value instanceof COLUMN_TYPES[name]);
    const column = type ? value : Float64Array.from(value);
    const offset = this.size;
    this.columns.push([offset, column]);
    this.size += aligned(column.byteLength);
    return { [type ?? "f64"]: [offset, column.length] };
  }

  /** Returns the fields with each typed array replaced by its reference. */
  addAll(fields: object): Fields {
    return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, this.add(value)]));
  }

  body(document: unknown): Body {
    return this.bodyWithText(stringify(document));
  }

  bodyWithText(text: string): Body {
    const { bytes, data } = allocatePacked(text, this.size);
    for (const [offset, column] of this.columns) {
      data.set(new Uint8Array(column.buffer, column.byteOffset, column.byteLength), offset);
    }
    return { type: PACKED_TYPE, bytes };
  }
}

export function packedTickBody(tick: Fields): Body {
  const packer = new Packer();
  return packer.body({ ...tick, place: tick.place && packer.addAll(tick.place) });
}

/** Returns a packed body with its JSON written, and the part of it where the columns go. */
function allocatePacked(text: string, dataSize: number): { bytes: Uint8Array; data: Uint8Array } {
  const json = encoder.encode(text);
  const dataStart = aligned(LENGTH_SIZE + json.length);
  const bytes = new Uint8Array(dataStart + dataSize);
  new DataView(bytes.buffer).setUint32(0, json.length, true);
  bytes.set(json, LENGTH_SIZE);
  return { bytes, data: bytes.subarray(dataStart) };
}

/** Returns a body's document and its column data, which is empty unless the body is packed. */
function split(
  type: string | undefined,
  bytes: Uint8Array,
): { document: Fields; data: Uint8Array } {
  const start = type === PACKED_TYPE ? LENGTH_SIZE : 0;
  const end =
    type === PACKED_TYPE
      ? start + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true)
      : bytes.length;
  const document = JSON.parse(decoder.decode(bytes.subarray(start, end))) as Fields;
  return { document, data: bytes.subarray(aligned(end)) };
}

/** Returns a packed body with the same columns and an edited document. */
export function repack(body: Body, edit: (document: Fields) => Fields): Body {
  const { document, data } = split(body.type, body.bytes);
  const packed = allocatePacked(stringify(edit(document)), data.length);
  packed.data.set(data);
  return { type: PACKED_TYPE, bytes: packed.bytes };
}

/** Replaces each column's reference with a view of the data. No reply has one inside a list. */
function attachColumns(fields: Fields, data: Uint8Array): void {
  for (const [key, value] of Object.entries(fields)) {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      continue;
    }
    const type = COLUMN_NAMES.find((name) => name in value);
    if (type) {
      const [offset, count] = (value as Fields)[type] as [number, number];
      fields[key] = new COLUMN_TYPES[type](
        data.buffer as ArrayBuffer,
        data.byteOffset + offset,
        count,
      );
    } else {
      attachColumns(value as Fields, data);
    }
  }
}

/** Decodes a reply. The buffer must be aligned to 8 bytes, as those from Buffer.concat are. */
export function decode(type: string | undefined, bytes: Uint8Array): unknown {
  if (type !== PACKED_TYPE) {
    return bytes.length > 0 ? JSON.parse(decoder.decode(bytes)) : undefined;
  }
  const { document, data } = split(type, bytes);
  attachColumns(document, data);
  return document;
}
