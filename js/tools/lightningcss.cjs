"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  /** @type {typeof import("lightningcss").transform} */
  const transform = installed.load().transform;
  /** @param {string} css */
  const run = (css) =>
    transform({ filename: "input.css", code: Buffer.from(css), minify: false }).code;
  return { isRejection: (error) => error.name === "SyntaxError", parse: run, transform: run };
};
