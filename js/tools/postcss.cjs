"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  /** @type {import("postcss").Parser} */
  const parse = installed.load().parse;
  return {
    isRejection: (error) => error.name === "CssSyntaxError",
    // Without `map: false`, postcss decodes the source maps that a case names.
    parse: (css) => void parse(css, { from: undefined, map: false }),
    format: (css) => parse(css, { from: undefined, map: false }).toString(),
  };
};
