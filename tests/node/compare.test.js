import assert from "node:assert/strict";
import http from "node:http";
import { once } from "node:events";
import { test } from "node:test";
import { close, compare } from "css-fuzzer";
import { needsChromium, withChromium as env } from "./support/chromium.js";
import {
  assertRefused,
  cli,
  folder,
  needsSharedData,
  parseLines,
  readJson,
  sharedData,
} from "./support/cli.js";
import * as pairs from "./support/meaning-pairs.js";

/** The names of the pairs, by verdict. */
async function sort(list) {
  const files = list.flatMap(({ before, after }, index) => [
    [`a/${index}.css`, before],
    [`b/${index}.css`, after],
  ]);
  const { status, stdout, stderr } = await cli(["compare", "a", "b", "--json"], {
    cwd: folder(Object.fromEntries(files)),
    env,
  });
  const sorted = { same: [], different: [], unknown: [] };
  for (const { file, verdict } of parseLines(stdout))
    sorted[verdict].push(list[parseInt(file)].name);
  assert.equal(status, sorted.different.length > 0 ? 1 : 0, stderr);
  return sorted;
}

for (const verdict of ["same", "different", "unknown"]) {
  test(`pairs that are ${verdict}`, needsChromium, async () => {
    const { [verdict]: right, ...wrong } = await sort(pairs[verdict]);
    assert.deepEqual(Object.values(wrong).flat(), []);
    assert.equal(right.length, pairs[verdict].length);
  });
}

test("outside pairs", { skip: needsChromium.skip || needsSharedData.skip }, async () => {
  const harmless = readJson(sharedData, "same-meaning.json");
  const { same, different } = await sort(harmless);
  assert.ok(same.length >= 0.9 * harmless.length, `${same.length} of ${harmless.length}`);
  assert.ok(different.length <= 0.03 * harmless.length, different.join(" "));
  const bugs = readJson(sharedData, "real-bugs.json")
    .filter(({ kind }) => /changes-meaning|wrong-output/.test(kind))
    .map(({ id, css, observed }) => ({ name: id, before: css, after: observed }));
  const sorted = await sort(bugs);
  assert.ok(
    sorted.different.length >= 0.9 * bugs.length,
    [...sorted.same, ...sorted.unknown].join(" "),
  );
});

test(
  "it shows the element and the property, and a file that one side lacks",
  needsChromium,
  async () => {
    const cwd = folder({
      "a/x.css": "\uFEFFnav > .on {\r\n  color: red }",
      "b/x.css": "nav>.on{color:tan}",
      "b/y.CSS": "",
    });
    const { status, stdout } = await cli(["compare", "a", "b"], { cwd, env });
    assert.match(stdout, /^x\.css: different: .*\n {2}element: .*on.*\n {2}property: `color`\n/);
    assert.match(stdout, /y\.CSS: different: It is only in b/);
    assert.equal(status, 1);
    await assertRefused(["compare", "a", "b/x.css"], /two files or two folders/, { cwd });
    await assertRefused(["compare", "a", "c"], /c/, { cwd });
  },
);

test("without Chromium, equal trees are the same and the rest is unknown", async () => {
  const cwd = folder({
    "a.css": "a { top: 0.50px }",
    "b.css": "a{top:.5px}",
    "c.css": "a{top:1px}",
  });
  assert.match((await cli(["compare", "a.css", "b.css"], { cwd })).stdout, /: same\n/);
  assert.match((await cli(["compare", "a.css", "c.css"], { cwd })).stdout, /: unknown: /);
});

test("the API compares texts, and no request leaves the browser", needsChromium, async (t) => {
  let requests = 0;
  const server = http
    .createServer((_, response) => response.end())
    .on("connection", () => requests++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.close(), close()));
  const url = `url(http://127.0.0.1:${server.address().port}/x)`;
  const sheet = (size) => `@import ${url};@font-face{font-family:f;src:${url}}
    a{font:${size} f;background:${url}}a::before{content:${url}}`;
  const { verdict, evidence } = await compare(sheet("1px"), sheet("2px"));
  assert.deepEqual([verdict, evidence.property, requests], ["different", "font-size", 0]);
});
