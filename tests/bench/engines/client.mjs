// The daemon at the setting `url`, asked through the Node client with packed bodies. The time is
// the caller's whole wait: packing, HTTP, unpacking, and all that a World keeps for its recovery.
import { Client } from "../../../clients/node/dist/index.js";
import { obeyCommands, settings } from "./driver.mjs";

const client = new Client({ url: settings.url, timeoutMs: 120_000 });

const pointAt = (numbers, index) => [numbers[2 * index], numbers[2 * index + 1]];

function putMap({ walls }) {
  const wallAt = (_, i) => [pointAt(walls, 2 * i), pointAt(walls, 2 * i + 1)];
  return client.putMap("bench", { walls: Array.from({ length: walls.length / 4 }, wallAt) });
}

// The lines travel as floats, which is what Embree is given.
async function lines(scene) {
  await putMap(scene);
  const column = new Float32Array(scene.lines.subarray(0, 4 * scene.lineCount));
  return async (answer) => {
    const visible = await client.map("bench").visibleLines(column);
    if (answer.wanted) {
      visible.forEach((clear) => answer.add(clear));
    }
  };
}

// Only the first tick's answer can be wanted: then what has entered is all that is seen.
async function sight(scene) {
  const { entityCount, watcherCount, positions, facings, fov, range } = scene;
  const ids = Uint32Array.from({ length: entityCount }, (_, id) => id);
  const entities = Array.from(ids, (id) => ({
    id,
    position: pointAt(positions, id),
    facing: pointAt(facings, id),
    fov,
    range,
    watch: id < watcherCount,
  }));
  await putMap(scene);
  const world = await client.createWorld("bench", { map: "bench", entities });

  return async (answer) => {
    const { entered } = (await world.tickPacked({ place: { ids, positions } })).sight;
    for (let i = 0; answer.wanted && i < entered.length; i += 2) {
      answer.add(entered[i] * entityCount + entered[i + 1]);
    }
  };
}

await obeyCommands({ lines, sight }, () => performance.now() / 1000);
client.close();
