import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { close, hunt } from "css-fuzzer";
import { needsChromium, withChromium } from "./support/chromium.js";
import {
  assertRefused,
  cli,
  folder,
  parseLines,
  read,
  readJson,
  rows,
  start,
  until,
} from "./support/cli.js";

const planted = (...patterns) => `export function parse(css) {
  for (const each of [${patterns}]) if (each.test(css)) throw new SyntaxError("Unexpected input");
}`;
const mine = ["--adapter=mine=./mine.mjs", "--adapters=mine", "--no-browser", "--jobs=1"];
const LAYER = /@layer\b/i;
const HAS = /:has\(/i;

async function run(cwd, ...args) {
  const { status, stdout, stderr } = await cli(["hunt", "--json", ...mine, ...args], { cwd });
  assert.ok(status <= 1, stderr);
  return { status, ...parseLines(stdout).at(-1) };
}

/** Runs a hunt until its causes satisfy `isEnough`, and stops it with the signal. */
async function runUntil(cwd, args, isEnough, signal = "SIGINT", env = {}) {
  const { child, done } = start(["hunt", "--json", "--out=out", ...args], { cwd, env });
  const file = path.join(cwd, "out/causes.json");
  try {
    await until(() => child.exitCode !== null || (fs.existsSync(file) && isEnough(readJson(file))));
  } finally {
    child.kill(signal);
  }
  return done;
}

const having =
  (...patterns) =>
  (causes) =>
    patterns.every((each) => causes.some(({ source }) => each.test(source)));

test("it finds real bugs of each kind, and each finding replays", needsChromium, async () => {
  const cwd = folder();
  const isEnough = (causes) =>
    ["status", "tree", "valid-output", "browser"].every((name) =>
      causes.some(({ check }) => check === name),
    );
  const { status, stdout } = await runUntil(
    cwd,
    ["--timeout-ms=300"],
    isEnough,
    "SIGINT",
    withChromium,
  );
  const summary = parseLines(stdout).at(-1);
  assert.deepEqual([status, summary.interrupted], [130, true]);
  assert.ok(read(cwd, "out/report.html").includes(summary.causes[0].id));
  const replayed = await rows(["replay", "--dir=out", "--timeout-ms=300"], {
    cwd,
    env: withChromium,
  });
  assert.equal(replayed.length, summary.causes.length);
  for (const { tool, findings } of summary.causes) {
    const { objections, results } = replayed.find(({ file }) => file === `${findings[0]}.css`);
    assert.ok(
      objections
        ? objections.length > 0
        : results.find(({ parser }) => parser === tool).status !== "accepted",
      findings[0],
    );
  }
});

test("a tool without bugs gives exit code 0, and a report", async () => {
  const cwd = folder({ "mine.mjs": planted() });
  const { status, causes, counts, reportPath } = await run(cwd, "--time=1s");
  assert.deepEqual([status, causes], [0, []]);
  assert.ok(counts.iterations > 0 && fs.existsSync(path.join(cwd, reportPath)));
});

test("after kill -9, a resumed hunt has every cause that was announced", async () => {
  const cwd = folder({ "mine.mjs": planted(LAYER, HAS) });
  const { stdout } = await runUntil(cwd, mine, having(LAYER, HAS), "SIGKILL");
  const before = readJson(cwd, "out/causes.json").map(({ id }) => id);
  await assertRefused(["hunt", "--out=out", ...mine], /--resume/, { cwd });
  // The bugs are gone, so only the saved state can bring their causes back.
  fs.writeFileSync(path.join(cwd, "mine.mjs"), planted());
  const { status, causes } = await run(cwd, "--out=out", "--resume", "--time=0.5s");
  const after = causes.flatMap(({ id, aliases }) => [id, ...aliases]);
  for (const id of [...before, ...parseLines(stdout).map((row) => row.id)])
    assert.ok(after.includes(id), id);
  assert.equal(status, 1);

  fs.writeFileSync(path.join(cwd, "out/hunt-state.json"), '{"version":1}');
  await assertRefused(
    ["hunt", "--out=out", "--resume", ...mine],
    /cannot resume from .*hunt-state\.json/,
    { cwd },
  );
  assert.equal(readJson(cwd, "out/causes.json").length, causes.length);
});

test("in CI, only new causes of the named tools fail, and fixed ones are listed", async () => {
  const cwd = folder({ "mine.mjs": planted(LAYER, HAS) });
  const pass = (...args) => run(cwd, "--seed-pass", "--iterations=1000", ...args);
  const first = await pass("--out=first");
  assert.ok(first.status === 1 && having(LAYER, HAS)(first.causes));
  assert.equal((await pass("--known=first/causes.json")).status, 0);

  fs.writeFileSync(path.join(cwd, "mine.mjs"), planted(LAYER, /clamp\(/i));
  const later = await pass("--known=first/causes.json", "--junit=junit.xml");
  assert.equal(later.status, 1);
  assert.ok(later.fixed.length > 0 && later.fixed.every(({ source }) => HAS.test(source)));
  for (const { source, status } of later.causes)
    assert.equal(status, LAYER.test(source) ? "known" : "new");
  assert.match(read(cwd, "junit.xml"), /<failure/);

  fs.writeFileSync(
    path.join(cwd, "ignore.json"),
    '\uFEFF[{"title": "*clamp(*", "reason": "Planned"}]',
  );
  const ignoring = await pass("--known=first/causes.json", "--ignore=ignore.json");
  assert.deepEqual(
    [ignoring.status, ignoring.causes.some((each) => each.ignoredBecause === "Planned")],
    [0, true],
  );
});

test("a seed pass is the same on any number of lanes, and others' bugs need not fail it", async () => {
  const cwd = folder({ "mine.mjs": planted() });
  const pass = async (jobs) => {
    const args = [
      "--adapter=mine=./mine.mjs",
      "--adapters=mine,oxc-css-parser",
      "--no-browser",
      "--fail-on=mine",
    ];
    const { causes } = (await rows(["hunt", "--seed-pass", `--jobs=${jobs}`, ...args], { cwd })).at(
      -1,
    );
    return causes.map(({ id, source, hits }) => [id, source, hits]);
  };
  const one = await pass(1);
  assert.ok(one.length > 0);
  assert.deepEqual(await pass(3), one);
});

test("a corpus and a dictionary reach bugs that the grammar cannot", async () => {
  const own = /\.zebra-crossing/;
  const word = /quokka/;
  const cwd = folder({
    "mine.mjs": planted(own, word),
    "styles/a.CSS": "\uFEFF@media print {\r\n .zebra-crossing { top: 0 } }",
    "css.dict": '# Words\r\nanimal="qu\\x6fkka"\r\n',
  });
  await runUntil(cwd, [...mine, "--corpus=styles", "--dict=css.dict"], having(own, word));
  assert.ok(having(own, word)(readJson(cwd, "out/causes.json")));
});

for (const [focus, wanted] of [
  ["@scope", /@scope/i],
  ["ruby-align", /ruby-align/i],
]) {
  test(`--focus ${focus} runs only cases that have it`, async () => {
    const cwd = folder({
      "mine.mjs": `import fs from "node:fs";
        export function parse(css) { fs.appendFileSync("seen", JSON.stringify(css) + "\\n") }`,
    });
    await run(cwd, `--focus=${focus}`, "--time=2s");
    const seen = parseLines(read(cwd, "seen"))
      .slice(1)
      .filter((css) => !css.includes("\\"));
    assert.ok(seen.length > 0);
    assert.deepEqual(
      seen.filter((css) => !wanted.test(css)),
      [],
    );
  });
}

test("bad options are refused, and name their cause", async () => {
  const cwd = folder({
    "mine.mjs": planted(),
    "bad.dict": '"a"\nb\n',
    "ignore.json": '[{"id": "x"}]',
    "causes.json": "[{}]",
    "empty/a.txt": "",
  });
  for (const [option, message] of [
    ["--time=soon", /--time must be/],
    ["--dict=bad.dict", /bad\.dict .*line 2/],
    ["--ignore=ignore.json", /entry 1 must have a reason/],
    ["--known=causes.json", /causes\.json is not a list of causes/],
    ["--corpus=empty", /no rule in any \.css file/],
    ["--fail-on=yours", /--fail-on names yours/],
    ["--focus=nonsense", /--focus takes .* nonsense/],
    ["--without=luck", /--without takes/],
    ["--resume", /no hunt to resume/],
  ]) {
    await assertRefused(["hunt", ...mine, option], message, { cwd });
  }
  assert.ok(!fs.existsSync(path.join(cwd, "findings")));
});

test("the API yields causes as they come", async (t) => {
  t.after(close);
  const cwd = folder({ "mine.mjs": planted(LAYER) });
  const options = {
    adapter: { mine: path.join(cwd, "mine.mjs") },
    adapters: ["mine"],
    noBrowser: true,
    out: path.join(cwd, "out"),
  };
  for await (const { source } of hunt(options)) {
    assert.match(source, LAYER);
    break;
  }
  assert.equal(readJson(cwd, "out/campaign-summary.json").interrupted, true);
});
