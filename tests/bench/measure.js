import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { folder, root, rows } from "../node/support/cli.js";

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

let sample;

/** The first generated cases, less those that kill or hang a tool, as a folder and a JSON file. */
export function harmlessCases() {
  sample ??= (async () => {
    const generated = await rows(["generate", "--no-spec-corpus", "--count=20000"]);
    const dir = folder(
      Object.fromEntries(generated.map(({ id, source }) => [`${id}.css`, source])),
    );
    const isFatal = ({ parser, status }) =>
      status === "timed_out" || (status === "crashed" && parser === "lightningcss");
    for (const { file, results } of await rows(["replay", "--dir", dir, "--timeout-ms=200"])) {
      if (results.some(isFatal)) fs.rmSync(path.join(dir, file));
    }
    const sources = fs
      .readdirSync(dir)
      .map((name) => fs.readFileSync(path.join(dir, name), "utf8"));
    const json = path.join(folder({ "cases.json": JSON.stringify(sources) }), "cases.json");
    const [oxc] = await rows(["bench-adapters", "--dir", dir, "--adapters=oxc-css-parser"]);
    return { json, oxcMicros: oxc.avgMs * 1000 };
  })();
  return sample;
}

/** Microseconds a case for the four parsers alone. OXC's share comes from `bench-adapters`. */
export async function bareLoop(mode = "floor") {
  const { json, oxcMicros } = await harmlessCases();
  const script = path.join(import.meta.dirname, "bare-loop.js");
  const { stdout } = await promisify(execFile)(node, [script, json, mode]);
  return sum(Object.values(JSON.parse(stdout))) + oxcMicros;
}
