/** Copies the objects that a game sends, and reads their fields by name as the daemon does. */
import { type Fields, stringify } from "./codec.js";

/** The daemon ignores letter case and underscores in the names of fields. */
const normalizeName = (name: string): string => name.toLowerCase().replaceAll("_", "");

/** Returns the field with this normalized name, or undefined if it is null or absent. */
export function getField(object: unknown, name: string): unknown {
  if (typeof object !== "object" || object === null) {
    return undefined;
  }
  let found: unknown;
  for (const key of Object.keys(object)) {
    const mayMatch = key.length === name.length || key.includes("_");
    if (key === name || (mayMatch && normalizeName(key) === name)) {
      found = (object as Fields)[key] ?? found;
    }
  }
  return found;
}

/** Returns a shallow copy that lacks the fields with these normalized names. */
export function without(fields: Fields, names: readonly string[]): Fields {
  const kept = Object.entries(fields).filter(([name]) => !names.includes(normalizeName(name)));
  return Object.fromEntries(kept);
}

/** Returns a deep copy, because the game may change its own objects while a call is waiting. */
export const copyDocument = (document: object): Fields => JSON.parse(stringify(document)) as Fields;
