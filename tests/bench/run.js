// `npm run bench [-- NAME… --cases=N --save=FILE --against=FILE]`, or `-- --compare OLD NEW`.
// A benchmark yields workloads: a command with the API's options, and a baseline.
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { root } from "../node/support/cli.js";
import * as archives from "./archives.js";
import * as campaigns from "./campaigns.js";
import { measure } from "./measure.js";
import { lineOf, newResults, printComparison, readResults, TABLE_HEAD } from "./results.js";
import * as sanitizers from "./sanitizers.js";
import * as specs from "./specs.js";
import * as stylesheets from "./stylesheets.js";

const benchmarks = Object.assign(
  {},
  ...[campaigns, sanitizers, stylesheets, archives, specs].map((each) => each.benchmarks),
);

async function runBenchmarks(names, cases, save) {
  const unknown = names.find((name) => !Object.hasOwn(benchmarks, name));
  if (unknown) throw new Error(`no benchmark ${unknown}: ${Object.keys(benchmarks).join(", ")}`);
  if (!Number.isInteger(cases) || cases < 1) throw new Error("--cases must be a positive integer");
  const results = await newResults();
  const file = save ?? path.join(root, "build/bench", `${results.date.replaceAll(":", "-")}.json`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // Earlier results are evidence.
  fs.writeFileSync(file, JSON.stringify(results), { flag: "wx" });
  console.log(TABLE_HEAD);
  for (const name of names) {
    const cleanUps = [];
    for await (const workload of benchmarks[name]({ cases, after: (end) => cleanUps.push(end) })) {
      const { command, flags, input, isTenfold = false, baseline } = workload;
      const row = {
        command: flags ? `${command} ${flags}` : command,
        input,
        isTenfold,
        baseline: baseline.name,
        ...(await measure(workload)),
      };
      console.log(lineOf(row, results.rows.at(-1)));
      results.rows.push(row);
      fs.writeFileSync(file, `${JSON.stringify(results, null, 2)}\n`);
    }
    for (const end of cleanUps) end();
  }
  console.log(`\nSaved as ${file}`);
  return results;
}

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      cases: { type: "string", default: "100000" },
      save: { type: "string" },
      against: { type: "string" },
      compare: { type: "boolean" },
    },
  });
  if (values.compare) {
    if (positionals.length !== 2) throw new Error("--compare takes two files of results");
    process.exitCode = printComparison(...positionals.map((file) => readResults(file)));
  } else {
    const earlier = values.against && readResults(values.against);
    const names = positionals.length > 0 ? positionals : Object.keys(benchmarks);
    const results = await runBenchmarks(names, Number(values.cases), values.save);
    if (earlier) process.exitCode = printComparison(earlier, results);
  }
} catch (error) {
  console.error(`css-fuzzer: ${error.message}`);
  process.exit(2);
}
