// A short campaign with a new seed into a new folder, and a taste of what it found.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { build, program } from "./lib/build.js";

const SHOWN = 12;

/** @typedef {{ parser: string, status: string }} Result */

build(["all"]);
const now = new Date();
const out = `findings/run-${now.toISOString().replaceAll(/[:.]/g, "-")}`;
const options = ["--no-spec-corpus", "--minimize", "--iterations=4000", "--timeout-ms=500"];
const fuzz = spawn(program, ["fuzz", ...options, `--seed=${+now}`, `--out=${out}`, "--json"], {
  stdio: ["ignore", "pipe", "inherit"],
});
// Ctrl-C reaches the campaign too, which then sends its summary.
process.on("SIGINT", () => {});
const exit = once(fuzz, "close");

/** @type {Map<string, string[]>} The cases, by what the dissenting parsers said. */
const groups = new Map();
let findings = 0;
for await (const line of createInterface({ input: fuzz.stdout })) {
  const row = JSON.parse(line);
  if (row.type !== "finding") continue;
  /** @type {Result[]} */
  const results = row.finding.minimizedResults ?? row.finding.results;
  const verdict = results
    .filter(({ status }) => status !== "accepted")
    .map(({ parser, status }) => `${parser} ${status}`)
    .join(", ");
  groups.set(verdict, [...(groups.get(verdict) ?? []), row.source.trim()]);
  findings++;
}
const [status] = await exit;
if (findings > 0) {
  console.log(`\n${findings} minimized disagreements are in ${out}. Among them:\n`);
  for (const [verdict, sources] of [...groups].slice(0, SHOWN)) {
    // As JSON, so that no control character reaches the terminal.
    console.log(`  ${JSON.stringify(sources[0]).padEnd(36)} ${verdict}`);
  }
  console.log(`\nSee them all: npm run replay -- --dir ${out}`);
}
process.exit(status ?? 2);
