import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertRefused, cli, folder, parseLines } from "./support/cli.js";

const MIB = 2 ** 20;
const nested = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);

/** A folder with one file a byte past the limit, which takes no room on disk. */
function oversized(name, limitMib, others = {}) {
  const cwd = folder({ ...others, [name]: "" });
  fs.truncateSync(path.join(cwd, name), limitMib * MIB + 1);
  return { cwd };
}

const SANITIZER = ["fuzz-sanitizer", "--iterations=1", "--out=out"];
const CASES = ["verify-cases", "--dir=cases", "--adapters=oxc-css-parser", "--jobs=1"];

for (const [name, limitMib, args] of [
  ["a.css", 32, ["check", "--oracles=spec", "a.css"]],
  ["seeds.txt", 32, [...SANITIZER, "--seeds=seeds.txt"]],
  ["words.dict", 32, [...SANITIZER, "--dict=words.dict"]],
  ["README.md", 64, CASES],
  ["cases/a.md", 64, CASES],
]) {
  test(`${name} is refused past ${limitMib} MiB`, () =>
    assertRefused(
      args,
      new RegExp(`${name} is larger than the limit of ${limitMib} MiB`),
      oversized(name, limitMib, { "cases/a.css": "a{}" }),
    ));
}

for (const args of [
  [...SANITIZER, "--policy=deep.json"],
  ["replay", "--file=a.css", "--families=deep.json"],
  ["replay", "--file=a.css", "--config=deep.json"],
  ["generate", "--spec-corpus=deep.json"],
]) {
  test(`${args.at(-1)} is refused past 200 levels`, () =>
    assertRefused(args, /deep\.json nests deeper than 200 levels/, {
      cwd: folder({ "a.css": "a{}", "deep.json": nested("[", "", "]", 100_000) }),
    }));
}

test("a policy with attributes for too many tags is refused", () => {
  const tags = Array.from({ length: 50_000 }, (_, index) => [`a${index}`, ["b"]]);
  return assertRefused([...SANITIZER, "--policy=a.json"], /a\.json: .* limit of 5000 tags/, {
    cwd: folder({ "a.json": JSON.stringify({ attributes: Object.fromEntries(tags) }) }),
  });
});

test("more than a million seeds are refused", () =>
  assertRefused([...SANITIZER, "--seeds=a.txt"], /a\.txt: .* limit of 1000000 seeds/, {
    cwd: folder({ "a.txt": "a\n".repeat(1_000_001) }),
  }));

const DEPTH = 20_000;
const STYLESHEETS = {
  media: ["valid", nested("@media print{", "a{color:red}", "}", DEPTH)],
  rules: ["valid", nested("a:hover{", "color:red", "}", DEPTH)],
  brackets: ["valid", `a{--b:${nested("[({", "", "})]", DEPTH)}}`],
  rows: ["valid", `a{grid-template-areas:${'"a b" '.repeat(DEPTH)}}`],
  calc: ["valid", `a{width:${nested("calc(", "1px", ")", 99)}}`],
  deepCalc: ["unknown", `a{width:${nested("calc(", "1px", ")", DEPTH)}}`],
  deepSelector: ["unknown", `${nested(":not(", "a", ")", DEPTH)}{}`],
  unclosed: ["invalid", "a{b:f(".repeat(DEPTH)],
};

/** Each of those, with this in place of every `{`. */
const stylesheets = (brace) =>
  folder(
    Object.fromEntries(
      Object.entries(STYLESHEETS).map(([name, [, css]]) => [
        `${name}.css`,
        css.replaceAll("{", brace),
      ]),
    ),
  );

test("deep and long stylesheets get a verdict", async () => {
  const { stdout } = await cli(["check", "--oracles=spec", "--json", stylesheets("{")]);
  const verdicts = parseLines(stdout).map(({ file, spec }) => [
    path.parse(file).name,
    spec.verdict,
  ]);
  assert.deepEqual(
    Object.fromEntries(verdicts),
    Object.fromEntries(Object.entries(STYLESHEETS).map(([name, [verdict]]) => [name, verdict])),
  );
});

test("deep and long stylesheets are compared", async () => {
  const { status, stdout, stderr } = await cli([
    "compare",
    "--no-browser",
    stylesheets("{"),
    stylesheets("{ "),
  ]);
  assert.equal(status, 0, stdout + stderr);
});

test("a README with a wide and long table is read to its end", async () => {
  const rows = Array.from({ length: 50_000 }, (_, index) => `|${index}|\n`).join("");
  const readme = `|${"a|".repeat(50_000)}\n${rows}\n[a](cases/absent.css)\n`;
  const cwd = folder({ "cases/a.css": "a{}", "README.md": readme });
  const { status, stdout } = await cli(CASES, { cwd });
  assert.match(stdout, /cases\/absent\.css.*there is no such file \(README\.md:50003\)/);
  assert.equal(status, 1);
});
