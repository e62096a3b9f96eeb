// The report's script is the modules of this folder, joined without their `import` lines. It builds
// the page from nodes and never from markup, so that text stays text.
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** @type {<E extends Element>(element: E, attributes: Attributes, children: Child[]) => E} */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @type {<T extends keyof HTMLElementTagNameMap>(tag: T, attributes?: Attributes, ...children: Child[]) => HTMLElementTagNameMap[T]} */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const figure = new Intl.NumberFormat("en").format;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} ms */
export function duration(ms) {
  if (ms < 59_500) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s`;
  const seconds = Math.round(ms / 1000);
  const [large, small, units] =
    seconds < 3600
      ? [Math.floor(seconds / 60), seconds % 60, ["min", "s"]]
      : [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, ["h", "min"]];
  return `${large} ${units[0]}${small ? ` ${small} ${units[1]}` : ""}`;
}

/** The most serious first. */
const KINDS = new Map([
  ["crash", "Crash"],
  ["hang", "Hang"],
  ["mutation", "Mutation"],
  ["policy", "Policy"],
  ["url", "URL"],
  ["wrong-output", "Wrong output"],
  ["rejects-valid", "Rejects valid"],
  ["not-idempotent", "Not idempotent"],
  ["disagreement", "Disagreement"],
  ["leniency", "Leniency"],
]);

/** @param {string} kind */
export const kindName = (kind) => KINDS.get(kind) ?? kind;

/** @param {string} kind */
export const kindLabel = (kind) =>
  html("span", { class: "kind", "data-kind": kind }, kindName(kind));

/** @param {import("./data.js").Cause[]} causes */
export function kindsIn(causes) {
  const found = new Set(causes.map(({ kind }) => kind));
  return [...new Set([...KINDS.keys(), ...found])].filter((kind) => found.has(kind));
}
