// What our commands are held against. A baseline is `{name, ms()}`.
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { folder } from "../node/support/cli.js";
import { node, throughCli, timeScript } from "./measure.js";

const stored = (inputs) => path.join(folder({ "in.json": JSON.stringify(inputs) }), "in.json");

/** The inputs of bare-loop.js for parsing these texts with each JS parser. */
export const forParsers = (texts) => ({ postcss: texts, prettier: texts, lightningcss: texts });

/** A new Node process that gives each tool its texts. */
export function plainNode(name, inputs) {
  const file = stored(inputs);
  return { name, ms: () => timeScript("bare-loop.js", file) };
}

export const parsers = (texts) => plainNode("The JS parsers", forParsers(texts));

/**
 * A warm loop over a sample's inputs, times `scale`. `otherMs` is for what plain Node cannot call.
 * With several lanes, as many loops run at once and share the work.
 */
export function floor(inputs, { scale, otherMs = 0, lanes = 1 }) {
  const args = [path.join(import.meta.dirname, "bare-loop.js"), stored(inputs), "warm"];
  const loop = async () => Number((await promisify(execFile)(node, args)).stdout) + otherMs;
  return {
    name: "Floor",
    async ms() {
      const times = await Promise.all(Array.from({ length: lanes }, loop));
      return scale / times.reduce((rate, ms) => rate + 1 / ms, 0);
    },
  };
}

export const browser = (...files) => ({
  name: "Chromium loads both",
  ms: () => timeScript("bare-browser.js", ...files),
});

export const reading = (name, places) => ({
  name,
  ms: () => timeScript("bare-reader.js", ...places),
});

/** Another of our own commands. */
export const ours = (name, command, options) => ({
  name,
  ms: async () => (await throughCli({ command, options })).ms,
});
