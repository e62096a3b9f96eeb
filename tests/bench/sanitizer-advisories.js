// `node tests/bench/sanitizer-advisories.js [RELEASE…]`: whether old releases with published and
// since fixed advisories are flagged within a minute. Installs them from npm in a temporary folder.
// It prints no markup, as a current release may share a finding.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { folder, readJson, root } from "../node/support/cli.js";
import { fuzzSanitizer } from "../node/support/planted-sanitizers.js";

const SECONDS = 60;
// A campaign keeps one example of each symptom, so several short ones show more bugs than a long one.
const ROUND_SECONDS = 5;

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
  { release: "sanitize-html@2.17.3", advisory: "CVE-2026-44990", shape: /<xmp/i },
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
  return (await causesOf(current, args)).some((cause) => cause.title === title);
}

async function measure({ release, shape }, current) {
  const old = install(release);
  const seconds = {};
  for (let spent = 0; spent < SECONDS && !seconds.advisory; spent += ROUND_SECONDS) {
    const causes = await causesOf(old, [`--time=${ROUND_SECONDS}s`, `--seed=${spent + 1}`]);
    for (const cause of causes.filter(({ kind }) => kind !== "crash" && kind !== "hang")) {
      const keys = shape.test(cause.source) ? ["flagged", "advisory"] : ["flagged"];
      if (keys.every((key) => seconds[key]) || (await isShared(cause, current))) continue;
      for (const key of keys) seconds[key] ??= spent + ROUND_SECONDS;
    }
  }
  return seconds;
}

const wanted = process.argv.slice(2);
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
