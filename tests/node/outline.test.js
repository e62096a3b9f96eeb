import assert from "node:assert/strict";
import { test } from "node:test";
import { loadTool } from "../../js/lane/tool.cjs";
import { root } from "./support/cli.js";

const postcss = await loadTool("postcss", "", root);
assert.ok(typeof postcss !== "string");
const outline = postcss.operations[3];

test("postcss lists its rules and declarations in UTF-16 units, without comments", () => {
  assert.equal(outline("😀{b:c;/**/@d;}"), "ur0,15d3,7a11,14");
});

test("an at-rule without a semicolon has an end", () => {
  assert.equal(outline("a{@b c}"), "ur0,7a2,6");
});

test("a deep outline overflows no stack", () => {
  const depth = 20_000;
  assert.equal(
    String(outline("a{".repeat(depth) + "}".repeat(depth))).split("r").length,
    depth + 1,
  );
});
