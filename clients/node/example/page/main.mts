/** The page's loop: an input each tick, and a picture each frame. */
import type { Point } from "sightline-client";
import { Engine } from "sightline-client/engine";

import type { Body, Input, Snapshot, Welcome } from "../protocol.mjs";
import { GUARD_SIGHT, SIGHT_RANGE, TICK, WEAPONS, bearing } from "../rules.mjs";
import { Controls } from "./controls.mjs";
import { showKills, showNotice, showStatus } from "./hud.mjs";
import { Playback, between } from "./playback.mjs";
import { Prediction } from "./prediction.mjs";
import { Screen } from "./screen.mjs";

const MAX_FRAME_SECONDS = 4 * TICK;
const SILENCE_MS = 1000;

const engine = await Engine.load();
const socket = new WebSocket(location.origin.replace("http", "ws"));
socket.onclose = ({ reason }) =>
  showNotice(reason || "The game server has gone. Reload to join again.");
const { you, team, map } = await new Promise<Welcome>((resolve) => {
  socket.onmessage = ({ data }) => resolve(JSON.parse(data));
});

export const prediction = new Prediction(engine, map, you);
const controls = new Controls();
const screen = new Screen(document.querySelector("canvas") as HTMLCanvasElement, map);
const playback = new Playback(({ effects, kills }) => {
  // The player's own tracers were drawn as they were fired.
  screen.addEffects(effects.filter((effect) => effect.kind !== "tracer" || effect.by !== you));
  showKills(kills);
});

let latest: Snapshot | undefined;
let heardAt = 0;
let lastFrameAt = performance.now();
/** The seconds since the last input, and where the player was before it. */
let sinceInput = 0;
let stepStart: Point | undefined;
let inputCount = 0;
let reload = 0;

socket.onmessage = ({ data }) => {
  latest = JSON.parse(data) as Snapshot;
  heardAt = performance.now();
  prediction.reconcile(latest);
  playback.add(latest);
  screen.setDoors(latest.doors);
};

const aimFrom = (position: Point): number => bearing(position, screen.toLevel(controls.pointer));

function sendInput(position: Point, others: Body[]): void {
  const { weapon, move } = controls;
  const input: Input = { number: ++inputCount, move, aim: aimFrom(position), at: playback.time };
  if (--reload <= 0 && controls.takeTrigger()) {
    input.fire = weapon;
    reload = WEAPONS[weapon].reload;
  }
  socket.send(JSON.stringify(input));
  prediction.apply(input);
  if (input.fire && !WEAPONS[weapon].launch) {
    const from = prediction.position ?? position;
    const enemies = others.filter((body) => body.team !== team);
    const end = prediction.trace(from, input.aim, enemies);
    screen.addEffects([{ kind: "tracer", team, from, position: end, by: you }]);
  }
}

function viewOf({ team, position, aim }: Body): Point[] {
  const senses = team === "guards" ? { ...GUARD_SIGHT, facing: aim } : { range: SIGHT_RANGE };
  return prediction.world.view({ observer: { position, ...senses } }).polygon;
}

function frame(now: number): void {
  const seconds = Math.max(0, Math.min((now - lastFrameAt) / 1000, MAX_FRAME_SECONDS));
  lastFrameAt = now;
  const { bodies, shots } = playback.advance(seconds);
  const others: Body[] = bodies.filter(({ id }) => id !== you);

  for (sinceInput += seconds; sinceInput >= TICK; sinceInput -= TICK) {
    stepStart = prediction.position;
    if (stepStart && !prediction.mustWait) {
      sendInput(stepStart, others);
    }
  }

  let self = latest?.bodies.find(({ id }) => id === you);
  if (self && prediction.position) {
    const position = between(
      stepStart ?? prediction.position,
      prediction.position,
      sinceInput / TICK,
    );
    self = { ...self, position, aim: aimFrom(position) };
  }
  const everyone = self ? [...others, self] : others;
  screen.draw({ you, team, bodies: everyone, shots, viewOf, xray: controls.xray }, seconds);

  if (socket.readyState === WebSocket.OPEN) {
    showNotice(
      now - heardAt > SILENCE_MS
        ? "Waiting for the server…"
        : self
          ? ""
          : "You are down. Back in a moment…",
    );
    showStatus(latest, prediction, controls.weapon);
    requestAnimationFrame(frame);
  }
}

requestAnimationFrame(frame);
