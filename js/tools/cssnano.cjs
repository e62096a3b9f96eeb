"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  // Unless both are named, it takes the preset and the browsers from the disk or the environment.
  const preset = ["default", { overrideBrowserslist: "defaults" }];
  const processor = installed.require("postcss")([installed.load()({ preset })]);
  /** @param {string} css */
  const transform = async (css) =>
    (await processor.process(css, { from: undefined, map: false })).css;
  return { isRejection: (error) => error.name === "CssSyntaxError", parse: transform, transform };
};
