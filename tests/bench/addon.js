import path from "node:path";
import { close, replay } from "css-fuzzer";
import { folder, program, root } from "../node/support/cli.js";
import { harmlessCases, median, node, report, sum, time, timeInTurns } from "./measure.js";

export function addonCampaign({ cases }) {
  const iterations = Math.ceil(cases / 5);
  const script = `(async () => {
    const options = { noSpecCorpus: true, jobs: 1, iterations: ${iterations}, out: process.argv[1] };
    for await (const finding of require("${path.join(root, "js/index.cjs")}").fuzz(options));
  })()`;
  const [addon, cli] = timeInTurns(
    3,
    () => time(node, ["-e", script, folder()]),
    () =>
      time(program, [
        "fuzz",
        "--no-spec-corpus",
        "--jobs=1",
        `--iterations=${iterations}`,
        `--out=${folder()}`,
      ]),
  );
  report(
    `\`fuzz()\` through the addon, ${iterations} cases`,
    `${addon.toFixed(0)} ms`,
    `the program: ${cli.toFixed(0)} ms`,
    `${((cli / addon) * 100).toFixed(0)}% of its speed`,
  );
}

export async function warmReplay() {
  const sources = (await harmlessCases()).map(({ source }) => source);
  const batched = await replay(sources, { jobs: 1 }).then(() => replay(sources, { jobs: 1 }));
  const parsers =
    median(batched.map(({ results }) => sum(results.map(({ durationMs }) => durationMs)))) * 1000;
  const calls = [];
  for (const source of sources) {
    const start = performance.now();
    await replay(source, { jobs: 1 });
    calls.push((performance.now() - start) * 1000);
  }
  close();
  report(
    "A warm `await replay(css)`, median",
    `${median(calls).toFixed(0)} µs`,
    `the parsers in a batch: ${parsers.toFixed(0)} µs`,
    `${(median(calls) / parsers).toFixed(2)} times as long`,
  );
}
