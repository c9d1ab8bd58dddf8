/** What the inspector can look at: a live world, a stored map, a level file, or the example. */
/** @import { Bounds, Entity, Level, MapObject, Vector, Wall } from "./types.js" */
import { call, ignoreRefusal } from "./daemon.js";
import { findRoom } from "./furnish.js";
import { levels } from "./level.js";
import { pacer } from "./pace.js";
import { boundsOfShape, box, circle, extremesOf, polyline, segment } from "./shapes.js";
import { add, angleOf, boundsOf, middleOf, sizeOf, subtract } from "./vector.js";

export const EXAMPLE = "/example";
const MAP_PACE = { times: 100, least: 2000, most: 15_000 };

/** @typedef {{walls: Wall[], objects: MapObject[]}} MapContents */
/** @typedef {MapContents & {entities: Entity[], tick?: number}} Snapshot */

/**
 * @typedef {object} Subject
 * @property {string} path What goes before a query's name; if empty, the walls go with the query.
 * @property {boolean} isLive Its entities belong to a game, and are not for dragging.
 * @property {() => Promise<Snapshot>} look
 * @property {Level} [level]
 */

/**
 * Projectiles do not count, as one that missed may be far away.
 * @type {(snapshot: Snapshot) => Bounds}
 */
export function boundsOfSnapshot({ walls, objects, entities }) {
  const shapes = [...walls, ...objects.flatMap(({ shape }) => shape ?? [])];
  const corners = shapes.map(boundsOfShape).flatMap(({ min, max }) => [min, max]);
  const things = [...objects, ...entities.filter(({ projectile }) => !projectile)];
  return boundsOf([...corners, ...things.map(({ position }) => position)]);
}

/**
 * Fetches again when the last answer is some seconds old: more, if answers are slow to come.
 * @type {(path: string) => () => Promise<MapContents>}
 */
function followMap(path) {
  const restAfter = pacer(MAP_PACE);
  /** @type {MapContents} */
  let contents = { walls: [], objects: [] };
  let staleAt = 0;
  return async () => {
    const started = performance.now();
    if (started >= staleAt) {
      contents = { objects: [], ...(await call(path)) };
      staleAt = performance.now() + restAfter(performance.now() - started);
    }
    return contents;
  };
}

/**
 * A map has nobody in it, so it gets two stand-ins.
 * @type {(walls: Wall[]) => Promise<Entity[]>}
 */
async function standIns(walls) {
  const bounds = boundsOf(walls.flatMap(extremesOf));
  const span = Math.max(...sizeOf(bounds)) || 100;
  /** @type {Entity[]} */
  const [eye, target] = [
    { id: "eye", position: add(middleOf(bounds), [-span / 8, 0]) },
    { id: "target", position: add(middleOf(bounds), [span / 8, 0]) },
  ];
  // They can be dragged, so walls too many for one request are no reason to give up.
  await findRoom([eye, target], walls, span / 100).catch(ignoreRefusal);
  return [{ ...eye, facing: angleOf(subtract(target.position, eye.position)) }, target];
}

/** @type {(path: string, mapNow: () => Promise<MapContents>) => Subject} */
function withStandIns(path, mapNow) {
  /** @type {Entity[] | undefined} */
  let entities;
  async function look() {
    const { walls, objects } = await mapNow();
    entities ??= await standIns(walls);
    return { walls, objects, entities };
  }
  return { path, isLive: false, look };
}

/**
 * A world names its map, and lists what it has removed, changed and added.
 * @type {(path: string) => Subject}
 */
function world(path) {
  /** @type {string | undefined} */
  let mapName;
  /** @type {(() => Promise<MapContents>) | undefined} */
  let mapNow;
  async function look() {
    const { map, walls = [], remove_walls = [], entities = [], tick } = await call(path);
    if (map !== mapName) {
      mapName = map;
      mapNow = map ? followMap(`/maps/${map}`) : undefined;
    }
    const replaced = new Set([...remove_walls, ...walls.map((/** @type {Wall} */ { id }) => id)]);
    const { walls: mapWalls = [], objects = [] } = (await mapNow?.()) ?? {};
    const kept = mapWalls.filter(({ id }) => !replaced.has(id));
    return { walls: [...kept, ...walls], objects, entities, tick };
  }
  return { path, isLive: true, look };
}

/** @returns {Subject} */
function example() {
  /** @type {(id: string, position: Vector) => Entity} */
  const person = (id, position) => ({ id, position, radius: 9 });
  /** @type {Snapshot} */
  const snapshot = {
    walls: [
      polyline("outer wall", [0, 0], [640, 0], [640, 400], [0, 400], [0, 0]),
      segment("north wall", [300, 0], [300, 70]),
      { ...segment("north door", [300, 70], [300, 130]), open: false },
      segment("middle wall", [300, 130], [300, 175]),
      { ...segment("main door", [300, 175], [300, 245]), open: true },
      polyline("store", [300, 245], [300, 300], [420, 300], [420, 400]),
      { ...segment("window", [470, 150], [470, 270]), blocks: ["motion", "shots"] },
      box("crate", [185, 240], [222, 277]),
      circle("column", [560, 310], 20),
    ],
    objects: [],
    entities: [
      { ...person("guard", [90, 200]), facing: 0, fov: 90, range: 420 },
      person("thief", [400, 60]),
      person("cook", [405, 225]),
      person("spy", [255, 300]),
      person("cat", [70, 330]),
      { ...person("captain", [585, 215]), facing: 200, fov: 70, range: 300 },
    ],
  };
  return { path: "", isLive: false, look: async () => snapshot };
}

/** @type {(message: string) => Subject} */
const missing = (message) => ({
  path: "",
  isLive: false,
  look: () => Promise.reject(new Error(message)),
});

/** @type {(level: Level) => string} */
export const pathOfLevel = ({ name }) => `/files/${encodeURIComponent(name)}`;

/** @type {(path: string) => Subject} */
export function subjectAt(path) {
  const level = [...levels.values()].find((each) => pathOfLevel(each) === path);
  if (level) {
    return { ...withStandIns("", async () => level), level };
  }
  if (path.startsWith("/files/")) {
    return missing("This tab has not read that file. Drop it here, or open it.");
  }
  if (path === EXAMPLE) {
    return example();
  }
  const [, kind] = /^\/(worlds|maps)\/[\w-][\w.-]*$/.exec(path) ?? [];
  if (!kind) {
    return missing(`There is nothing at ${path}. Try #inspect/worlds/NAME or #inspect/maps/NAME.`);
  }
  return kind === "worlds" ? world(path) : withStandIns(path, followMap(path));
}

/** The daemon's worlds and maps, as paths. @returns {Promise<string[]>} */
export async function listSubjects() {
  const paths = [];
  for (const kind of ["worlds", "maps"]) {
    /** @type {{name: string}[]} */
    const listed = (await call(`/${kind}`))[kind];
    paths.push(...listed.map(({ name }) => `/${kind}/${name}`).sort());
  }
  return paths;
}
