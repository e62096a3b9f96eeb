"use strict";

const LETTERS = { atrule: "a", rule: "r", decl: "d" };

/**
 * In the form of engine/meaning/outline.h. postcss's own `walk` would overflow on deep nesting.
 * @param {import("postcss").Root} root
 * @param {string} css
 */
function outlineOf(root, css) {
  let outline = "u";
  const pending = root.nodes.toReversed();
  for (let node; (node = pending.pop());) {
    if (node.type === "comment") continue;
    const start = node.source?.start?.offset;
    if (start === undefined) return "";
    // An at-rule that the end of its block or of the input closes may have no end.
    const end = node.source?.end?.offset ?? Math.min(start + String(node).length, css.length);
    outline += `${LETTERS[node.type]}${start},${end}`;
    if (node.type !== "decl")
      for (const child of node.nodes?.toReversed() ?? []) pending.push(child);
  }
  return outline;
}

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  /** @type {import("postcss").Parser<import("postcss").Root>} */
  const parse = installed.load().parse;
  return {
    isRejection: (error) => error.name === "CssSyntaxError",
    // Without `map: false`, postcss decodes the source maps that a case names.
    parse: (css) => void parse(css, { from: undefined, map: false }),
    format: (css) => parse(css, { from: undefined, map: false }).toString(),
    outline: (css) => outlineOf(parse(css, { from: undefined, map: false }), css),
  };
};
