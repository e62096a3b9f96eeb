// The commands that take users' stylesheets.
import { transform } from "lightningcss";
import { folder } from "../node/support/cli.js";
import { browser, forParsers, ours, parsers, plainNode } from "./baselines.js";
import { atTwoSizes } from "./campaigns.js";
import { fileWith, FRAMEWORKS, judgedCases, tenfold } from "./inputs.js";

const SMALL = ".card > a:hover { margin: 0px auto; color: #ff0000 }\n";

/** One rule, Bootstrap, and ten times that: `workload(css)` gives the rest of each. */
function* onThreeSizes(workload) {
  yield { input: "One rule", ...workload(SMALL) };
  yield { input: "Bootstrap", ...workload(FRAMEWORKS.Bootstrap) };
  yield { input: "Bootstrap × 10", isTenfold: true, ...workload(tenfold(FRAMEWORKS.Bootstrap)) };
}

const minified = (css) =>
  transform({ filename: "a.css", code: Buffer.from(css), minify: true }).code;

const replay = () =>
  onThreeSizes((css) => ({
    command: "replay",
    options: { file: fileWith(css) },
    baseline: parsers([css]),
  }));

const reduce = () =>
  onThreeSizes((css) => {
    const middle = css.indexOf("\n.", css.length / 2) + 1;
    const disputed = "a::before::marker { top: 0 }\n";
    const options = { file: fileWith(css.slice(0, middle) + disputed + css.slice(middle)) };
    return { command: "reduce", options, baseline: ours("Its `replay`", "replay", options) };
  });

function* check() {
  yield* onThreeSizes((css) => ({
    command: "check",
    flags: "--oracles spec",
    options: { paths: [fileWith(css)], oracles: "spec" },
    baseline: plainNode("postcss parses it", { postcss: [css] }),
  }));
  const workload = (css) => ({
    command: "check",
    options: { paths: [fileWith(css)] },
    baseline: plainNode("Parse, format twice, minify", {
      ...forParsers([css]),
      format: [css, css],
      minify: [css],
    }),
  });
  yield* onThreeSizes(workload);
  for (const input of ["Bulma", "Pico", "Primer"]) yield { input, ...workload(FRAMEWORKS[input]) };
}

async function* compare() {
  yield* onThreeSizes((css) => {
    const [before, after] = [css, minified(css)].map(fileWith);
    return { command: "compare", options: { before, after }, baseline: browser(before, after) };
  });
  const texts = (await judgedCases(6000)).filter(({ results }) => results[2].status === "accepted");
  yield* atTwoSizes(
    5000,
    (size) => {
      const [before, after] = [String, minified].map((write) =>
        folder(
          Object.fromEntries(
            texts.slice(0, size).map(({ source }, index) => [`${index}.css`, write(source)]),
          ),
        ),
      );
      const baseline = { ...browser(), name: "Chromium starts" };
      return { command: "compare", options: { before, after }, baseline };
    },
    "generated pairs",
  );
}

export const benchmarks = { replay, reduce, check, compare };
