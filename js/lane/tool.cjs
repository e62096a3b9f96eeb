// Puts a module of js/tools/ into the form that adapters/js/node_host.cc calls.
"use strict";

const { locatePackage } = require("./package.cjs");

/**
 * A tool accepts by returning, with its output if it has one, and objects by throwing.
 * @typedef {string | Uint8Array | void} Output
 * @typedef {(css: string) => Output | Promise<Output>} Operation
 * @typedef {object} Tool
 * @property {Operation} parse
 * @property {Operation} [format]
 * @property {string} syntaxError The name of the errors that are rejections; others are crashes.
 *
 * @typedef {Output | { status: string, message: string }} Answer
 * @typedef {(css: string) => Answer | Promise<Answer>} GuardedOperation
 * @typedef {{ packageName: string, version: string, parse: GuardedOperation, format: GuardedOperation }} LoadedTool
 */

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {Operation | undefined} operation
 * @param {string} syntaxError
 * @returns {GuardedOperation} Never throws or rejects.
 */
function guard(operation, syntaxError) {
  if (!operation) return () => ({ status: "unsupported", message: "" });
  /** @param {unknown} error */
  const failure = (error) => ({
    status: error instanceof Error && error.name === syntaxError ? "rejected" : "crashed",
    message: messageOf(error),
  });
  return (css) => {
    try {
      const output = operation(css);
      return output instanceof Promise ? output.catch(failure) : output;
    } catch (error) {
      return failure(error);
    }
  };
}

/**
 * @param {string} kind The name of an npm package, and of its module in js/tools/.
 * @param {string} location See locatePackage.
 * @returns {LoadedTool | string} The tool, or why it cannot be had.
 */
function loadTool(kind, location) {
  try {
    const installed = locatePackage(kind, location);
    /** @type {Tool} */
    const tool = require(`../tools/${kind}.cjs`)(installed);
    return {
      packageName: installed.name,
      version: installed.version,
      parse: guard(tool.parse, tool.syntaxError),
      format: guard(tool.format, tool.syntaxError),
    };
  } catch (error) {
    return messageOf(error);
  }
}

module.exports = { loadTool };
