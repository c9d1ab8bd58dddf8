/** A rocket flying through a zone: /overlap says whether it is in, and the way back out. */
/** @import { Id, Piece, Scene, Shape, Vector } from "./types.js" */
import { ask } from "./daemon.js";
import { brief, choice, slider } from "./dom.js";
import { shifted, transform } from "./shapes.js";
import { drawHalo } from "./sprites.js";
import { add, clamp, polar, rotate } from "./vector.js";

const SPEED = 60;
/** The rocket's course passes at least this far inside the stage's edges. */
const INSET = 40;

/** @type {Shape} */
const HULL = {
  type: "polygon",
  points: [[42, 0], [30, 10], [12, 14], [-34, 14], [-34, -14], [12, -14], [30, -10]],
};
const FLAME = new Path2D("M-36-8Q-52-8-64 0Q-52 8-36 8z");
const TRIM = new Path2D("M42 0 30 10 26 11V-11L30-10z M-34-14h9v28h-9z M2 0a6 6 0 1 0 0-.01z");

/** @type {Record<string, Shape>} */
const ZONES = {
  box: { type: "box", min: [-110, -80], max: [110, 80] },
  circle: { type: "circle", center: [0, 0], radius: 100 },
  capsule: { type: "capsule", a: [-60, 35], b: [60, -35], radius: 60 },
  concave: {
    type: "polygon",
    points: [[-120, -90], [120, -90], [120, 90], [40, 90], [20, 25], [-120, 25]],
  },
};

/** @returns {Scene} */
export function createOverlap() {
  const kind = choice("Zone", Object.keys(ZONES));
  const heading = slider("Heading", { min: -180, max: 180, step: 5, value: -15, unit: "°" });
  /** @type {Piece} */
  const rocket = { position: [232, 222], shape: HULL };
  /** @type {Piece} */
  const zone = { position: [370, 190], isUnderWalls: true };
  let asked = { position: rocket.position, angle: 0, zone: ZONES.box };
  /**
   * @type {{overlap: boolean, touching: boolean, distance: number, depth: number, normal: Vector} |
   *   undefined}
   */
  let contact;
  /** @type {Id[]} */
  let wallsMet = [];

  /** Once it has left the stage, it comes back at the far edge, on a course through the zone. */
  function fly(/** @type {number} */ seconds) {
    const { min, max } = scene.bounds;
    const course = polar(heading.read());
    const moved = add(rocket.position, course, SPEED * seconds);
    const hasLeft = [0, 1].some((axis) =>
      course[axis] > 0 ? moved[axis] > max[axis] + 1 : moved[axis] < min[axis] - 1,
    );
    const within = (/** @type {number} */ axis) =>
      clamp(zone.position[axis], min[axis] + INSET, max[axis] - INSET);
    const runUp = (/** @type {number} */ axis) =>
      Math.abs((within(axis) - (course[axis] > 0 ? min : max)[axis]) / course[axis]);
    const entry = add([within(0), within(1)], course, -Math.min(runUp(0), runUp(1)));
    rocket.position = hasLeft && seconds > 0 ? entry : moved;
  }

  /** @type {Scene} */
  const scene = {
    title: "Is the rocket in the zone?",
    summary:
      "Any shape against any other. If they overlap, the reply has the push that parts them.",
    hint: "Drag the rocket or the zone, or draw a wall in its way.",
    bounds: { min: [110, 50], max: [590, 330] },
    walls: [],
    pieces: [rocket, zone],
    controls: [kind.element, heading.element],

    async step(seconds) {
      fly(rocket.held ? 0 : seconds);
      const [position, angle] = [rocket.position, heading.read()];
      [rocket.angle, zone.shape] = [angle, ZONES[kind.read()]];
      const a = transform(HULL, (point) => add(position, rotate(point, angle)));
      const b = shifted(zone.shape, zone.position);
      const reply = await ask("/overlap", { a, b }, "zone");
      wallsMet = (await ask("/overlap", { shape: a, walls: scene.walls }, "walls")).walls;
      [asked, contact] = [{ position, angle, zone: b }, reply];
      if (reply.overlap) {
        return { tone: "red", text: `In the zone, ${brief(reply.depth)} deep` };
      }
      const text = reply.touching ? "Touching the zone" : `Clear by ${brief(reply.distance)}`;
      return { tone: "green", text };
    },

    draw(pen) {
      pen.walls(scene.walls);
      scene.walls.filter(({ id }) => wallsMet.includes(id)).forEach((w) => pen.highlight(w, "red"));
      if (!contact) {
        return;
      }
      const { position, angle } = asked;
      const colour = contact.overlap ? "red" : "green";
      pen.shape(asked.zone, { fill: colour, tint: 0.12, stroke: colour, width: 2 });
      drawHalo(pen, zone.position, 9, colour);
      pen.label("zone", zone.position, colour, 9 / pen.pixel + 10);
      pen.placed(position, angle, () => {
        pen.path(FLAME, { fill: "light" });
        pen.shape(HULL, { fill: "blue" });
        pen.path(TRIM, { fill: "floor", tint: 0.6 });
      });
      if (contact.overlap) {
        const pushed = add(position, contact.normal, contact.depth);
        const ghost = /** @type {const} */ ({
          fill: "blue",
          tint: 0.12,
          stroke: "blue",
          dashed: true,
        });
        pen.placed(pushed, angle, () => pen.shape(HULL, ghost));
        pen.arrow(position, pushed, { stroke: "ink", width: 2 });
        pen.label(`push ${brief(contact.depth)}`, pushed, "ink", -18 / pen.pixel - 12);
      }
    },
  };
  return scene;
}
