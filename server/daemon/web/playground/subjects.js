/** What the inspector can look at: a live world, a stored map, a level file, or the example. */
/** @import { Bounds, Entity, Level, Vector, Wall } from "./types.js" */
import { call } from "./daemon.js";
import { findRoom } from "./level.js";
import { box, circle, extremesOf, polyline, segment } from "./shapes.js";
import { add, angleOf, boundsOf, middleOf, sizeOf, subtract } from "./vector.js";

/** @typedef {{walls: Wall[], entities: Entity[], tick?: number}} Snapshot */

/**
 * @typedef {object} Subject
 * @property {string} path What goes before a query's name; if empty, the walls go with the query.
 * @property {boolean} isLive Its entities belong to a game, and are not for dragging.
 * @property {() => Promise<Snapshot>} look
 */

/** @type {(snapshot: Snapshot) => Bounds} */
export function boundsOfSnapshot({ walls, entities }) {
  return boundsOf([...walls.flatMap(extremesOf), ...entities.map(({ position }) => position)]);
}

/**
 * Fetches again when the last answer is some seconds old: more, if it was slow to come.
 * @type {(path: string) => () => Promise<Wall[]>}
 */
function followMap(path) {
  /** @type {Wall[]} */
  let walls = [];
  let staleAt = 0;
  return async () => {
    const started = performance.now();
    if (started >= staleAt) {
      walls = (await call(path)).walls;
      staleAt = started + Math.max(2000, 100 * (performance.now() - started));
    }
    return walls;
  };
}

/**
 * A map has nobody in it, so it gets two stand-ins.
 * @type {(walls: Wall[]) => Promise<Entity[]>}
 */
async function standIns(walls) {
  const bounds = boundsOfSnapshot({ walls, entities: [] });
  const span = Math.max(...sizeOf(bounds)) || 100;
  /** @type {Entity[]} */
  const [eye, target] = [
    { id: "eye", position: add(middleOf(bounds), [-span / 8, 0]) },
    { id: "target", position: add(middleOf(bounds), [span / 8, 0]) },
  ];
  // They can be dragged, so walls too many for one request are no reason to give up.
  await findRoom([eye, target], walls, span / 100).catch(() => {});
  return [{ ...eye, facing: angleOf(subtract(target.position, eye.position)) }, target];
}

/** @type {(path: string, wallsNow: () => Promise<Wall[]>) => Subject} */
function withStandIns(path, wallsNow) {
  /** @type {Entity[] | undefined} */
  let entities;
  async function look() {
    const walls = await wallsNow();
    entities ??= await standIns(walls);
    return { walls, entities };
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
  let mapWalls = async () => /** @type {Wall[]} */ ([]);
  async function look() {
    const { map, walls = [], remove_walls = [], entities = [], tick } = await call(path);
    if (map !== mapName) {
      mapName = map;
      mapWalls = map ? followMap(`/maps/${map}`) : async () => [];
    }
    const replaced = new Set([...remove_walls, ...walls.map((/** @type {Wall} */ { id }) => id)]);
    const kept = (await mapWalls()).filter(({ id }) => !replaced.has(id));
    return { walls: [...kept, ...walls], entities, tick };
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

/** @type {(level: Level) => Subject} */
export const subjectOfLevel = ({ walls }) => withStandIns("", async () => walls);

/**
 * Anything but the path of a world or a map gives the example.
 * @type {(path: string) => Subject}
 */
export function subjectAt(path) {
  const [, kind] = /^\/(worlds|maps)\/[\w-][\w.-]*$/.exec(path) ?? [];
  if (!kind) {
    return example();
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
