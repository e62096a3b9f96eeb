// A regression check for `node --test`: a change may make nothing worse than the last release.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz, replay } from "css-fuzzer";

// In your project, `released` would be "postcss@./node_modules/postcss-last" and `next` "postcss@.".
const adapter = { released: "postcss", next: "postcss" };

test("no generated case fares worse", async () => {
  const worse = [];
  const options = { noSpecCorpus: true, noFiles: true, minimize: true, iterations: 5000 };
  for await (const { source } of fuzz({ ...options, adapter, baseline: "released" }))
    worse.push(source);
  assert.deepEqual(worse, []);
});

test("cases that once failed still parse", async () => {
  const cases = ["a { --b: {c} }", "@layer a, b;"];
  for (const { results } of await replay(cases, { adapter, adapters: ["next"] })) {
    assert.equal(results[0].status, "accepted");
  }
});
