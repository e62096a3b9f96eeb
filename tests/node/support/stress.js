// Runs under hardship, and what must hold after any of them.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { program, read, root } from "./cli.js";

export const native = [program];
export const addon = [process.execPath, path.join(root, "js/cli.cjs")];

/** Like `start`, for a whole command line. `status` is the signal's name if one ended it. */
export function launch([file, ...args], { cwd, env = {} }) {
  const child = spawn(file, args.map(String), { cwd, env: { PATH: process.env.PATH, ...env } });
  const done = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[code, signal], stdout, stderr]) => ({ status: code ?? signal, stdout, stderr }),
  );
  return { child, done };
}

/** Test options that skip unless this start of a command line works here. */
export const needs = (wrapper, what) => ({
  skip:
    wrapper.length > 0 &&
    spawnSync(wrapper[0], [...wrapper.slice(1), "true"]).status !== 0 &&
    `${what} is not possible here`,
});

/** Makes root heed the modes of files. Unlike another user, it can still reach the checkout. */
export const heedingModes =
  process.getuid() === 0
    ? ["setpriv", "--inh-caps=-dac_override", "--bounding-set=-dac_override"]
    : [];

/** Each file below the folder, by name, with its text. */
export const snapshot = (dir) =>
  Object.fromEntries(
    fs
      .readdirSync(dir, { recursive: true })
      .filter((name) => fs.statSync(path.join(dir, name)).isFile())
      .map((name) => [name, read(dir, name)]),
  );

/** No file is a draft or cut short, and each finding has both of its files. */
export function assertWhole(dir) {
  const files = snapshot(dir);
  for (const [name, content] of Object.entries(files)) {
    assert.doesNotMatch(name, /draft|\.tmp$/);
    if (name.endsWith(".json")) assert.doesNotThrow(() => JSON.parse(content), name);
    if (name === "report.html") assert.match(content, /<\/(html|script)>\s*$/);
    if (!/^(css|html)-/.test(name)) continue;
    const { finding } = JSON.parse(files[name.replace(/\w+$/, "json")]);
    const source = files[name.replace(/\w+$/, name.split("-")[0])];
    assert.equal(source, finding.minimizedSource ?? finding.testCase.source, name);
  }
}

export function assertFailed({ status, stderr }, message) {
  assert.match(stderr, message);
  assert.equal(status, 2, stderr);
}
