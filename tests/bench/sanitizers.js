import path from "node:path";
import { execFileSync } from "node:child_process";
import { folder, program, read } from "../node/support/cli.js";
import { node, report, time } from "./measure.js";

/** The processor time of our finished child processes so far, in microseconds. */
function childTime() {
  const [user, system] = read("/proc/self/stat").split(") ")[1].split(" ").slice(13).map(Number);
  return (user + system) * 10_000;
}

/** The processor time of a campaign. The bare loop has no browser, so this has none either. */
function campaign(count, adapter) {
  const start = childTime();
  const out = path.join(folder(), "out");
  time(program, [
    "fuzz-sanitizer",
    "--seed=1",
    "--jobs=1",
    "--no-browser",
    `--iterations=${count}`,
    `--out=${out}`,
    adapter,
  ]);
  return childTime() - start;
}

/** A file with the first cases of a campaign, as a sanitizer gets them. */
function recordCases(count) {
  const place = folder({
    "recorder.mjs": `import { appendFileSync } from "node:fs";
      export function sanitize(html, policy) {
        appendFileSync(new URL("cases.jsonl", import.meta.url), JSON.stringify([html, JSON.stringify(policy)]) + "\\n");
        return "";
      }`,
  });
  campaign(count, `--adapter=recorder=${place}/recorder.mjs`);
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
    const adapter = `--adapters=${name}`;
    const perCase = (campaign(count, adapter) - campaign(1, adapter)) / count;
    report(
      `\`fuzz-sanitizer\` on ${name}, ${count} cases`,
      `${perCase.toFixed(0)} µs of CPU a case`,
      `sanitizing, and parsing with parse5: ${floor.toFixed(0)} µs`,
      `${((100 * floor) / perCase).toFixed(0)}% of its speed`,
    );
  }
}
