"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  // Naming the preset keeps cssnano from searching the disk for a configuration.
  const processor = installed.require("postcss")([installed.load()({ preset: "default" })]);
  /** @param {string} css */
  const transform = async (css) =>
    (await processor.process(css, { from: undefined, map: false })).css;
  return { isRejection: (error) => error.name === "CssSyntaxError", parse: transform, transform };
};
