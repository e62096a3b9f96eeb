"use strict";

/** @type {(installed: import("../lane/package.cjs").Installed) => import("../lane/tool.cjs").Tool} */
module.exports = (installed) => {
  /** @type {import("postcss").Parser} */
  const parse = installed.load().parse;
  return {
    syntaxError: "CssSyntaxError",
    // Without `map: false`, postcss decodes the source maps that a case names.
    parse: (css) => void parse(css, { from: undefined, map: false }),
  };
};
