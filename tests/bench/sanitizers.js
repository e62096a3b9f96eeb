// `fuzz-sanitizer` on one lane. The bare loop has no browser, so this has none either.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { folder } from "../node/support/cli.js";
import { atTwoSizes } from "./campaigns.js";
import { GENERATED } from "./inputs.js";
import { node, throughCli } from "./measure.js";

const campaign = (iterations, options) => ({
  command: "fuzz-sanitizer",
  options: { seed: GENERATED.seed, jobs: 1, noBrowser: true, iterations, out: "out", ...options },
});

/** A file with the first cases of a campaign, as a sanitizer gets them. */
async function recordCases(cases) {
  const place = folder({
    "recorder.mjs": `import { appendFileSync } from "node:fs";
      export function sanitize(html, policy) {
        appendFileSync(new URL("cases.jsonl", import.meta.url), JSON.stringify([html, JSON.stringify(policy)]) + "\\n");
        return "";
      }`,
  });
  await throughCli(campaign(cases, { adapter: `recorder=${place}/recorder.mjs` }));
  return path.join(place, "cases.jsonl");
}

async function* sanitizers({ cases }) {
  const script = path.join(import.meta.dirname, "bare-sanitizer.js");
  for (const [name, share] of Object.entries({ xss: 1, "sanitize-html": 2, dompurify: 20 })) {
    yield* atTwoSizes(
      cases / share,
      async (size) => {
        const file = await recordCases(size);
        const ms = () => Number(execFileSync(node, [script, name, file]));
        return { ...campaign(size, { adapters: name }), baseline: { name: "Floor", ms } };
      },
      `cases, ${name}`,
    );
  }
}

export const benchmarks = { sanitizers };
