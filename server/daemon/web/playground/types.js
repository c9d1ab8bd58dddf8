/** The types that the modules share. There is no code here, and no page loads it. */

/** @typedef {[number, number]} Vector */
/** @typedef {{min: Vector, max: Vector}} Bounds */
/** @typedef {string | number} Id */

/**
 * @typedef {{type: "point", at: Vector}
 *   | {type: "segment", a: Vector, b: Vector}
 *   | {type: "polyline", points: Vector[]}
 *   | {type: "circle", center: Vector, radius: number}
 *   | {type: "capsule", a: Vector, b: Vector, radius: number}
 *   | {type: "box", min: Vector, max: Vector}
 *   | {type: "polygon", points: Vector[], holes?: Vector[][]}} Shape
 */

/** @typedef {Shape & {id: Id, open?: boolean, one_way?: boolean, blocks?: string[]}} Wall */

/**
 * @typedef {object} Entity
 * @property {Id} id
 * @property {Vector} position
 * @property {number} [radius]
 * @property {Shape} [shape]
 * @property {number} [angle]
 * @property {number | Vector} [facing]
 * @property {number | "quadrant"} [fov]
 * @property {number} [range]
 * @property {number} [near]
 * @property {Id} [team]
 * @property {Id[]} [layers]
 * @property {boolean | object} [sensor]
 * @property {boolean | {layers?: Id[], exclude?: Id[], exclude_teams?: Id[]}} [watch]
 */

/**
 * The reply of /visible for one target.
 * @typedef {object} Sighting
 * @property {boolean} visible
 * @property {number} distance
 * @property {number} angle
 * @property {"range" | "fov" | "wall"} [reason]
 * @property {Id} [blocked_by]
 */

/** @typedef {"muted" | "amber" | "blue" | "green" | "red" | "violet"} Tone */
/**
 * @typedef {Tone | "ink" | "card" | "floor" | "grid" | "road" | "wall" | "edge" | "shadow" |
 *   "light"} Colour
 */
/** @typedef {{tone: Tone, text: string}} Verdict */

/** Something that can be dragged. @typedef {{position: Vector, held?: boolean}} Piece */

/**
 * What POST /import makes of a file.
 * @typedef {{name: string, walls: Wall[], bounds: Bounds}} Level
 */

/**
 * What is on the stage. A scene only asks and draws: the daemon does the geometry.
 * @typedef {object} Scene
 * @property {string} title
 * @property {string} summary
 * @property {string} hint
 * @property {Bounds} bounds The region to show at first; a new object refits the view.
 * @property {Wall[]} walls Replaced, never changed in place, so that drawings can be cached.
 * @property {Piece[]} pieces
 * @property {HTMLElement[]} controls
 * @property {(seconds: number) => Promise<Verdict>} step Moves time on, and asks the daemon.
 * @property {(pen: import("./pen.js").Pen) => void} draw
 * @property {(point: Vector | null) => void} [hover]
 * @property {(point: Vector, reach: number) => void} [click]
 * @property {(level: Level) => void} [open] Without it, a level is scaled to suit the scene.
 * @property {boolean} [readOnly] Its walls cannot be edited.
 * @property {boolean} [yUp]
 * @property {number} [rest] Milliseconds between steps, unless the user does something.
 */

export {};
