/** Draws each frame: the ground, the fog, everyone in sight, and the effects. */
import type { Id, MapObject, MapWalls, Point } from "sightline-client";

import type { Body, Effect, Shot, Snapshot } from "../protocol.mjs";
import { GUARD_SIGHT, HEALTH, RADIUS, SIGHT_RANGE, type Team, WEAPONS } from "../rules.mjs";
import { type Moving, between } from "./playback.mjs";
import {
  COLOURS,
  type Pen,
  disc,
  outline,
  paint,
  paintGround,
  paintWalls,
  pathOf,
} from "./scenery.mjs";

const SIZE = [1600, 896];
const EFFECT_SECONDS = 0.35;

export interface Frame {
  you: number;
  team: Team;
  bodies: Body[];
  shots: Moving<Shot>[];
  viewOf: (body: Body) => Point[];
  xray: boolean;
}

const penOf = (canvas = document.createElement("canvas")): Pen => canvas.getContext("2d") as Pen;

/** A colour that fades out towards a circle's edge. */
function glow(
  pen: Pen,
  [x, y]: Point,
  inner: number,
  outer: number,
  colour: string,
): CanvasGradient {
  const gradient = pen.createRadialGradient(x, y, inner, x, y, outer);
  gradient.addColorStop(0, colour);
  gradient.addColorStop(1, `${colour.slice(0, 7)}00`);
  return gradient;
}

export class Screen {
  private readonly pen: Pen;
  private readonly ground = penOf();
  private readonly walls = penOf();
  private readonly fog = penOf();
  private readonly objects: MapObject[];
  private readonly openDoors = new Map<Id | undefined, boolean>();
  private effects: (Effect & { age: number })[] = [];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    map: MapWalls,
  ) {
    this.pen = penOf(canvas);
    this.objects = map.objects ?? [];
    this.fit();
    addEventListener("resize", () => this.fit());
  }

  toLevel([x, y]: Point): Point {
    const { left, top, width } = this.canvas.getBoundingClientRect();
    return [((x - left) * SIZE[0]) / width, ((y - top) * SIZE[0]) / width];
  }

  setDoors(doors: Snapshot["doors"]): void {
    doors.forEach(({ id, open }) => this.openDoors.set(id, open));
  }

  addEffects(effects: Effect[]): void {
    this.effects.push(...effects.map((effect) => ({ ...effect, age: 0 })));
  }

  draw({ you, team, bodies, shots, viewOf, xray }: Frame, seconds: number): void {
    const { pen } = this;
    const friends = bodies.filter((body) => body.team === team);
    const enemies = bodies.filter((body) => body.team !== team);

    this.copy(this.ground);
    const lit = this.drawFog(friends, viewOf);
    if (xray) {
      enemies.forEach((body) =>
        paint(pen, disc(body.position, RADIUS), undefined, COLOURS[body.team]),
      );
    }
    // The server sends enemies a little early, so only what is in view is drawn.
    pen.save();
    pen.clip(lit);
    for (const guard of enemies.filter((body) => body.team === "guards")) {
      const colour = guard.alert ? "#ff7a3d66" : "#ffc85744";
      paint(pen, outline(viewOf(guard)), glow(pen, guard.position, 0, GUARD_SIGHT.range, colour));
    }
    shots.forEach((shot) => this.drawShot(shot));
    enemies.forEach((body) => this.drawBody(body, false));
    pen.restore();

    this.drawDoors();
    this.copy(this.walls);
    friends.forEach((body) => this.drawBody(body, body.id === you));
    this.effects.forEach((effect) => this.drawEffect(effect, effect.age / EFFECT_SECONDS));
    this.effects = this.effects.filter((effect) => (effect.age += seconds) < EFFECT_SECONDS);
  }

  private fit(): void {
    const scale = Math.max(this.canvas.clientWidth * Math.min(devicePixelRatio, 2), 16) / SIZE[0];
    for (const pen of [this.pen, this.ground, this.walls, this.fog]) {
      pen.canvas.width = SIZE[0] * scale;
      pen.canvas.height = SIZE[1] * scale;
      pen.scale(scale, scale);
      pen.lineCap = pen.lineJoin = "round";
    }
    paintGround(this.ground, this.objects, SIZE);
    paintWalls(this.walls, this.objects);
  }

  private copy(layer: Pen): void {
    this.pen.save();
    this.pen.resetTransform();
    this.pen.drawImage(layer.canvas, 0, 0);
    this.pen.restore();
  }

  /** Darkens all but what the team sees, and returns that region. */
  private drawFog(friends: Body[], viewOf: Frame["viewOf"]): Path2D {
    const { fog } = this;
    const lit = new Path2D();
    fog.globalCompositeOperation = "copy";
    fog.fillStyle = "#070a12a8";
    fog.fillRect(0, 0, SIZE[0], SIZE[1]);
    fog.globalCompositeOperation = "destination-out";
    for (const friend of friends) {
      const view = outline(viewOf(friend));
      paint(fog, view, glow(fog, friend.position, 0.7 * SIGHT_RANGE, 1.1 * SIGHT_RANGE, "#000000"));
      lit.addPath(view);
    }
    this.copy(fog);
    return lit;
  }

  private drawDoors(): void {
    for (const { wall, shape } of this.objects.filter(({ layer }) => layer === "Doors")) {
      const isOpen = this.openDoors.get(wall);
      paint(
        this.pen,
        pathOf(shape),
        isOpen ? undefined : "#7c5cd6",
        isOpen ? "#b9a2ff44" : "#b9a2ff",
      );
    }
  }

  private drawBody({ team, position, aim, health, alert }: Body, isYou: boolean): void {
    const { pen } = this;
    const colour = COLOURS[team];
    const gauge = new Path2D();
    gauge.arc(0, 0, RADIUS + 5, -Math.PI / 2, (2 * Math.PI * health) / HEALTH - Math.PI / 2);

    pen.save();
    pen.translate(...position);
    paint(pen, disc([0, 0], 3 * RADIUS), glow(pen, [0, 0], 0, 3 * RADIUS, `${colour}55`));
    paint(pen, gauge, undefined, isYou ? "#ffffff" : `${colour}aa`, 2.5);
    if (alert || isYou) {
      pen.font = "bold 16px system-ui, sans-serif";
      pen.textAlign = "center";
      pen.fillStyle = isYou ? "#ffffff" : colour;
      pen.fillText(isYou ? "YOU" : "!", 0, -RADIUS - 13);
    }
    pen.rotate((aim * Math.PI) / 180);
    paint(pen, disc([0, 0], RADIUS - 1), colour, "#0d1220");
    paint(pen, new Path2D("M3 -3h21v6h-21z"), "#eef3ff", "#0d1220", 1.5);
    paint(pen, disc([0, 0], 6), "#0d1220");
    pen.restore();
  }

  private drawShot({ team, weapon, position, was }: Moving<Shot>): void {
    const { pen } = this;
    const radius = WEAPONS[weapon].launch?.radius ?? 0;
    const tail = between(position, was, weapon === "rocket" ? 4 : 1);
    const colour = weapon === "rocket" ? "#ff9d42" : COLOURS[team];
    paint(pen, outline([tail, position]), undefined, `${colour}99`, 1.5 * radius + 1);
    paint(pen, disc(position, 14), glow(pen, position, 0, 14, `${colour}88`));
    paint(pen, disc(position, radius + 0.5), weapon === "grenade" ? COLOURS.medkit : "#ffffff");
  }

  private drawEffect(effect: Effect, progress: number): void {
    const { pen } = this;
    const { position, team } = effect;
    const radius =
      (effect.kind === "burst" ? effect.radius : 16) * (0.4 + 0.6 * Math.sqrt(progress));
    pen.save();
    pen.globalAlpha = 1 - progress;
    pen.globalCompositeOperation = "lighter";
    if (effect.kind === "tracer") {
      const line = outline([effect.from, position]);
      paint(pen, line, undefined, `${COLOURS[team]}88`, 6);
      paint(pen, line, undefined, "#ffffff", 1.5);
    }
    paint(
      pen,
      disc(position, radius),
      glow(pen, position, radius / 5, radius, "#ffb060"),
      "#ff9d4266",
    );
    pen.restore();
  }
}
