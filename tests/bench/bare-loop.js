// The JS tools in a bare loop, with no code of ours between. Usage: node bare-loop.js INPUTS.json
// [warm]. The file maps a tool to its texts. With `warm`, it prints the milliseconds of a second pass.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";

const require = createRequire(import.meta.url);
const [file, warm] = process.argv.slice(2);
const inputs = Object.entries(JSON.parse(readFileSync(file, "utf8")));

const lightningcss = (minify) => {
  const { transform } = require("lightningcss");
  return (css) => transform({ filename: "input.css", code: Buffer.from(css), minify });
};
const loaders = {
  postcss() {
    const { parse } = require("postcss");
    return (css) => parse(css, { from: undefined, map: false });
  },
  prettier() {
    const { parsers } = require("prettier/plugins/postcss");
    return (css) => parsers.css.parse(css, { parser: "css" });
  },
  format() {
    const { format } = require("prettier/standalone");
    const plugins = [require("prettier/plugins/postcss")];
    return (css) => format(css, { parser: "css", plugins });
  },
  lightningcss: () => lightningcss(false),
  minify: () => lightningcss(true),
};
const tools = Object.fromEntries(inputs.map(([name]) => [name, loaders[name]()]));
// The floor gets every advantage that a lane has.
Error.stackTraceLimit = 0;

async function pass() {
  let spent = 0;
  for (let first = 0; inputs.some(([, texts]) => first < texts.length); first += 250) {
    const start = performance.now();
    for (const [name, texts] of inputs) {
      const call = tools[name];
      for (const css of texts.slice(first, first + 250)) {
        try {
          const result = call(css);
          if (result instanceof Promise) await result;
        } catch {
          // A rejection is an answer too.
        }
      }
    }
    spent += performance.now() - start;
    await setImmediate();
  }
  return spent;
}

await pass();
if (warm) console.log(await pass());
