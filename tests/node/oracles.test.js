import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { needsChromium, withChromium as env } from "./support/chromium.js";
import {
  chattyNode,
  assertRefused,
  cli,
  descendants,
  folder,
  isRunning,
  needsSharedData,
  parseLines,
  read,
  readJson,
  root,
  rows,
  sharedData,
  start,
  until,
} from "./support/cli.js";

const tool = (body) => `export function parse() {}\n${body}`;
const mine = ["--adapter=mine=./mine.mjs", "--adapters=mine"];
const campaign = (oracles, ...args) => [
  "fuzz",
  "--no-spec-corpus",
  `--oracles=${oracles}`,
  ...args,
];

/** The rows of `check` on some texts, in order. */
async function checkAll(sources, args = [], files = {}) {
  const names = sources.map((source, index) => [
    `in/${String(index).padStart(4, "0")}.css`,
    source,
  ]);
  const cwd = folder({ ...Object.fromEntries(names), ...files });
  const { status, stdout, stderr } = await cli(["check", "in", "--json", ...args], { cwd, env });
  const checked = parseLines(stdout);
  assert.equal(status, checked.some(({ problems }) => problems.length > 0) ? 1 : 0, stderr);
  return checked;
}

const PLANTED = [
  ["tree", "wrong-output", "browser", "format = (css) => css.replace('.Nav', '.nav')"],
  ["stability", "not-idempotent", "spec", "format = (css) => css.replace(/(top: *)/, '$1 ')"],
  ["valid-output", "wrong-output", "browser", "transform = (css) => css.replace('2px', '2')"],
  [
    "browser",
    "wrong-output",
    "browser",
    "transform = (css, o) => o.minify ? css.replace('2px', '3px') : css",
  ],
  [
    "status",
    "crash",
    "spec",
    "transform = (css) => { if (/top/.test(css)) throw new TypeError('x'); return css }",
  ],
];
for (const [check, kind, confirmedBy, code] of PLANTED) {
  test(`the ${check} check catches a planted bug, and says where`, needsChromium, async () => {
    const [{ problems }] = await checkAll(
      ["p { color: red }\n.Nav { position: relative; top: 2px }\n"],
      mine,
      { "mine.mjs": tool(`export const ${code}`) },
    );
    assert.deepEqual(
      problems.map((each) => [each.check, each.kind, each.tool, each.confirmedBy, each.line]),
      [[check, kind, "mine", confirmedBy, 2]],
    );
    assert.ok(problems[0].source.length < 30, problems[0].source);
    assert.deepEqual(problems[0].options, check === "browser" ? { minify: true } : {});
  });
}

test("a tool that only respells has no finding", needsChromium, async () => {
  const cwd = folder({
    "mine.mjs": tool(`export const format = (css) => css.trim() + "\\n\\n";
      export const transform = (css) => css + "/* built */.unused{}";`),
  });
  const summary = (
    await rows(campaign("roundtrip,meaning", ...mine, "--iterations=300"), { cwd, env })
  ).at(-1);
  assert.deepEqual(summary.causes, []);
  for (const check of ["tree", "valid-output", "reparse", "browser"])
    assert.ok(summary.judged[check] > 100, check);
});

test("a respelling that changes the status is a finding", async () => {
  const cwd = folder({
    "mine.mjs": `export const format = (css) => css;
      export function parse(css) { if (/\\de[+-]?0/i.test(css)) throw new SyntaxError("no") }`,
  });
  const found = await rows(campaign("roundtrip", ...mine, "--iterations=4000"), { cwd });
  const { finding, roundTrip } = found.find((row) => row.roundTrip?.oracle === "respelling");
  assert.deepEqual(
    [roundTrip.originalResults[0].status, finding.problems[0].kind],
    ["accepted", "rejects-valid"],
  );
});

test(
  "options are drawn, reduced with the case, and used again on replay",
  needsChromium,
  async () => {
    const cwd = folder({
      "mine.mjs": tool(`export const format = (css, { singleQuote }) =>
      singleQuote ? css.replaceAll(/!important/g, "") : css`),
    });
    const args = [...mine, "--iterations=1500", "--minimize", "--per-cause=1", "--out=out"];
    const [first] = await rows(campaign("meaning", ...args), { cwd, env });
    assert.ok(first.finding.original.testCase.options.format.singleQuote);
    const [objection] = first.finding.minimizedObjections;
    assert.deepEqual([objection.options, objection.kind], [{ singleQuote: true }, "wrong-output"]);
    assert.ok(first.source.includes("!important") && !objection.output.includes("!important"));

    const replay = ["replay", "--file", first.cssPath, ...mine];
    const [again] = await rows(replay, { cwd, env });
    assert.deepEqual(
      [again.interesting, again.objections],
      [true, first.finding.minimizedObjections],
    );
    const [promoted] = await rows(
      ["promote", "out", "--cases-dir=cases", "--priority=low", ...mine],
      { cwd },
    );
    assert.equal(promoted.outcome, "about-output");
    const known = await rows(
      campaign("meaning", ...mine, "--iterations=1500", "--known-dir=out", "--no-files"),
      { cwd, env },
    );
    assert.ok(known.at(-1).counts.knownSkipped > 0);

    fs.writeFileSync(path.join(cwd, "mine.mjs"), tool("export const format = (css) => css"));
    assert.equal((await rows(replay, { cwd, env }))[0].interesting, false);
  },
);

test("a finding that the browser contradicts is set aside", needsChromium, async () => {
  const files = { "mine.mjs": tool("export const format = (css) => css.replace('red', '#f00')") };
  const [row] = await checkAll(["a { color: red }"], mine, files);
  assert.deepEqual([row.problems, row.doubts.map(({ check }) => check)], [[], ["tree"]]);
  const [alone] = await checkAll(["a { color: red }"], [...mine, "--no-browser"], files);
  assert.deepEqual(
    alone.problems.map(({ confirmedBy }) => confirmedBy),
    ["spec"],
  );
});

test("--targets takes a browserslist query", needsChromium, async () => {
  const files = {
    "mine.mjs": tool(
      "export const transform = (css, o) => o.targets?.safari ? css.replace('red', 'tan') : css",
    ),
  };
  assert.deepEqual((await checkAll(["a{color:red}"], mine, files))[0].problems, []);
  const [{ problems }] = await checkAll(
    ["a{color:red}"],
    [...mine, "--targets=safari 15, firefox 100"],
    files,
  );
  assert.deepEqual(Object.keys(problems[0].options.targets).toSorted(), ["chrome", "safari"]);
  const [row] = await rows(
    ["check", folder({ "a.css": "" }), "--targets=safari 15", "--no-browser"],
    {
      env: chattyNode(),
    },
  );
  assert.deepEqual(row.problems, []);
  await assertRefused(
    ["check", folder({ "a.css": "" }), "--targets=netscape 4"],
    /--targets .*netscape/,
  );
});

test(
  "targets let lightningcss rewrite selectors, and its guesses are no finding",
  needsChromium,
  async () => {
    const sources = [
      ".a,.b:has(>#c){color:red}p.a{color:tan}",
      "a:dir(rtl){color:red}a{margin-inline-start:1px}",
    ];
    const checked = await checkAll(sources, ["--adapters=lightningcss", "--targets=chrome 95"]);
    assert.deepEqual(
      checked.map(({ problems }) => problems.map(({ check }) => check)),
      [["browser"], []],
    );
  },
);

test("an oracle that judged almost nothing stops the run", async () => {
  const cwd = folder({ "mine.mjs": tool("") });
  const { status, stderr } = await cli(campaign("roundtrip", ...mine, "--iterations=200"), { cwd });
  assert.match(stderr, /roundtrip judged almost nothing/);
  assert.equal(status, 2);
});

test("without Chromium one line says so, and one that was named must start", async () => {
  const cwd = folder({ "a.css": ".w-\\[1PX\\] { top: 0 }" });
  const { status, stderr } = await cli(["check", "a.css"], { cwd });
  assert.match(stderr, /^Chromium was not found.*apt install chromium.*\n$/);
  assert.equal(status, 1);
  await assertRefused(["check", "a.css", "--chromium=/bin/false"], /does not start/, { cwd });
  await assertRefused(["check", "a.css", "--chromium=absent"], /cannot run Chromium as absent/, {
    cwd,
  });
});

test("a campaign outlives its browser, and leaves no process", needsChromium, async () => {
  const cwd = folder();
  const args = campaign(
    "meaning",
    "--adapters=lightningcss",
    "--iterations=1500",
    "--out=out",
    "--per-cause=1",
  );
  const { child, done } = start(args, { cwd, env });
  await until(() => fs.existsSync(path.join(cwd, "out")));
  const processes = descendants(child.pid);
  const browser = processes.find((pid) => /remote-debugging/.test(read(`/proc/${pid}/cmdline`)));
  process.kill(browser, "SIGKILL");
  const { status, stderr } = await done;
  assert.equal(status, 0, stderr);
  assert.ok(readJson(cwd, "out/campaign-summary.json").judged.browser > 500);
  await until(() => !processes.some(isRunning));
});

test(
  "real bugs are reported against their tools, and harmless rewrites are not",
  { skip: needsChromium.skip || needsSharedData.skip },
  async () => {
    const kinds = /format-|transform-|innocent/;
    const entries = readJson(sharedData, "real-bugs.json").filter(
      (e) => kinds.test(e.kind) && !e.disputed,
    );
    const checked = await checkAll(
      entries.map(({ css }) => css),
      ["--targets=chrome 95"],
    );
    const isBlamed = (entry) =>
      checked[entries.indexOf(entry)].problems.some(
        (problem) =>
          problem.tool.startsWith(entry.tool) &&
          (entry.kind === "innocent" || problem.check !== "status"),
      );
    const ids = (list) => list.map(({ id }) => id);
    assert.deepEqual(
      ids(entries.filter((entry) => entry.kind === "innocent" && isBlamed(entry))),
      [],
    );
    const bugs = entries.filter(({ kind }) => kind !== "innocent");
    const missed = ids(bugs.filter((entry) => !isBlamed(entry)));
    assert.ok(missed.length <= bugs.length / 10, missed.join(" "));
  },
);

test("Bootstrap's formatting draws no objection", async () => {
  const file = path.join(root, "node_modules/bootstrap/dist/css/bootstrap.css");
  const [row] = await rows([
    "check",
    file,
    "--adapters=postcss,prettier-css,oxc-css-parser",
    "--no-browser",
  ]);
  assert.deepEqual(row.problems, []);
});

test("check says once what Chromium saw, and where a value came from", needsChromium, async () => {
  const cwd = folder({ "a.css": "a{position:absolute}a{position:inherit}" });
  const { stdout } = await cli(["check", "a.css", "--adapters=lightningcss"], { cwd, env });
  assert.equal(stdout.match(/In Chromium/gi).length, 1);
  assert.match(stdout, /\n  seen where a weaker rule gives its parent position: sticky\n/);
});
