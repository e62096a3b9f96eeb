// The package's API. types/index.d.cts has its types, and docs/api.md its manual.
"use strict";

const { availableParallelism } = require("node:os");
const { setImmediate } = require("node:timers/promises");
const { Run } = require("./api/run.cjs");
const { Task, withOptions } = require("./api/task.cjs");
const { native } = require("./native.cjs");

/** @typedef {import("./api/task.cjs").Options} Options */

/**
 * @param {string} command
 * @param {Options} options
 * @param {string[]} [sources]
 */
async function rowsOf(command, options, sources) {
  /** @type {any[]} */
  const rows = [];
  await new Task(command, options, (row) => rows.push(row), sources).done;
  return rows;
}

let freeTurns = availableParallelism();
/** @type {Set<() => void>} */
const waiting = new Set();

/**
 * Each call at work has lanes of its own, so a thousand calls at once take turns.
 * @type {typeof rowsOf}
 */
async function rowsInTurn(command, options, sources) {
  if (freeTurns > 0) freeTurns--;
  else await new Promise((resolve) => waiting.add(() => resolve(undefined)));
  try {
    return await rowsOf(command, options, sources);
  } finally {
    const [next] = waiting;
    if (waiting.delete(next)) next();
    else freeTurns++;
  }
}

/**
 * For commands that take one text, a list of texts, or options that name files.
 * @type {(command: string) => (input: string | string[] | Options, options?: Options) => Promise<any>}
 */
const onTexts =
  (command) =>
  async (input, options = {}) => {
    if (typeof input === "string") return (await rowsInTurn(command, options, [input]))[0];
    return Array.isArray(input) ? rowsInTurn(command, options, input) : rowsInTurn(command, input);
  };

/**
 * @param {string} source
 * @param {Options & { predicate: (css: string) => unknown }} options
 */
async function reduceWith(source, { predicate, signal, ...options }) {
  if (typeof predicate !== "function") throw new TypeError("predicate must be a function");
  const reducer = withOptions(options, (json) => native.startReducer(source, json));
  if (!(await predicate(reducer.best()))) throw new Error("the predicate is false of the input");
  let turned = performance.now();
  for (let candidate; (candidate = reducer.next()) !== undefined;) {
    signal?.throwIfAborted();
    if (await predicate(candidate)) reducer.accept();
    // Awaiting a synchronous predicate alone would never let the event loop turn.
    if (performance.now() - turned > 5) turned = await setImmediate(performance.now());
  }
  return { source: reducer.best(), attempts: reducer.attempts() };
}

/**
 * @param {string | Options} input
 * @param {Options | ((css: string) => unknown)} [how]
 */
async function reduce(input, how = {}) {
  if (typeof input !== "string") return (await rowsInTurn("reduce", input))[0];
  const options = typeof how === "function" ? { predicate: how } : how;
  if (options.predicate !== undefined) return reduceWith(input, /** @type {any} */ (options));
  return (await rowsInTurn("reduce", options, [input]))[0];
}

/**
 * @param {string | Options} before
 * @param {string} [after]
 * @param {Options} [options]
 */
async function compare(before, after, options = {}) {
  if (typeof before !== "string") return rowsInTurn("compare", before);
  if (typeof after !== "string") throw new TypeError("compare takes two texts, or options");
  return (await rowsInTurn("compare", options, [before, after]))[0];
}

/** @type {(command: string) => (options?: Options) => Promise<any[]>} */
const allRows =
  (command) =>
  (options = {}) =>
    rowsOf(command, options);
/** @type {(command: string) => (options?: Options) => Promise<any>} */
const lastRow =
  (command) =>
  async (options = {}) =>
    (await rowsOf(command, options)).at(-1);
/** @type {(command: string) => (options?: Options) => unknown} */
const campaign =
  (command) =>
  (options = {}) =>
    new Run(command, options);

exports.replay = onTexts("replay");
exports.check = onTexts("check");
exports.compare = compare;
exports.reduce = reduce;
exports.generate = allRows("generate");
exports.benchAdapters = allRows("bench-adapters");
exports.promote = allRows("promote");
exports.hunt = campaign("hunt");
exports.report = allRows("report");
exports.fuzzSanitizer = campaign("fuzz-sanitizer");
exports.fuzz = campaign("fuzz");
exports.verifyLightningRoundtrip = campaign("verify-lightning-roundtrip");
exports.verifyPrettierRoundtrip = campaign("verify-prettier-roundtrip");
exports.merge = lastRow("merge");
exports.fetchSpecs = lastRow("fetch-specs");
exports.verifySpecCorpus = lastRow("verify-spec-corpus");
exports.verifyGeneratorCoverage = lastRow("verify-generator-coverage");
exports.verifyFindingsKnown = lastRow("verify-findings-known");
exports.verifyCases = lastRow("verify-cases");
exports.verifyReportReady = lastRow("verify-report-ready");
exports.close = native.closeLanes;
