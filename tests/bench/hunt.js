import { cli, folder, parseLines } from "../node/support/cli.js";
import { median, report } from "./measure.js";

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
    return { causes: median(counts), text: `${median(counts)} causes (${counts.join(", ")})` };
  });
}

export async function guidance() {
  const [guided, unguided] = await race(["", "guidance"], [1, 2, 3], "60s");
  report(
    "`hunt`, a minute on one core",
    guided.text,
    `unguided: ${unguided.text}`,
    `${(guided.causes / unguided.causes).toFixed(2)} times as many`,
  );
}

export async function techniques() {
  const names = ["schedule", "screen", "steer", "mutate", "swarm"];
  const [all, ...others] = await race(["", ...names], [1, 2, 3], "100s");
  others.forEach(({ causes, text }, index) =>
    report(
      `\`--without ${names[index]}\``,
      text,
      `with all: ${all.text}`,
      `${((100 * causes) / all.causes).toFixed(0)}%`,
    ),
  );
}
