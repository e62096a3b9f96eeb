import path from "node:path";
import { transform } from "lightningcss";
import prettier from "prettier";
import { cli, folder, parseLines, program, root, rows } from "../node/support/cli.js";
import { bareTools, harmless, report, time } from "./measure.js";

/** The first cases of a campaign that judges output, less invalid ones and those that kill a tool. */
async function judgedCases(count) {
  const cases = await rows([
    "generate",
    "--no-spec-corpus",
    "--oracles=meaning",
    `--count=${count}`,
  ]);
  const files = Object.fromEntries(cases.map(({ source }, index) => [`${index}.css`, source]));
  const { stdout } = await cli(["check", "--oracles=spec", "--json", folder(files)]);
  const sound = parseLines(stdout).filter(({ spec }) => spec.verdict !== "invalid");
  return harmless(sound.map(({ file }) => files[path.basename(file)]));
}

export async function formatters({ cases }) {
  const sampled = 5000;
  const texts = [];
  for (const { source } of await judgedCases(sampled)) {
    const output = await prettier.format(source, { parser: "css" }).catch(() => source);
    texts.push(source, ...(output === source ? [] : [output]));
  }
  const count = Math.ceil(cases / 3);
  const before = await bareTools({ format: texts });
  const args = [
    "--oracles=roundtrip,meaning",
    "--adapters=prettier-css",
    "--no-browser",
    "--jobs=1",
  ];
  const ms = time(program, [
    "fuzz",
    "--no-spec-corpus",
    ...args,
    `--iterations=${count}`,
    `--out=${folder()}`,
  ]);
  const floor = (before + (await bareTools({ format: texts }))) / 2 / sampled;
  const perCase = (ms * 1000) / count;
  report(
    `Prettier under \`roundtrip,meaning\`, ${count} cases`,
    `${perCase.toFixed(0)} µs a case`,
    `formatting twice: ${floor.toFixed(0)} µs`,
    `${((100 * floor) / perCase).toFixed(0)}% of its speed`,
  );
}

export async function browser() {
  const files = {};
  for (const [index, { source, results }] of (await judgedCases(10000)).entries()) {
    if (results[2].status !== "accepted") continue;
    files[`a/${index}.css`] = source;
    files[`b/${index}.css`] = transform({
      filename: "a.css",
      code: Buffer.from(source),
      minify: true,
    }).code;
  }
  const cwd = folder(files);
  const pairs = Object.keys(files).length / 2;
  const { stdout } = await cli(["compare", "a", "b", "--no-browser", "--json"], { cwd });
  const asked = parseLines(stdout).filter(({ verdict }) => verdict === "unknown").length;
  const seconds = time(program, ["compare", "a", "b"], cwd) / 1000;
  report(
    `\`compare\`, ${pairs} generated pairs`,
    `${(pairs / seconds).toFixed(0)} a second`,
    `${asked} need Chromium: ${(asked / seconds).toFixed(0)} a second`,
  );
}

export function frameworks() {
  for (const file of [
    "bootstrap/dist/css/bootstrap.css",
    "bulma/css/bulma.css",
    "@picocss/pico/css/pico.css",
    "@primer/css/dist/primer.css",
  ]) {
    const check = (...args) =>
      time(program, ["check", path.join(root, "node_modules", file), ...args]);
    const [all, parsing] = [check(), check("--oracles=status")];
    report(
      `\`check\` on ${path.basename(file)}`,
      `${(all / 1000).toFixed(1)} s`,
      `\`--oracles status\`: ${(parsing / 1000).toFixed(1)} s`,
      `${(all / parsing).toFixed(1)} times as long`,
    );
  }
}
