// The baselines of a campaign: the JS parsers in a bare warm loop, with no code of ours between.
// Usage: node bare-loop.js CASES.json MODE. Prints each tool's microseconds in all.
// The file maps a tool to its inputs; MODE is "floor", or "public" for the tools' public APIs.
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { transform } from "lightningcss";
import postcss from "postcss";
import prettier from "prettier";
import * as plugin from "prettier/plugins/postcss";
import { format } from "prettier/standalone";

const [file, mode] = process.argv.slice(2);
const inputs = JSON.parse(readFileSync(file, "utf8"));
const tools = {
  postcss: (css) => postcss.parse(css, { from: undefined, map: false }),
  prettier:
    mode === "floor"
      ? (css) => plugin.parsers.css.parse(css, { parser: "css" })
      : (css) => prettier.__debug.parse(css, { parser: "css" }),
  lightningcss: (css) =>
    transform({ filename: "input.css", code: Buffer.from(css), minify: false }),
  format: (css) => format(css, { parser: "css", plugins: [plugin] }),
};
// The floor gets every advantage that a lane has.
if (mode === "floor") Error.stackTraceLimit = 0;

async function pass() {
  const spent = Object.fromEntries(Object.keys(inputs).map((name) => [name, 0]));
  for (let first = 0; Object.values(inputs).some((texts) => first < texts.length); first += 250) {
    for (const [name, texts] of Object.entries(inputs)) {
      const batch = texts.slice(first, first + 250);
      const call = tools[name];
      const start = performance.now();
      for (const css of batch) {
        try {
          const result = call(css);
          if (result instanceof Promise) await result;
        } catch {
          // A rejection is an answer too.
        }
      }
      spent[name] += (performance.now() - start) * 1000;
    }
    await setImmediate();
  }
  return spent;
}

await pass();
console.log(JSON.stringify(await pass()));
