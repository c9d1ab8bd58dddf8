/** A rival car on patrol: /visible says whether it sees yours, and /view what it sees. */
/** @import { Bounds, Piece, Scene, Sighting, Vector } from "./types.js" */
import { ask } from "./daemon.js";
import { brief, slider } from "./dom.js";
import { boundsOfShape, box, circle, polygon, segment } from "./shapes.js";
import { explain } from "./sighting.js";
import { drawCar, drawCone, drawHalo } from "./sprites.js";
import { angleOf, distance, polar, subtract, turnTowards } from "./vector.js";

const CAR_RADIUS = 11;
const SPEED = 55;
const TURN_RATE = 110;

/** @type {Vector[]} */
const PATROL = [[560, 185], [560, 350], [80, 350], [80, 185]];

/** @type {Bounds} */
const TOWN = { min: [40, 25], max: [600, 378] };

const ROAD = new Path2D();
ROAD.roundRect(80, 185, 480, 165, 32);

const town = () => [
  box("warehouse", [54, 30], [210, 130]),
  polygon("garage", [250, 30], [420, 30], [420, 80], [330, 80], [330, 130], [250, 130]),
  box("diner", [465, 30], [586, 130]),
  box("crate", [290, 146], [305, 161]),
  circle("tree", [305, 221], 9),
  circle("fountain", [385, 275], 27),
  box("depot", [135, 240], [275, 300]),
  segment("fence", [450, 235], [510, 300]),
];

/** @returns {Scene} */
export function createSight() {
  const fov = slider("Field of view", { min: 10, max: 360, step: 5, value: 60, unit: "°" });
  const range = slider("Range", { min: 40, max: 600, step: 10, value: 200 });
  /** @type {Piece} */
  const player = { position: [378, 172], radius: CAR_RADIUS };
  /** @type {Piece} */
  const rival = { position: [205, 185], radius: CAR_RADIUS, isSolid: true };
  let observer = { position: rival.position, facing: 0, fov: fov.read(), range: range.read() };
  let waypoint = 0;
  /** @type {Sighting | undefined} */
  let sighting;
  /** @type {Vector[]} */
  let view = [];

  /** Drives on with /move, and tries the next waypoint when it arrives or is stuck. */
  async function patrol(/** @type {number} */ seconds) {
    const from = rival.position;
    const bearing = angleOf(subtract(PATROL[waypoint], from));
    observer.facing = turnTowards(observer.facing, bearing, TURN_RATE * seconds);
    const by = polar(observer.facing, SPEED * seconds);
    const request = { position: from, by, radius: CAR_RADIUS, walls: scene.walls };
    const { position } = await ask("/move", request);
    const isStuck =
      distance(from, position) < (SPEED * seconds) / 4 && Math.abs(observer.facing - bearing) < 1;
    if (isStuck || distance(position, PATROL[waypoint]) < 30) {
      waypoint = (waypoint + 1) % PATROL.length;
    }
    if (rival.position === from) {
      rival.position = position;
    }
  }

  /** @type {Scene} */
  const scene = {
    title: "Can the rival see you?",
    summary:
      "One call tests range, cone and walls, and says which hid you. Another returns what is lit.",
    hint: "Drag your car into the light, or behind a wall.",
    bounds: TOWN,
    walls: town(),
    pieces: [player, rival],
    controls: [fov.element, range.element],

    async step(seconds) {
      if (sighting && seconds > 0 && !rival.held) {
        await patrol(seconds);
      }
      const { walls } = scene;
      const eye = { ...observer, position: rival.position, fov: fov.read(), range: range.read() };
      const target = { position: player.position, radius: CAR_RADIUS };
      /** @type {Sighting} */
      const seen = await ask("/visible", { observer: eye, target, walls });
      view = (await ask("/view", { observer: eye, walls })).polygon;
      [observer, sighting] = [eye, seen];
      const words = explain(seen, eye);
      return seen.visible
        ? { tone: "red", text: `Spotted, ${brief(seen.distance)} away` }
        : { tone: "green", text: words };
    },

    draw(pen) {
      const colour = sighting?.visible ? "red" : "light";
      if (scene.bounds === TOWN) {
        pen.path(ROAD, { stroke: "road", width: 46 / pen.pixel });
        pen.path(ROAD, { stroke: "edge", dashed: true, opacity: 0.5 });
      }
      drawCone(pen, observer);
      pen.glow(view, observer.position, observer.range, colour);
      pen.walls(scene.walls);
      pen.highlight(
        scene.walls.find(({ id }) => id === sighting?.blocked_by),
        "green",
      );
      for (const wall of scene.bounds === TOWN ? scene.walls : []) {
        const { min, max } = boundsOfShape(wall);
        if (wall.type !== "segment" && max[0] - min[0] > 90 * pen.pixel) {
          pen.label(`${wall.id}`, [(min[0] + max[0]) / 2, min[1]], "muted", -20);
        }
      }
      drawHalo(pen, player.position, 23, "blue");
      drawCar(pen, player.position, -35, "blue");
      drawCar(pen, observer.position, observer.facing, colour);
      pen.label("you", player.position, "blue", 23 / pen.pixel + 12);
      pen.label(
        "rival",
        observer.position,
        sighting?.visible ? "red" : "amber",
        16 / pen.pixel + 12,
      );
    },
  };
  return scene;
}
