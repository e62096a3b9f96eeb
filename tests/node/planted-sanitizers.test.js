import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium, needsChromium } from "./support/chromium.js";
import { findPlantedBug, fuzzSanitizer, moduleOf, plantedBugs } from "./support/planted-sanitizers.js";
import { sanitize } from "./support/sanitizers/correct.js";

for (const [name, { bytes, needsBrowser }] of Object.entries(plantedBugs)) {
  test(`generation finds the planted bug ${name}, and reduces it`, needsBrowser ? needsChromium : {}, async () => {
    const { cause, causes } = await findPlantedBug(name, 5000, 1);
    assert.ok(cause, JSON.stringify(causes.map(({ title, source }) => [title, source])));
    assert.ok(Buffer.byteLength(cause.source) <= bytes, cause.source);
  });
}

test("the correct sanitizer gets no finding", async () => {
  for (const args of [["--iterations=15000", "--seed=1"], ["--seed-pass"]]) {
    const { status, causes } = await fuzzSanitizer(moduleOf("correct"), args, { hasBrowser: Boolean(chromium) });
    assert.deepEqual(causes, []);
    assert.equal(status, 0);
  }
});

test("the correct sanitizer keeps what its policy allows", () => {
  const policy = {
    tags: ["a", "svg", "math"],
    attributes: { a: ["href"], "*": ["title"] },
    attributePrefixes: ["data-"],
    schemes: ["https"],
    removeWithContent: ["u"],
    disallowed: "unwrap",
    relativeUrls: false,
    comments: true,
    svg: true,
    mathml: false,
  };
  const kept = '<a href="https://host.invalid/" data-a="a">a</a><!--a--><svg title="a"></svg>';
  assert.equal(sanitize(kept, policy), kept);
  const refused = '<a href="/a" id="a"></a><u>a</u><math>b</math>';
  assert.equal(sanitize(refused, policy), "<a></a>b");
  assert.equal(sanitize(refused, { ...policy, disallowed: "remove" }), "<a></a>");
  assert.equal(sanitize(refused, { ...policy, disallowed: "escape" }), "<a></a>&lt;math&gt;b&lt;/math&gt;");
});
