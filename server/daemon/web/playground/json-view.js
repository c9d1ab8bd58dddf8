/** JSON laid out for reading at a glance: rounded, coloured, and with long lists cut. */
import { element } from "./dom.js";

const MOST_ITEMS = 12;

/** @typedef {[kind: string, text: string]} Token */

/** @type {(value: unknown) => Token} */
function scalar(value) {
  if (typeof value === "number") {
    return [
      "number",
      String(Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2))),
    ];
  }
  return [typeof value === "string" ? "string" : "keyword", JSON.stringify(value)];
}

/** @type {(value: object, indent: string, columns: number) => Token[][]} */
function membersOf(value, indent, columns) {
  if (!Array.isArray(value)) {
    return Object.entries(value).map(([key, member]) => [
      ["key", JSON.stringify(key)],
      ["", ": "],
      ...layOut(member, indent, columns, key.length + 4),
    ]);
  }
  const items = value.slice(0, MOST_ITEMS).map((item) => layOut(item, indent, columns, 0));
  const more = value.length - items.length;
  return more > 0 ? [...items, [["omitted", `… ${more} more`]]] : items;
}

/** @type {(tokens: Token[]) => number} */
const widthOf = (tokens) =>
  tokens.reduce((sum, [, text]) => sum + (text.includes("\n") ? Infinity : text.length), 0);

/**
 * As many members to a line as fit.
 * @type {(members: Token[][], indent: string, columns: number) => Token[]}
 */
function fill(members, indent, columns) {
  let used = indent.length;
  return members.flatMap((member, index) => {
    const wraps = used + widthOf(member) + 3 > columns;
    used = (wraps ? indent.length : used) + widthOf(member) + 2;
    const gap = wraps ? `,\n${indent}` : ", ";
    return index === 0 ? member : [["", gap], ...member];
  });
}

/**
 * On one line if that fits. The outermost value never is, so that it does not jump about.
 * @type {(value: unknown, indent: string, columns: number, taken: number) => Token[]}
 */
function layOut(value, indent, columns, taken) {
  if (value === null || typeof value !== "object") {
    return [scalar(value)];
  }
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const members = membersOf(value, `${indent}  `, columns);
  const isLong = indent.length + taken + widthOf(fill(members, "", Infinity)) + 3 > columns;
  if (members.length === 0 || (indent !== "" && !isLong)) {
    return [["", open], ...fill(members, "", Infinity), ["", close]];
  }
  if (taken === 0 && indent.length > 2) {
    return [["", open], ...fill(members, `${indent} `, columns), ["", close]];
  }
  const inner = `${indent}  `;
  const lines = fill(members, inner, Array.isArray(value) && indent !== "" ? columns : 0);
  return [["", `${open}\n${inner}`], ...lines, ["", `\n${indent}${close}`]];
}

/** @type {(tokens: Token[]) => (Node | string)[]} */
const render = (tokens) =>
  tokens.map(([kind, text]) => (kind ? element("span", { className: kind }, text) : text));

/** @type {(value: unknown, columns: number) => (Node | string)[]} */
export const viewJson = (value, columns) => render(layOut(value, "", columns, 0));

/** @type {(value: unknown) => Token} */
function folded(value) {
  if (value === null || typeof value !== "object") {
    return scalar(value);
  }
  return ["omitted", Array.isArray(value) ? "[…]" : "{…}"];
}

/**
 * A batch's replies with their lists and objects folded, so that all are in view at once.
 * @type {(replies: object[], columns: number) => (Node | string)[]}
 */
export function viewFolded(replies, columns) {
  /** @type {Token[][]} */
  const items = replies.map((reply) => {
    /** @type {Token[][]} */
    const members = Object.entries(reply).map(([key, member]) => [
      ["key", JSON.stringify(key)],
      ["", ": "],
      folded(member),
    ]);
    return [["", "{"], ...fill(members, "   ", columns), ["", "}"]];
  });
  return render([["", "[\n  "], ...fill(items, "  ", 0), ["", "\n]"]]);
}
