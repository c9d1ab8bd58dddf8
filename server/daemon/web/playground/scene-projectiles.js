/** Shots that a world flies by itself: each is fired once, and ticks say what became of it. */
/** @import { Id, Piece, Scene, Tone, Vector, Verdict } from "./types.js" */
import { setPaused } from "./clock.js";
import { call } from "./daemon.js";
import { choice, named, quote, slider } from "./dom.js";
import { ScratchWorld } from "./scratch-world.js";
import { ARENA, box, circle, polygon, polyline, segment } from "./shapes.js";
import { drawCross, drawHalo, drawMissile, drawPerson } from "./sprites.js";
import { add, angleOf, polar, subtract } from "./vector.js";

const RADIUS = 11;
const RUNNER_SPEED = 45;
const RELOAD_SECONDS = 1.1;
const FADE_SECONDS = 2;
const BLAST = 95;

/**
 * `pace` is the share of the chosen speed at which it flies.
 * @typedef {{tone: Tone, pace: number, radius: number, projectile: object}} Weapon
 * @type {Record<string, Weapon>}
 */
const WEAPONS = {
  bullet: { tone: "amber", pace: 1, radius: 2, projectile: { bounces: 4 } },
  arrow: { tone: "green", pace: 1.5, radius: 0, projectile: { pierce: 2, bounces: 1 } },
  rocket: {
    tone: "violet",
    pace: 0.5,
    radius: 3,
    projectile: { homing: { turn_rate: 220, lock_delay: 0.3, visible: true } },
  },
  grenade: {
    tone: "red",
    pace: 0.6,
    radius: 4,
    projectile: { bounces: 9, restitution: 0.6, lifetime: 1.7, blast: BLAST },
  },
};

/**
 * @typedef {object} ShotEvent
 * @property {Id} id
 * @property {"bounce" | "hit" | "wall" | "lock" | "expired"} event
 * @property {number} time
 * @property {Vector} position
 * @property {Id} [wall]
 * @property {Id} [entity]
 * @property {boolean} [ended]
 * @property {{id: Id, exposure: number}[]} [blast]
 */

/** @typedef {{weapon: string, trail: Vector[], events: ShotEvent[], endedAt?: number}} Shot */
/** @typedef {Piece & {id: string, heading: number, hitAt?: number}} Runner */

const range = () => [
  polyline("fence", [0, 0], [640, 0], [640, 400], [0, 400], [0, 0]),
  box("bunker", [270, 250], [330, 330]),
  polygon("wedge", [180, 0], [330, 0], [240, 70]),
  circle("pillar", [400, 110], 24),
  segment("shield", [560, 130], [600, 240]),
];

/** @type {(id: string, position: Vector, heading: number) => Runner} */
function runner(id, position, heading) {
  return { id, position, heading, radius: RADIUS, isSolid: true };
}

/** @type {(weapon: string, event: ShotEvent) => string} */
function describe(weapon, { event, wall, entity, blast }) {
  if (blast) {
    const caught = blast.map(({ id, exposure }) => `${quote(id)} ${Math.round(100 * exposure)}%`);
    return `The ${weapon}’s blast reached ${caught.join(", ") || "nobody"}`;
  }
  const words = {
    bounce: `bounced off ${named("wall", wall)}`,
    hit: `hit ${quote(entity)}`,
    wall: `ended at ${named("wall", wall)}`,
    lock: `locked on to ${quote(entity)}`,
    expired: "expired",
  };
  return `The ${weapon} ${words[event]}`;
}

/** @returns {Scene} */
export function createProjectiles() {
  const weapons = choice("Weapon", ["each in turn", ...Object.keys(WEAPONS)]);
  const speed = slider("Speed", { min: 100, max: 5000, step: 50, value: 400 });
  /** @type {Piece} */
  const aim = { position: [230, 190] };
  /** @type {Piece} */
  const gunner = { position: [70, 230], radius: RADIUS, isSolid: true };
  const runners = [
    runner("scout", [470, 170], 80),
    runner("medic", [520, 320], -100),
    runner("sapper", [400, 290], -60),
  ];
  /** @type {Map<Id, Shot>} */
  const shots = new Map();
  const world = new ScratchWorld(() => shots.clear());
  let fired = 0;
  let reloading = 0;
  /** @type {Verdict} */
  let verdict = { tone: "muted", text: "Nothing has been hit yet" };

  const heading = () => angleOf(subtract(aim.position, gunner.position));

  /** The entity that a new shot is, and what is kept to draw it. */
  function load() {
    const names = Object.keys(WEAPONS);
    const weapon = weapons.read() in WEAPONS ? weapons.read() : names[fired % names.length];
    const { pace, radius, projectile } = WEAPONS[weapon];
    const entity = {
      id: ++fired,
      position: gunner.position,
      velocity: polar(heading(), pace * speed.read()),
      radius,
      layers: ["shots"],
      projectile: { owner: "you", lifetime: 5, ...projectile },
    };
    reloading = RELOAD_SECONDS;
    return { entity, shot: { weapon, trail: [gunner.position], events: [] } };
  }

  /** The runners are the game's business, and stay out of the panel. @param {number} dt */
  async function run(dt) {
    const { walls } = scene;
    const batch = runners.map(({ position, heading, held }) => {
      const velocity = polar(heading, RUNNER_SPEED);
      return { position, velocity, dt: held ? 0 : dt, radius: RADIUS, walls };
    });
    const replies = await call("/reflect", JSON.stringify(batch));
    runners.forEach((each, index) => {
      if (each.position === batch[index].position) {
        each.position = replies[index].position;
        each.heading = angleOf(replies[index].velocity);
      }
    });
  }

  /** @param {ShotEvent} event */
  function record(event) {
    const shot = shots.get(event.id);
    if (shot) {
      shot.trail.push(event.position);
      shot.events.push(event);
      shot.endedAt = event.ended ? event.time : undefined;
      verdict = { tone: WEAPONS[shot.weapon].tone, text: describe(shot.weapon, event) };
    }
    const hurt = event.blast?.map(({ id }) => id) ?? (event.event === "hit" ? [event.entity] : []);
    runners.filter(({ id }) => hurt.includes(id)).forEach((each) => (each.hitAt = event.time));
  }

  /** @param {{ids: Id[], positions: number[]}} located */
  function follow({ ids, positions }) {
    ids.forEach((id, index) => {
      shots.get(id)?.trail.push([positions[2 * index], positions[2 * index + 1]]);
    });
    for (const [id, { endedAt = Infinity }] of shots) {
      if (world.time > endedAt + FADE_SECONDS) {
        shots.delete(id);
      }
    }
  }

  /** @type {(pen: import("./pen.js").Pen, shot: Shot) => void} */
  function drawShot(pen, { weapon, trail, events, endedAt }) {
    const { tone, radius } = WEAPONS[weapon];
    const opacity = Math.max(1 - (world.time - (endedAt ?? world.time)) / FADE_SECONDS, 0);
    pen.line(trail, { stroke: tone, width: 2, opacity: 0.6 * opacity });
    for (const { event, position, blast } of events) {
      if (blast) {
        pen.disc(position, BLAST, { fill: tone, tint: 0.16, stroke: tone, opacity });
      }
      const pixels = event === "hit" ? 7 : 3.5;
      pen.disc(position, pixels * pen.pixel, { fill: tone, opacity });
    }
    const [before, head = before] = trail.slice(-2);
    if (endedAt === undefined && weapon === "rocket") {
      drawMissile(pen, head, angleOf(subtract(head, before)), tone);
    } else if (endedAt === undefined) {
      pen.disc(head, radius + 2, { fill: tone });
    }
  }

  /** @type {Scene} */
  const scene = {
    title: "Fire once, and learn what it hit",
    summary: "A world flies each shot among moving targets. This scene stores one while it is open.",
    hint: "Click to fire there. Drag anyone, or a wall.",
    bounds: ARENA,
    walls: range(),
    pieces: [aim, gunner, ...runners],
    controls: [weapons.element, speed.element],

    click(point) {
      aim.position = point;
      reloading = 0;
      setPaused(false);
    },

    leave: () => world.remove(),

    async step(seconds) {
      await run(seconds);
      reloading -= seconds;
      const round = seconds > 0 && reloading <= 0 ? load() : undefined;
      const people = [{ id: "you", ...gunner }, ...runners];
      const entities = people.map(({ id, position }) => ({ id, position, radius: RADIUS }));
      const tick = {
        upsert: round && [round.entity],
        place: {
          ids: entities.map(({ id }) => id),
          positions: entities.flatMap(({ position }) => position),
        },
        locate: { layers: ["shots"] },
      };
      const tabs = (/** @type {{projectiles?: ShotEvent[]}} */ { projectiles }) => [
        "tick",
        ...(round ? ["shot"] : []),
        ...(projectiles?.length ? ["event"] : []),
      ];
      const reply = await world.tick(seconds, { walls: scene.walls, entities }, tick, tabs);
      if (round) {
        shots.set(round.entity.id, round.shot);
      }
      reply.projectiles?.forEach(record);
      follow(reply.located);
      return verdict;
    },

    draw(pen) {
      pen.walls(scene.walls);
      pen.line([gunner.position, aim.position], { stroke: "blue", dashed: true, opacity: 0.4 });
      drawHalo(pen, aim.position, 11, "blue");
      drawCross(pen, aim.position, "blue");
      shots.forEach((shot) => drawShot(pen, shot));
      for (const { id, position, heading, hitAt = -Infinity } of runners) {
        const colour = world.time < hitAt + 0.5 ? "red" : "muted";
        drawPerson(pen, position, heading, RADIUS, colour);
        pen.label(id, position, colour, RADIUS / pen.pixel + 12);
      }
      const muzzle = add(gunner.position, polar(heading(), 20));
      pen.line([gunner.position, muzzle], { stroke: "blue", width: 5 });
      drawPerson(pen, gunner.position, heading(), RADIUS, "blue");
      pen.label("you", gunner.position, "blue", RADIUS / pen.pixel + 12);
    },
  };
  return scene;
}
