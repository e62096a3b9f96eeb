// `node tests/bench/sanitizer-advisories.js [--verbose] [RELEASE…]`: whether old releases with
// published and since fixed advisories are flagged within a minute. Installs them from npm in a
// temporary folder. It never prints markup that the current release fails on too.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { parseArgs } from "node:util";
import { folder, readJson, root } from "../node/support/cli.js";
import { fuzzSanitizer } from "../node/support/planted-sanitizers.js";

const { values, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: { verbose: { type: "boolean" } },
});

const SECONDS = 60;
const SHORTEST_ROUND = 5;
// A campaign keeps one example of each symptom, so several short ones show more bugs than a long one.
const FIRST_ROUND_CASES = 500;

// `shape` is what the reduced markup of the advisory's bug has in it.
const RELEASES = [
  {
    release: "dompurify@2.0.0",
    advisory: "GHSA-chqj-j4fh-rw7m",
    shape: /<(svg|math)>.*<\/(p|br)\b/is,
  },
  {
    release: "dompurify@2.0.16",
    advisory: "CVE-2020-26870",
    shape: /<math>.*<(mglyph|malignmark)/is,
  },
  { release: "dompurify@3.0.11", advisory: "CVE-2024-47875", shape: /(<\w+>){500}/ },
  { release: "sanitize-html@1.4.2", advisory: "CVE-2016-1000237", shape: /<<\w+>/ },
  {
    release: "sanitize-html@1.11.3",
    advisory: "GHSA-xc6g-ggrc-qq4r",
    shape: /<textarea.*&(lt|#)/is,
  },
  { release: "sanitize-html@2.17.3", advisory: "CVE-2026-44990", shape: /^<xmp\b(?!.*<\/xmp)/is },
  {
    release: "sanitize-html@2.17.4",
    advisory: "GHSA-vccv-cmxp-4j9h",
    shape: /\b(action|formaction|data|poster|background)\s*=/i,
  },
];

/** Returns the adapter, and the version that npm chose. */
function install(release) {
  const name = release.split("@")[0];
  const project = folder({ "package.json": "{}" });
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--silent", release], {
    cwd: project,
    stdio: "inherit",
  });
  const installed = path.join(project, "node_modules", name);
  return { adapter: `${name}@${installed}`, version: readJson(installed, "package.json").version };
}

// From our own folder, where DOMPurify finds jsdom.
const causesOf = async ({ adapter }, args, hasBrowser = true) =>
  (await fuzzSanitizer(adapter, args, { cwd: root, hasBrowser })).causes;

/** Whether the current release shows the symptom too, on that markup or our seeds, under that policy. */
async function isShared({ title, source, options }, current) {
  const files = folder({ "seed.html": source, "policy.json": JSON.stringify(options) });
  const args = ["--seed-pass", `--seeds=${files}/seed.html`, `--policy=${files}/policy.json`];
  const mayBeDeep = source.split("<").length > 256;
  return (await causesOf(current, args, mayBeDeep)).some((cause) => cause.title === title);
}

/** The seconds of campaigns, start-up and reduction included, until each kind of success. */
async function measure({ release, shape }, current) {
  const old = install(release);
  const seconds = {};
  for (let round = 0, spent = 0; SECONDS - spent > SHORTEST_ROUND && !seconds.advisory; round++) {
    const start = performance.now();
    const causes = await causesOf(old, [
      `--iterations=${FIRST_ROUND_CASES * (round + 1)}`,
      `--time=${Math.floor(SECONDS - spent - SHORTEST_ROUND) + 1}s`,
      `--seed=${round + 1}`,
      "--timeout-ms=1000",
    ]);
    spent += (performance.now() - start) / 1000;
    const wrong = causes.filter(
      ({ kind }) => spent <= SECONDS && kind !== "crash" && kind !== "hang",
    );
    for (const cause of wrong.toSorted((a, b) => shape.test(b.source) - shape.test(a.source))) {
      const keys = shape.test(cause.source) ? ["flagged", "advisory"] : ["flagged"];
      if (keys.every((key) => seconds[key]) || (await isShared(cause, current))) continue;
      for (const key of keys) seconds[key] ??= Math.ceil(spent);
      // For a person to compare with the advisory.
      if (values.verbose)
        console.error(release, cause.title, JSON.stringify(cause.source.slice(-200)));
    }
  }
  return seconds;
}

const chosen = RELEASES.filter(({ release }) => wanted.length === 0 || wanted.includes(release));
const latest = new Map();
const results = [];
console.log(
  "| Release | Advisory | Held against | Flagged | With the advisory's bug |\n| --- | --- | --- | --- | --- |",
);
for (const row of chosen) {
  const name = row.release.split("@")[0];
  if (!latest.has(name)) latest.set(name, install(`${name}@latest`));
  const seconds = await measure(row, latest.get(name));
  const within = (key) => (seconds[key] ? `within ${seconds[key]} s` : "no");
  console.log(
    `| ${row.release} | ${row.advisory} | ${latest.get(name).version} | ${within("flagged")} | ${within("advisory")} |`,
  );
  results.push(seconds);
}
const count = (key) => results.filter((seconds) => seconds[key]).length;
console.log(
  `\n${count("flagged")} of ${results.length} flagged, ${count("advisory")} with the advisory's bug.`,
);
