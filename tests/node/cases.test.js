import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertRefused, cli, folder, parseLines, read, rows } from "./support/cli.js";

const CASE = "cases/high/oxc-001-families.css";
const NOTE = "cases/high/oxc-001-families.md";
const css = "@font-feature-values a, b {}\n";
const row = `| OXC-001 | [list](${CASE}) | ❌ | ✅ | ✅ | accepts | \`a|b\` |\n`;
const clean = {
  [CASE]: css,
  [NOTE]: `# OXC-001: A list of families\n\n## Minimal Reproduction\n\n\`\`\`css\n${css}\`\`\`\n
## Parser Results\n\n| Parser | Result |\n|---|---|\n| PostCSS 8 | accepts |\n| prettier CSS parser | accepts |
| \`lightningcss\` | accepts |\n| oxc-css-parser | rejects: \`\` expect  token ... found \`,\` \`\` |\n\n## Spec Context\n\nIt is a list.\n`,
  "README.md": `# Cases\n\n## High Priority\n\n| ID | Case | oxc-css-parser | postcss | prettier CSS parser | lightningcss | Parser notes |
| --- | :-- | --- | --- | --- | --- | --- |\n${row}\n## Low Priority\n`,
};

const changed = (name, from, to) => {
  assert.ok(clean[name].includes(from), from);
  return { [name]: clean[name].replaceAll(from, to) };
};
const repository = (changes = {}) =>
  folder(
    Object.fromEntries(
      Object.entries({ ...clean, ...changes }).filter(([, text]) => text !== null),
    ),
  );
const verify = (cwd, ...args) => cli(["verify-cases", "--dir=cases/", ...args], { cwd });
const respelled = (change) =>
  Object.fromEntries(Object.entries(clean).map(([name, text]) => [name, change(text)]));

for (const [name, changes] of Object.entries({
  clean: {},
  "with CRLF and a BOM": respelled((text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`),
  "with absolute links": changed(
    "README.md",
    `(${CASE}`,
    `(https://example.com/cases/x/blob/main/${CASE}#L1`,
  ),
  "with ./ links": changed("README.md", `(${CASE}`, `(./${CASE.replace("-", "%2D")}`),
})) {
  test(`a repository ${name} passes`, async () => {
    const { status, stdout } = await verify(repository(changes), "--check-minimized");
    assert.equal(stdout, "Cases: 1\nNotes: 1\nReadme links: 1\n\nCases verification passed.\n");
    assert.equal(status, 0);
  });
}

const withCss = (other) => ({ [CASE]: other, ...changed(NOTE, css, other) });

for (const [rule, file, changes] of [
  [/its partner/, CASE, { [NOTE]: null }],
  [/its partner/, "cases/low/x.md", { "cases/low/x.md": "# X" }],
  [/replay as interesting/, CASE, withCss("a{}\n")],
  [/css block must equal/, NOTE, changed(NOTE, "a, b", "a, c")],
  [/css block must equal/, NOTE, changed(NOTE, "```css", "```js")],
  [/its sections/, NOTE, changed(NOTE, "## Minimal", "### Minimal")],
  [/its sections/, NOTE, changed(NOTE, "## Parser Results", "## Results")],
  [/its sections/, NOTE, changed(NOTE, "It is a list.", "## Later\nText")],
  [/with every parser/, NOTE, changed(NOTE, "| Result |", "| Outcome |")],
  [/with every parser/, NOTE, changed(NOTE, "| PostCSS 8 | accepts |\n", "")],
  [/must match the replay/, NOTE, changed(NOTE, "8 | accepts", "8 | fine")],
  [/must match the replay/, NOTE, changed(NOTE, "8 | accepts", "8 | crashes: x")],
  [/must match the replay/, NOTE, changed(NOTE, ": `` expect  token ... found `,` ``", "")],
  [/must match the replay/, NOTE, changed(NOTE, "expect  token ... found", "found ... expect")],
  [/must be minimized/, CASE, withCss(`p { top: 0 }\n${css}`)],
  [/must link every case/, CASE, changed("README.md", row, "")],
  [/must not link/, CASE, withCss("a::before::marker{}\n")],
  [/each case once/, CASE, changed("README.md", row, row + row.replace("OXC-001", "OXC"))],
  [
    /links must exist/,
    "cases/high/gone.css",
    changed("README.md", "## Low", "[x](cases/high/gone.css)\n## Low"),
  ],
  [/Priority section/, CASE, changed("README.md", "## High", "## Medium")],
  [/IDs must be unique/, "README.md", changed("README.md", row, `${row}| OXC-001 | |\n`)],
  [/must have an ID/, CASE, changed("README.md", "| OXC-001 |", "| |")],
  [/start its case's file name/, CASE, changed("README.md", "| OXC-001 |", "| OXC-00 |")],
  [/title must start with its ID/, CASE, changed(NOTE, "OXC-001:", "OXC-001")],
  [/column for every parser/, CASE, changed("README.md", "| postcss |", "| other |")],
  [/row must match/, CASE, changed("README.md", "❌", "✅")],
  [/row must match/, CASE, changed("README.md", "❌ | ✅", "❌ | ❌")],
  [/row must match/, CASE, changed("README.md", "accepts", "rejects: x")],
  [/must have Parser notes/, CASE, changed("README.md", "`a|b`", "")],
]) {
  test(`breaks: ${rule.source}`, async () => {
    const { status, stdout } = await verify(repository(changes), "--check-minimized", "--json");
    const [{ problems }] = parseLines(stdout);
    assert.ok(
      problems.some((problem) => rule.test(problem.rule) && problem.file === file),
      stdout,
    );
    assert.equal(status, 1);
  });
}

test("--byte-minimize tries everything", async () => {
  const { stdout } = await verify(repository(), "--check-minimized", "--byte-minimize");
  assert.match(
    stdout,
    /minimized:\n- cases.*css: 28 bytes reduce to 26 in \d+ attempts: "@font-feature-values a,a\{\}"/,
  );
});

const finding = (source) => JSON.stringify({ testCase: { source }, results: [] });

test("promote keeps to the README's own columns and line endings", async () => {
  const awkward = "/* ``` | */ @font-feature-values x, y {}\n";
  const cwd = repository({
    ...changed("README.md", "\n", "\r\n"),
    "a.json": finding(awkward),
    "b.json": finding("a{b:])}"),
    "c.json": finding("a::before::marker{}"),
    "stale.json": finding("a{}"),
  });
  const promote = (file, priority) => [
    "promote",
    file,
    "--cases-dir=cases",
    `--priority=${priority}`,
  ];
  const [a] = await rows(promote("a.json", "high"), { cwd });
  await rows(promote("b.json", "Medium"), { cwd });
  const [c] = await rows(promote("c.json", "low"), { cwd });
  assert.deepEqual([a.inReadme, c.inReadme, read(a.cssPath)], [true, false, awkward]);
  assert.match(
    read(cwd, "README.md"),
    /`a\|b` \|\r\n\| CASE-001 \| \[.*\) \| ❌ \| ✅ \| ✅ \| ✅ \| oxc.*\|\r\n\r\n## Low/,
  );
  assert.match((await verify(cwd)).stdout, /Cases: 4\n[^]*passed/);

  assert.equal((await rows(promote("a.json", "low"), { cwd }))[0].outcome, "already-filed");
  await assertRefused(promote("stale.json", "low"), /stale\.json is stale/, { cwd });
  await assertRefused(promote("a.json", "urgent"), /--priority must be/, { cwd });
  assert.equal(fs.readdirSync(path.join(cwd, "cases/low")).length, 2);
});

test("a family covers its own kind, and hides nothing else", async () => {
  const property = (value) =>
    `@property --a{syntax:"<integer>";inherits:false;initial-value:${value}}`;
  const cwd = folder({
    "known/p.css": property("calc(1)"),
    "known/fixed.css": "a{}",
    "found/same-family.json": finding(`p{top:0}${property("min(1, 2)")}`),
    "found/unrelated.json": finding(`${property("1")}a{all:var(--b)}`),
    "found/stale.json": finding("a{}"),
    "found/campaign-summary.json": "{}",
    "mine.json": JSON.stringify([
      {
        name: "all-var",
        shape: { has: ["^ all : var("] },
        demands: [{ parser: "lightningcss", messages: ["*var*"] }],
      },
    ]),
  });
  const args = ["verify-findings-known", "--dir=found", "--known-dir=known"];
  const { status, stdout, stderr } = await cli(args, { cwd });
  assert.match(stderr, /1 source fingerprint, 1 issue family/);
  assert.match(
    stdout,
    /Covered: 1\nStale: 1\nUnarchived: 1\n[^]*- stale\.json: [^]*Unarchived.*\n- unrelated\.json: /,
  );
  assert.equal(status, 1);

  fs.writeFileSync(path.join(cwd, "known/all.css"), "b{all:var(--c)}");
  assert.equal((await cli(args, { cwd })).status, 1);
  assert.equal((await cli([...args, "--families=mine.json"], { cwd })).status, 0);

  fs.writeFileSync(path.join(cwd, "found/broken.json"), '{"finding":{}}');
  assert.match((await cli(args, { cwd })).stderr, /broken\.json is not a finding report/);
  await assertRefused([...args, "--families=found/stale.json"], /stale\.json must hold an array/, {
    cwd,
  });
});
