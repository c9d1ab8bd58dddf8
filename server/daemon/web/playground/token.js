/** The bearer token: asked for when the daemon refuses, and kept for as long as the tab lives. */
import { byId } from "./dom.js";

const KEY = "sightline-token";
const dialog = byId("token-dialog", HTMLDialogElement);
const input = byId("token", HTMLInputElement);

export const token = () => sessionStorage.getItem(KEY);

/** Resolves once the user has answered. @type {() => Promise<void>} */
export function askForToken() {
  if (!dialog.open) {
    byId("token-error").textContent = token() ? "The daemon refused that token." : "";
    input.value = "";
    dialog.showModal();
  }
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(), { once: true }),
  );
}

dialog.onsubmit = () => sessionStorage.setItem(KEY, input.value.trim());
