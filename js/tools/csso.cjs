"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  const { minify } = installed.load();
  /** @param {string} css */
  const transform = (css) => minify(css).css;
  return { isRejection: (error) => error.name === "SyntaxError", parse: transform, transform };
};
