/** A ball among slanted walls, moved by /reflect alone. */
/** @import { Id, Piece, Scene, Vector } from "./types.js" */
import { ask } from "./daemon.js";
import { quote, slider } from "./dom.js";
import { ARENA, boundsOfShape, circle, polygon, polyline, segment } from "./shapes.js";
import { drawHalo } from "./sprites.js";
import { add, angleOf, around, boundsOf, meet, middleOf, polar } from "./vector.js";

const TRAIL_POINTS = 110;
const MARKED_BOUNCES = 5;
const GONE_DISTANCE = 150;

/** @typedef {{position: Vector, point: Vector, normal: Vector, wall: Id}} Bounce */

const table = () => [
  polyline("rim", [70, 10], [540, 0], [640, 130], [590, 390], [130, 400], [0, 270], [70, 10]),
  segment("ramp", [130, 110], [250, 60]),
  segment("flipper", [150, 270], [270, 335]),
  segment("slope", [450, 330], [545, 235]),
  polygon("wedge", [300, 160], [385, 205], [295, 245]),
  circle("bumper", [470, 110], 32),
];

/** @returns {Scene} */
export function createBounce() {
  const speed = slider("Speed", { min: 50, max: 10_000, step: 50, value: 350 });
  const radius = slider("Radius", { min: 0, max: 24, step: 1, value: 9 });
  /** @type {Piece} */
  const ball = { position: [110, 200], radius: radius.read(), isSolid: true };
  /** Where it was last put, and where it comes back to if it leaves through a gap. */
  let home = ball.position;
  let escapes = 0;
  let heading = -28;
  let count = 0;
  /** @type {Vector[]} */
  let trail = [];
  /** @type {Bounce[]} */
  let marks = [];

  /** Further out than any wall, so that nothing can send it back. @param {Vector} point */
  function isGone(point) {
    const { min, max } = scene.bounds;
    const corners = scene.walls.map(boundsOfShape).flatMap((bounds) => [bounds.min, bounds.max]);
    const whole = boundsOf([min, max, ...corners]);
    return !meet(whole, around(point, [GONE_DISTANCE, GONE_DISTANCE]));
  }

  /** @type {Scene} */
  const scene = {
    title: "A ball that never goes through a wall",
    summary:
      "Each step is swept, and each bounce comes back with its normal. Try the highest speed.",
    hint: "Click to put the ball there. Drag a wall, or draw one in its way.",
    bounds: ARENA,
    walls: table(),
    pieces: [ball],
    controls: [speed.element, radius.element],

    click(point) {
      ball.position = point;
    },

    async step(seconds) {
      const from = ball.position;
      ball.radius = radius.read();
      if (trail.at(-1) !== from) {
        home = from;
      }
      /** @type {{position: Vector, velocity: Vector, bounces: Bounce[]}} */
      const { position, velocity, bounces } = await ask("/reflect", {
        position: from,
        velocity: polar(heading, speed.read()),
        radius: ball.radius,
        dt: ball.held ? 0 : seconds,
        walls: scene.walls,
      });
      if (ball.position === from) {
        const before = trail.at(-1) === from ? trail : [from];
        trail = [...before, ...bounces.map((bounce) => bounce.position), position];
        trail = trail.slice(-TRAIL_POINTS);
        marks = [...marks, ...bounces].slice(-MARKED_BOUNCES);
        ball.position = position;
        heading = angleOf(velocity);
        count += bounces.length;
      }
      if (seconds > 0 && !ball.held && isGone(position)) {
        ball.position = isGone(home) ? middleOf(scene.bounds) : home;
        escapes++;
      }
      const last = marks.at(-1);
      const bounced = last ? `Bounce ${count}, off wall ${quote(last.wall)}` : "No bounce yet";
      const text = escapes ? `${bounced} · left by a gap ${escapes}×, and was put back` : bounced;
      return { tone: "blue", text };
    },

    draw(pen) {
      pen.walls(scene.walls);
      for (let length = TRAIL_POINTS; length > 0; length -= 10) {
        pen.line(trail.slice(-length), { stroke: "blue", width: 2.5, opacity: 0.12 });
      }
      marks.forEach(({ point, normal }, index) => {
        const opacity = (index + 1) / marks.length;
        pen.arrow(point, add(point, normal, 28), { stroke: "amber", opacity });
        pen.disc(point, 4 * pen.pixel, { fill: "amber", opacity });
      });
      drawHalo(pen, ball.position, radius.read() + 7, "blue");
      pen.disc(ball.position, Math.max(radius.read(), 2 * pen.pixel), { fill: "blue" });
    },
  };
  return scene;
}
