import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";

export const root = path.resolve(import.meta.dirname, "../../..");
export const program = path.join(root, "build/css-fuzzer");
export const sharedData = path.join(root, "../shared/data");
export const needsSharedData = { skip: !fs.existsSync(sharedData) && "../shared is absent" };

const scratchRoot = fs.mkdtempSync(path.join(os.tmpdir(), "css-fuzzer-test-"));
process.on("exit", () => fs.rmSync(scratchRoot, { recursive: true, force: true }));

/** A new folder with these files in it. Its name has a space and an accent, as users' do. */
export function folder(files = {}) {
  const created = fs.mkdtempSync(path.join(scratchRoot, "café case "));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(created, name)), { recursive: true });
    fs.writeFileSync(path.join(created, name), content);
  }
  return created;
}

/** A copy of the built package without its sources, plus `files`. */
export function installedCopy(files) {
  const copy = folder(files);
  for (const name of ["build/css-fuzzer", `build/css-fuzzer-${process.arch}.node`, "js"])
    fs.cpSync(path.join(root, name), path.join(copy, name), { recursive: true });
  for (const name of ["build/grammar.json", "data", "node_modules", "package.json"])
    fs.symlinkSync(path.join(root, name), path.join(copy, name));
  return copy;
}

export const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");
export const readJson = (...parts) => JSON.parse(read(...parts));

/** Runs the program from an unrelated folder, with no variables but `env`. */
export function start(args, { cwd = scratchRoot, env = {} } = {}) {
  const child = spawn(program, args.map(String), { cwd, env });
  const done = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
  );
  return { child, done };
}

export const cli = (args, options) => start(args, options).done;

export const parseLines = (lines) =>
  lines
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** The rows of a command that must succeed. */
export async function rows(args, options) {
  const { status, stdout, stderr } = await cli([...args, "--json"], options);
  assert.equal(status, 0, stderr + stdout);
  return parseLines(stdout);
}

export async function assertRefused(args, message, options) {
  const { status, stdout, stderr } = await cli(args, options);
  assert.match(stderr, message);
  assert.equal(status, 2);
  assert.equal(stdout, "");
}

export const statuses = (results) => Object.fromEntries(results.map((r) => [r.parser, r.status]));

/** Replays texts, and returns their rows in order. */
export function replayAll(sources, args = []) {
  const files = sources.map((source, index) => [`${String(index).padStart(6, "0")}.css`, source]);
  return rows(["replay", "--dir", folder(Object.fromEntries(files)), ...args]);
}

/** The processes below `pid`, parents first. */
export function descendants(pid) {
  let children = [];
  try {
    children = fs
      .readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) =>
        read(`/proc/${pid}/task/${thread}/children`).split(" ").filter(Boolean).map(Number),
      );
  } catch {
    // It has just ended; or one of its threads has, whose children have then moved to another.
    if (isRunning(pid)) return descendants(pid);
  }
  return children.flatMap((child) => [child, ...descendants(child)]);
}

export function isRunning(pid) {
  try {
    return !/\) [ZX] /.test(read(`/proc/${pid}/stat`));
  } catch {
    return false;
  }
}

export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 3000, `never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** The variables of a user whose every Node prints as it starts, as it does with dotenv. */
export const chattyNode = () => ({
  NODE_OPTIONS: `--require="${path.join(folder({ "hello.cjs": "console.log('hello')" }), "hello.cjs")}"`,
});
