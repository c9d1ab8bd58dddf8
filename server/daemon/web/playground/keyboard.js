/** The stage by keyboard. Under Move the arrows move a piece, and otherwise a crosshair. */
/** @import { Camera } from "./camera.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Gesture, Tools } from "./tools.js" */
/** @import { Vector } from "./types.js" */
import { setPaused } from "./clock.js";
import { byId } from "./dom.js";
import { add, clamp, scale } from "./vector.js";

const STEP_PIXELS = 10;
const LONG_STEP_PIXELS = 50;
const PAN_STEPS = 4;

/** @type {Record<string, Vector>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Record<string, string>} */
const HINTS = {
  move: "Arrows move the marked thing; Enter marks the next.",
  pan: "Arrows move the view.",
  draw: "Arrows aim; Enter starts and ends a wall.",
  erase: "Arrows aim; Enter erases.",
};

export class Keyboard {
  #isInUse = false;
  #marked = 0;
  /** The crosshair, as a pixel. @type {Vector | undefined} */
  #aim;
  /** @type {Gesture | undefined} */
  #drawing;
  #tools;
  #camera;
  #changed;

  /**
   * @param {Tools} tools
   * @param {Camera} camera
   * @param {() => void} changed
   */
  constructor(tools, camera, changed) {
    this.#tools = tools;
    this.#camera = camera;
    this.#changed = changed;
  }

  get #piece() {
    const { probe, pieces } = this.#tools.scene;
    return probe ?? pieces.at(this.#marked % pieces.length);
  }

  get #crosshair() {
    return this.#aim ?? scale(this.#camera.size, 0.5);
  }

  /** Whether the arrows are the scene's own controls. */
  get #isSteering() {
    return this.#tools.tool === "move" && Boolean(this.#tools.scene.keys);
  }

  onFocusChange() {
    if (byId("canvas").matches(":focus-visible") && !this.#isSteering) {
      this.#takeUp();
    } else if (this.#isInUse) {
      this.putAway();
    }
  }

  putAway() {
    this.#isInUse = false;
    this.#drawing = this.#tools.draft = undefined;
    this.#tools.hover(null);
    this.#changed();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key, target } = event;
    if (event.type === "keyup") {
      this.#tools.scene.keys?.delete(key);
    } else if (event.altKey || event.ctrlKey || event.metaKey) {
      return;
    } else if (this.#isSteering) {
      this.#steer(event);
    } else if (target === byId("canvas") && (key in ARROWS || ["Enter", " "].includes(key))) {
      event.preventDefault();
      if (key in ARROWS) {
        this.#move(scale(ARROWS[key], event.shiftKey ? LONG_STEP_PIXELS : STEP_PIXELS));
      } else {
        this.#act();
      }
      this.#takeUp();
    } else if (key === "Escape" && this.#isInUse) {
      this.putAway();
    }
  }

  /** @param {Pen} pen */
  draw(pen) {
    const isMoving = this.#tools.tool === "move";
    const at = isMoving ? this.#piece?.position : this.#camera.toScene(this.#crosshair);
    if (!this.#isInUse || !at) {
      return;
    }
    const [inner, outer] = isMoving ? [24, 32] : [4, 13];
    for (const arm of Object.values(ARROWS)) {
      const ends = [inner, outer].map((pixels) => add(at, arm, pixels * pen.pixel));
      pen.line(ends, { stroke: "ink", width: 2 });
    }
  }

  #takeUp() {
    const { tool } = this.#tools;
    const place = tool === "move" ? "" : ` ${this.#tools.describe(this.#crosshair)}`;
    byId("readout").textContent = HINTS[tool === "move" && !this.#piece ? "pan" : tool] + place;
    this.#isInUse = true;
    this.#changed();
  }

  /**
   * A game takes its keys without being clicked first, unless a control has a use for them.
   * @param {KeyboardEvent} event
   */
  #steer(event) {
    const isTaken = event.target instanceof Element && event.target.matches("input, select, pre");
    if (event.key in ARROWS && !isTaken) {
      event.preventDefault();
      this.#tools.scene.keys?.add(event.key);
      setPaused(false);
    }
  }

  /** @param {Vector} pixels */
  #move(pixels) {
    const [camera, piece] = [this.#camera, this.#piece];
    if (this.#tools.tool !== "move") {
      const [x, y] = add(this.#crosshair, pixels);
      this.#aim = [clamp(x, 0, camera.size[0]), clamp(y, 0, camera.size[1])];
      this.#drawing?.move?.(this.#aim);
    } else if (piece) {
      piece.position = this.#tools.pointAt(add(camera.toScreen(piece.position), pixels));
    } else {
      camera.pin(camera.center, add(scale(camera.size, 0.5), pixels, -PAN_STEPS));
    }
  }

  #act() {
    const { tool } = this.#tools;
    if (tool === "move") {
      this.#marked++;
    } else if (this.#drawing) {
      this.#drawing.end?.();
      this.#drawing = undefined;
    } else {
      const gesture = this.#tools.begin(this.#crosshair);
      this.#drawing = tool === "draw" ? gesture : undefined;
    }
  }
}
