/** One visit to a scene: steps it, one round of requests at a time, and shows the verdict. */
/** @import { Stage } from "./stage.js" */
/** @import { Level, Scene, Verdict } from "./types.js" */
import { isPaused } from "./clock.js";
import { abandonCalls, secondsWaited } from "./daemon.js";
import { byId, say } from "./dom.js";
import { furnish } from "./furnish.js";
import { dragWall } from "./wall-drag.js";
import { clearWire, endRound } from "./wire.js";

const LONGEST_STEP_SECONDS = 0.1;
const RETRY_MILLISECONDS = 1000;
const PATIENCE_SECONDS = 2;

export class Run {
  /** The user did something, so the scene is stepped even while it is paused. */
  changed = true;
  /** A level that is still to be put into the scene. @type {Level | undefined} */
  level;
  #stage;
  #stepping = false;
  #failed = false;
  #ended = false;
  #lastStep = performance.now();
  #nextStep = 0;
  /** @type {Verdict} */
  #verdict = { tone: "muted", text: "" };

  /**
   * @param {Scene} scene
   * @param {Stage} stage
   */
  constructor(scene, stage) {
    this.scene = scene;
    this.#stage = stage;
    clearWire();
    stage.show(scene);
    this.#report();
  }

  end() {
    this.#ended = true;
    abandonCalls();
    this.scene.leave?.();
  }

  /** @param {number} now */
  frame(now) {
    const isDue = now >= this.#nextStep && (this.#failed || !isPaused());
    if (!this.#stepping && (this.changed || isDue)) {
      this.#step(now);
    }
    this.#report();
  }

  /** @param {number} now */
  async #step(now) {
    const elapsed = Math.max(now - this.#lastStep, 0) / 1000;
    this.#lastStep = now;
    this.changed = false;
    this.#stepping = true;
    try {
      await this.#applyEdits();
      const seconds = isPaused() ? 0 : Math.min(elapsed, LONGEST_STEP_SECONDS);
      this.#verdict = await this.scene.step(seconds);
      this.#failed = false;
    } catch (error) {
      this.#verdict = { tone: "red", text: /** @type {Error} */ (error).message };
      this.#failed = true;
    }
    const rest = this.#failed ? RETRY_MILLISECONDS : this.scene.rest;
    this.#nextStep = performance.now() + (rest ?? 0);
    this.#stepping = false;
    if (!this.#ended) {
      endRound();
      this.#stage.needsDrawing = true;
    }
  }

  /** These wait for a step, so that none lands between a scene's question and its answer. */
  async #applyEdits() {
    const { level, scene } = this;
    if (level) {
      await furnish(scene, level);
      this.level = this.level === level ? undefined : this.level;
    }
    const dragged = scene.draggedWall;
    scene.draggedWall = undefined;
    if (dragged) {
      await dragWall(scene, dragged);
    }
  }

  #report() {
    const waited = Math.floor(secondsWaited());
    const isLate = waited >= PATIENCE_SECONDS;
    const text = `The daemon has not answered for ${waited} s`;
    say(byId("verdict"), isLate ? { tone: "amber", text } : this.#verdict);
    document.body.classList.toggle("stale", isLate || this.#failed);
  }
}
