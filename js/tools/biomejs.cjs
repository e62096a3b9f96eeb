"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  const { Biome } = installed.load("/nodejs");
  /** @type {((css: string) => { content: string, diagnostics: { severity: string, description: string }[] }) | undefined} */
  let formatContent;
  const open = () => {
    const biome = new Biome();
    const { projectKey } = biome.openProject("/");
    return (/** @type {string} */ css) =>
      biome.formatContent(projectKey, css, { filePath: "input.css" });
  };
  /** @type {import("../lane/tool.cjs").Operation} */
  const format = (css) => {
    // A panic leaves the workspace unusable, so it is only kept after a call that returned.
    /** @type {NonNullable<typeof formatContent>} */
    const workspace = formatContent ?? open();
    formatContent = undefined;
    const { content, diagnostics } = workspace(css);
    formatContent = workspace;
    const error = diagnostics.find(({ severity }) => severity === "error" || severity === "fatal");
    return error ? { status: "rejected", message: error.description } : content;
  };
  return {
    // The API is a thin wrapper. The parser, and its version, are in the WebAssembly package.
    release: installed.require("@biomejs/wasm-nodejs/package.json"),
    isRejection: () => false,
    parse: format,
    format,
  };
};
