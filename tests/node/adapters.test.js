import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertRefused, cli, folder, read, readJson, root, rows, statuses } from "./support/cli.js";

/** `word: status: message` for each word, from an adapter that acts on the word in the source. */
async function outcomes(files, adapter, words) {
  const cases = words.map((word, index) => [`css/${100 + index}.css`, `${word}{}`]);
  const cwd = folder({ ...files, ...Object.fromEntries(cases) });
  const args = [
    "replay",
    "--dir=css",
    `--adapter=mine=${adapter}`,
    "--adapters=mine,postcss",
    "--timeout-ms=700",
  ];
  return (await rows(args, { cwd })).map(({ results: [postcss, mine] }, index) => {
    assert.equal(postcss.status, "accepted");
    return [words[index], mine.status, mine.message].filter(Boolean).join(": ");
  });
}

async function assertOutcomes(files, adapter, expected) {
  assert.deepEqual(
    await outcomes(
      files,
      adapter,
      expected.map((line) => line.split(":")[0]),
    ),
    expected,
  );
}

test("a module gets the right status, whatever it does", () =>
  assertOutcomes(
    {
      "my parser.mjs": `class ParseError extends Error {}
        const acts = {
          tree: () => ({ type: "sheet" }),
          later: () => new Promise((resolve) => setTimeout(resolve, 5)),
          syntax: async () => { throw new SyntaxError("no"); },
          own: () => { throw new ParseError("no"); },
          bug: () => null.x,
          odd: () => { throw Object.create(null); },
          soft: () => ({ status: "accepted_with_errors", message: "hm" }),
          number: () => 42,
          banana: () => ({ status: "banana" }),
          prints: () => { console.log("x".repeat(1e6)); console.error("y".repeat(1e6)); },
          exits: () => process.exit(0),
          spins: () => { for (;;); },
          waits: () => new Promise(() => {}),
        };
        export const parse = (css) => acts[css.slice(0, -2)]?.();`,
    },
    "./my parser.mjs",
    [
      "tree: accepted",
      "later: accepted",
      "syntax: rejected: no",
      "own: rejected: no",
      "bug: crashed: Cannot read properties of null (reading 'x')",
      "odd: crashed: [Object: null prototype] {}",
      "soft: accepted_with_errors: hm",
      "number: crashed: parse() returned 42; it must return a tree or throw",
      "banana: crashed: parse() returned { status: 'banana' }; it must give one of accepted, accepted_with_errors, rejected, crashed, unsupported",
      "prints: accepted",
      "exits: crashed: exit code 0",
      "spins: timed_out: Timed out after 700ms",
      "waits: timed_out: Timed out after 700ms",
      "tree: accepted",
    ],
  ));

test("a rejection that nobody handles is a crash of the call that left it", async () => {
  const files = {
    "a.cjs": `exports.parse = (css) => { if (css === "bad{}") Promise.reject(new Error("adrift")); };`,
  };
  const [bad, fine] = await outcomes(files, "./a.cjs", ["bad", "fine"]);
  assert.match(bad, /^bad: crashed: .*Error: adrift/s);
  assert.equal(fine, "fine: accepted");
});

test("a module can be preloaded for, and can start Node, as under `node`", async () => {
  const cwd = folder({
    "a.css": "",
    "preload.mjs": "globalThis.isPreloaded = true;",
    "a.cjs": `const { execFileSync } = require("node:child_process");
      exports.version = execFileSync(process.execPath, ["-p", "process.version"]).toString().trim();
      exports.parse = () => { require("node:assert").ok(isPreloaded && exports.version === process.version); };`,
  });
  const [row] = await rows(["replay", "--file=a.css", "--adapter=a=./a.cjs", "--adapters=a"], {
    cwd,
    env: { NODE_OPTIONS: "--import=./preload.mjs" },
  });
  assert.deepEqual(statuses(row.results), { a: "accepted" });
});

test("a module that leaks gets fresh processes, and no blame", async () => {
  const cwd = folder({
    "leak.cjs": "const kept = []; exports.parse = () => { kept.push(Buffer.alloc(16 << 20, 1)); };",
  });
  const [summary] = await rows(
    [
      "fuzz",
      "--no-spec-corpus",
      "--no-files",
      "--iterations=150",
      "--jobs=1",
      "--adapter=leak=leak.cjs",
      "--adapters=leak",
    ],
    { cwd },
  );
  assert.equal(summary.counts.iterations, 150);
  assert.ok(summary.performance.recoveries > 0);
});

test("a program gets the right status, whatever it does", () =>
  assertOutcomes(
    {
      "tool.sh": `while read -r line; do case $line in
          *bad*) echo '{"status":"rejected","message":"no"}';;
          *junk*) echo hello; echo '{"status":"rejected"}';;
          *twice*) printf '{"status":"accepted"}\\n{"status":"rejected"}\\n';;
          *dies*) echo boom >&2; exit 1;;
          *slow*) /bin/sleep 60;;
          *) echo noise >&2; echo '{"status":"accepted"}';;
        esac; done`,
    },
    "cmd:/bin/sh tool.sh",
    [
      "bad: rejected: no",
      "junk: crashed: malformed reply: hello",
      "twice: accepted",
      "fine: accepted",
      "dies: crashed: boom",
      "slow: timed_out: Timed out after 700ms",
      "bad: rejected: no",
    ],
  ));

for (const [adapter, source, message] of [
  ["x=./a.mjs", "throw new Error('broken')", /x: unsupported: broken/],
  ["x=./a.mjs", "export const other = 1", /a\.mjs exports no function named parse/],
  ["x=./a.mjs", "process.exit(3)", /the adapter x could not start: exit code 3/],
  ["x=./a.mjs", "export function parse() { throw new SyntaxError('never') }", /x: rejected: never/],
  ["x=./gone.mjs", "", /gone\.mjs does not exist/],
  ["x=cmd:no-such-program", "", /x: crashed: .*no-such-program.*not found/],
  ["x=postcss@./gone", "", /there is no postcss at .*gone/],
  ["csso", "", /csso is not installed: run `npm install csso`/],
  ["./a.mjs", "", /--adapter takes NAME=/],
]) {
  test(`a broken adapter is named: ${message.source}`, () =>
    assertRefused(["replay", "--file=a.css", "--adapter", adapter], message, {
      cwd: folder({ "a.mjs": source, "a.css": "" }),
    }));
}

test("the ready-made adapters answer, with their versions", async () => {
  const dir = folder({ "1.css": "a { color: #ff0000 }", "2.css": "a { b }}" });
  const tools = "--adapters=css-tree,esbuild,biome,cssnano,csso";
  const [good, bad] = await rows(["replay", "--dir", dir, tools], { cwd: root });
  assert.equal(good.interesting, false);
  assert.deepEqual(
    good.results.slice(3).map(({ detail }) => detail.transformedSource),
    ["a{color:red}", "a{color:red}"],
  );
  assert.deepEqual(statuses(bad.results), {
    "css-tree": "accepted_with_errors",
    esbuild: "accepted_with_errors",
    biome: "rejected",
    cssnano: "rejected",
    csso: "accepted",
  });
  const { environment } = (
    await rows(["fuzz", "--no-spec-corpus", "--no-files", tools], { cwd: root })
  ).at(-1);
  const pinned = readJson(root, "package.json").devDependencies;
  for (const { packageName, version } of environment.parsers)
    assert.equal(version, pinned[packageName]);
});

test("a crash of Biome has a message, and spoils no later case", async () => {
  const dir = folder({ "1.css": `a{b:${"(".repeat(50_000)}`, "2.css": "a{}" });
  const found = await rows(["replay", "--dir", dir, "--adapters=biome", "--jobs=1"], { cwd: root });
  const [deep, plain] = found.map(({ results }) => results[0]);
  assert.deepEqual([deep.status, plain.status], ["crashed", "accepted"]);
  assert.match(deep.message, /stack size|out of bounds/);
});

test("esbuild is not blamed when its own process is killed", async () => {
  const cwd = folder({
    "1.css": "kill{}",
    "2.css": "a{}",
    // Runs in the lane, whose one child is esbuild's.
    "killer.cjs": `const fs = require("node:fs");
      exports.parse = (css) => {
        if (css !== "kill{}" || fs.existsSync("done")) return;
        const child = parseInt(fs.readFileSync("/proc/thread-self/children", "utf8"));
        fs.writeFileSync("done", fs.readFileSync("/proc/" + child + "/comm"));
        process.kill(child, "SIGKILL");
      };`,
  });
  const adapters = [`--adapter=esbuild@${root}`, "--adapter=killer=./killer.cjs"];
  const found = await rows(
    ["replay", "--dir=.", ...adapters, "--adapters=esbuild,killer", "--jobs=1"],
    { cwd },
  );
  assert.equal(read(cwd, "done"), "esbuild\n");
  for (const { results } of found) assert.equal(statuses(results).esbuild, "accepted");
});

test("cssnano ignores the user's browserslist", async () => {
  const file = path.join(folder({ "a.css": "a{color:rgba(255,0,0,.4)}" }), "a.css");
  const [{ results }] = await rows(["replay", "--file", file, "--adapters=cssnano"], {
    cwd: root,
    env: { BROWSERSLIST: "chrome 120" },
  });
  assert.equal(results[0].detail.transformedSource, "a{color:rgba(255,0,0,.4)}");
});

/** An install of "postcss" that refuses any source with `word` in it. */
const postcssAt = (place, version, word) => ({
  [`${place}/package.json`]: JSON.stringify({ name: "postcss", version }),
  [`${place}/index.js`]: `exports.parse = (css) => { if (css.includes("${word}")) throw Object.assign(new Error("no"), { name: "CssSyntaxError" }); };`,
});

test("--baseline reports regressions alone, and findings record both versions", async () => {
  const cwd = folder({
    ...postcssAt("node_modules/postcss", "9.0.0", "@layer"),
    ...postcssAt("node_modules/postcss-last", "8.0.0", "@media"),
    "conf/my.json": `\uFEFF${JSON.stringify({ adapter: { old: "postcss@../node_modules/postcss-last" }, localTools: true, baseline: "old" })}`,
  });
  const found = await rows(
    ["fuzz", "--no-spec-corpus", "--iterations=500", "--minimize", "--config=conf/my.json"],
    { cwd },
  );
  assert.deepEqual(
    new Set(found.slice(0, -1).map(({ source }) => source.slice(0, 6))),
    new Set(["@layer"]),
  );
  const { environment, run } = readJson(cwd, found[0].jsonPath);
  assert.deepEqual(
    environment.parsers.map(({ parser, version }) => `${parser} ${version}`),
    ["postcss 9.0.0", "old 8.0.0"],
  );
  assert.equal(run.baseline, "old");

  fs.writeFileSync(path.join(cwd, "css-fuzzer.config.json"), '{"adaptor": {}}');
  await assertRefused(["bench-adapters"], /css-fuzzer\.config\.json: unknown option adaptor/, {
    cwd,
  });
  await assertRefused(["fuzz", "--no-spec-corpus", "--baseline=postcss"], /no other install/);
});

test("a round trip can test a module's own output", async () => {
  const cwd = folder({
    "mine.mjs": "export const parse = () => {}; export const transform = (css) => css + '}';",
  });
  const args = [
    "--no-spec-corpus",
    "--count=3",
    "--adapter=mine=./mine.mjs",
    "--adapters=mine,postcss",
    "--tool=mine",
  ];
  assert.equal((await cli(["verify-lightning-roundtrip", ...args], { cwd })).status, 1);
  await assertRefused(["verify-prettier-roundtrip", ...args], /mine has no format/, { cwd });
});
