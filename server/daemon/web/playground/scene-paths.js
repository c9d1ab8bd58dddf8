/** A thief in a house: /path finds the way to walk, and says which guards hear the footsteps. */
/** @import { Id, Piece, Scene, Vector, Verdict } from "./types.js" */
import { ask, call } from "./daemon.js";
import { brief, quote, slider } from "./dom.js";
import { ARENA, box, circle, polyline, segment } from "./shapes.js";
import { drawCross, drawHalo, drawPerson } from "./sprites.js";
import { add, angleOf, distance, polar, subtract } from "./vector.js";

const SPEED = 70;
const GUARD_RADIUS = 10;

/** The goals that the thief takes in turn, until the user sets one. @type {Vector[]} */
const ROUND = [[580, 55], [570, 350], [60, 345], [70, 60]];

/** @type {Record<string, string>} */
const REASONS = { blocked: "No way through", goal: "You do not fit at the goal" };

/** @typedef {{found: boolean, length?: number, points?: Vector[], reason?: string}} Way */
/** @typedef {{id: Id, length: number, via: Vector}} Hearer */

const house = () => [
  polyline("outside", [0, 0], [640, 0], [640, 400], [0, 400], [0, 0]),
  box("hall", [196, 0], [208, 150]),
  box("study", [0, 214], [130, 226]),
  box("cellar", [196, 214], [208, 400]),
  box("gallery", [420, 0], [432, 96]),
  box("gallery 2", [420, 122], [432, 250]),
  box("vault", [432, 238], [570, 250]),
  box("table", [290, 60], [340, 170]),
  circle("statue", [320, 300], 30),
  segment("screen", [500, 90], [560, 150]),
];

/**
 * How far along a way a walk of some length gets.
 * @type {(points: Vector[], length: number) => Vector}
 */
function along([start, ...corners], length) {
  let [at, left] = [start, length];
  for (const corner of corners) {
    if (distance(at, corner) > left) {
      return add(at, polar(angleOf(subtract(corner, at)), left));
    }
    [at, left] = [corner, left - distance(at, corner)];
  }
  return at;
}

/** @type {(way: Way, hearers: Hearer[]) => Verdict} */
function conclude({ found, length = 0, reason = "" }, hearers) {
  const way = found ? `${brief(length)} to go` : (REASONS[reason] ?? "No way");
  const heard = `heard by ${hearers.map(({ id }) => quote(id)).join(", ") || "nobody"}`;
  return { tone: found ? (hearers.length ? "amber" : "green") : "red", text: `${way} · ${heard}` };
}

/** @returns {Scene} */
export function createPaths() {
  const radius = slider("Radius", { min: 0, max: 30, step: 1, value: 10 });
  const range = slider("Loudness", { min: 50, max: 600, step: 10, value: 230 });
  /** @type {Piece} */
  const goal = { position: ROUND[0] };
  /** @type {Piece} */
  const thief = { position: [140, 150], isSolid: true };
  /** @type {(Piece & {id: string})[]} */
  const guards = [
    { id: "cook", position: [255, 70] },
    { id: "porter", position: [50, 290] },
    { id: "butler", position: [260, 350] },
    { id: "sentry", position: [490, 200] },
  ];
  let heading = 0;
  /** @type {Vector[]} */
  let way = [];
  /** The way that the sound takes to each guard who hears it. @type {(Hearer & Way)[]} */
  let sounds = [];

  /** @type {(from: Vector) => Promise<Hearer[]>} */
  async function listen(from) {
    const { walls } = scene;
    const entities = guards.map(({ id, position }) => ({ id, position }));
    const request = { from, range: range.read(), entities, walls };
    /** @type {{reached: Hearer[]}} */
    const { reached } = await ask("/path", request, "hearing");
    const batch = reached.map((hearer) => {
      const to = entities.find(({ id }) => id === hearer.id)?.position;
      return { from, to, walls };
    });
    const ways = batch.length ? await call("/path", JSON.stringify(batch)) : [];
    sounds = reached.map((hearer, index) => ({ ...ways[index], ...hearer }));
    return reached;
  }

  /** @type {(length: number) => void} */
  function walk(length) {
    const next = along(way, length);
    if (distance(next, thief.position) > length / 2) {
      heading = angleOf(subtract(next, thief.position));
    } else if (ROUND.includes(goal.position)) {
      goal.position = ROUND[(ROUND.indexOf(goal.position) + 1) % ROUND.length];
    }
    thief.position = next;
  }

  /** @type {Scene} */
  const scene = {
    title: "Which way, and who hears?",
    summary: "The shortest way for a body of any width. Sound goes round corners the same way.",
    hint: "Click to walk there. Drag a guard, or wall up a door.",
    bounds: ARENA,
    walls: house(),
    pieces: [goal, thief, ...guards],
    controls: [radius.element, range.element],

    click(point) {
      goal.position = point;
    },

    async step(seconds) {
      thief.radius = radius.read();
      const from = thief.position;
      const request = { from, to: goal.position, radius: thief.radius, partial: true };
      /** @type {Way} */
      const reply = await ask("/path", { ...request, walls: scene.walls }, "path");
      way = reply.points ?? [];
      if (seconds > 0 && way.length > 0 && thief.position === from && !thief.held) {
        walk(SPEED * seconds);
      }
      return conclude(reply, await listen(thief.position));
    },

    draw(pen) {
      const width = 2 * radius.read();
      pen.disc(thief.position, range.read(), { stroke: "amber", dashed: true, opacity: 0.45 });
      pen.line(way, { stroke: "blue", width: width / pen.pixel, opacity: 0.12 });
      pen.walls(scene.walls);
      pen.line(way, { stroke: "blue", width: 2.5 });
      sounds.forEach(({ points = [] }) => pen.line(points, { stroke: "amber", width: 2 }));
      for (const { id, position } of guards) {
        const sound = sounds.find((each) => each.id === id);
        const colour = sound ? "amber" : "muted";
        const facing = sound ? angleOf(subtract(sound.via, position)) : 90;
        drawPerson(pen, position, facing, GUARD_RADIUS, colour);
        const words = sound ? `${id} hears, ${Math.round(sound.length)}` : id;
        pen.label(words, position, colour, GUARD_RADIUS / pen.pixel + 12);
      }
      drawHalo(pen, goal.position, 11, "blue");
      drawCross(pen, goal.position, "blue");
      const size = Math.max(radius.read(), 3 * pen.pixel);
      drawPerson(pen, thief.position, heading, size, "blue");
      pen.label("you", thief.position, "blue", size / pen.pixel + 12);
    },
  };
  return scene;
}
