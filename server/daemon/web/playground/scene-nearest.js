/** The nearest points of the walls to the pointer, from /nearest. */
/** @import { Id, Piece, Scene, Vector, Wall } from "./types.js" */
import { ask } from "./daemon.js";
import { brief, named, slider } from "./dom.js";
import { ARENA, circle, polygon, polyline, segment } from "./shapes.js";
import { add, middleOf, scale } from "./vector.js";

/** @returns {Wall[]} */
const gallery = () => [
  segment("rail", [40, 130], [210, 30]),
  circle("pond", [330, 70], 45),
  polygon("fort", [460, 30], [610, 50], [620, 190], [560, 180], [550, 100], [455, 95]),
  polyline("track", [30, 240], [100, 290], [80, 360], [190, 380], [240, 320]),
  { id: "log", type: "capsule", a: [360, 360], b: [430, 300], radius: 20 },
  {
    id: "well",
    type: "polygon",
    points: [[510, 270], [620, 260], [630, 380], [500, 390]],
    holes: [[[540, 298], [594, 292], [598, 352], [534, 358]]],
  },
];

/** @returns {Scene} */
export function createNearest() {
  const count = slider("How many", { min: 1, max: 8, step: 1, value: 3 });
  /** @type {Piece} */
  const probe = { position: [285, 195] };
  /** It wanders from here, until the user moves it. */
  let wandered = probe.position;
  let time = 0;
  let asked = probe.position;
  /** @type {{id: Id, point: Vector, distance: number}[]} */
  let nearest = [];

  /** @type {Scene} */
  const scene = {
    title: "What is closest, and where?",
    summary:
      "The true distance to each shape, and the point on it: for snapping, aiming and steering.",
    hint: "Move the pointer, or a finger, about.",
    bounds: ARENA,
    walls: gallery(),
    pieces: [],
    probe,
    controls: [count.element],

    async step(seconds) {
      time += seconds;
      if (probe.position === wandered && seconds > 0) {
        const swing = /** @type {Vector} */ ([3 * Math.sin(0.4 * time), Math.sin(0.7 * time)]);
        probe.position = wandered = add(middleOf(ARENA), swing, 55);
      }
      const point = probe.position;
      const request = { point, of: "walls", k: count.read(), walls: scene.walls };
      nearest = (await ask("/nearest", request)).nearest;
      asked = point;
      const [first] = nearest;
      if (!first) {
        return { tone: "muted", text: "There are no walls; draw one" };
      }
      const text = `Nearest is ${named("wall", first.id)}, ${brief(first.distance)} away`;
      return { tone: "violet", text };
    },

    draw(pen) {
      const [first] = nearest;
      pen.walls(scene.walls);
      if (first) {
        pen.highlight(
          scene.walls.find(({ id }) => id === first.id),
          "violet",
        );
        pen.disc(asked, first.distance, {
          fill: "violet",
          tint: 0.18,
          stroke: "violet",
          opacity: 0.4,
        });
      }
      for (const { id, point, distance } of nearest.toReversed()) {
        const isFirst = id === first.id;
        const colour = isFirst ? "violet" : "muted";
        pen.line([asked, point], { stroke: colour, width: isFirst ? 2.5 : 1.5, dashed: !isFirst });
        pen.dot(point, colour, 6);
        pen.label(brief(distance), scale(add(asked, point), 0.5), colour);
      }
      pen.dot(asked, "ink", 7);
    },
  };
  return scene;
}
