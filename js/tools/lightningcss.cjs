"use strict";

/** @type {(installed: import("../lane/package.cjs").Installed) => import("../lane/tool.cjs").Tool} */
module.exports = (installed) => {
  /** @type {typeof import("lightningcss").transform} */
  const transform = installed.load().transform;
  return {
    syntaxError: "SyntaxError",
    parse: (css) =>
      transform({ filename: "input.css", code: Buffer.from(css), minify: false }).code,
  };
};
