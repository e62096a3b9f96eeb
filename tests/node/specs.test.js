import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  chattyNode,
  assertRefused,
  cli,
  folder,
  needsSharedData,
  parseLines,
  read,
  readJson,
  rows,
  sharedData,
  start,
  until,
} from "./support/cli.js";
import { completeSite, indexOf, pageOf, required, serve } from "./support/mirror.js";

const fetchInto = (out, url, ...args) => [
  "fetch-specs",
  "--download",
  "--index-url",
  url,
  "--out",
  out,
  ...args,
];

test("selects, downloads, retries and extracts", async (t) => {
  const index = `${indexOf(["css-a-1", "css-a-2", "css-2026", "css-egg-1", "cssom-1"])}<a href="css-mute/"></a>`;
  const site = await serve(t, (url, times) => {
    if (url === "/css-a-2/" && times < 3) return [429, 503][times - 1];
    return url === "/" ? index : completeSite(url);
  });
  const out = folder();
  await rows(fetchInto(out, site.url), { env: chattyNode() });
  const [listing, corpus] = [readJson(out, "csswg-index.json"), readJson(out, "examples.json")];
  assert.deepEqual(
    listing.specs.map(({ slug }) => slug),
    ["css-2026", "css-a-1", "css-a-2", "css-egg-1"],
  );
  assert.deepEqual(listing.specs[1], {
    slug: "css-a-1",
    title: "css-a-1",
    url: `${site.url}css-a-1/`,
    date: "2026-07-01",
  });
  assert.equal(corpus.fetchedAt, listing.fetchedAt);
  assert.deepEqual(corpus.downloadedSlugs, ["css-a-2", ...required].sort());
  assert.deepEqual(corpus.exampleCountsBySpec[0], { slug: "css-a-2", extractedExamples: 2 });
  assert.equal(corpus.examples[1].source, ".css-a-2 { & > b { top: 0 } }");
  assert.equal(read(out, "raw/css-a-2.html"), pageOf("css-a-2"));

  const cases = await rows([
    "generate",
    "--count=60",
    "--spec-corpus",
    `${out}/examples.json`,
    "--max-spec-examples=1",
  ]);
  const fromExamples = cases.filter(({ tags }) => tags.includes("spec-example"));
  assert.ok(fromExamples.some(({ tags }) => tags.includes("spec-mutation")));
  for (const { source } of fromExamples)
    assert.ok(source.includes(".css-a-2 { & > b { top: 0 } }"));
});

test("a failed or interrupted fetch leaves a good corpus alone", async (t) => {
  const out = folder();
  await rows(fetchInto(out, (await serve(t, completeSite)).url));
  const snapshot = () =>
    ["examples.json", "csswg-index.json", "raw/css-color-4.html"].map((name) => read(out, name));
  const good = snapshot();

  const broken = await serve(t, (url) =>
    url === "/css-color-5/" ? 404 : `${completeSite(url)}changed`,
  );
  const failed = await cli(fetchInto(out, broken.url));
  assert.equal(failed.status, 2);
  assert.match(failed.stderr, /css-color-5: cannot fetch .*HTTP 404/);
  assert.equal(broken.requests.filter((url) => url === "/css-color-5/").length, 1);
  assert.equal(readJson(out, "partial/examples.json").failedSpecs[0].slug, "css-color-5");

  await assertRefused(
    fetchInto(out, (await serve(t, () => "<p>Moved")).url),
    /links to no CSS spec/,
  );

  const stuck = await serve(t, (url) => (url === "/selectors-4/" ? undefined : completeSite(url)));
  const { child, done } = start(fetchInto(out, stuck.url));
  await until(() => stuck.requests.includes("/selectors-4/"));
  child.kill("SIGINT");
  assert.equal((await done).status, 130);
  assert.deepEqual(snapshot(), good);

  const fresh = folder();
  await rows(fetchInto(fresh, broken.url, "--allow-fetch-failures"));
  await assertRefused(
    ["generate", "--spec-corpus", `${fresh}/examples.json`],
    /partial.*css-color-5/,
  );
});

test("a slug names no path", () =>
  assertRefused(
    fetchInto(folder(), "http://127.0.0.1:9/", "--slugs=../up"),
    /--slugs takes names/,
  ));

/** A folder with a complete corpus, after `change(corpus, index)`. */
function corpusAfter(change) {
  const fetchedAt = new Date().toISOString();
  const index = { fetchedAt, specs: required.map((slug) => ({ slug })) };
  const corpus = {
    fetchedAt,
    selectedSlugs: [...required],
    downloadedSlugs: [...required],
    failedSpecs: [],
    examples: [{ slug: "css-color-4", source: "a { color: red }" }],
  };
  change(corpus, index);
  return folder({
    "data/specs/examples.json": JSON.stringify(corpus),
    "data/specs/csswg-index.json": JSON.stringify(index),
  });
}

const old = "2020-01-01T00:00:00.000Z";
const addQuietSpec = (corpus) =>
  [corpus.selectedSlugs, corpus.downloadedSlugs].forEach((list) => list.push("css-quiet-1"));

for (const [name, change, message, stopsCampaigns] of [
  [
    "stale",
    (corpus, index) => (corpus.fetchedAt = index.fetchedAt = old),
    /examples\.json: it is stale/,
    true,
  ],
  [
    "undated",
    (corpus) => delete corpus.fetchedAt,
    /examples\.json: it has no valid fetchedAt/,
    true,
  ],
  [
    "without its selection",
    (corpus) => delete corpus.selectedSlugs,
    /examples\.json: .*no selectedSlugs/,
    true,
  ],
  [
    "without its downloads",
    (corpus) => delete corpus.downloadedSlugs,
    /examples\.json: .*no downloadedSlugs/,
    true,
  ],
  [
    "partial",
    (corpus) => corpus.failedSpecs.push({ slug: "css-x" }),
    /examples\.json: it is partial.*css-x/,
    true,
  ],
  ["with a stale index", (_, index) => (index.fetchedAt = old), /csswg-index\.json: it is stale/],
  [
    "with an undated index",
    (_, index) => (index.fetchedAt = "soon"),
    /csswg-index\.json: it has no valid/,
  ],
  [
    "of another fetch",
    (_, index) => (index.fetchedAt = new Date(Date.now() - 6e4).toISOString()),
    /own fetch:\n- .*csswg-index\.json: its fetchedAt/,
  ],
  [
    "behind the index",
    (_, index) => index.specs.push({ slug: "css-color-9" }),
    /latest level.*\n.*css-color-9 is not selected/,
  ],
  [
    "without a required spec",
    (corpus) => corpus.downloadedSlugs.shift(),
    /required modern.*\n.*css-anchor-position-1 is not downloaded/,
  ],
  [
    "with a spec that nothing covers",
    addQuietSpec,
    /coverage:\n.*css-quiet-1 has no usable example/,
  ],
]) {
  test(`a corpus ${name} fails its gate`, async () => {
    const cwd = corpusAfter(change);
    const { status, stdout } = await cli(["verify-spec-corpus"], { cwd });
    assert.match(stdout, message);
    assert.match(stdout, /verification failed\.\n$/);
    assert.equal(status, 1);
    if (stopsCampaigns)
      await assertRefused(["fuzz"], /fetch-specs --download.*--no-spec-corpus/, { cwd });
  });
}

test("a missing corpus or index is named", async () => {
  await assertRefused(
    ["generate"],
    /examples\.json: it is missing.*\n.*fetch-specs --download.*--no-spec-corpus/,
  );
  const cwd = corpusAfter(() => {});
  assert.match(
    (await cli(["verify-spec-corpus"], { cwd })).stdout,
    /zero extracted[^]*verification passed\.\n$/,
  );
  const { status, stdout } = await cli(["verify-spec-corpus", "--spec-index=gone.json"], { cwd });
  assert.match(stdout, /gone\.json: cannot read/);
  assert.equal(status, 1);
});

test("the coverage gate names what the generator misses", async () => {
  const cwd = corpusAfter(addQuietSpec);
  const gate = (...args) => cli(["verify-generator-coverage", ...args], { cwd });
  assert.equal((await gate()).status, 0);
  assert.equal((await gate("--no-spec-corpus")).status, 0);
  assert.match(
    (await gate("--count=1")).stdout,
    /each spec:\n[^]*- css-page-3: [^]*each tag:\n[^]*- page: /,
  );
  const selected = await gate("--require-selected-specs");
  assert.match(
    selected.stdout,
    /Generated cases: 50000[^]*each spec:\n- css-quiet-1: no case[^\n]*\n\n/,
  );
  assert.equal(selected.status, 1);
  await assertRefused(
    ["verify-generator-coverage", "--no-spec-corpus", "--require-selected-specs"],
    /needs a corpus/,
  );
});

test(
  "the mirror of real specs gives 1,000 examples, and lacks the modern specs",
  needsSharedData,
  async (t) => {
    const site = await serve(t, (url) => {
      const file = path.join(sharedData, "csswg-mirror", url, "index.html");
      return fs.existsSync(file) ? read(file) : 404;
    });
    const out = folder();
    await rows(fetchInto(out, site.url, "--slugs=all"));
    const [gate] = parseLines(
      (await cli(["verify-spec-corpus", "--json", "--spec-corpus", `${out}/examples.json`])).stdout,
    );
    assert.ok(gate.counts.normalizedExamples >= 1000);
    assert.ok(
      gate.problems.some(({ message }) => message === "css-anchor-position-1 is not selected"),
    );
  },
);
