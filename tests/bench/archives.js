// The commands that take findings and cases repositories.
import fs from "node:fs";
import path from "node:path";
import { folder, read, readJson, rows } from "../node/support/cli.js";
import { parsers, reading } from "./baselines.js";
import { atTwoSizes } from "./campaigns.js";
import { count, GENERATED, harmless, KEPT, kept } from "./inputs.js";
import { argumentsOf, time } from "./measure.js";

// These give about 6,000 and 64,000 findings.
const CAMPAIGN_CASES = [55_000, 600_000];

const namesIn = (place, extension) =>
  fs.readdirSync(place, { recursive: true }).filter((name) => name.endsWith(extension));

/** The stylesheets in a kept folder, less those that would end a bare loop. */
async function textsIn(place) {
  const name = `texts-of-${path.relative(KEPT, place).split("/")[0]}`;
  const home = await kept(name, async (draft) => {
    const cases = await harmless(namesIn(place, ".css").map((file) => read(place, file)));
    fs.writeFileSync(
      path.join(draft, "all.json"),
      JSON.stringify(cases.map((each) => each.source)),
    );
  });
  return readJson(home, "all.json");
}

const shardsOf = (iterations) =>
  kept(`shards-${iterations}`, async (place) => {
    for (const shard of [1, 2]) {
      const out = path.join(place, String(shard));
      await rows(argumentsOf("fuzz", { ...GENERATED, iterations, shard: `${shard}/2`, out }));
    }
  });

const campaignOf = (iterations) =>
  kept(`campaign-${iterations}`, async (out) =>
    rows(argumentsOf("merge", { dirs: [await shardsOf(iterations)], out })),
  );

/** `workload(campaign, iterations)` gives the rest of each. */
async function* onCampaigns(workload) {
  for (const iterations of CAMPAIGN_CASES) {
    const campaign = await campaignOf(iterations);
    yield {
      input: count(namesIn(campaign, ".css").length, "findings"),
      isTenfold: iterations > CAMPAIGN_CASES[0],
      ...(await workload(campaign, iterations)),
    };
  }
}

const merge = () =>
  onCampaigns(async (_, iterations) => {
    const shards = await shardsOf(iterations);
    return {
      command: "merge",
      options: { dirs: [shards], out: "out" },
      baseline: {
        name: "`cp -r`",
        async ms() {
          const copy = folder();
          const { ms } = await time("cp", ["-r", shards, copy]);
          fs.rmSync(copy, { recursive: true });
          return ms;
        },
      },
    };
  });

const report = () =>
  onCampaigns((dir) => ({
    command: "report",
    options: { dir },
    baseline: reading(
      "Node parses its JSON",
      ["causes.json", "campaign-summary.json"].map((name) => path.join(dir, name)),
    ),
  }));

/** A folder with the first so many findings of a campaign. */
const findingsOf = (cases) =>
  kept(`findings-${cases}`, async (place) => {
    const campaign = await campaignOf(CAMPAIGN_CASES[0]);
    const texts = namesIn(campaign, ".css").toSorted();
    for (const name of texts.slice(0, cases).flatMap((css) => [css, css.replace(/css$/, "json")]))
      fs.copyFileSync(path.join(campaign, name), path.join(place, name));
  });

const promoting = async (cases, casesDir) => ({
  finding: await findingsOf(cases),
  casesDir,
  priority: "high",
});

async function repositoryOf(cases) {
  const home = await kept(`repository-${cases}`, async (place) =>
    rows(argumentsOf("promote", await promoting(cases, path.join(place, "cases")))),
  );
  return path.join(home, "cases");
}

async function* cases() {
  const onRepositories = (command, optionsFor) =>
    atTwoSizes(2000, async (size) => {
      const dir = await repositoryOf(size);
      return {
        command,
        options: await optionsFor(dir, size),
        baseline: parsers(await textsIn(dir)),
      };
    });
  yield* onRepositories("promote", (_, size) => promoting(size, "cases"));
  yield* onRepositories("replay", (dir) => ({ dir }));
  yield* onRepositories("verify-cases", (dir) => ({ dir }));
  const knownDir = await repositoryOf(2000);
  yield* onCampaigns(async (findingsDir) => ({
    command: "verify-findings-known",
    options: { findingsDir, knownDir },
    baseline: parsers([...(await textsIn(findingsDir)), ...(await textsIn(knownDir))]),
  }));
}

export const benchmarks = { merge, report, cases };
