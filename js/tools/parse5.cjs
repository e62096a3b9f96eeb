// Under no test: it reads what sanitizers write.
"use strict";

const { pathToFileURL } = require("node:url");

/** @typedef {import("parse5", { with: { "resolution-mode": "import" } }).DefaultTreeAdapterMap} Nodes */

/** @type {Record<string, string>} */
const LETTERS = { "http://www.w3.org/2000/svg": "s", "http://www.w3.org/1998/Math/MathML": "m" };

/**
 * In the form of engine/sanitize/tree.h.
 * @param {Nodes["documentFragment"]} fragment
 */
function treeOf(fragment) {
  let tree = "";
  /** @type {(Nodes["childNode"] | null)[]} Null ends an element. */
  const pending = fragment.childNodes.toReversed();
  for (let node; (node = pending.pop()) !== undefined;) {
    if (node === null) {
      tree += "/\0";
    } else if ("tagName" in node) {
      tree += `${LETTERS[node.namespaceURI] ?? "h"}${node.tagName}\0`;
      for (const { prefix, name, value } of node.attrs)
        tree += `a${prefix ? `${prefix}:` : ""}${name}\0v${value}\0`;
      pending.push(null);
      const { childNodes } = "content" in node ? node.content : node;
      for (let at = childNodes.length; at-- > 0;) pending.push(childNodes[at]);
    } else if ("value" in node) {
      tree += `t${node.value}\0`;
    } else if ("data" in node) {
      tree += `c${node.data}\0`;
    }
  }
  return tree;
}

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = async (installed) => {
  // It is an ES module, which the oldest Node that we support cannot `require`.
  const parse5 = await import(pathToFileURL(installed.require.resolve("parse5")).href);
  const context = parse5.defaultTreeAdapter.createElement("div", parse5.html.NS.HTML, []);
  return {
    isRejection: () => false,
    outline: (html) => treeOf(parse5.parseFragment(context, html, { scriptingEnabled: true })),
  };
};
