/** The keyboard and the mouse. Keys go by their place, so WASD works on any layout. */
import type { Point } from "sightline-client";

import { WEAPONS, type WeaponName } from "../rules.mjs";

export class Controls {
  weapon: WeaponName = "rifle";
  /** Whether to outline all that the server has sent, seen or not. */
  xray = false;
  /** In the page's pixels. */
  pointer: Point = [innerWidth / 2, innerHeight / 2];

  private readonly held = new Set<string>();
  private clicked = false;

  constructor() {
    addEventListener("keydown", ({ code, repeat }) => {
      const weapons = Object.keys(WEAPONS) as WeaponName[];
      this.held.add(code);
      this.weapon = weapons.find((_, index) => code === `Digit${index + 1}`) ?? this.weapon;
      this.xray = code === "KeyX" && !repeat ? !this.xray : this.xray;
    });
    addEventListener("keyup", ({ code }) => this.held.delete(code));
    addEventListener("pointermove", ({ x, y }) => (this.pointer = [x, y]));
    addEventListener("pointerdown", ({ x, y }) => {
      this.pointer = [x, y];
      this.held.add("Pointer");
      this.clicked = true;
    });
    addEventListener("pointerup", () => this.held.delete("Pointer"));
    addEventListener("blur", () => this.held.clear());
    addEventListener("contextmenu", (event) => event.preventDefault());
  }

  get move(): Point {
    const any = (...codes: string[]) => Number(codes.some((code) => this.held.has(code)));
    return [
      any("KeyD", "ArrowRight") - any("KeyA", "ArrowLeft"),
      any("KeyS", "ArrowDown") - any("KeyW", "ArrowUp"),
    ];
  }

  /** A click that is over between two ticks still counts. */
  takeTrigger(): boolean {
    const isPulled = this.clicked || this.held.has("Pointer") || this.held.has("Space");
    this.clicked = false;
    return isPulled;
  }
}
