/** From the scene's units to the canvas's CSS pixels, and back. */
/** @import { Bounds, Vector } from "./types.js" */
import { add, clamp, middleOf, scale, sizeOf, subtract } from "./vector.js";

/** Pixels left free around a fitted scene; the verdict and the zoom buttons lie above and below. */
const MARGIN = /** @type {Vector} */ ([16, 52]);

export class Camera {
  /** @type {Vector} */
  center = [0, 0];
  /** @type {Vector} */
  size = [1, 1];
  /** Pixels to the unit. */
  zoom = 1;
  yUp = false;
  /** What is fitted to the canvas, until the user pans or zooms. @type {Bounds | undefined} */
  #fitted;

  /** @param {Vector} size */
  resize(size) {
    this.size = size;
    if (this.#fitted) {
      this.fit(this.#fitted);
    }
  }

  /** @param {Bounds} bounds */
  fit(bounds) {
    const [width, height] = sizeOf(bounds);
    const room = add(this.size, MARGIN, -2);
    const zoom = Math.min(room[0] / width, room[1] / height);
    this.#fitted = bounds;
    this.center = middleOf(bounds);
    this.zoom = Number.isFinite(zoom) && zoom > 0 ? zoom : 1;
  }

  /** Pixels to the unit along y, signed. */
  get zoomY() {
    return this.yUp ? -this.zoom : this.zoom;
  }

  /** @type {(point: Vector) => Vector} */
  toScreen(point) {
    const [x, y] = subtract(point, this.center);
    return add([x * this.zoom, y * this.zoomY], this.size, 0.5);
  }

  /** @type {(pixel: Vector) => Vector} */
  toScene(pixel) {
    const [x, y] = add(pixel, this.size, -0.5);
    return add(this.center, [x / this.zoom, y / this.zoomY]);
  }

  /** Pans so that `point` lies under `pixel`. @type {(point: Vector, pixel: Vector) => void} */
  pin(point, pixel) {
    this.#fitted = undefined;
    this.center = add(this.center, subtract(point, this.toScene(pixel)));
  }

  /** @type {(factor: number, pixel?: Vector) => void} */
  zoomBy(factor, pixel = scale(this.size, 0.5)) {
    const point = this.toScene(pixel);
    this.zoom = clamp(this.zoom * factor, 1e-9, 1e9);
    this.pin(point, pixel);
  }

  /** Rounds to no more digits than a pixel can tell apart. @type {(point: Vector) => Vector} */
  snap([x, y]) {
    const digits = clamp(Math.ceil(Math.log10(this.zoom / 2)), 0, 12);
    return [Number(x.toFixed(digits)), Number(y.toFixed(digits))];
  }
}
