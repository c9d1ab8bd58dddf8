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
 * @property {Vector} [velocity]
 * @property {boolean | object} [sensor]
 * @property {boolean | object} [projectile]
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
 *   "light" | "teal" | "pink"} Colour
 */
/** @typedef {{tone: Tone, text: string}} Verdict */

/**
 * Something that can be dragged, by its `radius` or `shape` or from near its middle.
 * @typedef {object} Piece
 * @property {Vector} position
 * @property {number} [radius]
 * @property {Shape} [shape]
 * @property {number} [angle]
 * @property {boolean} [held]
 * @property {boolean} [isSolid] A dragged wall shoves it.
 * @property {boolean} [isUnderWalls] Where a wall lies on it, the wall is dragged.
 */

/**
 * An object of a level, such as a spawn point or a trigger zone.
 * @typedef {object} MapObject
 * @property {Id} id
 * @property {string} name
 * @property {string} class
 * @property {string} layer
 * @property {Vector} position
 * @property {Shape} [shape]
 * @property {Id} [wall]
 * @property {Record<string, unknown>} properties
 */

/**
 * What POST /import makes of a file.
 * @typedef {{name: string, walls: Wall[], objects: MapObject[], bounds: Bounds}} Level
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
 * @property {() => Bounds} [boundsNow] What Fit shows, if that changes.
 * @property {(point: Vector, reach: number) => void} [click]
 * @property {(point: Vector, reach: number) => string | undefined} [describe] Names what is there.
 * @property {() => void} [leave]
 * @property {Piece} [player] In a level, it starts at the spawn point or else in the middle.
 * @property {Piece} [probe] It follows the pointer.
 * @property {Set<string>} [keys] The arrow keys that are down, for a scene that is played by them.
 * @property {Wall} [draggedWall] Where the pointer has a wall, until the next step moves it there.
 * @property {boolean} [readOnly] Its walls cannot be edited.
 * @property {boolean} [yUp]
 * @property {number} [rest] Milliseconds between steps, unless the user does something.
 */

export {};
