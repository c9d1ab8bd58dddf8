/** Drawing in the scene's units, with widths in pixels and colours from the style sheet. */
/** @import { Camera } from "./camera.js" */
/** @import { Colour, Shape, Vector, Wall } from "./types.js" */
import { boundsOfShape, isLine, pathOf, trace } from "./shapes.js";
import { add, angleOf, around, DEGREE, meet, polar, scale, subtract } from "./vector.js";

const NARROW_PIXELS = 500;
const GRIP_PIXELS = 7;
const FEW_WALLS = 100;
const MANY_WALLS = 1000;
const LONGEST_LABEL = 40;

/**
 * @typedef {object} Style
 * @property {Colour} [fill]
 * @property {number} [tint] The fill's opacity.
 * @property {Colour} [stroke]
 * @property {number} [width]
 * @property {boolean} [dashed]
 * @property {number} [opacity]
 */

export class Pen {
  /** @type {Map<Colour, string>} */
  #colours = new Map();
  /** Where the labels of this frame are, in pixels. @type {ReturnType<typeof around>[]} */
  #plates = [];
  #context;
  #font;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#font = getComputedStyle(canvas).fontFamily;
    this.camera = camera;
  }

  /** The size of a pixel in the scene's units. */
  get pixel() {
    return 1 / this.camera.zoom;
  }

  /** The part of the scene that is on the canvas. */
  get view() {
    return around(this.camera.center, scale(this.camera.size, this.pixel / 2));
  }

  forgetColours() {
    this.#colours.clear();
  }

  /** A variable holds both themes' colours; only using it picks one. @param {Colour} name */
  #colour(name) {
    const { canvas } = this.#context;
    if (!this.#colours.has(name)) {
      canvas.style.color = `var(--${name})`;
      this.#colours.set(name, getComputedStyle(canvas).color);
    }
    return this.#colours.get(name) ?? "";
  }

  #usePixels() {
    this.#context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  }

  /** Clears the canvas, and draws the grid. */
  begin() {
    const { size, zoom, zoomY } = this.camera;
    this.#usePixels();
    this.#context.clearRect(0, 0, ...size);
    this.#plates = [];
    this.#context.transform(zoom, 0, 0, zoomY, ...this.camera.toScreen([0, 0]));
    this.#context.lineCap = this.#context.lineJoin = "round";

    const least = 20 * this.pixel;
    const decade = 10 ** Math.floor(Math.log10(least));
    const gap = decade * ([1, 2, 5].find((times) => times * decade >= least) ?? 10);
    const [left, top] = this.camera.toScene([0, 0]);
    const [right, bottom] = this.camera.toScene(size);
    const grid = new Path2D();
    for (let line = 0; line <= Math.max(...size) / (gap * zoom); line++) {
      const x = (Math.ceil(left / gap) + line) * gap;
      const y = (Math.ceil(Math.min(top, bottom) / gap) + line) * gap;
      trace(grid, [[x, top], [x, bottom]]);
      trace(grid, [[left, y], [right, y]]);
    }
    this.path(grid, { stroke: "grid", width: 1 });
  }

  /** @type {(path: Path2D, style: Style) => void} */
  path(path, { fill, tint = 1, stroke, width = 1.5, dashed = false, opacity = 1 }) {
    const context = this.#context;
    if (fill) {
      context.globalAlpha = opacity * tint;
      context.fillStyle = this.#colour(fill);
      context.fill(path, "evenodd");
    }
    if (stroke) {
      context.globalAlpha = opacity;
      context.strokeStyle = this.#colour(stroke);
      context.lineWidth = width * this.pixel;
      context.setLineDash(dashed ? [3 * this.pixel, (4 + width) * this.pixel] : []);
      context.stroke(path);
    }
  }

  /** @type {(shape: Shape, style: Style) => void} */
  shape(shape, style) {
    this.path(
      pathOf(shape),
      isLine(shape) ? { ...style, fill: undefined, width: style.width ?? 3.5 } : style,
    );
  }

  /**
   * A few walls get shadows; a great many get thin lines, which are quicker. Open ones are dashed.
   * @type {(walls: Wall[]) => void}
   */
  walls(walls) {
    const { view } = this;
    const inView = walls.filter((wall) => meet(boundsOfShape(wall), view));
    const shown = inView.filter(({ open }) => !open);
    for (const wall of inView.filter(({ open }) => open)) {
      this.shape(wall, { stroke: "edge", dashed: true, opacity: 0.7 });
    }
    this.placed([2 * this.pixel, 4 / this.camera.zoomY], 0, () => {
      for (const wall of walls.length <= FEW_WALLS ? shown : []) {
        this.shape(wall, { fill: "shadow", stroke: "shadow", opacity: 0.6 });
      }
    });
    const width = shown.length > MANY_WALLS ? 1 : undefined;
    shown.forEach((wall) => this.shape(wall, { fill: "wall", stroke: "edge", width }));
  }

  /**
   * Specks for a crowd that may be 100,000 strong.
   * @type {(points: Vector[], colour: Colour) => void}
   */
  specks(points, colour) {
    const side = 3 * this.pixel;
    this.#context.globalAlpha = 0.7;
    this.#context.fillStyle = this.#colour(colour);
    points.forEach(([x, y]) => this.#context.fillRect(x - side / 2, y - side / 2, side, side));
  }

  /** @type {(wall: Wall | undefined, colour: Colour) => void} */
  highlight(wall, colour) {
    if (wall) {
      this.shape(wall, { fill: colour, tint: 0.14, stroke: colour, width: isLine(wall) ? 4 : 2 });
    }
  }

  /** @type {(points: Vector[], style: Style) => void} */
  line(points, style) {
    this.path(trace(new Path2D(), points), style);
  }

  /** @type {(center: Vector, radius: number, style: Style) => void} */
  disc(center, radius, style) {
    this.shape({ type: "circle", center, radius }, style);
  }

  /** @type {(at: Vector, colour: Colour, pixels?: number) => void} */
  dot(at, colour, pixels = 5) {
    this.disc(at, pixels * this.pixel, { fill: colour, stroke: "floor" });
  }

  /** @type {(from: Vector, to: Vector, style: Style) => void} */
  arrow(from, to, style) {
    const back = angleOf(subtract(from, to));
    const barb = (/** @type {number} */ turn) => add(to, polar(back + turn, 8 * this.pixel));
    this.line([from, to], style);
    this.line([barb(-30), to, barb(30)], style);
  }

  /**
   * A lit polygon that fades away from its lamp.
   * @type {(points: Vector[], lamp: Vector, range: number, colour: Colour) => void}
   */
  glow(points, lamp, range, colour) {
    const context = this.#context;
    const path = trace(new Path2D(), points, true);
    const fade = context.createRadialGradient(...lamp, 0, ...lamp, range);
    fade.addColorStop(0, this.#colour(colour).replace(")", ", 0.55)"));
    fade.addColorStop(1, this.#colour(colour).replace(")", ", 0.14)"));
    context.globalAlpha = 1;
    context.fillStyle = fade;
    context.fill(path);
    this.path(path, { stroke: colour, width: 1, opacity: 0.7 });
  }

  /**
   * Calls `draw` with the origin moved and turned.
   * @type {(at: Vector, angle: number, draw: () => void) => void}
   */
  placed(at, angle, draw) {
    this.#context.save();
    this.#context.translate(...at);
    this.#context.rotate(angle * DEGREE);
    draw();
    this.#context.restore();
  }

  /**
   * With `onlyIfFree`, a label that would cover an earlier one is left out.
   * @type {(text: string, at: Vector, colour: Colour, pixelsAbove?: number,
   *   options?: {onlyIfFree?: boolean}) => void}
   */
  label(text, at, colour, pixelsAbove = 0, { onlyIfFree = false } = {}) {
    const context = this.#context;
    const place = add(this.camera.toScreen(at), [0, -pixelsAbove]);
    const shown = text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text;
    context.save();
    this.#usePixels();
    context.font = `600 ${this.camera.size[0] < NARROW_PIXELS ? 10 : 12}px ${this.#font}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    const width = context.measureText(shown).width + 10;
    const bounds = around(place, [width / 2, 8]);
    if (!onlyIfFree || !this.#plates.some((earlier) => meet(earlier, bounds))) {
      this.#plates.push(bounds);
      const plate = new Path2D();
      plate.roundRect(place[0] - width / 2, place[1] - 8, width, 16, 6);
      this.path(plate, { fill: "floor", tint: 0.85 });
      context.globalAlpha = 1;
      context.fillStyle = this.#colour(colour);
      context.fillText(shown, ...place);
    }
    context.restore();
  }

  /**
   * The topmost shape under the pointer.
   * @type {<S extends Shape>(shapes: S[], pixel: Vector) => S | undefined}
   */
  shapeAt(shapes, pixel) {
    const context = this.#context;
    const reach = GRIP_PIXELS * this.pixel;
    const near = around(this.camera.toScene(pixel), [reach, reach]);
    const [x, y] = scale(pixel, devicePixelRatio);
    context.setLineDash([]);
    context.lineWidth = 2 * reach;
    return shapes.findLast(
      (shape) =>
        meet(boundsOfShape(shape), near) &&
        (context.isPointInStroke(pathOf(shape), x, y) ||
          (!isLine(shape) && context.isPointInPath(pathOf(shape), x, y, "evenodd"))),
    );
  }
}
