"use strict";

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  const { Biome } = installed.load("/nodejs");
  const biome = new Biome();
  const { projectKey } = biome.openProject("/");
  /**
   * @param {string} css
   * @returns {{ content: string, diagnostics: { severity: string, description: string }[] }}
   */
  function formatContent(css) {
    try {
      return biome.formatContent(projectKey, css, { filePath: "input.css" });
    } catch (wrapper) {
      // Its WasmError has no message, and keeps the real error under this name.
      throw Object(wrapper).stackTrace ?? wrapper;
    }
  }
  /** @type {import("../lane/tool.cjs").Operation} */
  const format = (css) => {
    const { content, diagnostics } = formatContent(css);
    const error = diagnostics.find(({ severity }) => severity === "error" || severity === "fatal");
    return error ? { status: "rejected", message: error.description } : content;
  };
  return {
    // The API is a thin wrapper. The parser, and its version, are in the WebAssembly package.
    release: installed.require("@biomejs/wasm-nodejs/package.json"),
    isRejection: () => false,
    // A trap unwinds nothing, and leaves the WebAssembly instance broken even for a new workspace.
    isFatal: () => true,
    parse: format,
    format,
  };
};
