/** The text round the picture: the score, the weapons, recent kills and the state of the network. */
import type { Kill, Snapshot } from "../protocol.mjs";
import { TICK, type WeaponName } from "../rules.mjs";
import type { Prediction } from "./prediction.mjs";

const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

function write(id: string, text: string | number): void {
  if (element(id).textContent !== String(text)) {
    element(id).textContent = String(text);
  }
}

export function showNotice(text: string): void {
  write("notice", text);
}

export function showStatus(
  latest: Snapshot | undefined,
  prediction: Prediction,
  weapon: WeaponName,
): void {
  write("red", latest?.score.red ?? 0);
  write("blue", latest?.score.blue ?? 0);
  write("ahead", Math.round(prediction.unconfirmed.length * TICK * 1000));
  write("corrections", prediction.corrections);
  for (const item of element("weapons").children) {
    item.classList.toggle("chosen", item.id === weapon);
  }
}

export function showKills(kills: Kill[]): void {
  const label = ({ name, team }: Kill["killer"]) =>
    Object.assign(document.createElement("b"), { textContent: name, className: team });
  for (const { killer, victim, weapon } of kills) {
    const line = document.createElement("li");
    line.append(label(killer), ` ${weapon} `, label(victim));
    line.onanimationend = () => line.remove();
    element("kills").append(line);
  }
}
