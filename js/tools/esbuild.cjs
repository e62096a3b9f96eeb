"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  /** @type {typeof import("esbuild")} */
  const esbuild = installed.load();
  return {
    isRejection: (error) => "errors" in error && !error.message.includes("panic"),
    // Once its child process has died, it starts no other.
    isFatal: (error) => error.message.startsWith("The service "),
    async parse(css) {
      const { code, warnings } = await esbuild.transform(css, { loader: "css" });
      // esbuild recovers from bad syntax with a warning. Its other warnings are lints.
      const error = warnings.find(({ id }) => id === "css-syntax-error");
      return error ? { status: "accepted_with_errors", message: error.text } : code;
    },
    transform: async (css) => (await esbuild.transform(css, { loader: "css", minify: true })).code,
  };
};
