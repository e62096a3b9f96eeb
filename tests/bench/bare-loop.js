// The baselines of a campaign: the JS parsers in a bare warm loop, with no code of ours between.
// Usage: node bare-loop.js CASES.json floor|public. Prints the CPU microseconds for each case.
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { transform } from "lightningcss";
import postcss from "postcss";
import prettier from "prettier";
import { parsers } from "prettier/plugins/postcss";

const [file, mode] = process.argv.slice(2);
const sources = JSON.parse(readFileSync(file, "utf8"));
const tools = {
  postcss: (css) => postcss.parse(css, { from: undefined, map: false }),
  prettier:
    mode === "floor"
      ? (css) => parsers.css.parse(css, { parser: "css" })
      : (css) => prettier.__debug.parse(css, { parser: "css" }),
  lightningcss: (css) =>
    transform({ filename: "input.css", code: Buffer.from(css), minify: false }),
};
// The floor gets every advantage that a lane has.
if (mode === "floor") Error.stackTraceLimit = 0;

async function pass(texts) {
  const spent = Object.fromEntries(Object.keys(tools).map((name) => [name, 0]));
  for (let first = 0; first < texts.length; first += 250) {
    const batch = texts.slice(first, first + 250);
    for (const [name, parse] of Object.entries(tools)) {
      const start = performance.now();
      for (const css of batch) {
        try {
          const result = parse(css);
          if (result instanceof Promise) await result;
        } catch {
          // A rejection is an answer too.
        }
      }
      spent[name] += ((performance.now() - start) * 1000) / texts.length;
    }
    await setImmediate();
  }
  return spent;
}

await pass(sources);
console.log(JSON.stringify(await pass(sources)));
