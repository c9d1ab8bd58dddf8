/** What lies under the pointer in the inspector, and how to name it. */
/** @import { Snapshot } from "./subjects.js" */
/** @import { Entity, MapObject, Vector } from "./types.js" */
import { brief, quote } from "./dom.js";
import { boundsOfShape } from "./shapes.js";
import { around, distance, meet } from "./vector.js";

const LONGEST_DESCRIPTION = 200;

/** @type {(entities: Entity[], point: Vector, reach: number) => Entity | undefined} */
export function entityAt(entities, point, reach) {
  const gap = (/** @type {Entity} */ { position }) => distance(position, point);
  return entities
    .filter((entity) => gap(entity) < Math.max(reach, entity.radius ?? 0))
    .sort((a, b) => gap(a) - gap(b))[0];
}

/** @type {(entity: Entity) => string} */
function describeEntity({ id, sensor, projectile, velocity = [0, 0] }) {
  return projectile
    ? `projectile ${quote(id)}, speed ${brief(Math.hypot(...velocity))}`
    : `${sensor ? "sensor" : "entity"} ${quote(id)}`;
}

/** @type {(object: MapObject) => string} */
function describeObject(object) {
  const { layer, properties } = object;
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const notes = [object.class && `class ${object.class}`, layer && `layer ${layer}`, ...pairs];
  const text = [`object ${quote(object.name || object.id)}`, ...notes.filter(Boolean)].join(", ");
  return text.length > LONGEST_DESCRIPTION ? `${text.slice(0, LONGEST_DESCRIPTION)}…` : text;
}

/**
 * Names the entity, or else the object, at a point.
 * @type {(snapshot: Snapshot, point: Vector, reach: number) => string | undefined}
 */
export function describeThing({ entities, objects }, point, reach) {
  const entity = entityAt(entities, point, reach);
  if (entity) {
    return describeEntity(entity);
  }
  const spot = around(point, [0, 0]);
  const object =
    objects.find(({ shape, position }) => !shape && distance(position, point) < reach) ??
    objects.findLast(({ shape }) => shape && meet(boundsOfShape(shape), spot));
  return object && describeObject(object);
}
