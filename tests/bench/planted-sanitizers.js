// `node tests/bench/planted-sanitizers.js [--seeds=N]`: the planted sanitizers at full size.
import { parseArgs } from "node:util";
import {
  findPlantedBug,
  fuzzSanitizer,
  moduleOf,
  plantedBugs,
} from "../node/support/planted-sanitizers.js";

const report = (...cells) => console.log(`| ${cells.join(" | ")} |`);

const BUG_CASES = 20_000;
const CORRECT_CASES = 200_000;
const { values } = parseArgs({ options: { seeds: { type: "string", default: "3" } } });
const seeds = Array.from({ length: Number(values.seeds) }, (_, index) => index + 1);

console.log(
  "| Sanitizer | Caught | Cases with the cause | Reduced, in bytes |\n| --- | --- | --- | --- |",
);
for (const name of Object.keys(plantedBugs)) {
  const found = [];
  for (const seed of seeds) {
    const { cause } = await findPlantedBug(name, BUG_CASES, seed);
    if (cause) found.push(cause);
    else process.exitCode = 1;
  }
  const list = (figureOf) => found.map(figureOf).join(", ");
  report(
    name,
    `${found.length} of ${seeds.length} seeds`,
    list(({ hits }) => hits),
    list(({ source }) => Buffer.byteLength(source)),
  );
}
const { causes } = await fuzzSanitizer(moduleOf("correct"), [
  `--iterations=${CORRECT_CASES}`,
  "--seed=1",
]);
report("correct", `${causes.length} causes in ${CORRECT_CASES} cases`);
for (const { title, source } of causes) console.error(title, JSON.stringify(source));
if (causes.length > 0) process.exitCode = 1;
