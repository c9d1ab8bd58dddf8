/** Bodies to and from bytes: plain JSON, and the packed frame with its columns. */
import { InvalidError } from "./errors.js";

export const PACKED = "application/vnd.sightline.packed";

export interface Body {
  type: string;
  bytes: Uint8Array;
}

export type Fields = Record<string, unknown>;

const COLUMN_TYPES = { f64: Float64Array, f32: Float32Array, u32: Uint32Array, u8: Uint8Array };
const COLUMN_NAMES = Object.keys(COLUMN_TYPES) as (keyof typeof COLUMN_TYPES)[];

const aligned = (size: number): number => 8 * Math.ceil(size / 8);

export const isTypedArray = (value: unknown): value is ArrayBufferView & ArrayLike<number> =>
  ArrayBuffer.isView(value);

/** A copy that JSON can hold, with typed arrays as lists. */
function representable(value: unknown, path: string): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new InvalidError({
      code: "invalid",
      message: `${path} is ${value}; send a finite number`,
      path,
    });
  }
  if (Array.isArray(value) || isTypedArray(value)) {
    return Array.from(value, (item, index) => representable(item, `${path}/${index}`));
  }
  if (typeof value !== "object" || value === null || "toJSON" in value) {
    return value;
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, representable(item, `${path}/${key}`)]),
  );
}

/**
 * JSON.stringify writes NaN as null, which the daemon takes for an absent field, and a typed array
 * as an object. Both leave a trace in the text, so only such texts pay for a closer look.
 */
export function stringify(document: unknown): string {
  const text = JSON.stringify(document);
  return /null|\{"0":|\{\}|"Buffer"/.test(text)
    ? JSON.stringify(representable(document, ""))
    : text;
}

export function jsonBody(document: unknown): Body {
  return { type: "application/json", bytes: Buffer.from(stringify(document)) };
}

/** Collects the columns of one packed request. */
export class Packer {
  private readonly columns: [offset: number, column: ArrayBufferView][] = [];
  private size = 0;

  /** What stands for the value in the JSON: a reference if it is a typed array, or else itself. */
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

  /** The fields with each typed array replaced by its reference. */
  addAll(fields: object): Fields {
    return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, this.add(value)]));
  }

  body(document: unknown): Body {
    const json = Buffer.from(stringify(document));
    const start = aligned(4 + json.length);
    const bytes = Buffer.alloc(start + this.size);
    bytes.writeUInt32LE(json.length);
    bytes.set(json, 4);
    for (const [offset, column] of this.columns) {
      bytes.set(
        new Uint8Array(column.buffer, column.byteOffset, column.byteLength),
        start + offset,
      );
    }
    return { type: PACKED, bytes };
  }
}

/** Replaces references with views of the data. They are only ever members of objects. */
function attachColumns(fields: Fields, data: Buffer): void {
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

/** The buffer must start at a multiple of 8, as those from Buffer.concat do. */
export function decode(type: string | undefined, bytes: Buffer): unknown {
  if (type !== PACKED) {
    return bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined;
  }
  const end = 4 + bytes.readUInt32LE();
  const document = JSON.parse(bytes.toString("utf8", 4, end)) as Fields;
  attachColumns(document, bytes.subarray(aligned(end)));
  return document;
}
