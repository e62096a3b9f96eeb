// The commands around the spec corpus, on a site of made-up drafts that is served on loopback.
import fs from "node:fs";
import path from "node:path";
import { folder, installedCopy, rows } from "../node/support/cli.js";
import { indexOf, required, serve } from "../node/support/mirror.js";
import { ours, reading } from "./baselines.js";
import { atTwoSizes } from "./campaigns.js";
import { argumentsOf, sum, throughCli } from "./measure.js";

const EXAMPLES_IN_A_SPEC = 30;

/** About 300 kB, as a real draft is. */
function draftOf(slug) {
  const prose = `<p>The <a href="#box">box</a> is laid out <em>as follows</em>.</p>\n`.repeat(150);
  const section = (_, index) => `${prose}<div class="example"><pre class="lang-css highlight"
    ><c- f>.${slug}-${index}</c-> &gt; b <c- p>{</c-> margin: ${index}px auto }</pre></div>`;
  return `<!doctype html>${Array.from({ length: EXAMPLES_IN_A_SPEC }, section).join("")}`;
}

async function siteOf(specs, after) {
  const slugs = [...required];
  while (slugs.length < specs) slugs.push(`css-topic${slugs.length}-1`);
  const pages = new Map(slugs.map((slug) => [slug, draftOf(slug)]));
  const { url } = await serve({ after }, (at) =>
    at === "/" ? indexOf(slugs) : pages.get(at.replaceAll("/", "")),
  );
  const out = folder();
  await rows(argumentsOf("fetch-specs", { download: true, indexUrl: url, out }));
  return { url, pages: slugs.map((slug) => `${url}${slug}/`), out };
}

async function* specs({ after }) {
  const sites = {};
  const onSites = (workload) =>
    atTwoSizes(
      10 * Math.max(required.length, 30),
      async (size) => workload((sites[size] ??= await siteOf(size, after))),
      "specs",
    );
  const corpusOf = ({ out }) => path.join(out, "examples.json");
  yield* onSites(({ url, pages }) => ({
    command: "fetch-specs",
    options: { download: true, indexUrl: url, out: "out" },
    baseline: reading("Fetching, and parse5", pages),
  }));
  yield* onSites((site) => ({
    command: "verify-spec-corpus",
    options: { specCorpus: corpusOf(site) },
    baseline: reading("Node parses its JSON", [corpusOf(site)]),
  }));
  yield* onSites((site) => ({
    command: "verify-generator-coverage",
    options: { specCorpus: corpusOf(site), requireSelectedSpecs: true },
    baseline: ours("`generate` of as many", "generate", {
      specCorpus: corpusOf(site),
      count: 50_000,
    }),
  }));
  yield reportReady(Object.values(sites)[0]);
}

// In an installed copy, where it runs no npm script. It ends at the first unfiled finding.
function reportReady(site) {
  const prepare = (cwd) => {
    fs.cpSync(site.out, path.join(cwd, "data/specs"), { recursive: true });
    fs.mkdirSync(path.join(cwd, "cases"));
    fs.writeFileSync(path.join(cwd, "README.md"), "# Cases\n");
  };
  const steps = [
    ["verify-spec-corpus", {}],
    ["verify-generator-coverage", { requireSelectedSpecs: true }],
    ["fuzz", { iterations: 5000, seed: 238000, timeoutMs: 1500, minimize: true }],
  ];
  async function ms() {
    const times = [];
    for (const [command, options] of steps)
      times.push((await throughCli({ command, options, prepare })).ms);
    return sum(times);
  }
  return {
    command: "verify-report-ready",
    input: "5,000 cases",
    options: { skipFetchSpecs: true, casesDir: "cases" },
    home: installedCopy(),
    prepare,
    baseline: { name: "Its three longest steps", ms },
  };
}

export const benchmarks = { specs };
