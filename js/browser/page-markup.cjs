// These run in the page, as text, so each refers to nothing outside itself.
/// <reference lib="dom" />
"use strict";

/**
 * Writes the children of an element in the form of engine/sanitize/tree.h. Also serves jsdom.
 * @param {typeof globalThis} window
 * @returns {(root: Element) => string}
 */
function treeWriter({ Node, Element, HTMLTemplateElement }) {
  /** @type {Record<string, string>} */
  const LETTERS = { "http://www.w3.org/2000/svg": "s", "http://www.w3.org/1998/Math/MathML": "m" };
  /**
   * A form's controls can hide its properties by their names, so we go by the prototypes.
   * @type {(type: Function, name: string) => (node: Node) => any}
   */
  const getter = (type, name) => {
    const { get } = /** @type {any} */ (Object.getOwnPropertyDescriptor(type.prototype, name));
    return (node) => get.call(node);
  };
  const [typeOf, firstOf, nextOf] = ["nodeType", "firstChild", "nextSibling"].map((name) =>
    getter(Node, name),
  );
  const [nameOf, namespaceOf] = ["localName", "namespaceURI"].map((name) => getter(Element, name));
  const { getAttributeNames, getAttribute } = Element.prototype;

  return (root) => {
    let tree = "";
    const resumeAt = [];
    for (let node = firstOf(root); node || resumeAt.length > 0;) {
      if (!node) {
        tree += "/\0";
        node = resumeAt.pop();
      } else if (typeOf(node) === Node.ELEMENT_NODE) {
        tree += `${LETTERS[namespaceOf(node)] ?? "h"}${nameOf(node)}\0`;
        for (const name of getAttributeNames.call(node))
          tree += `a${name}\0v${getAttribute.call(node, name)}\0`;
        resumeAt.push(nextOf(node));
        node = firstOf(node instanceof HTMLTemplateElement ? node.content : node);
      } else {
        tree += `${node.nodeType === Node.TEXT_NODE ? "t" : "c"}${node.data}\0`;
        node = nextOf(node);
      }
    }
    return tree;
  };
}

/**
 * Parses HTML as the content of a `div`, with scripting on.
 * @param {ReturnType<typeof treeWriter>} treeOf
 */
function fragmentParser(treeOf) {
  const inert = document.implementation.createHTMLDocument();
  return (/** @type {string} */ html) => {
    // A document without a window runs and loads nothing, but parses with scripting off, which
    // matters to one element. For that we take the page's own, whose policy blocks all handlers
    // and requests. The `div` is never attached.
    const holder = (/<noscript/i.test(html) ? document : inert).createElement("div");
    holder.innerHTML = html;
    return treeOf(holder);
  };
}

module.exports = { fragmentParser, treeWriter };
