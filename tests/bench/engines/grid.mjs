// The uniform grids that a good Node team would write in process: typed arrays, cells stored end
// to end, and no allocation in a query. The settings are the sizes of the cells.
import { obeyCommands, processorSeconds, settings } from "./driver.mjs";

const NEIGHBOR_COUNT = 8;
const MARGIN = 512; // no line leaves the scene's square by more

class WallGrid {
  constructor({ side, walls }) {
    this.perCell = 1 / settings.cell;
    this.width = Math.ceil((side + 2 * MARGIN) * this.perCell);
    const cells = Array.from({ length: this.width * this.width }, () => []);
    for (let i = 0; i < walls.length; i += 4) {
      const [ax, ay, bx, by] = walls.subarray(i, i + 4);
      for (const cell of this.cellsUnder(ax, ay, bx, by)) {
        cells[cell].push(ax, ay, bx - ax, by - ay);
      }
    }
    this.edges = new Float64Array(cells.flat());
    this.starts = new Int32Array(cells.length + 1);
    cells.forEach((edges, i) => (this.starts[i + 1] = this.starts[i] + edges.length));
  }

  toCells(coordinate) {
    return (coordinate + MARGIN) * this.perCell;
  }

  *cellsUnder(...ends) {
    const [ax, ay, bx, by] = ends.map((coordinate) => this.toCells(coordinate));
    const [low, high] = [Math.min(ay, by), Math.max(ay, by)];
    const xAt = (y) => ax + ((Math.min(Math.max(y, low), high) - ay) / (by - ay)) * (bx - ax);
    for (let row = low | 0; row <= high; row++) {
      const xs = ay === by ? [ax, bx] : [xAt(row), xAt(row + 1)];
      for (let column = Math.min(...xs) | 0; column <= Math.max(...xs); column++) {
        yield row * this.width + column;
      }
    }
  }

  // The fraction at which the line hits a wall, or -1. Unless `closest`, any hit will do.
  trace(x, y, dx, dy, closest) {
    const { edges, starts, width, perCell } = this;
    const cellX = this.toCells(x);
    const cellY = this.toCells(y);
    const strideX = 1 / Math.abs(dx * perCell);
    const strideY = 1 / Math.abs(dy * perCell);
    const stepX = dx < 0 ? -1 : 1;
    const stepY = dy < 0 ? -width : width;
    let nextX = strideX * (dx < 0 ? cellX - (cellX | 0) : (cellX | 0) + 1 - cellX);
    let nextY = strideY * (dy < 0 ? cellY - (cellY | 0) : (cellY | 0) + 1 - cellY);
    let cell = (cellY | 0) * width + (cellX | 0);
    let best = 2;
    for (;;) {
      for (let i = starts[cell], end = starts[cell + 1]; i < end; i += 4) {
        const offsetX = edges[i] - x;
        const offsetY = edges[i + 1] - y;
        const sideOfStart = offsetX * dy - offsetY * dx;
        const whole = dx * edges[i + 3] - dy * edges[i + 2];
        if (sideOfStart * (sideOfStart - whole) <= 0) {
          const fraction = (offsetX * edges[i + 3] - offsetY * edges[i + 2]) / whole;
          if (fraction > 0 && fraction <= 1 && fraction < best) {
            if (!closest) {
              return fraction;
            }
            best = fraction;
          }
        }
      }
      const leaving = nextX < nextY ? nextX : nextY;
      if (leaving >= 1 || leaving >= best) {
        return best <= 1 ? best : -1;
      }
      if (nextX < nextY) {
        nextX += strideX;
        cell += stepX;
      } else {
        nextY += strideY;
        cell += stepY;
      }
    }
  }
}

// Entities sorted by cell. A ring of empty cells goes round, so every cell in use has neighbours.
class EntityGrid {
  constructor({ side, entityCount, positions }) {
    this.positions = positions;
    this.perCell = 1 / settings.entity_cell;
    this.width = Math.ceil(side * this.perCell) + 2;
    this.starts = new Int32Array(this.width * this.width + 1);
    this.cells = new Int32Array(entityCount);
    this.ids = new Int32Array(entityCount);
    this.xs = new Float64Array(entityCount);
    this.ys = new Float64Array(entityCount);
  }

  column(coordinate) {
    return Math.min(Math.max((coordinate * this.perCell + 1) | 0, 1), this.width - 2);
  }

  rebuild() {
    const { positions, starts, cells, ids, xs, ys, width } = this;
    starts.fill(0);
    for (let id = 0; id < cells.length; id++) {
      cells[id] = this.column(positions[2 * id + 1]) * width + this.column(positions[2 * id]);
      starts[cells[id]]++;
    }
    for (let cell = 1; cell < starts.length; cell++) {
      starts[cell] += starts[cell - 1];
    }
    for (let id = 0; id < cells.length; id++) {
      const place = --starts[cells[id]];
      ids[place] = id;
      xs[place] = positions[2 * id];
      ys[place] = positions[2 * id + 1];
    }
  }
}

function traceLines(scene, closest) {
  const { lines, lineCount } = scene;
  const walls = new WallGrid(scene);
  return (answer) => {
    for (let i = 0; i < 4 * lineCount; i += 4) {
      const x = lines[i];
      const y = lines[i + 1];
      const fraction = walls.trace(x, y, lines[i + 2] - x, lines[i + 3] - y, closest);
      answer.add(closest ? fraction : Number(fraction < 0));
    }
  };
}

function sight(scene) {
  const { positions, facings, range, entityCount, watcherCount } = scene;
  const walls = new WallGrid(scene);
  const grid = new EntityGrid(scene);
  const { starts, ids, xs, ys, width } = grid;
  const cos = Math.cos((scene.fov * Math.PI) / 360);
  const sin = Math.sin((scene.fov * Math.PI) / 360);
  const reach = (along, across) =>
    along >= cos ? range : range * Math.max(along * cos + Math.abs(across) * sin, 0);

  function look(watcher, answer) {
    const x = positions[2 * watcher];
    const y = positions[2 * watcher + 1];
    const length = Math.sqrt(facings[2 * watcher] ** 2 + facings[2 * watcher + 1] ** 2);
    const facingX = facings[2 * watcher] / length;
    const facingY = facings[2 * watcher + 1] / length;
    const left = grid.column(x - reach(-facingX, facingY));
    const right = grid.column(x + reach(facingX, facingY));
    const top = grid.column(y + reach(facingY, facingX));
    for (let row = grid.column(y - reach(-facingY, facingX)); row <= top; row++) {
      for (let i = starts[row * width + left], end = starts[row * width + right + 1]; i < end; i++) {
        const dx = xs[i] - x;
        const dy = ys[i] - y;
        const squared = dx * dx + dy * dy;
        const ahead = dx * facingX + dy * facingY;
        const inCone = squared <= range * range && ahead * Math.abs(ahead) >= squared * cos * cos;
        if (inCone && ids[i] !== watcher && walls.trace(x, y, dx, dy, false) < 0) {
          answer.add(watcher * entityCount + ids[i]);
        }
      }
    }
  }

  return (answer) => {
    grid.rebuild();
    for (let watcher = 0; watcher < watcherCount; watcher++) {
      look(watcher, answer);
    }
  };
}

// A cell is at least a disc wide, so partners lie in the rest of its cell, the next cell, or the
// three above.
function pairs(scene) {
  const { entityCount, radius } = scene;
  const grid = new EntityGrid(scene);
  const { starts, cells, ids, xs, ys, width } = grid;

  function meet(i, first, end, answer) {
    for (let j = first; j < end; j++) {
      if ((xs[i] - xs[j]) ** 2 + (ys[i] - ys[j]) ** 2 < 4 * radius * radius) {
        answer.add(Math.min(ids[i], ids[j]) * entityCount + Math.max(ids[i], ids[j]));
      }
    }
  }

  return (answer) => {
    grid.rebuild();
    for (let i = 0; i < entityCount; i++) {
      const cell = cells[ids[i]];
      meet(i, i + 1, starts[cell + 2], answer);
      meet(i, starts[cell + width - 1], starts[cell + width + 2], answer);
    }
  };
}

function nearest(scene) {
  const { lines, lineCount, radius } = scene;
  const grid = new EntityGrid(scene);
  const { starts, xs, ys, width } = grid;
  const best = new Float64Array(NEIGHBOR_COUNT); // squared distances, rising
  grid.rebuild();

  // Returns the distance to the last of the best in the box.
  function search(x, y, reach) {
    best.fill(Infinity);
    const left = grid.column(x - reach);
    const right = grid.column(x + reach);
    for (let row = grid.column(y - reach), top = grid.column(y + reach); row <= top; row++) {
      for (let i = starts[row * width + left], end = starts[row * width + right + 1]; i < end; i++) {
        const squared = (xs[i] - x) ** 2 + (ys[i] - y) ** 2;
        let place = NEIGHBOR_COUNT - 1;
        if (squared < best[place]) {
          for (; place > 0 && best[place - 1] > squared; place--) {
            best[place] = best[place - 1];
          }
          best[place] = squared;
        }
      }
    }
    return Math.sqrt(best[NEIGHBOR_COUNT - 1]);
  }

  return (answer) => {
    for (let i = 0; i < 4 * lineCount; i += 4) {
      let reach = settings.reach;
      for (let farthest; (farthest = search(lines[i], lines[i + 1], reach)) > reach; ) {
        reach = farthest === Infinity ? 2 * reach : farthest;
      }
      for (let k = 0; k < NEIGHBOR_COUNT; k++) {
        answer.add(Math.max(Math.sqrt(best[k]) - radius, 0));
      }
    }
  };
}

const lines = (scene) => traceLines(scene, false);
const rays = (scene) => traceLines(scene, true);
await obeyCommands({ lines, rays, sight, pairs, nearest }, processorSeconds);
