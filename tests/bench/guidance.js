// What guidance gains a hunt. Usage: node tests/bench/guidance.js (eight minutes)
import { cli, folder, parseLines } from "../node/support/cli.js";
import { median } from "./measure.js";

/** The median causes of each variant over the seeds. All run at once, so that noise falls on all alike. */
async function race(variants, seeds, time) {
  const hunt = async (seed, without) => {
    const args = [
      `--time=${time}`,
      `--seed=${seed}`,
      "--jobs=1",
      ...(without ? [`--without=${without}`] : []),
    ];
    const { stdout } = await cli(["hunt", "--json", ...args], { cwd: folder(), env: process.env });
    return parseLines(stdout).at(-1).counts.causes;
  };
  const rounds = [];
  for (const seed of seeds)
    rounds.push(await Promise.all(variants.map((each) => hunt(seed, each))));
  return variants.map((_, index) => {
    const counts = rounds.map((round) => round[index]);
    return `${median(counts)} (${counts.join(", ")})`;
  });
}

console.log("| Variant | Causes | With everything on |\n| --- | --- | --- |");
for (const [names, time] of [
  [["guidance"], "60s"],
  [["schedule", "screen", "steer", "mutate", "swarm"], "100s"],
]) {
  const [all, ...others] = await race(["", ...names], [1, 2, 3], time);
  for (const [index, name] of names.entries())
    console.log(`| \`--without ${name}\`, ${time} | ${others[index]} | ${all} |`);
}
