import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "css-fuzzer";
import {
  assertRefused,
  cli,
  folder,
  needsSharedData,
  parseLines,
  readJson,
  rows,
  sharedData,
} from "./support/cli.js";

/** Each bug of the planted parser. They all give one of two messages, so messages cannot tell them apart. */
const BUGS = {
  layer: /@layer\b/i,
  part: /::part\(/i,
  "color-mix": /color-mix\(/i,
  important: /!\s*important/i,
  turn: /\dturn\b/i,
  has: /:has\(/i,
  "font-display": /font-display\s*:/i,
  matcher: /\$=/,
  subgrid: /\bsubgrid\b/i,
  clamp: /\bclamp\(/i,
};
const planted = `const bugs = [${Object.values(BUGS)}];
  export function parse(css) {
    const bug = bugs.findIndex((each) => each.test(css));
    if (bug === 9) throw new TypeError("oops");
    if (bug >= 0) throw new SyntaxError("Unexpected input");
  }`;
const bugsIn = (source) => Object.keys(BUGS).filter((name) => BUGS[name].test(source));
const mine = ["--adapter=mine=./mine.mjs", "--adapters=mine"];
const campaign = (...args) => ["fuzz", "--no-spec-corpus", "--minimize", "--per-cause=1", ...args];

test("ten planted bugs are ten causes, under the same ids for another seed", async () => {
  const cwd = folder({ "mine.mjs": planted });
  const ids = [];
  for (const seed of [1, 2]) {
    await rows(campaign(...mine, "--iterations=100000", `--seed=${seed}`, `--out=${seed}`), {
      cwd,
    });
    const causes = readJson(cwd, `${seed}/causes.json`);
    const report = JSON.stringify(causes.map(({ pattern, hits }) => [pattern, hits]));
    assert.deepEqual(
      new Set(causes.flatMap(({ source }) => bugsIn(source))),
      new Set(Object.keys(BUGS)),
      report,
    );
    assert.ok(causes.length <= 12, report);
    assert.deepEqual(
      [causes[0].kind, causes[0].tool, causes[0].confirmedBy],
      ["crash", "mine", "spec"],
    );
    assert.ok(readJson(cwd, `${seed}/campaign-summary.json`).findings.length <= causes.length);
    ids.push(new Set(causes.map(({ id }) => id)));
  }
  assert.ok([...ids[0]].filter((id) => ids[1].has(id)).length >= 10);
});

test("a parser without bugs has no cause", async () => {
  const cwd = folder({ "mine.mjs": "export function parse() {}" });
  assert.deepEqual((await rows(campaign(...mine, "--iterations=5000"), { cwd })).at(-1).causes, []);
});

test("a filed case hides its whole cause, and no other", async () => {
  const cwd = folder({
    "mine.mjs": planted,
    "known/a.css": "p { color: color-mix(in srgb, red, blue) }",
  });
  const args = [
    "--adapter=mine=./mine.mjs",
    "--adapters=mine,postcss",
    "--iterations=5000",
    "--known-dir=known",
  ];
  const { causes, counts } = (await rows(campaign(...args), { cwd })).at(-1);
  const found = causes
    .filter(({ kind }) => kind === "rejects-valid")
    .flatMap(({ source }) => bugsIn(source));
  assert.ok(
    counts.knownSkipped > 0 && found.includes("layer") && !found.includes("color-mix"),
    found.join(),
  );
});

test("causes are ranked, and the same for any number of lanes", async () => {
  const run = async (jobs) =>
    await rows(campaign("--iterations=4000", "--timeout-ms=300", "--no-files", `--jobs=${jobs}`));
  const [one, three] = [await run(1), await run(3)];
  const { causes } = one.at(-1);
  assert.deepEqual(three.at(-1).causes, causes);
  const kinds = causes.map(({ kind }) => (kind === "hang" ? "crash" : kind));
  assert.deepEqual(
    kinds.filter((kind, index) => kind !== kinds[index - 1]),
    ["crash", "rejects-valid", "leniency"],
  );

  const valid = one
    .slice(0, -1)
    .filter(({ finding }) => finding.original.spec.verdict === "valid")
    .map(({ source }) => source);
  const examples = causes
    .filter(({ kind }) => kind === "rejects-valid")
    .map(({ source }) => source);
  assert.ok(valid.length > 5);
  for (const { spec } of await check([...valid, ...examples], { oracles: "spec" }))
    assert.equal(spec.verdict, "valid");
});

test("check finds each bug in a file, and says where", async () => {
  const css = [
    "p { -moz-foo: 1 }",
    "a {",
    "  content: 'é'; rotate: 1turn;",
    "}",
    "b { top: 0 }",
    "  a:has(b) { top: 0 }",
  ].join("\r\n");
  const cwd = folder({
    "mine.mjs": planted,
    "my styles/a.css": `\uFEFF${css}`,
    "b.css": "a { colour: red }",
  });
  const { status, stdout } = await cli(["check", "my styles", "b.css", ...mine, "--json"], { cwd });
  const [a, b] = parseLines(stdout);
  assert.equal(status, 1);
  assert.deepEqual([a.file, a.spec.verdict], ["my styles/a.css", "unknown"]);
  assert.deepEqual(
    a.problems
      .map(({ kind, tool, line, column, source }) => [kind, tool, line, column, ...bugsIn(source)])
      .sort(),
    [
      ["rejects-valid", "mine", 3, 17, "turn"],
      ["rejects-valid", "mine", 6, 3, "has"],
    ],
  );
  assert.deepEqual([b.spec.verdict, b.spec.line, b.problems], ["invalid", 1, []]);

  assert.match(
    (await cli(["check", "my styles", ...mine], { cwd })).stdout,
    /^my styles\/a\.css:6:3: rejects-valid: mine: Unexpected input\n {2}reduced to /m,
  );
  assert.equal((await cli(["check", "b.css"], { cwd })).status, 0);
  assert.equal((await cli(["check", "b.css", "--oracles=spec"], { cwd })).status, 1);
  await assertRefused(["check", "b.css", "--oracles=guess"], /--oracles takes/, { cwd });
});

test("check reports the real bugs against the right tool", needsSharedData, async () => {
  const all = readJson(sharedData, "real-bugs.json");
  const bugs = all.filter(
    ({ kind, disputed }) => ["rejects-valid", "crash", "hang"].includes(kind) && !disputed,
  );
  assert.ok(bugs.length > 10);
  const checked = await check(
    bugs.map(({ css }) => css),
    { timeoutMs: 500 },
  );
  for (const [index, { id, tool }] of bugs.entries()) {
    assert.ok(
      checked[index].problems.some((problem) => problem.tool.startsWith(tool)),
      id,
    );
  }
});
