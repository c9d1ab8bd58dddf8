/** Elements and controls. Strings always become text nodes, so an id can never become markup. */
/** @import { Id, Verdict } from "./types.js" */

/** @type {<E extends HTMLElement = HTMLElement>(id: string, kind?: new () => E) => E} */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!found || (kind && !(found instanceof kind))) {
    throw new Error(`the page has no fitting #${id}`);
  }
  return /** @type {any} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @type {(target: HTMLElement, verdict: Verdict) => void} */
export function say(target, { tone, text }) {
  if (target.textContent !== text) {
    target.textContent = text;
  }
  target.dataset.tone = tone;
}

/**
 * Marks one button of a group as the chosen one.
 * @type {(group: Element, value: string) => void}
 */
export function press(group, value) {
  for (const button of group.querySelectorAll("button")) {
    button.ariaPressed = String(button.value === value);
  }
}

/** @type {(name: string, ...controls: HTMLElement[]) => HTMLElement} */
export const labelled = (name, ...controls) =>
  element("label", {}, element("span", {}, name), ...controls);

/**
 * @param {string} name
 * @param {{min: number, max: number, step: number, value: number, unit?: string}} range
 */
export function slider(name, { min, max, step, value, unit = "" }) {
  const input = element("input", { type: "range", name, min: `${min}`, max: `${max}` });
  Object.assign(input, { step: `${step}`, value: `${value}` });
  const output = element("output", {}, value + unit);
  input.oninput = () => (output.value = input.value + unit);
  return { element: labelled(name, input, output), read: () => input.valueAsNumber };
}

/** @type {(name: string, options: string[]) => {element: HTMLElement, read: () => string}} */
export function choice(name, options) {
  const select = element("select", { name }, ...options.map((option) => new Option(option)));
  return { element: labelled(name, select), read: () => select.value };
}

/** @type {(name: string) => {element: HTMLElement, read: () => boolean}} */
export function toggle(name) {
  const input = element("input", { type: "checkbox", name });
  return { element: labelled(name, input), read: () => input.checked };
}

/** Strings get quotes, because the ids 1 and "1" differ. @type {(id: Id | undefined) => string} */
export const quote = (id) => (typeof id === "string" ? `“${id}”` : `${id}`);

/** A number alone would not read as a name. @type {(kind: string, id: Id | undefined) => string} */
export const named = (kind, id) => (typeof id === "string" ? quote(id) : `${kind} ${id}`);

/** @type {(things: unknown[], noun: string) => string} */
export const plural = ({ length }, noun) => `${length} ${noun}${length === 1 ? "" : "s"}`;

/** Short enough to read, but never 0 for what is not. @type {(number: number) => string} */
export const brief = (number) =>
  String(Number(Math.abs(number) < 1 ? number.toPrecision(2) : number.toFixed(1)));
