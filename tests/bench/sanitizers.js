import path from "node:path";
import { execFileSync } from "node:child_process";
import { folder, program } from "../node/support/cli.js";
import { node, report, time } from "./measure.js";

const campaign = (count, ...args) =>
  time(program, [
    "fuzz-sanitizer",
    "--seed=1",
    "--jobs=1",
    `--iterations=${count}`,
    `--out=${path.join(folder(), "out")}`,
    ...args,
  ]);

/** A file with the first cases of a campaign, as a sanitizer gets them. */
function recordCases(count) {
  const place = folder({
    "recorder.mjs": `import { appendFileSync } from "node:fs";
      export function sanitize(html, policy) {
        appendFileSync(new URL("cases.jsonl", import.meta.url), JSON.stringify([html, JSON.stringify(policy)]) + "\\n");
        return "";
      }`,
  });
  campaign(count, `--adapter=recorder=${place}/recorder.mjs`, "--no-browser");
  return path.join(place, "cases.jsonl");
}

export function sanitizers({ cases }) {
  for (const [name, share] of [
    ["xss", 1],
    ["sanitize-html", 1 / 2],
    ["dompurify", 1 / 15],
  ]) {
    const count = Math.ceil(cases * share);
    const script = path.join(import.meta.dirname, "bare-sanitizer.js");
    const floor = Number(execFileSync(node, [script, name, recordCases(count)])) / count;
    // The bare loop has no browser, and does not count the time that it takes to start.
    const args = [`--adapters=${name}`, "--no-browser"];
    const perCase = ((campaign(count, ...args) - campaign(1, ...args)) * 1000) / count;
    report(
      `\`fuzz-sanitizer\` on ${name}, ${count} cases`,
      `${perCase.toFixed(0)} µs a case`,
      `sanitizing, and parsing with parse5: ${floor.toFixed(0)} µs`,
      `${((100 * floor) / perCase).toFixed(0)}% of its speed`,
    );
  }
}
