/** A reply of /visible, in words. */
/** @import { Entity, Sighting } from "./types.js" */
import { brief, quote } from "./dom.js";

/** @type {(sighting: Sighting, observer: Pick<Entity, "fov" | "range">) => string} */
export function explain({ reason, distance, angle, blocked_by }, { fov = 360, range = 0 }) {
  switch (reason) {
    case "range":
      return `Out of range: ${brief(distance)} away, past ${brief(range)}`;
    case "fov": {
      const limit = fov === "quadrant" ? "in another quadrant" : `past ${brief(fov / 2)}°`;
      return `Outside the cone: ${brief(Math.abs(angle))}° off, ${limit}`;
    }
    case "wall":
      return `Hidden behind wall ${quote(blocked_by)}`;
    default:
      return `In sight, ${brief(distance)} away`;
  }
}
