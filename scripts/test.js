// Sets up, builds and runs all tests. Downloads and the Node tests often wait, so each has other
// work beside it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { build } from "./lib/build.js";
import { root } from "./lib/shell.js";

/**
 * Resolves to whether the command succeeded.
 * @param {string[]} command
 * @param {number | "inherit"} [output]
 */
async function succeeds([program, ...args], output = "inherit") {
  const child = spawn(program, args, { cwd: root, stdio: ["ignore", output, output] });
  return (await once(child, "close"))[0] === 0;
}

const fetching = succeeds([process.execPath, "scripts/test-tools.js"]);
build(["all"]);
if (!(await fetching)) process.exit(2);

const files = fs
  .readdirSync(path.join(root, "tests/node"))
  .filter((name) => name.endsWith(".test.js"))
  .map((name) => `tests/node/${name}`);
const engineLog = path.join(root, "build/engine-tests.log");
const outcomes = await Promise.all([
  succeeds([process.execPath, "--test", "--test-reporter=spec", "--test-concurrency=2", ...files]),
  succeeds(["nice", process.execPath, "scripts/test-engine.js"], fs.openSync(engineLog, "w")),
]);
process.stdout.write(fs.readFileSync(engineLog));
if (outcomes.includes(false)) {
  console.error(`css-fuzzer: the ${outcomes[0] ? "engine's" : "Node"} tests failed`);
  process.exitCode = 1;
}
