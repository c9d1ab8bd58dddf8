// The counterpart of driver.c, for contenders written in JavaScript.
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const TICKS_BEFORE_TURNING = 32;
const [jobName, scenePath, ...assignments] = process.argv.slice(2);

export const settings = Object.fromEntries(
  assignments.map((text) => text.split("=")).map(([name, value]) => [name, Number(value) || value]),
);

function readScene() {
  const numbers = new Float64Array(new Uint8Array(readFileSync(scenePath)).buffer);
  let offset = 0;
  const take = (count) => numbers.subarray(offset, (offset += count));
  const [side, radius, range, fov, wallCount, lineCount, entityCount] = take(7);
  return {
    side,
    radius,
    range,
    fov,
    entityCount: entityCount | 0,
    lineCount: (lineCount * settings.share) | 0,
    watcherCount: (entityCount * settings.share) | 0,
    walls: take(4 * wallCount),
    lines: take(4 * lineCount),
    starts: take(2 * entityCount),
    velocities: take(2 * entityCount),
    facings: take(2 * entityCount),
    positions: new Float64Array(2 * entityCount),
  };
}

function moveEntities({ positions, starts, velocities }, tick) {
  const travel =
    TICKS_BEFORE_TURNING - Math.abs((tick % (2 * TICKS_BEFORE_TURNING)) - TICKS_BEFORE_TURNING);
  for (let i = 0; i < positions.length; i++) {
    positions[i] = starts[i] + velocities[i] * travel;
  }
}

class Answer {
  numbers = new Float64Array(1024);
  count = 0;
  wanted = false;

  add(number) {
    if (this.count === this.numbers.length) {
      const larger = new Float64Array(2 * this.count);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    this.numbers[this.count++] = number;
  }
}

export function processorSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

// A job takes the scene, prepares, and returns the function that runs one tick.
export async function obeyCommands(jobs, clock) {
  const scene = readScene();
  moveEntities(scene, 0);
  const run = await jobs[jobName](scene);
  const answer = new Answer();
  let tick = 0;
  for await (const command of createInterface({ input: process.stdin })) {
    const [, count, path] = command.match(/^(\d+) ?(.*)$/);
    let seconds = 0;
    for (let i = 0; i < Number(count); i++) {
      moveEntities(scene, jobName === "nearest" ? 0 : ++tick);
      answer.count = 0;
      answer.wanted = path !== "";
      const started = clock();
      await run(answer);
      seconds += clock() - started;
    }
    if (path) {
      writeFileSync(path, answer.numbers.subarray(0, answer.count));
    }
    console.log(seconds);
  }
}
