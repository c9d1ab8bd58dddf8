/** The inspector's question, put to the daemon: whom does this entity see, and why not the rest? */
/** @import { Snapshot, Subject } from "./subjects.js" */
/** @import { Entity, Id, Sighting, Tone, Vector, Verdict } from "./types.js" */
import { ask, call } from "./daemon.js";
import { byId, element, named, say } from "./dom.js";
import { explain } from "./sighting.js";
import { distance } from "./vector.js";

const MOST_TARGETS = 500;
const MOST_ROWS = 50;

/** @type {Record<string, Tone>} */
const TONES = { wall: "red", fov: "amber", range: "muted" };

/** @typedef {Verdict & {target: Entity, sighting: Sighting}} Finding */
/** @typedef {{observer: Entity, range: number, view: Vector[], findings: Finding[]}} Report */

/** @type {(entity: Entity) => object} */
const bodyOf = ({ position, radius, shape, angle }) => ({ position, radius, shape, angle });

/** @type {(entity: Entity) => object} */
const eyeOf = ({ position, facing, fov, range, near }) => ({ position, facing, fov, range, near });

/**
 * Sensors and projectiles are seen only by a `watch` that names one of their layers.
 * @type {(observer: Entity, target: Entity) => boolean}
 */
function isOverlooked({ watch }, { sensor, projectile, layers = [] }) {
  const named = (typeof watch === "object" && watch.layers) || [];
  return Boolean(sensor || projectile) && !layers.some((layer) => named.includes(layer));
}

/** @type {(entities: Entity[], observer: Entity, chosen: Entity | undefined) => Entity[]} */
function pickTargets(entities, observer, chosen) {
  const others = entities.filter((each) => each !== observer && !isOverlooked(observer, each));
  const away = (/** @type {Entity} */ { position }) => distance(position, observer.position);
  const furthest = Float64Array.from(others, away).sort()[MOST_TARGETS - 1] ?? Infinity;
  const nearest = others.filter((entity) => away(entity) <= furthest).slice(0, MOST_TARGETS);
  const kept = new Set([...nearest, chosen]);
  return entities.filter((entity) => entity !== observer && kept.has(entity));
}

/**
 * The targets that the filter in the observer's `watch` leaves out.
 * @type {(observer: Entity, targets: Entity[]) => Promise<Entity[]>}
 */
async function filteredOut({ watch }, targets) {
  if (typeof watch !== "object" || targets.length === 0) {
    return [];
  }
  const { layers, exclude, exclude_teams } = watch;
  const search = { point: [0, 0], k: targets.length, layers, exclude, exclude_teams };
  const entities = targets.map(({ id, team, layers }) => ({ id, team, layers, position: [0, 0] }));
  /** @type {{nearest: {id: Id}[]}} */
  const { nearest } = await call("/nearest", JSON.stringify({ ...search, entities }));
  const passed = new Set(nearest.map(({ id }) => id));
  return targets.filter(({ id }) => !passed.has(id));
}

/** @type {(observer: Entity, target: Entity, sighting: Sighting, passes: boolean) => Verdict} */
function judge(observer, target, sighting, passes) {
  if (sighting.visible && isOverlooked(observer, target)) {
    const kind = target.sensor ? "sensor" : "projectile";
    const text = `In sight, but a ${kind} is left out unless its layer is watched`;
    return { tone: "violet", text };
  }
  if (sighting.visible && !passes) {
    return { tone: "violet", text: "In sight, but left out by the filter in its watch" };
  }
  return { tone: TONES[sighting.reason ?? ""] ?? "green", text: explain(sighting, observer) };
}

/**
 * Entities go by value, not by id: the answers then fit the snapshot that is drawn, though the game
 * has moved on. `span` is how far to draw the view of an observer whose range is unlimited.
 * @param {Subject} subject
 * @param {Snapshot} snapshot
 * @param {{observer: Entity, target: Entity | undefined, span: number}} question
 * @returns {Promise<Report>}
 */
export async function investigate({ path }, snapshot, { observer, target, span }) {
  const targets = pickTargets(snapshot.entities, observer, target).map((each) => ({ ...each }));
  const seer = { ...observer };
  const range = seer.range ?? span;
  const walls = path ? undefined : snapshot.walls;
  const request = { observer: eyeOf(seer), targets: targets.map(bodyOf), walls };
  /** @type {{results: Sighting[]}} */
  const { results } = await ask(`${path}/visible`, request);
  const { polygon } = await ask(`${path}/view`, { observer: { ...eyeOf(seer), range }, walls });
  const ignored = await filteredOut(seer, targets);

  const findings = results.map((sighting, index) => {
    const each = targets[index];
    return { ...judge(seer, each, sighting, !ignored.includes(each)), target: each, sighting };
  });
  return { observer: seer, range, view: polygon, findings };
}

/** @type {(entity: Entity) => string} */
const nameOf = ({ id }) => named("entity", id);

/**
 * `chosen` is null if no one target was asked about, and undefined if it was but is not there.
 * @type {(entities: Entity[], report?: Report, chosen?: Finding | null) => Verdict}
 */
export function conclude(entities, report, chosen) {
  if (!report || chosen === undefined) {
    const text = entities.length > 0 ? "No other entity has that id" : "There are no entities";
    return { tone: "muted", text };
  }
  const { observer, findings } = report;
  if (chosen) {
    return { ...chosen, text: `${nameOf(observer)} → ${nameOf(chosen.target)}: ${chosen.text}` };
  }
  const count = findings.filter(({ tone }) => tone === "green").length;
  const which = findings.length < MOST_TARGETS ? "" : "the nearest ";
  return { tone: "blue", text: `${nameOf(observer)} sees ${count} of ${which}${findings.length}` };
}

/**
 * Those seen come first. The order is otherwise the world's, so that rows keep still as things
 * move, but a crowd is cut down to the nearest.
 * @type {(findings: Finding[]) => Finding[]}
 */
function rowsOf(findings) {
  const rank = (/** @type {Finding} */ { tone }) => (tone === "green" ? 0 : 1);
  const byNeed = findings.toSorted(
    (a, b) => rank(a) - rank(b) || a.sighting.distance - b.sighting.distance,
  );
  const kept = new Set(byNeed.slice(0, MOST_ROWS));
  return findings.filter((finding) => kept.has(finding)).sort((a, b) => rank(a) - rank(b));
}

/**
 * Rows are reused, so that a click or the focus survives a refresh.
 * @type {(report: Report | undefined, choose: (id: Id) => void) => void}
 */
export function listFindings(report, choose) {
  const findings = rowsOf(report?.findings ?? []);
  const list = byId("findings-list");
  byId("findings").hidden = findings.length === 0;
  byId("findings-title").textContent = report ? `What ${nameOf(report.observer)} sees` : "";
  while (list.children.length > findings.length) {
    list.lastElementChild?.remove();
  }
  while (list.children.length < findings.length) {
    list.append(element("li", {}, element("button", {}, element("b", {}), element("span", {}))));
  }
  list.querySelectorAll("button").forEach((button, index) => {
    const { target, tone, text } = findings[index];
    const [name, words] = /** @type {NodeListOf<HTMLElement>} */ (button.querySelectorAll("*"));
    say(name, { tone, text: String(target.id) });
    say(words, { tone, text });
    button.onclick = () => choose(target.id);
  });
}
