import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { folder, replayAll, root, rows } from "../node/support/cli.js";

// The Node that the program embeds, so that both sides of a ratio run on one V8.
const condaNode = path.join(root, ".toolchain/program/bin/node");
export const node = fs.existsSync(condaNode) ? condaNode : process.execPath;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function report(measure, figure = "", baseline = "", ratio = "") {
  console.log(`| ${measure} | ${figure} | ${baseline} | ${ratio} |`);
}

/** The wall time of one command, in milliseconds. */
export function time(program, args, cwd = root) {
  const start = performance.now();
  const { status } = spawnSync(program, args.map(String), { cwd, stdio: "ignore" });
  if (status !== 0 && status !== 1) throw new Error(`${program} ${args.join(" ")} failed`);
  return performance.now() - start;
}

/** The median times of several commands, taking turns so that noise falls on all alike. */
export function timeInTurns(rounds, ...commands) {
  const times = Array.from({ length: rounds }, () => commands.map((command) => command()));
  return commands.map((_, index) => median(times.map((round) => round[index])));
}

/** Replays texts, and returns `{source, results}` for those that neither kill nor hang a tool. */
export async function harmless(sources) {
  const isFatal = ({ parser, status }) =>
    status === "timed_out" || (status === "crashed" && parser === "lightningcss");
  return (await replayAll(sources, ["--timeout-ms=200"]))
    .map(({ results }, index) => ({ source: sources[index], results }))
    .filter(({ results }) => !results.some(isFatal));
}

/** The microseconds that a bare warm loop takes for these texts, which are listed by tool. */
export async function bareTools(inputs, mode = "floor") {
  const file = path.join(folder({ "inputs.json": JSON.stringify(inputs) }), "inputs.json");
  const script = path.join(import.meta.dirname, "bare-loop.js");
  const { stdout } = await promisify(execFile)(node, [script, file, mode]);
  return sum(Object.values(JSON.parse(stdout)));
}

let sample;

/** The first generated cases, with their results. */
export async function harmlessCases() {
  sample ??= await harmless(
    (await rows(["generate", "--no-spec-corpus", "--count=20000"])).map(({ source }) => source),
  );
  return sample;
}

/**
 * Microseconds a sample case for the tools alone: each parser on `parsed`, and further calls by
 * tool. OXC cannot be called from plain Node, so its share is the median of its own call times.
 */
export async function bareLoop({ mode = "floor", parsed, more = {} } = {}) {
  const cases = await harmlessCases();
  parsed ??= cases;
  const sources = parsed.map(({ source }) => source);
  const inputs = { postcss: sources, prettier: sources, lightningcss: sources };
  for (const [tool, texts] of Object.entries(more))
    inputs[tool] = [...(inputs[tool] ?? []), ...texts];
  const oxc = median(parsed.map(({ results }) => results[3].durationMs)) * 1000 * parsed.length;
  return ((await bareTools(inputs, mode)) + oxc) / cases.length;
}
