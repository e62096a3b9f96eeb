// A short campaign with a new seed into a new folder, and its table of causes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { build, program } from "./lib/build.js";

build(["all"]);
const now = new Date();
const out = `findings/run-${now.toISOString().replaceAll(/[:.]/g, "-")}`;
const options = [
  "--no-spec-corpus",
  "--minimize",
  "--per-cause=1",
  "--iterations=5000",
  "--timeout-ms=500",
];
const fuzz = spawn(program, ["fuzz", ...options, `--seed=${+now}`, `--out=${out}`], {
  stdio: ["ignore", "pipe", "inherit"],
});
// Ctrl-C reaches the campaign too, which then prints its summary.
process.on("SIGINT", () => {});
const [output, [status]] = await Promise.all([text(fuzz.stdout), once(fuzz, "close")]);
// Each finding has its lines, and then comes the table of causes.
console.log(output.replaceAll(/^(\[interesting\]| {2}).*\n/gm, ""));
process.exit(status ?? 2);
