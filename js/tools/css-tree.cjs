"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  const { parse, generate } = installed.load();
  return {
    isRejection: (error) => error.name === "SyntaxError",
    parse(css) {
      /** @type {string | undefined} */
      let message;
      parse(css, { onParseError: (/** @type {Error} */ error) => (message ??= error.message) });
      return message === undefined ? undefined : { status: "accepted_with_errors", message };
    },
    format: (css) => generate(parse(css)),
  };
};
