"use strict";

/** @typedef {import("parse5", { with: { "resolution-mode": "import" } }).DefaultTreeAdapterTypes.Node} HtmlNode */

/**
 * The elements that the engine looks at, in document order: links, and the text of each `pre`,
 * `xmp` and `.example` that is not in an `.issue`.
 * @param {string} html
 */
async function readPage(html) {
  const { parse } = await import("parse5");
  // Each element's text is a range of the document's, so that nesting costs nothing.
  /** @typedef {{ start: number, end: number }} Span */
  let text = "";
  /** @type {{ href: string, own: Span, parent: Span }[]} */
  const links = [];
  /** @type {Span[]} */
  const blocks = [];

  /** @type {({ node: HtmlNode, parent: Span, inIssue: boolean } | Span)[]} */
  const stack = [{ node: parse(html), parent: { start: 0, end: 0 }, inIssue: false }];
  for (let step; (step = stack.pop());) {
    if (!("node" in step)) {
      step.end = text.length;
      continue;
    }
    const { node, parent } = step;
    if ("value" in node) text += node.value;
    if (!("childNodes" in node)) continue;
    /** @param {string} name */
    const attribute = (name) =>
      "attrs" in node ? node.attrs.find((each) => each.name === name)?.value : undefined;
    const classes = attribute("class")?.split(/\s+/) ?? [];
    const inIssue = step.inIssue || classes.includes("issue");
    const own = { start: text.length, end: 0 };
    const href = attribute("href");
    if (node.nodeName === "a" && href && !href.includes("#")) links.push({ href, own, parent });
    if (!inIssue && (["pre", "xmp"].includes(node.nodeName) || classes.includes("example"))) {
      blocks.push(own);
    }
    stack.push(own);
    for (const child of node.childNodes.toReversed())
      stack.push({ node: child, parent: own, inIssue });
  }

  // No title, date or usable example lies further into an element than this.
  /** @type {(span: Span, limit: number) => string} */
  const textOf = ({ start, end }, limit) =>
    Buffer.from(text.slice(start, end).trim().slice(0, limit)).toString();
  return {
    links: links.map(({ href, own, parent }) => ({
      href,
      text: textOf(own, 500),
      around: textOf(parent, 500),
    })),
    blocks: blocks.map((span) => textOf(span, 50_000)),
  };
}

module.exports = { readPage };
