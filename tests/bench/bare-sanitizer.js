// The floor of a campaign: a sanitizer and a re-parse in a bare loop. Plain Node cannot call
// html5ever, so parse5 stands in. Usage: node bare-sanitizer.js NAME CASES.jsonl. Prints ms.
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { defaultTreeAdapter, html, parseFragment } from "parse5";
import { loadTool } from "../../js/lane/tool.cjs";

const [name, file] = process.argv.slice(2);
const cases = readFileSync(file, "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));
const sanitize = (await loadTool(name, "", "")).operations.at(-1);
const context = defaultTreeAdapter.createElement("div", html.NS.HTML, []);

// sanitize-html logs each srcset that it cannot read.
console.log = () => {};

async function milliseconds(work, some = cases) {
  const start = performance.now();
  for (const [index, [source, policy]] of some.entries()) {
    work(source, policy);
    // jsdom frees documents only on a turn of the event loop.
    if (index % 500 === 0) await setImmediate();
  }
  return performance.now() - start;
}

function sanitizeAndParse(source, policy) {
  const answer = sanitize(source, policy);
  const output = Array.isArray(answer) ? answer[0] : answer;
  if (typeof output === "string") parseFragment(context, output);
}

await milliseconds(sanitizeAndParse, cases.slice(0, cases.length / 4));
const all = await milliseconds(sanitizeAndParse);
// That policies come as JSON is our cost, and not the sanitizer's.
console.info(all - (await milliseconds((_, policy) => JSON.parse(policy))));
