// Puts a tool into the form that adapters/js/node_host.cc calls.
"use strict";

const { locateOptional, locatePackage } = require("./package.cjs");

const OPTIONAL = ["dompurify", "sanitize-html", "xss"];

/**
 * A tool accepts by returning, with its output if it has one. It objects by throwing, or with a
 * verdict. A sanitizer may give a pair: its output, and the tree that it judged.
 * @typedef {string | Uint8Array | void | [string, string] | { status: string, message: string, isFatal?: boolean }} Answer
 * @typedef {(css: string, options?: object) => Answer | Promise<Answer>} Operation
 * @typedef {(css: string, optionsJson?: string) => Answer | Promise<Answer>} GuardedOperation
 * @typedef {object} Tool
 * @property {Operation} [parse]
 * @property {Operation} [format]
 * @property {Operation} [transform]
 * @property {Operation} [outline]
 * @property {GuardedOperation} [sanitize] Gets the policy as JSON, so that it can cache by it.
 * @property {(error: Error) => boolean} isRejection Other errors are crashes.
 * @property {(error: Error) => boolean} [isFatal] Whether the tool would fail every later call too.
 * @property {{ name: string, version: string }} [release] If not that of the package.
 *
 * @typedef {(installed: import("./package.cjs").Installed, folder: string) => Tool | Promise<Tool>} MakeTool
 * @typedef {{ packageName: string, version: string, operations: (GuardedOperation | undefined)[] }} LoadedTool
 */

/**
 * Anything can be thrown, even a value that cannot be made a string.
 * @param {unknown} error
 */
function messageOf(error) {
  if (typeof error === "string") return error;
  const { message } = Object(error);
  return typeof message === "string" ? message : require("node:util").inspect(error);
}

/**
 * @param {((source: string, options?: any) => Answer | Promise<Answer>) | undefined} operation
 * @param {Tool} tool
 * @param {(json: string) => unknown} readOptions
 * @returns {GuardedOperation | undefined} One that never throws or rejects.
 */
function guard(operation, { isRejection, isFatal }, readOptions = JSON.parse) {
  if (!operation) return undefined;
  /** @param {unknown} error */
  const failure = (error) => ({
    status: isRejection(Object(error)) ? "rejected" : "crashed",
    message: messageOf(error),
    ...(isFatal?.(Object(error)) && { isFatal: true }),
  });
  return (css, options) => {
    try {
      const answer = operation(css, options === undefined ? undefined : readOptions(options));
      return answer instanceof Promise ? answer.catch(failure) : answer;
    } catch (error) {
      return failure(error);
    }
  };
}

/**
 * @param {string} kind "module", or the name of an npm package with a file in js/tools/.
 * @param {string} location The module or the package's install; empty to search from `folder`.
 * @param {string} folder
 * @returns {Promise<Tool & { release: { name: string, version: string } }>}
 */
async function makeTool(kind, location, folder) {
  if (kind === "module") return require("./user-module.cjs").loadUserModule(location);
  const installed = (OPTIONAL.includes(kind) ? locateOptional : locatePackage)(
    kind,
    location,
    folder,
  );
  /** @type {MakeTool} */
  const make = require(`../tools/${kind.replace(/^@(.*)\/.*/, "$1")}.cjs`);
  return { release: installed, ...(await make(installed, folder)) };
}

/**
 * @param {Parameters<typeof makeTool>} spec
 * @returns {Promise<LoadedTool | string>} The tool, or why it cannot be had.
 */
async function loadTool(...spec) {
  try {
    const tool = await makeTool(...spec);
    const { release, parse, format, transform, outline, sanitize } = tool;
    return {
      packageName: release.name,
      version: release.version,
      // In the order of the engine's Operation.
      operations: [
        ...[parse, format, transform, outline].map((operation) => guard(operation, tool)),
        guard(sanitize, tool, String),
      ],
    };
  } catch (error) {
    return messageOf(error);
  }
}

module.exports = { loadTool };
