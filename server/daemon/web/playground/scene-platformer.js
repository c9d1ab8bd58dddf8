/** A platformer's character. The scene adds gravity, and /move with `up` does the rest. */
/** @import { Bounds, Id, Piece, Scene, Shape, Vector, Wall } from "./types.js" */
import { setPaused } from "./clock.js";
import { ask } from "./daemon.js";
import { element, named, slider } from "./dom.js";
import { box, polygon, segment } from "./shapes.js";
import { add, angleOf } from "./vector.js";

/** @type {Vector} */
const UP = [0, -1];
const GRAVITY = 1100;
const RUN_SPEED = 130;
const JUMP_SPEED = 420;
const FALL_DEPTH = 300;
const SECONDS_BETWEEN_JUMPS = 2.3;

/** @type {Bounds} */
const COURSE = { min: [0, 70], max: [640, 390] };

/** @type {Shape} */
const BODY = { type: "box", min: [-8, -13], max: [8, 13] };
const COAT = new Path2D();
COAT.roundRect(-8, -13, 16, 26, 3);
const EYES = new Path2D("M-3.5-8h2.5v5h-2.5z M1-8h2.5v5H1z");
const UNDERSIDE = /** @type {const} */ ({ stroke: "edge", width: 1.5, dashed: true });

/** @typedef {{wall: Id, normal: Vector}} Contact */

/**
 * Drawn from right to left, it stops only what comes from above.
 * @type {(id: string, left: Vector, width: number) => Wall}
 */
const ledge = (id, left, width) => ({ ...segment(id, add(left, [width, 0]), left), one_way: true });

/** @returns {Wall[]} */
const course = () => [
  box("ground", [0, 360], [640, 390]),
  box("left wall", [0, 90], [16, 360]),
  box("right wall", [624, 90], [640, 360]),
  polygon("stairs", [100, 360], [100, 351], [124, 351], [124, 342], [148, 342], [148, 333],
    [220, 333], [220, 360]),
  polygon("hill", [220, 360], [220, 333], [320, 275], [380, 275], [500, 360]),
  polygon("cliff", [560, 360], [624, 249], [624, 360]),
  ledge("shelf", [30, 296], 60),
  ledge("ledge", [300, 212], 100),
  ledge("high ledge", [160, 160], 90),
  ledge("far ledge", [450, 160], 90),
];

/**
 * Buttons that hold a key down, for a screen with no keyboard.
 * @type {(keys: Set<string>) => HTMLElement}
 */
function pad(keys) {
  const labels = { ArrowLeft: "Left", ArrowUp: "Jump", ArrowRight: "Right" };
  const buttons = Object.entries(labels).map(([key, label]) => {
    const release = () => keys.delete(key);
    const hold = () => {
      keys.add(key);
      setPaused(false);
    };
    const handlers = { onpointerdown: hold, onpointerup: release, onpointerleave: release };
    return element("button", { type: "button", tabIndex: -1, ...handlers }, label);
  });
  return element("div", { className: "pad" }, ...buttons);
}

/** @returns {Scene} */
export function createPlatformer() {
  const maxSlope = slider("Max slope", { min: 0, max: 80, step: 5, value: 45, unit: "°" });
  const step = slider("Step", { min: 0, max: 20, step: 1, value: 10 });
  const snap = slider("Snap", { min: 0, max: 20, step: 1, value: 10 });
  /** @type {Set<string>} */
  const keys = new Set();
  /** @type {Piece} */
  const hero = { position: [60, 347], shape: BODY, isSolid: true };
  /** Where it was last put, and where it comes back to after a fall. */
  let home = hero.position;
  /** @type {Vector[]} */
  let trail = [];
  let facing = 1;
  let fallSpeed = 0;
  /**
   * It plays by itself until the user takes over, or opens a level.
   * @type {{untilJump: number} | undefined}
   */
  let demo = { untilJump: SECONDS_BETWEEN_JUMPS };
  /** @type {Contact | undefined} */
  let ground;

  /** @type {(seconds: number) => {run: number, jumps: boolean}} */
  function readControls(seconds) {
    demo = keys.size > 0 || scene.bounds !== COURSE ? undefined : demo;
    if (!demo) {
      const run = Number(keys.has("ArrowRight")) - Number(keys.has("ArrowLeft"));
      return { run, jumps: keys.has("ArrowUp") };
    }
    demo.untilJump -= seconds;
    const jumps = demo.untilJump <= 0;
    demo.untilJump += jumps ? SECONDS_BETWEEN_JUMPS : 0;
    return { run: facing, jumps };
  }

  /** The move that it would make if nothing were in the way. @type {(seconds: number) => Vector} */
  function intend(seconds) {
    const { run, jumps } = readControls(seconds);
    facing = run || facing;
    if (ground || hero.held) {
      fallSpeed = jumps && seconds > 0 ? -JUMP_SPEED : 0;
    }
    const drop = (fallSpeed + (GRAVITY * seconds) / 2) * seconds;
    fallSpeed += GRAVITY * seconds;
    return [run * RUN_SPEED * seconds, drop];
  }

  /** @type {Scene} */
  const scene = {
    title: "Run, jump and land",
    summary: "You add gravity. One call handles slopes, steps and one-way ledges.",
    hint: "Run and jump with the arrow keys.",
    bounds: COURSE,
    walls: course(),
    pieces: [hero],
    controls: [pad(keys), maxSlope.element, step.element, snap.element],
    player: hero,
    keys,

    async step(seconds) {
      const from = hero.position;
      if (trail.at(-1) !== from) {
        home = from;
      }
      const by = intend(hero.held ? 0 : seconds);
      const limits = { max_slope: maxSlope.read(), step: step.read(), snap: snap.read() };
      const request = { position: from, by, up: UP, ...limits, shape: BODY, walls: scene.walls };
      /** @type {{position: Vector, contacts: Contact[], ground?: Contact}} */
      const reply = await ask("/move", request);
      ground = reply.ground;
      if (reply.contacts.some(({ normal }) => normal[1] > 0.5)) {
        fallSpeed = Math.max(fallSpeed, 0);
      }
      if (demo && ground && Math.abs(reply.position[0] - from[0]) < Math.abs(by[0]) / 10) {
        facing = -facing;
      }
      if (hero.position === from) {
        hero.position = reply.position;
        trail = [...(trail.at(-1) === from ? trail.slice(-90) : []), reply.position];
      }
      if (hero.position[1] > scene.bounds.max[1] + FALL_DEPTH) {
        [hero.position, fallSpeed] = [home, 0];
      }
      if (!ground) {
        return { tone: "blue", text: "In the air" };
      }
      const slope = Math.round(Math.abs(angleOf(ground.normal) + 90));
      const text = `On ${named("wall", ground.wall)}${slope ? `, at ${slope}°` : ""}`;
      return { tone: "green", text };
    },

    draw(pen) {
      pen.walls(scene.walls);
      for (const wall of scene.walls.filter(({ one_way }) => one_way)) {
        pen.placed([0, 6 * pen.pixel], 0, () => pen.shape(wall, UNDERSIDE));
      }
      pen.highlight(
        scene.walls.find(({ id }) => id === ground?.wall),
        "green",
      );
      pen.line(trail, { stroke: "blue", width: 2, opacity: 0.35 });
      pen.placed(hero.position, 0, () => {
        pen.path(COAT, { fill: "blue" });
        pen.placed([2.5 * facing, 0], 0, () => pen.path(EYES, { fill: "floor" }));
      });
      if (ground) {
        const head = add(hero.position, UP, 17);
        pen.arrow(head, add(head, ground.normal, 20), { stroke: "green", width: 2 });
      }
    },
  };
  return scene;
}
