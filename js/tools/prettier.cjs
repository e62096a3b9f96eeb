"use strict";

/**
 * What Prettier does to a text before its parser sees it.
 * @param {string} css
 */
function asPrettierReads(css) {
  const text = css.startsWith("\uFEFF") ? css.slice(1) : css;
  return text.includes("\r") ? text.replaceAll(/\r\n?/g, "\n") : text;
}

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  if (parseInt(installed.version) < 3)
    throw new Error(`Prettier ${installed.version} is older than 3`);
  // The parser itself answers as `prettier.__debug.parse` does, in a third of the time.
  const plugin = installed.load("/plugins/postcss");
  /** @type {typeof import("prettier/standalone") | undefined} */
  let core;
  return {
    isRejection: (error) => error.name === "SyntaxError",
    parse(css) {
      const tree = plugin.parsers.css.parse(asPrettierReads(css), { parser: "css" });
      return tree instanceof Promise ? tree.then(() => {}) : undefined;
    },
    // Likewise for `prettier.format`, which searches all of its languages on every call.
    format(css, options) {
      core ??= /** @type {NonNullable<typeof core>} */ (installed.load("/standalone"));
      // Each plugin costs every call a tenth more, and only front matter needs this one.
      const plugins = css.includes("---") ? [plugin, installed.load("/plugins/yaml")] : [plugin];
      return core.format(css, { ...options, parser: "css", plugins });
    },
  };
};
