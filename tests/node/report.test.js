import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  campaignOf,
  cause,
  environment,
  HOSTILE,
  hostileCause,
  huntFolder,
} from "./support/campaign.js";
import { assertRefused, cli, folder, read, readJson, rows } from "./support/cli.js";

const issuesIn = async (campaign) => (await rows(["report", campaign])).slice(0, -1);

test("an issue has what a maintainer needs", async () => {
  const [{ issue, snippet }] = await issuesIn(
    campaignOf([
      cause("a", {
        kind: "not-idempotent",
        tool: "prettier-css",
        check: "stability",
        operation: "format",
        options: { tabWidth: 3 },
        output: "first",
        secondOutput: "second",
      }),
    ]),
  );
  for (const part of [
    "prettier 3.10.3, Node v24.0.0",
    '`{"tabWidth":3}`',
    "```css\n.a { color: red }\n```",
    "```css\nfirst\n```",
    "```css\nsecond\n```",
    "### Expected\n\nFormatting the output again changes nothing.",
    "<https://drafts.csswg.org/css-syntax-3/>",
    `\`\`\`js\n${snippet}\`\`\``,
  ])
    assert.ok(issue.includes(part), `${part} is not in ${issue}`);
  assert.match(snippet, /^\/\/ npm install prettier@3\.10\.3 /);
});

test("text from a case stays text in Markdown", async () => {
  const campaign = campaignOf([hostileCause]);
  const summary = path.join(campaign, "summary.md");
  const [{ issue }] = await rows(["report", campaign, "--summary", summary]);
  const { parsers } = await import("prettier/plugins/markdown");
  for (const markdown of [issue, read(summary)]) {
    const nodes = [await parsers.markdown.parse(markdown, {})];
    for (const node of nodes) nodes.push(...(node.children ?? []));
    assert.ok(nodes.some(({ type, value }) => type === "inlineCode" && value.includes("hacked")));
    for (const { type, value } of nodes) {
      assert.notEqual(type, "link");
      if (type === "text" || type === "html") assert.doesNotMatch(value, /hacked|@octocat/);
    }
  }
});

test("only new bugs in watched tools fail the job, and the summary is appended", async () => {
  const campaign = huntFolder();
  const out = folder({ "summary.md": "Earlier\n" });
  const [junit, summary] = ["deep/junit.xml", "summary.md"].map((name) => path.join(out, name));
  const printed = await rows(["report", campaign, "--junit", junit, "--summary", summary]);
  assert.deepEqual(
    printed.filter((row) => row.failsJob).map((row) => row.id),
    ["fresh"],
  );
  assert.equal(printed.at(-1).junitPath, junit);
  assert.deepEqual(
    [...read(junit).matchAll(/\[(\w+)\]"><(\/?\w+)/g)].map(([, id, tag]) => `${id} ${tag}`),
    [
      "fresh failure",
      "theirs skipped",
      "old skipped",
      "waived skipped",
      "lax skipped",
      "gone /testcase",
    ],
  );
  assert.match(read(junit), /tests="6" failures="1" .* skipped="4"/);
  assert.match(read(summary), /^Earlier\n\n## css-fuzzer: 1 new cause in lightningcss, postcss\n/);
  assert.match(read(summary), /Fixed<\/b> \(1\)[^<]*<\/summary>[^<]*`gone`/);
  assert.match(read(summary), /`waived` \| Not shipped/);
});

test("the summary stays under GitHub's limit, with what was there", async () => {
  const causes = Array.from({ length: 500 }, (_, n) => cause(`c${n}`, { source: "a".repeat(200) }));
  const summary = path.join(folder({ "s.md": "x".repeat(950_000) }), "s.md");
  await rows(["report", campaignOf(causes), "--summary", summary]);
  assert.ok(fs.statSync(summary).size < 2 ** 20);
  const [, left] = read(summary).match(/And (\d+) more/);
  assert.equal(read(summary).match(/`c\d+` \|\n/g).length + Number(left), 500);
});

test("fixtures are exact, stay in their folder and replace nothing", async () => {
  const out = folder({ "postcss/a.css": "mine" });
  const campaign = campaignOf([
    cause("a", { source: "\uFEFFa{}\r\n", output: "b{}", options: { minify: true } }),
    { ...hostileCause, tool: ".." },
  ]);
  const exported = async () => {
    await rows(["report", campaign, "--fixtures", out]);
    return fs.readdirSync(out, { recursive: true }).toSorted();
  };
  const names = await exported();
  assert.equal(names.length, 9);
  assert.deepEqual(await exported(), names);
  assert.equal(read(out, "postcss/a.css"), "mine");
  assert.equal(read(out, "postcss/a-2.css"), "\uFEFFa{}\r\n");
  assert.equal(read(out, "postcss/a-2.actual"), "b{}");
  assert.deepEqual(readJson(out, "postcss/a-2.json").options, { minify: true });
  assert.equal(
    read(
      out,
      names.find((name) => /^__\/.*\.css$/.test(name)),
    ),
    HOSTILE,
  );
});

test("a run without a summary is reported, with versions if its state has them", async () => {
  const causes = { "causes.json": JSON.stringify([cause("a")]) };
  const state = { "hunt-state.json": JSON.stringify({ environment, run: { failOn: "other" } }) };
  const [bare] = await issuesIn(folder(causes));
  const [hunted] = await issuesIn(folder({ ...causes, ...state }));
  assert.match(bare.snippet, /^\/\/ npm install postcss &&/);
  assert.match(hunted.snippet, /^\/\/ npm install postcss@8\.5\.35 &&/);
  assert.deepEqual([bare.failsJob, hunted.failsJob], [true, false]);
});

test("members of the wrong type count as absent", async () => {
  const keys = [...Object.keys(hostileCause), "foundAtMs", "status", "syntax"];
  const odd = [null, -1e300, [1], { a: [] }].map((value) => ({
    ...Object.fromEntries(keys.map((key) => [key, value])),
    id: "a",
    source: "",
  }));
  const campaign = campaignOf(odd, { environment: { parsers: [1] }, run: 1, fixed: [1] });
  assert.equal((await issuesIn(campaign)).length, 4);
});

test("a round trip's findings are listed", async () => {
  const out = folder();
  const tool = folder({
    "tool.mjs": 'export function parse() {}\nexport const format = (css) => css + "{";',
  });
  await cli(
    [
      "verify-prettier-roundtrip",
      "--no-spec-corpus",
      "--count",
      10,
      "--out",
      out,
      "--jobs",
      1,
    ].concat([
      "--adapter",
      `mine=${tool}/tool.mjs`,
      "--adapters",
      "mine,postcss",
      "--tool",
      "mine",
    ]),
  );
  const { findings } = readJson(out, "roundtrip-summary.json");
  assert.ok(findings.length > 0);
  assert.deepEqual(
    (await issuesIn(out)).map(({ id }) => id).toSorted(),
    findings.map(({ cssPath }) => path.basename(cssPath, ".css")).toSorted(),
  );
});

test("what is no campaign is refused", async () => {
  await assertRefused(["report", folder()], /holds no campaign/);
  await assertRefused(["report", path.join(folder(), "absent")], /is no folder/);
  await assertRefused(["report", folder({ "causes.json": "[{" })], /causes\.json/);
  await assertRefused(["report", folder({ "causes.json": "[1]" })], /not a list of causes/);
});
