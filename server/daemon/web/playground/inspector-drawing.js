/** How the inspector draws walls, doors, objects, entities, projectiles and lines of sight. */
/** @import { Finding, Report } from "./findings.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Snapshot } from "./subjects.js" */
/** @import { Colour, Entity, Id, MapObject, Wall } from "./types.js" */
import { boundsOfShape } from "./shapes.js";
import { drawCone } from "./sprites.js";
import { add, angleOf, around, meet, middleOf, polar, sizeOf } from "./vector.js";

const MOST_LABELS = 20;
const MOST_BYSTANDERS = 200;
const SMALLEST_PIXELS = 3.5;
const TAIL_PIXELS = 18;
/** An object smaller than this would be hidden by its own label. */
const LABELLED_PIXELS = 20;

/** The API has no mark for a door that is shut, so its name has to tell. */
const isDoor = (/** @type {Wall} */ { id, open }) => open || /door|gate|portal/i.test(`${id}`);

const isSeeThrough = (/** @type {Wall} */ { open, blocks }) =>
  open || blocks?.includes("sight") === false;

/** @type {(pen: Pen, wall: Wall, text: string, colour: Colour) => void} */
function labelWall(pen, wall, text, colour) {
  pen.label(text, middleOf(boundsOfShape(wall)), colour, 22);
}

/** @type {(pen: Pen, walls: Wall[], blockers: Set<Id | undefined>) => void} */
function drawWalls(pen, walls, blockers) {
  pen.walls(walls.filter((wall) => !isSeeThrough(wall)));
  for (const wall of walls) {
    if (isSeeThrough(wall)) {
      pen.shape(wall, { stroke: isDoor(wall) ? "blue" : "edge", dashed: true, opacity: 0.7 });
    } else if (blockers.has(wall.id) || isDoor(wall)) {
      pen.highlight(wall, blockers.has(wall.id) ? "red" : "blue");
    }
  }
}

/** @type {(pen: Pen, walls: Wall[], blockers: Set<Id | undefined>) => void} */
function labelDoors(pen, walls, blockers) {
  const doors = walls.filter(isDoor);
  for (const door of doors.length <= MOST_LABELS ? doors : []) {
    const colour = blockers.has(door.id) ? "red" : "blue";
    labelWall(pen, door, `${door.id}${door.open ? ", open" : ""}`, colour);
  }
}

/** @type {(object: MapObject) => string} */
const nameOfObject = (object) => object.name || object.class || `${object.id}`;

/**
 * One that became a wall is already drawn as that wall.
 * @type {(pen: Pen, objects: MapObject[]) => void}
 */
function drawObjects(pen, objects) {
  const { view } = pen;
  const shown = objects.filter(
    ({ wall, shape, position }) =>
      wall === undefined && meet(shape ? boundsOfShape(shape) : around(position, [0, 0]), view),
  );
  for (const { shape, position } of shown) {
    if (shape && shape.type !== "point") {
      pen.shape(shape, { fill: "teal", tint: 0.1, stroke: "teal", width: 1.5, dashed: true });
    } else {
      const corners = [0, 90, 180, 270].map((turn) => add(position, polar(turn, 6 * pen.pixel)));
      pen.shape({ type: "polygon", points: corners }, { fill: "teal", tint: 0.3, stroke: "teal" });
    }
  }
  const hasRoom = (/** @type {MapObject} */ { shape }) =>
    !shape || Math.max(...sizeOf(boundsOfShape(shape))) > LABELLED_PIXELS * pen.pixel;
  for (const object of shown.length <= MOST_LABELS ? shown.filter(hasRoom) : []) {
    const { shape, position } = object;
    const middle = shape ? middleOf(boundsOfShape(shape)) : position;
    pen.label(nameOfObject(object), middle, "teal", 16, { onlyIfFree: true });
  }
}

/** @type {(pen: Pen, entity: Entity, colour: Colour) => void} */
function drawEntity(pen, entity, colour) {
  const { position, radius = 0, shape, angle = 0, sensor, projectile, velocity } = entity;
  if (projectile && velocity?.some(Boolean)) {
    const tail = polar(angleOf(velocity), radius + TAIL_PIXELS * pen.pixel);
    pen.line([position, add(position, tail, -1)], { stroke: colour, width: 3, opacity: 0.5 });
  }
  const style = {
    fill: colour,
    tint: sensor ? 0.08 : 0.85,
    stroke: colour,
    dashed: Boolean(sensor),
  };
  if (shape) {
    pen.placed(position, angle, () => pen.shape(shape, style));
  }
  pen.disc(position, Math.max(radius, SMALLEST_PIXELS * pen.pixel), style);
}

/** @type {(pen: Pen, entity: Entity, colour: Colour) => void} */
function labelEntity(pen, { id, position, radius = 0 }, colour) {
  pen.label(`${id}`, position, colour, Math.max(radius / pen.pixel, SMALLEST_PIXELS) + 12);
}

/**
 * In a crowd, those too small to make out become specks.
 * @type {(pen: Pen, entities: Entity[], colour: Colour) => void}
 */
function drawBystanders(pen, entities, colour) {
  const isSpeck = (/** @type {Entity} */ { shape, radius = 0 }) =>
    entities.length > MOST_BYSTANDERS && !shape && radius < SMALLEST_PIXELS * pen.pixel;
  pen.specks(
    entities.filter(isSpeck).map(({ position }) => position),
    colour,
  );
  for (const entity of entities.filter((each) => !isSpeck(each))) {
    drawEntity(pen, entity, entity.sensor ? "violet" : colour);
  }
}

/** @type {(pen: Pen, report: Report) => void} */
function drawView(pen, { observer, range, view }) {
  const { position, facing = 0, fov = 360 } = observer;
  if (fov !== "quadrant" && observer.range !== undefined) {
    drawCone(pen, { position, facing: angleOf(facing), fov, range });
  }
  pen.glow(view, position, range, "light");
}

/** @type {(pen: Pen, observer: Entity) => void} */
function drawObserver(pen, observer) {
  const { position, facing = 0, radius = 0 } = observer;
  const nose = polar(
    angleOf(facing),
    Math.max(radius, SMALLEST_PIXELS * pen.pixel) + 16 * pen.pixel,
  );
  drawEntity(pen, observer, "ink");
  pen.arrow(position, add(position, nose), { stroke: "ink", width: 2 });
  labelEntity(pen, observer, "ink");
}

/** @type {(pen: Pen, report: Report, chosen?: Finding) => void} */
function drawFindings(pen, report, chosen) {
  const { findings } = report;
  for (const finding of findings) {
    const { target, tone, sighting } = finding;
    const isChosen = finding === chosen;
    const isFew = findings.length <= MOST_LABELS;
    if (isFew || isChosen || sighting.visible) {
      const style = { stroke: tone, dashed: !sighting.visible, width: isChosen ? 2.5 : 1.5 };
      pen.line([report.observer.position, target.position], {
        ...style,
        opacity: isChosen ? 1 : 0.6,
      });
    }
    drawEntity(pen, target, tone);
    if (isFew || isChosen) {
      labelEntity(pen, target, tone);
    }
  }
  drawObserver(pen, report.observer);
}

/** @type {(pen: Pen, snapshot: Snapshot, report?: Report, chosen?: Finding) => void} */
export function drawInspection(pen, { walls, objects, entities }, report, chosen) {
  const findings = report?.findings ?? [];
  const blamed = chosen ? [chosen] : findings;
  const blockers = new Set(blamed.map(({ sighting }) => sighting.blocked_by));
  const asked = new Set([report?.observer.id, ...findings.map(({ target }) => target.id)]);
  if (report) {
    drawView(pen, report);
  }
  drawWalls(pen, walls, blockers);
  labelDoors(pen, walls, blockers);
  drawObjects(pen, objects);
  const unasked = entities.filter(({ id }) => !asked.has(id));
  const bystanders = unasked.filter(({ projectile }) => !projectile);
  const projectiles = unasked.filter(({ projectile }) => projectile);
  drawBystanders(pen, bystanders, "blue");
  drawBystanders(pen, projectiles, "pink");
  if (report) {
    drawFindings(pen, report, chosen);
  }
}
