/** The canvas: it draws the scene, keeps the view, and hands the pointer to the tools. */
/** @import { Gesture } from "./tools.js" */
/** @import { Bounds, Scene, Vector } from "./types.js" */
import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { Keyboard } from "./keyboard.js";
import { Pen } from "./pen.js";
import { Tools } from "./tools.js";
import { distance, scale } from "./vector.js";

const CLICK_PIXELS = 4;
const ZOOM_STEP = 1.4;

/** @type {(event: MouseEvent) => Vector} */
const pixelOf = (event) => [event.offsetX, event.offsetY];

export class Stage {
  #canvas = byId("canvas", HTMLCanvasElement);
  #camera = new Camera();
  pen = new Pen(this.#canvas, this.#camera);
  needsDrawing = true;
  /** @type {Tools | undefined} */
  #tools;
  /** @type {Keyboard | undefined} */
  #keyboard;
  /** The scene's `bounds` when the view was last fitted. @type {Bounds | undefined} */
  #fitted;
  /** @type {(Gesture & {start: Vector, moved: boolean}) | undefined} */
  #gesture;
  #changed;

  /** @param {() => void} changed Called when the user may have changed the scene. */
  constructor(changed) {
    this.#changed = () => {
      this.needsDrawing = true;
      changed();
    };
    const canvas = this.#canvas;
    canvas.onpointerdown = (event) => this.#onDown(event);
    canvas.onpointermove = (event) => this.#onMove(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#onUp(event);
    canvas.onpointerleave = () => this.#tools?.hover(null);
    canvas.onfocus = canvas.onblur = () => this.#keyboard?.onFocusChange();
    document.onkeydown = document.onkeyup = (event) => this.#keyboard?.onKey(event);
    window.onblur = () => this.#tools?.scene.keys?.clear();
    canvas.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    byId("zoom-in").onclick = () => this.#zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.#zoom(1 / ZOOM_STEP);
    byId("zoom-fit").onclick = () => this.#refit();
    for (const button of byId("tools").querySelectorAll("button")) {
      button.onclick = (event) => this.#onTool(button.value, event);
    }
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#gesture = undefined;
    this.#tools = new Tools(scene, this.pen, this.#changed);
    this.#keyboard = new Keyboard(this.#tools, this.#camera, this.#changed);
    byId("tools").hidden = Boolean(scene.readOnly);
    this.#refit();
  }

  draw() {
    if (!this.#tools) {
      return;
    }
    const { scene } = this.#tools;
    const camera = this.#camera;
    camera.yUp = Boolean(scene.yUp);
    if (this.#fitted !== scene.bounds) {
      this.#fitted = scene.bounds;
      camera.fit(scene.boundsNow?.() ?? scene.bounds);
    }
    // What a canvas shows cannot be read from outside, so the tests aim by this.
    const corners = [camera.toScene([0, 0]), camera.toScene(camera.size)];
    this.#canvas.dataset.view = JSON.stringify(corners);
    this.pen.begin();
    scene.draw(this.pen);
    this.#tools.draw();
    this.#keyboard?.draw(this.pen);
    this.needsDrawing = false;
  }

  #resize() {
    const canvas = this.#canvas;
    this.#camera.resize([canvas.clientWidth, canvas.clientHeight]);
    [canvas.width, canvas.height] = scale(this.#camera.size, devicePixelRatio);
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

  /** @type {(tool: string, event: MouseEvent) => void} */
  #onTool(tool, event) {
    this.#tools?.use(tool);
    const isByKeyboard = event.detail === 0;
    if (isByKeyboard) {
      this.#canvas.focus();
    }
  }

  /** @param {PointerEvent} event */
  #onDown(event) {
    if (this.#tools && event.isPrimary && event.button === 0) {
      const start = pixelOf(event);
      this.#canvas.setPointerCapture(event.pointerId);
      this.#keyboard?.putAway();
      const gesture = this.#tools.begin(start, event.pointerType === "touch");
      this.#gesture = { ...gesture, start, moved: false };
    }
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const [pixel, gesture] = [pixelOf(event), this.#gesture];
    if (!gesture) {
      this.#tools?.hover(pixel);
    } else if (
      event.isPrimary &&
      (gesture.moved || distance(pixel, gesture.start) > CLICK_PIXELS)
    ) {
      gesture.moved = true;
      gesture.move?.(pixel);
      this.#changed();
    }
  }

  /** @param {PointerEvent} event */
  #onUp(event) {
    const gesture = this.#gesture;
    if (gesture && event.isPrimary) {
      this.#gesture = undefined;
      gesture.end?.();
      if (!gesture.moved && event.type === "pointerup") {
        this.#tools?.click(gesture.start);
      }
      this.#changed();
    }
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    this.#zoom(ZOOM_STEP ** (-pixels / 200), pixelOf(event));
  }
}
