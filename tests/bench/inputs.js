// What the benchmarks work on. None of it is what the tests or the generator were tuned with.
import fs from "node:fs";
import path from "node:path";
import postcss from "postcss";
import { cli, folder, parseLines, read, replayAll, root, rows } from "../node/support/cli.js";
import { argumentsOf } from "./measure.js";

/** The options that choose the generated cases. */
export const GENERATED = { noSpecCorpus: true, seed: 2027 };

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}`;
export const fileWith = (css) => path.join(folder({ "a.css": css }), "a.css");

export const FRAMEWORKS = Object.fromEntries(
  Object.entries({
    Bootstrap: "bootstrap/dist/css/bootstrap.css",
    Bulma: "bulma/css/bulma.css",
    Pico: "@picocss/pico/css/pico.css",
    Primer: "@primer/css/dist/primer.css",
  }).map(([name, file]) => [name, read(root, "node_modules", file)]),
);

/** Ten copies, each with class names of its own, so that they are no mere repeats. */
export function tenfold(css) {
  return Array.from({ length: 10 }, (_, copy) => {
    const sheet = postcss.parse(css, { map: false });
    if (copy > 0) sheet.walkAtRules("charset", (rule) => void rule.remove());
    sheet.walkRules((rule) => {
      rule.selector = rule.selector.replaceAll(/\.(?=[a-z])/g, `.v${copy}-`);
    });
    return sheet.toString();
  }).join("\n");
}

export async function generated(cases, options = {}) {
  const args = argumentsOf("generate", { ...GENERATED, count: cases, ...options });
  return (await rows(args)).map(({ source }) => source);
}

/** Replays texts, and returns `{source, results}` for those that neither kill nor hang a tool. */
export async function harmless(sources) {
  const isFatal = ({ parser, status }) =>
    status === "timed_out" || (status === "crashed" && parser === "lightningcss");
  return (await replayAll(sources, ["--timeout-ms=200"]))
    .map(({ results }, index) => ({ source: sources[index], results }))
    .filter(({ results }) => !results.some(isFatal));
}

/** The first cases of a campaign that judges output, less invalid ones and those that kill a tool. */
export async function judgedCases(cases) {
  const sources = await generated(cases, { oracles: "meaning" });
  const files = Object.fromEntries(sources.map((source, index) => [`${index}.css`, source]));
  const { stdout } = await cli(["check", "--oracles=spec", "--json", folder(files)]);
  const sound = parseLines(stdout).filter(({ spec }) => spec.verdict !== "invalid");
  return harmless(sound.map(({ file }) => files[path.basename(file)]));
}

export const KEPT = path.join(root, "build/bench/inputs");

/** A folder that takes minutes to make, and so is kept for later runs. */
export async function kept(name, make) {
  const place = path.join(KEPT, name);
  if (!fs.existsSync(place)) {
    const draft = `${place}.draft`;
    fs.rmSync(draft, { recursive: true, force: true });
    fs.mkdirSync(draft, { recursive: true });
    await make(draft);
    fs.renameSync(draft, place);
  }
  return place;
}
