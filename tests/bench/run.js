// `npm run bench [-- NAME… --cases=N]`. Each figure stands beside a baseline from the same run.
import { parseArgs } from "node:util";
import * as addon from "./addon.js";
import * as campaign from "./campaign.js";
import * as commands from "./commands.js";
import * as hunt from "./hunt.js";
import * as oracles from "./oracles.js";
import * as sanitizers from "./sanitizers.js";

const benchmarks = { ...campaign, ...oracles, ...hunt, ...commands, ...sanitizers, ...addon };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { cases: { type: "string", default: "150000" } },
});
console.log("| Measure | Figure | Baseline | Ratio |\n| --- | --- | --- | --- |");
for (const name of positionals.length > 0 ? positionals : Object.keys(benchmarks)) {
  if (!benchmarks[name]) throw new Error(`choose from ${Object.keys(benchmarks).join(", ")}`);
  await benchmarks[name]({ cases: Number(values.cases) });
}
