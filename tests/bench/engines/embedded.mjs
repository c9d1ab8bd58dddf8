// Times the WebAssembly engine. Takes a row's name, reads its work as JSON, and prints its result.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("../../tools/", import.meta.url));
const ENGINE = "../../clients/node/dist/engine-node.js";

function secondsFor(work) {
  const started = performance.now();
  work();
  return (performance.now() - started) / 1000;
}

async function ready() {
  const started = performance.now();
  const engine = await require(ENGINE).Engine.load();
  engine.move({ position: [0, 0], radius: 1, by: [9, 0], walls: [[5, 0]] });
  return (performance.now() - started) / 1000;
}

async function sightlineMover({ segments, radius, skin }) {
  const engine = await require(ENGINE).Engine.load();
  engine.putMap("city", { walls: segments });
  const city = engine.map("city");
  return (position, by) => city.move({ position, radius, skin, by }).position;
}

// One collider stands for each body in turn, so that bodies meet only walls. Its contacts are
// read, since Sightline's reply has them.
async function rapierMover({ segments, radius, skin }, asPolyline) {
  const { CharacterCollision, ColliderDesc, World, init } = require("@dimforge/rapier2d-compat");
  await init();
  const world = new World({ x: 0, y: 0 });
  const vector = ([x, y]) => ({ x, y });
  if (asPolyline) {
    const points = Float32Array.from(segments.flat(2));
    world.createCollider(ColliderDesc.polyline(points, Uint32Array.from(segments.flat().keys())));
  } else {
    segments.forEach((ends) => world.createCollider(ColliderDesc.segment(...ends.map(vector))));
  }
  const body = world.createCollider(ColliderDesc.ball(radius));
  world.step();
  const controller = world.createCharacterController(skin);
  // Seen from above, nothing is a floor or a slope.
  controller.disableSnapToGround();
  controller.setMaxSlopeClimbAngle(Math.PI);
  controller.setMinSlopeSlideAngle(0);
  const contact = new CharacterCollision();
  return (position, by) => {
    body.setTranslation(vector(position));
    controller.computeColliderMovement(body, vector(by));
    for (let index = 0; index < controller.numComputedCollisions(); index++) {
      controller.computedCollision(index, contact);
    }
    const { x, y } = controller.computedMovement();
    return [position[0] + x, position[1] + y];
  };
}

// Every mover makes the same moves: those of Sightline's walks.
async function move(work) {
  const movers = {
    sightline: await sightlineMover(work),
    segments: await rapierMover(work, false),
    polyline: await rapierMover(work, true),
  };
  const moves = work.walks.flatMap(([position, by]) =>
    Array.from({ length: work.steps }, () => {
      const from = position;
      position = movers.sightline(from, by);
      return { from, by, to: position };
    }),
  );
  const results = {};
  for (const [name, mover] of Object.entries(movers)) {
    const differs = ({ from, by, to }) =>
      Math.hypot(...mover(from, by).map((part, axis) => part - to[axis])) > 2 * work.skin;
    results[name] = { differing: moves.filter(differs).length / moves.length, seconds: Infinity };
  }
  for (let round = 0; round < work.rounds; round++) {
    for (const [name, mover] of Object.entries(movers)) {
      const seconds = secondsFor(() => moves.forEach(({ from, by }) => mover(from, by)));
      results[name].seconds = Math.min(results[name].seconds, seconds / moves.length);
    }
  }
  return results;
}

async function tick({ setup, path, ticks, rounds }) {
  const engine = await require(ENGINE).Engine.load();
  setup.forEach((request) => engine.request(...request));
  const play = () => ticks.map((text) => engine.request("POST", path, text).body);
  const replies = play();
  const times = Array.from({ length: rounds }, () => secondsFor(play) / ticks.length);
  return { replies, seconds: Math.min(...times) };
}

const row = { ready, move, tick }[process.argv[2]];
console.log(JSON.stringify(await row(JSON.parse(readFileSync(0, "utf8")))));
