/** Private copies of what the game sends, since it may change its own objects at any time. */
import { type Fields, isTypedArray, stringify } from "./codec.js";
import type { Id } from "./values.js";

export type Columns = Record<string, ArrayLike<Id>>;

/** A tick's fields, under their plain names. */
export interface Writes {
  time?: number;
  remove?: Id[];
  removewalls?: Id[];
  upsert?: Fields[];
  upsertwalls?: Fields[];
  place?: Columns;
  slide?: Fields[];
}

/** The daemon ignores case and underscores in names, so we must too. */
export const plainName = (name: string): string => name.toLowerCase().replaceAll("_", "");

/** The fields that are not absent, under their plain names. */
export function plainFields(fields: object): Fields {
  const plain: Fields = {};
  for (const [name, value] of Object.entries(fields)) {
    if (value !== null && value !== undefined) {
      plain[plainName(name)] = value;
    }
  }
  return plain;
}

export const copyOf = (document: object): Fields => JSON.parse(stringify(document)) as Fields;

/** A copy in which the columns of `place` stay typed arrays. */
export function copyOfTick({ place, ...rest }: { place?: object }): Fields {
  if (!place) {
    return copyOf(rest);
  }
  const entries = Object.entries(place);
  const typed = entries.filter(([, column]) => isTypedArray(column));
  const others = entries.filter(([, column]) => !isTypedArray(column));
  const copy = copyOf({ ...rest, place: Object.fromEntries(others) });
  for (const [name, column] of typed) {
    // A Buffer's own slice would share its memory.
    (copy.place as Fields)[name] = Uint8Array.prototype.slice.call(column);
  }
  return copy;
}

/** The part of an accepted tick that changed the world. */
export function writesOf(tick: Fields): Writes {
  const { time, remove, removewalls, upsert, upsertwalls, place, slide } = plainFields(
    tick,
  ) as Writes;
  return {
    time,
    remove,
    removewalls,
    upsert: upsert?.map(plainFields),
    upsertwalls: upsertwalls?.map(plainFields),
    place: place && (plainFields(place) as Columns),
    slide: slide?.map(plainFields),
  };
}
