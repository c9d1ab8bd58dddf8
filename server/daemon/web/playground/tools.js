/** What Move, Draw wall and Erase do to a scene at a pixel, by pointer or by keyboard. */
/** @import { Pen } from "./pen.js" */
/** @import { Piece, Scene, Vector, Wall } from "./types.js" */
import { byId, press, quote } from "./dom.js";
import { segment, shifted, transform } from "./shapes.js";
import { add, distance, rotate, subtract } from "./vector.js";

const REACH_PIXELS = 22;

/** @type {Record<string, string>} */
const HINTS = { draw: "Drag to draw a wall.", erase: "Click a wall to erase it." };

/** @typedef {{move?: (pixel: Vector) => void, end?: () => void}} Gesture */

/** @type {(wall: Wall) => string} */
function describeWall({ id, open, one_way, blocks }) {
  const notes = [open && "open", one_way && "one-way", blocks && `blocks [${blocks.join(", ")}]`];
  return [`wall ${quote(id)}`, ...notes.filter(Boolean)].join(", ");
}

export class Tools {
  tool = "move";
  /**
   * The wall that is being drawn. It joins the scene when it is finished, or it would swing
   * through whatever stood in its way.
   * @type {Wall | undefined}
   */
  draft;
  #wallsDrawn = 0;
  #pen;
  #changed;

  /**
   * @param {Scene} scene
   * @param {Pen} pen
   * @param {() => void} changed
   */
  constructor(scene, pen, changed) {
    this.scene = scene;
    this.#pen = pen;
    this.#changed = changed;
    this.use("move");
  }

  /** @param {string} tool */
  use(tool) {
    this.tool = tool;
    this.draft = undefined;
    press(byId("tools"), tool);
    this.hover(null);
  }

  /** @param {Vector} pixel */
  pointAt(pixel) {
    const { camera } = this.#pen;
    return camera.snap(camera.toScene(pixel));
  }

  /** @type {(pixel: Vector) => string} */
  describe(pixel) {
    const wall = this.#wallAt(pixel);
    const point = this.pointAt(pixel);
    const thing = this.scene.describe?.(point, REACH_PIXELS * this.#pen.pixel);
    const names = [thing, wall && describeWall(wall)].filter(Boolean);
    return `[${point.join(", ")}] ${names.join(" · ")}`;
  }

  /** @param {Vector | null} pixel */
  hover(pixel) {
    const { scene } = this;
    const canDrag = pixel && (this.#pieceAt(pixel) || (!scene.readOnly && this.#wallAt(pixel)));
    const moveCursor = canDrag ? "grab" : "default";
    byId("canvas").style.cursor = this.tool === "move" ? moveCursor : "crosshair";
    byId("readout").textContent = pixel ? this.describe(pixel) : (HINTS[this.tool] ?? scene.hint);
    if (pixel && scene.probe) {
      scene.probe.position = this.pointAt(pixel);
      this.#changed();
    }
  }

  /** @type {(start: Vector, isTouch?: boolean) => Gesture} */
  begin(start, isTouch = false) {
    this.hover(start);
    if (this.tool === "draw") {
      return this.#beginWall(start);
    }
    if (this.tool === "erase") {
      const wall = this.#wallAt(start);
      this.scene.walls = this.scene.walls.filter((other) => other !== wall);
      return {};
    }
    return this.#beginMove(start, isTouch);
  }

  /** @param {Vector} pixel */
  click(pixel) {
    if (this.tool === "move") {
      this.scene.click?.(this.pointAt(pixel), REACH_PIXELS * this.#pen.pixel);
    }
  }

  draw() {
    if (this.draft) {
      this.#pen.shape(this.draft, { stroke: "edge", opacity: 0.6 });
    }
  }

  /** @type {(start: Vector) => Gesture} */
  #beginWall(start) {
    const from = this.pointAt(start);
    return {
      move: (pixel) => (this.draft = segment("", from, this.pointAt(pixel))),
      end: () => {
        if (this.draft) {
          const wall = { ...this.draft, id: `drawn ${++this.#wallsDrawn}` };
          this.scene.walls = [...this.scene.walls, wall];
        }
        this.draft = undefined;
      },
    };
  }

  /** @type {(start: Vector, isTouch: boolean) => Gesture} */
  #beginMove(start, isTouch) {
    const { scene } = this;
    const { camera } = this.#pen;
    const from = this.pointAt(start);
    const offset = (/** @type {Vector} */ pixel) => subtract(this.pointAt(pixel), from);
    const piece = this.#pieceAt(start);
    const wall = !scene.readOnly && this.#wallAt(start);
    if (piece && !(wall && piece.isUnderWalls)) {
      const { position } = piece;
      piece.held = true;
      return {
        move: (pixel) => (piece.position = camera.snap(add(position, offset(pixel)))),
        end: () => delete piece.held,
      };
    }
    if (wall) {
      return { move: (pixel) => (scene.draggedWall = shifted(wall, offset(pixel))) };
    }
    // A finger cannot hover, so it drags the probe where a mouse would pan.
    if (isTouch && scene.probe) {
      return { move: (pixel) => this.hover(pixel) };
    }
    const grip = camera.toScene(start);
    return { move: (pixel) => camera.pin(grip, pixel) };
  }

  /** @type {(piece: Piece, pixel: Vector) => boolean} */
  #covers({ position, radius = 0, shape, angle = 0 }, pixel) {
    const pen = this.#pen;
    const reach = Math.max(radius, REACH_PIXELS * pen.pixel);
    const outline = shape && transform(shape, (point) => add(position, rotate(point, angle)));
    return (
      distance(position, pen.camera.toScene(pixel)) < reach ||
      Boolean(outline && pen.shapeAt([outline], pixel))
    );
  }

  /** @param {Vector} pixel */
  #pieceAt(pixel) {
    return this.scene.pieces.find((piece) => this.#covers(piece, pixel));
  }

  /** @param {Vector} pixel */
  #wallAt(pixel) {
    return this.#pen.shapeAt(this.scene.walls, pixel);
  }
}
