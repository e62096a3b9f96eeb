// A user's own adapter module, whose every answer has to be checked.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { inspect } = require("node:util");
const { readPolicy } = require("./policy.cjs");

/** @typedef {import("./tool.cjs").Answer} Answer */

const VERDICTS = ["accepted", "accepted_with_errors", "rejected", "crashed", "unsupported"];

/** @type {(name: string, value: unknown, wanted: string) => Answer} */
const nonsense = (name, value, wanted) => ({
  status: "crashed",
  message: `${name}() returned ${inspect(value, { depth: 0, breakLength: Infinity }).slice(0, 100)}; it must ${wanted}`,
});

/** @type {(name: string, value: any) => Answer} */
function verdictOf(name, value) {
  if (!VERDICTS.includes(value.status))
    return nonsense(name, value, `give one of ${VERDICTS.join(", ")}`);
  return { status: value.status, message: String(value.message ?? "") };
}

/** @type {(name: string, value: any) => Answer} */
function checkParse(name, value) {
  if (value?.status !== undefined) return verdictOf(name, value);
  const isTree = value == null || value === true || ["object", "string"].includes(typeof value);
  return isTree && !(value instanceof Error)
    ? undefined
    : nonsense(name, value, "return a tree or throw");
}

/** @type {(name: string, value: any) => Answer} */
function checkOutput(name, value) {
  if (value?.status !== undefined && value.status !== "accepted") return verdictOf(name, value);
  const output = value?.code ?? value?.css ?? value;
  if (output instanceof Uint8Array) return Buffer.from(output).toString();
  return typeof output === "string" ? output : nonsense(name, value, "return a string");
}

/**
 * The package that a file belongs to.
 * @param {string} file
 * @returns {{ name?: string, version?: string }}
 */
function manifestAbove(file) {
  const folder = path.dirname(file);
  if (folder === file) return {};
  const manifest = path.join(folder, "package.json");
  return fs.existsSync(manifest) ? require(manifest) : manifestAbove(folder);
}

/** @param {string} file */
async function loadUserModule(file) {
  if (!fs.existsSync(file)) throw new Error(`${file} does not exist`);
  // Other people's tools may well read their errors' stacks.
  Error.stackTraceLimit = 10;
  const loaded = await import(pathToFileURL(file).href);
  const adapter = [loaded.default, loaded].find(
    (each) => typeof each?.parse === "function" || typeof each?.sanitize === "function",
  );
  if (!adapter) throw new Error(`${file} exports no function named parse or sanitize`);

  /** @type {(name: string, check: typeof checkParse) => import("./tool.cjs").Operation} */
  const checked =
    (name, check) =>
    (css, options = {}) => {
      const value = name === "parse" ? adapter.parse(css) : adapter[name](css, options);
      // A promise that we did not make may be any thenable.
      return typeof value?.then === "function"
        ? Promise.resolve(value).then((settled) => check(name, settled))
        : check(name, value);
    };
  const sanitize = checked("sanitize", checkOutput);
  const manifest = manifestAbove(file);
  return {
    release: {
      name: String(manifest.name ?? path.basename(file)),
      version: String(adapter.version ?? manifest.version ?? ""),
    },
    parse: adapter.parse && checked("parse", checkParse),
    format: adapter.format && checked("format", checkOutput),
    transform: adapter.transform && checked("transform", checkOutput),
    // Each call gets a policy of its own, which it is free to change.
    sanitize:
      adapter.sanitize &&
      ((/** @type {string} */ html, /** @type {string | undefined} */ policy) =>
        sanitize(html, readPolicy(policy))),
    /** @param {Error} error */
    isRejection: (error) =>
      error instanceof SyntaxError ||
      /(Syntax|Parser?)Error$/.test(`${error.name}`) ||
      /(Syntax|Parser?)Error$/.test(`${error.constructor?.name}`),
  };
}

module.exports = { loadUserModule };
