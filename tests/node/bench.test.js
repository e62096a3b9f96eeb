import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { folder, root } from "./support/cli.js";

const row = { command: "fuzz", input: "9 cases", cliMs: 1000, addonMs: 1000, baselineMs: 800 };
const results = (changes, rest) => ({
  version: 1,
  machine: { cores: 2 },
  tools: { postcss: "8.0.0" },
  rows: [{ ...row, ...changes }],
  ...rest,
});

function compareWith(later) {
  const cwd = folder({ "a.json": JSON.stringify(results()), "b.json": JSON.stringify(later) });
  const args = [path.join(root, "tests/bench/run.js"), "--compare", "a.json", "b.json"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  return { status, text: stdout + stderr };
}

for (const [name, later, status, message] of [
  ["the same run", results(), 0, /^\nRows compared: 1 of 1. Slowdowns: 0.\n$/],
  ["a run of the CLI alone", results({ addonMs: undefined }), 0, /Slowdowns: 0/],
  ["noise", results({ cliMs: 1150 }), 0, /Slowdowns: 0/],
  [
    "a busier machine",
    results({ cliMs: 2000, addonMs: 2000, baselineMs: 1600 }),
    0,
    /Slowdowns: 0/,
  ],
  ["a slower CLI", results({ cliMs: 1500 }), 1, /fuzz \(9 cases\) through the CLI: 1.50 times/],
  ["a slower addon", results({ addonMs: 2000 }), 1, /through the addon: 2.00 times/],
  ["another machine", results({}, { machine: { cores: 8 } }), 0, /cores was 2, and is 8/],
  [
    "other tools",
    results({}, { tools: { xss: "1" } }),
    0,
    /8.0.0, and is absent\n.*xss was absent/,
  ],
  ["other rows", results({ input: "90 cases" }), 2, /Rows compared: 0 of 1/],
  ["another kind of file", [], 2, /b.json holds no results/],
]) {
  test(`results of the benchmarks are compared with ${name}`, () => {
    const compared = compareWith(later);
    assert.match(compared.text, message);
    assert.equal(compared.status, status);
  });
}
