/** Paints the parts of the level that never change, from its objects. */
import type { MapObject, TypedShape, Vector } from "sightline-client";

export type Pen = CanvasRenderingContext2D;

export const COLOURS = { red: "#ff6b6b", blue: "#56b4ff", guards: "#ffc857", medkit: "#5ee6a8" };

export function outline(points: readonly Vector[], path = new Path2D()): Path2D {
  (points as number[][]).forEach(([x, y], index) =>
    index ? path.lineTo(x, y) : path.moveTo(x, y),
  );
  path.closePath();
  return path;
}

export function disc([x, y]: readonly number[], radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/** Tiled's rectangles, polygons and circles are all that this level has. */
export function pathOf(shape?: TypedShape): Path2D {
  if (shape?.type === "circle") {
    return disc(shape.center as number[], shape.radius);
  }
  return outline(shape && "points" in shape ? shape.points : []);
}

export function paint(
  pen: Pen,
  path: Path2D,
  fill?: string | CanvasGradient,
  stroke?: string,
  width = 2,
): void {
  if (fill) {
    pen.fillStyle = fill;
    pen.fill(path);
  }
  if (stroke) {
    pen.strokeStyle = stroke;
    pen.lineWidth = width;
    pen.stroke(path);
  }
}

/** Fills a shape with slanting lines. */
function hatch(
  pen: Pen,
  path: Path2D,
  colour: string,
  spacing: number,
  [width, height]: number[],
): void {
  const lines = new Path2D();
  for (let x = 0; x < width + height; x += spacing) {
    lines.moveTo(x, 0);
    lines.lineTo(x - height, height);
  }
  pen.save();
  pen.clip(path);
  paint(pen, lines, undefined, colour);
  pen.restore();
}

/** What lies under the fog. */
export function paintGround(pen: Pen, objects: MapObject[], size: number[]): void {
  pen.fillStyle = "#2b3548";
  pen.fillRect(0, 0, size[0], size[1]);
  pen.fillStyle = "#313d52";
  for (let y = 16; y < size[1]; y += 48) {
    for (let x = 8; x < size[0]; x += 48) {
      pen.fillRect(x + 1, y + 1, 46, 46);
    }
  }
  for (const { layer, class: kind, name, position, shape } of objects) {
    const path = pathOf(shape);
    if (layer === "Water") {
      paint(pen, path, "#17688f", "#5cc3e6", 3);
      hatch(pen, path, "#1f7aa3", 18, size);
    } else if (layer === "Cover") {
      paint(pen, path, "#8a6a45", "#d3ab76");
      hatch(pen, path, "#6d5234", 9, size);
    } else if (kind === "Spawn") {
      const colour = COLOURS[name as "red" | "blue"];
      paint(pen, disc(position, 20), `${colour}22`, `${colour}88`);
    } else if (kind === "Opener") {
      pen.setLineDash([3, 9]);
      paint(pen, path, undefined, "#ffffff22");
      pen.setLineDash([]);
    } else if (kind === "Medkit" && shape?.type === "circle") {
      const [x, y] = shape.center as number[];
      paint(pen, path, `${COLOURS.medkit}22`, COLOURS.medkit);
      pen.fillStyle = COLOURS.medkit;
      pen.fillRect(x - 13, y - 4, 26, 8);
      pen.fillRect(x - 4, y - 13, 8, 26);
    }
  }
}

/** What stands above the fog. */
export function paintWalls(pen: Pen, objects: MapObject[]): void {
  const paths = objects.filter(({ layer }) => layer === "Walls").map(({ shape }) => pathOf(shape));
  // All outlines go under all fills, so that walls which touch look like one.
  paths.forEach((path) => paint(pen, path, undefined, "#93a7cc", 4));
  paths.forEach((path) => paint(pen, path, "#1a2233"));
}
