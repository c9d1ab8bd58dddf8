// The daemon at the setting `url`, asked from Node with packed bodies. The time is the client's
// whole wait: packing, HTTP, and unpacking.
import { Agent, request } from "node:http";

import { obeyCommands, settings } from "./driver.mjs";

const PACKED = "application/vnd.sightline.packed";
const COLUMN_TYPES = { f64: Float64Array, u8: Uint8Array };
const agent = new Agent({ keepAlive: true });

function send(method, path, parts, type = "application/json") {
  const length = parts.reduce((sum, part) => sum + part.byteLength, 0);
  const headers = { "Content-Type": type, "Content-Length": length };
  return new Promise((resolve, reject) => {
    const outgoing = request(settings.url + path, { method, agent, headers }, (reply) => {
      const chunks = [];
      reply.on("data", (chunk) => chunks.push(chunk));
      reply.on("end", () => {
        const body = Buffer.concat(chunks);
        return reply.statusCode < 300 ? resolve(body) : reject(new Error(`${path}: ${body}`));
      });
    });
    outgoing.on("error", reject);
    parts.forEach((part) => outgoing.write(new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
    outgoing.end();
  });
}

const put = (path, document) => send("PUT", path, [Buffer.from(JSON.stringify(document))]);
const dataOffset = (jsonLength) => 8 * Math.ceil((4 + jsonLength) / 8);

// Returns the reply's JSON, with each column as a typed array.
async function askPacked(path, document, columns) {
  const json = Buffer.from(JSON.stringify(document));
  const head = Buffer.alloc(dataOffset(json.length));
  head.writeUInt32LE(json.length);
  json.copy(head, 4);

  const reply = await send("POST", path, [head, ...columns], PACKED);
  const length = reply.readUInt32LE();
  return JSON.parse(reply.toString("utf8", 4, 4 + length), (_, value) => {
    const type = Object.keys(COLUMN_TYPES).find((name) => value?.[name]);
    if (!type) {
      return value;
    }
    const [offset, count] = value[type];
    return new COLUMN_TYPES[type](reply.buffer, reply.byteOffset + dataOffset(length) + offset, count);
  });
}

const pointAt = (numbers, index) => [numbers[2 * index], numbers[2 * index + 1]];

function putMap({ walls }) {
  const wallAt = (_, i) => [pointAt(walls, 2 * i), pointAt(walls, 2 * i + 1)];
  return put("/maps/bench", { walls: Array.from({ length: walls.length / 4 }, wallAt) });
}

// The lines travel as floats, which is what Embree is given.
async function lines(scene) {
  await putMap(scene);
  const column = new Float32Array(scene.lines.subarray(0, 4 * scene.lineCount));
  return async (answer) => {
    const document = { lines: { f32: [0, column.length] } };
    const { visible } = await askPacked("/maps/bench/visible", document, [column]);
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
    watch: id < watcherCount || null,
  }));
  await putMap(scene);
  await put("/worlds/bench", { map: "bench", entities });

  const place = {
    positions: { f64: [0, positions.length] },
    ids: { u32: [positions.byteLength, ids.length] },
  };
  return async (answer) => {
    const reply = await askPacked("/worlds/bench/tick", { place }, [positions, ids]);
    const { entered } = reply.sight;
    for (let i = 0; answer.wanted && i < entered.length; i += 2) {
      answer.add(entered[i] * entityCount + entered[i + 1]);
    }
  };
}

await obeyCommands({ lines, sight }, () => performance.now() / 1000);
agent.destroy();
