/** The canvas: it draws the scene, and turns the pointer into drags, new walls, pans and zooms. */
/** @import { Bounds, Scene, Vector, Wall } from "./types.js" */
import { Camera } from "./camera.js";
import { byId, press, quote } from "./dom.js";
import { Pen } from "./pen.js";
import { segment, transform } from "./shapes.js";
import { add, distance, scale, subtract } from "./vector.js";

const REACH_PIXELS = 22;
const CLICK_PIXELS = 4;
const ZOOM_STEP = 1.4;

/** @type {Record<string, Vector>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {{move: (pixel: Vector) => void, end?: () => void}} Gesture */

/** @type {(wall: Wall) => string} */
function describeWall({ id, open, one_way, blocks }) {
  const notes = [open && "open", one_way && "one-way", blocks && `blocks [${blocks.join(", ")}]`];
  return [`wall ${quote(id)}`, ...notes.filter(Boolean)].join(", ");
}

export class Stage {
  #canvas = byId("canvas", HTMLCanvasElement);
  #camera = new Camera();
  pen = new Pen(this.#canvas, this.#camera);
  #tool = "move";
  #wallsDrawn = 0;
  /** @type {Bounds | undefined} */
  #fitted;
  /** @type {(Gesture & {start: Vector, moved: boolean}) | undefined} */
  #gesture;
  #scene;
  #changed;
  needsDrawing = true;

  /**
   * @param {Scene} scene
   * @param {() => void} changed Called when the user may have changed the scene.
   */
  constructor(scene, changed) {
    this.#scene = scene;
    this.#changed = changed;
    const canvas = this.#canvas;
    canvas.onpointerdown = (event) => this.#onDown(event);
    canvas.onpointermove = (event) => this.#onMove(event);
    canvas.onpointerup = canvas.onpointercancel = () => this.#onUp();
    canvas.onpointerleave = () => this.#hover(null);
    canvas.onkeydown = (event) => this.#onKey(event);
    canvas.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    byId("zoom-in").onclick = () => this.#zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.#zoom(1 / ZOOM_STEP);
    byId("zoom-fit").onclick = () => this.#refit();
    for (const button of byId("tools").querySelectorAll("button")) {
      button.onclick = () => this.#useTool(button.value);
    }
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    this.#gesture = undefined;
    byId("tools").hidden = Boolean(scene.readOnly);
    this.#useTool("move");
    this.#refit();
  }

  draw() {
    this.#camera.yUp = Boolean(this.#scene.yUp);
    if (this.#fitted !== this.#scene.bounds) {
      this.#fitted = this.#scene.bounds;
      this.#camera.fit(this.#fitted);
    }
    // What a canvas shows cannot be read from outside, so the tests aim by this.
    const corners = [this.#camera.toScene([0, 0]), this.#camera.toScene(this.#camera.size)];
    this.#canvas.dataset.view = JSON.stringify(corners);
    this.pen.begin();
    this.#scene.draw(this.pen);
    this.needsDrawing = false;
  }

  #resize() {
    const canvas = this.#canvas;
    this.#camera.size = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = scale(this.#camera.size, devicePixelRatio);
    this.#refit();
    this.draw();
  }

  #refit() {
    this.#fitted = undefined;
    this.needsDrawing = true;
  }

  /** @type {(factor: number, pixel?: Vector) => void} */
  #zoom(factor, pixel) {
    this.#camera.zoomBy(factor, pixel);
    this.needsDrawing = true;
  }

  /** @param {string} tool */
  #useTool(tool) {
    this.#tool = tool;
    press(byId("tools"), tool);
    this.#hover(null);
  }

  /** @param {Vector} pixel */
  #pointAt(pixel) {
    return this.#camera.snap(this.#camera.toScene(pixel));
  }

  /** @param {Vector} pixel */
  #pieceAt(pixel) {
    return this.#scene.pieces.find(
      ({ position }) => distance(this.#camera.toScreen(position), pixel) < REACH_PIXELS,
    );
  }

  /** @param {Vector} pixel */
  #wallAt(pixel) {
    return this.pen.wallAt(this.#scene.walls, pixel);
  }

  /** Adds or replaces the wall with this id. @param {Wall} wall */
  #putWall(wall) {
    const { walls } = this.#scene;
    const index = walls.findIndex(({ id }) => id === wall.id);
    this.#scene.walls = index < 0 ? [...walls, wall] : walls.with(index, wall);
  }

  /** @param {Vector} pixel */
  #erase(pixel) {
    const wall = this.#wallAt(pixel);
    this.#scene.walls = this.#scene.walls.filter((other) => other !== wall);
  }

  /** @type {(start: Vector) => Gesture} */
  #beginGesture(start) {
    const from = this.#pointAt(start);
    const offset = (/** @type {Vector} */ pixel) => subtract(this.#pointAt(pixel), from);
    if (this.#tool === "draw") {
      const id = `drawn ${++this.#wallsDrawn}`;
      return { move: (pixel) => this.#putWall(segment(id, from, this.#pointAt(pixel))) };
    }
    if (this.#tool === "erase") {
      this.#erase(start);
      return { move: () => {} };
    }
    const piece = this.#pieceAt(start);
    if (piece) {
      piece.held = true;
      return {
        move: (pixel) => (piece.position = this.#pointAt(pixel)),
        end: () => delete piece.held,
      };
    }
    const wall = !this.#scene.readOnly && this.#wallAt(start);
    if (wall) {
      return { move: (pixel) => this.#putWall(transform(wall, (at) => add(at, offset(pixel)))) };
    }
    const grip = this.#camera.toScene(start);
    return { move: (pixel) => this.#camera.pin(grip, pixel) };
  }

  /** @param {Vector | null} pixel */
  #hover(pixel) {
    const point = pixel && this.#pointAt(pixel);
    const wall = pixel && this.#wallAt(pixel);
    const canDrag = pixel && (this.#pieceAt(pixel) || (wall && !this.#scene.readOnly));
    const moveCursor = canDrag ? "grab" : "default";
    this.#canvas.style.cursor = this.#tool === "move" ? moveCursor : "crosshair";
    byId("readout").textContent = point
      ? `[${point.join(", ")}] ${wall ? describeWall(wall) : ""}`
      : this.#scene.hint;
    if (this.#scene.hover) {
      this.#scene.hover(point);
      this.#changed();
    }
  }

  /** @param {PointerEvent} event */
  #onDown(event) {
    if (event.isPrimary && event.button === 0) {
      const start = /** @type {Vector} */ ([event.offsetX, event.offsetY]);
      this.#canvas.setPointerCapture(event.pointerId);
      this.#hover(start);
      this.#gesture = { ...this.#beginGesture(start), start, moved: false };
    }
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const pixel = /** @type {Vector} */ ([event.offsetX, event.offsetY]);
    const gesture = this.#gesture;
    if (!gesture) {
      this.#hover(pixel);
    } else if (
      event.isPrimary &&
      (gesture.moved || distance(pixel, gesture.start) > CLICK_PIXELS)
    ) {
      gesture.moved = true;
      gesture.move(pixel);
      this.needsDrawing = true;
      this.#changed();
    }
  }

  #onUp() {
    const gesture = this.#gesture;
    this.#gesture = undefined;
    gesture?.end?.();
    if (gesture && !gesture.moved && this.#tool === "move") {
      this.#scene.click?.(this.#camera.toScene(gesture.start), REACH_PIXELS * this.pen.pixel);
    }
    this.#changed();
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    this.#zoom(ZOOM_STEP ** (-pixels / 200), [event.offsetX, event.offsetY]);
  }

  /**
   * The arrow keys move the first piece, or the view if there is none.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    const [piece] = this.#scene.pieces;
    const arrow = ARROWS[event.key];
    if (!arrow) {
      return;
    }
    event.preventDefault();
    const camera = this.#camera;
    if (piece) {
      piece.position = this.#pointAt(add(camera.toScreen(piece.position), arrow, 10));
    } else {
      camera.center = camera.toScene(add(scale(camera.size, 0.5), arrow, 40));
    }
    this.#changed();
  }
}
