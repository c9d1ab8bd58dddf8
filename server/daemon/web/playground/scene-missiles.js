/** A salvo with one missile for each guidance law, flown by one batch of /home. */
/** @import { Id, Piece, Scene, Tone, Vector } from "./types.js" */
import { ask } from "./daemon.js";
import { choice, quote, slider } from "./dom.js";
import { ARENA, circle, polygon } from "./shapes.js";
import { drawCross, drawHalo, drawMissile, drawShip } from "./sprites.js";
import { add, angleOf, distance, middleOf, polar, scale, subtract, turnTowards } from "./vector.js";

const LOCK_DELAY = 0.2;
const LAUNCH_HEADING = -80;
const RELOAD_SECONDS = 1.2;
const SHIP_SPEED = 95;
const SHIP_RADIUS = 10;
const LABEL_SHARES = [0.75, 0.42, 0.6];

/** @type {Record<string, Tone>} */
const LAWS = { pursuit: "amber", lead: "green", proportional: "violet" };

/**
 * @typedef {object} Flight
 * @property {{position: Vector, heading: number, age: number, guidance: string}} missile
 * @property {string} status
 * @property {Vector[]} trail
 * @property {Id} [wall]
 * @property {Vector} [lockedAt]
 */

const isFlying = (/** @type {Flight} */ { status }) => ["flying", "tracking"].includes(status);

/** @type {(flight: Flight) => string} */
function describe({ missile, status, wall }) {
  /** @type {Record<string, string>} */
  const words = {
    flying: "not locked",
    hit: `hit at ${missile.age.toFixed(2)} s`,
    wall: `hit wall ${quote(wall)}`,
  };
  return `${missile.guidance}: ${words[status] ?? status}`;
}

/** @returns {Scene} */
export function createMissiles() {
  const law = choice("Guidance", ["all three", ...Object.keys(LAWS)]);
  const speed = slider("Speed", { min: 100, max: 600, step: 10, value: 190 });
  const turnRate = slider("Turn rate", { min: 30, max: 720, step: 10, value: 200, unit: "°/s" });
  /** @type {Piece} */
  const ship = { position: [200, 60], radius: SHIP_RADIUS, isSolid: true };
  /** @type {Piece} */
  const launcher = { position: [60, 360], radius: 16 };
  let course = -8;
  let reloading = 0;
  let salvo = "";
  /** The first step only launches, so that the panel opens on /home. */
  let isFirstStep = true;
  /** @type {Flight[]} */
  let flights = [];

  function launch() {
    const laws = law.read() in LAWS ? [law.read()] : Object.keys(LAWS);
    const { position } = launcher;
    const missile = { position, heading: LAUNCH_HEADING, age: 0, speed: speed.read() };
    const limits = { turn_rate: turnRate.read(), lock_delay: LOCK_DELAY, lifetime: 8 };
    flights = laws.map((guidance) => ({
      missile: { guidance, ...missile, ...limits },
      status: "flying",
      trail: [position],
    }));
    reloading = RELOAD_SECONDS;
  }

  /**
   * The ship circles the middle of the arena, and glances off walls. Returns where it gets to.
   * @type {(from: Vector, dt: number) => Promise<Vector>}
   */
  async function sail(from, dt) {
    const inwards = subtract(middleOf(ARENA), from);
    const lap = angleOf([inwards[0] / 2.2, inwards[1]]) - 90 + (Math.hypot(...inwards) - 165) / 2.5;
    const velocity = polar(turnTowards(course, lap, 60 * dt), SHIP_SPEED);
    const request = { position: from, velocity, dt, radius: SHIP_RADIUS, walls: scene.walls };
    const reply = await ask("/reflect", request);
    course = angleOf(reply.velocity);
    return reply.position;
  }

  /** @type {(flying: Flight[], dt: number, velocity: Vector) => Promise<void>} */
  async function fly(flying, dt, velocity) {
    const entities = [{ id: "ship", position: ship.position, velocity, radius: SHIP_RADIUS }];
    const { walls } = scene;
    const batch = flying.map(({ missile }) => ({ missile, dt, path: true, entities, walls }));
    const replies = await ask("/home", batch);
    flying.forEach((flight, index) => {
      const { missile, status, wall, path } = replies[index];
      Object.assign(flight, { missile, status, wall });
      flight.trail.push(...path);
      flight.lockedAt ??= status === "tracking" ? missile.position : undefined;
    });
  }

  /** @type {Scene} */
  const scene = {
    title: "Launch, lock on, chase",
    summary:
      "They lock at 0.2 s. Pursuit aims at the ship, lead ahead; proportional holds its bearing.",
    hint: "Drag the ship or the launcher, or draw a wall to hide behind.",
    bounds: ARENA,
    walls: [
      circle("moon", [50, 60], 34),
      polygon("asteroid", [570, 345], [600, 325], [632, 345], [625, 385], [582, 390]),
    ],
    pieces: [ship, launcher],
    controls: [law.element, speed.element, turnRate.element],

    async step(seconds) {
      const settings = [law.read(), speed.read(), turnRate.read()].join();
      reloading -= flights.some(isFlying) ? 0 : seconds;
      if (reloading <= 0 || salvo !== settings) {
        salvo = settings;
        launch();
      }
      const from = ship.position;
      const isUnderWay = !isFirstStep && seconds > 0 && !ship.held;
      isFirstStep = false;
      const to = isUnderWay ? await sail(from, seconds) : from;
      const cruising = polar(course, ship.held ? 0 : SHIP_SPEED);
      const velocity = isUnderWay ? scale(subtract(to, from), 1 / seconds) : cruising;
      if (flights.some(isFlying)) {
        await fly(flights.filter(isFlying), seconds, velocity);
      }
      if (ship.position === from) {
        ship.position = to;
      }
      return { tone: "blue", text: flights.map(describe).join("  ·  ") };
    },

    draw(pen) {
      pen.walls(scene.walls);
      drawHalo(pen, launcher.position, 16, "blue");
      pen.line([launcher.position, add(launcher.position, polar(LAUNCH_HEADING, 14))], {
        stroke: "blue",
        width: 7,
      });
      pen.label("launcher", launcher.position, "blue", -16 / pen.pixel - 11);
      flights.forEach((flight, index) => {
        const { missile, trail, lockedAt } = flight;
        const colour = LAWS[missile.guidance];
        pen.line(trail, { stroke: colour, width: 2, opacity: 0.75 });
        if (lockedAt) {
          pen.dot(lockedAt, "ink", 4);
        }
        if (isFlying(flight)) {
          drawMissile(pen, missile.position, missile.heading, colour);
        } else {
          drawHalo(pen, missile.position, 12, colour);
          drawCross(pen, missile.position, colour);
        }
        // Each at its own share of the way, since the missiles end up in one place.
        const way = distance(trail[0], missile.position) * LABEL_SHARES[index];
        const spot = trail.find((point) => distance(trail[0], point) >= way);
        if (spot && way > 60) {
          pen.label(missile.guidance, spot, colour);
        }
      });
      drawHalo(pen, ship.position, 19, "muted");
      drawShip(pen, ship.position, course);
      pen.label("ship", ship.position, "ink", 19 / pen.pixel + 10);
    },
  };
  return scene;
}
