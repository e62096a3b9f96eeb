"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  /** @type {typeof import("lightningcss").transform} */
  const transform = installed.load().transform;
  /** @type {import("../lane/tool.cjs").Operation} */
  const run = (css, options) =>
    transform({ filename: "input.css", code: Buffer.from(css), minify: false, ...options }).code;
  return { isRejection: (error) => error.name === "SyntaxError", parse: run, transform: run };
};
