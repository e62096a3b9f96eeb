import path from "node:path";
import { folder, program, read, root } from "../node/support/cli.js";
import { node, report, time, timeInTurns } from "./measure.js";

function compare(measure, baseline, [ours, theirs]) {
  report(
    measure,
    `${ours.toFixed(0)} ms`,
    `${baseline}: ${theirs.toFixed(0)} ms`,
    `${(ours / theirs).toFixed(2)} times as long`,
  );
}

const fileWith = (css) => path.join(folder({ "a.css": css }), "a.css");

export function replay() {
  const file = fileWith("a { color: red }\n");
  const plain = `
    const css = fs.readFileSync(process.argv[1], "utf8");
    require("postcss").parse(css);
    require("prettier/plugins/postcss").parsers.css.parse(css, { parser: "css" });
    require("lightningcss").transform({ filename: "a.css", code: Buffer.from(css) });`;
  compare(
    "`replay` of one small file",
    "plain Node",
    timeInTurns(
      21,
      () => time(program, ["replay", "--file", file]),
      () => time(node, ["-e", plain, file]),
    ),
  );
}

export function reduce() {
  const bootstrap = read(root, "node_modules/bootstrap/dist/css/bootstrap.css");
  const file = fileWith(
    bootstrap.replace(".toast {", ".toast::before::marker { top: 0 }\n.toast {"),
  );
  compare(
    "`reduce` of Bootstrap with one disagreement",
    "its `replay`",
    timeInTurns(
      3,
      () => time(program, ["reduce", "--file", file]),
      () => time(program, ["replay", "--file", file]),
    ),
  );
}

export function coverage() {
  const examples = Array.from({ length: 3000 }, (_, index) => ({
    slug: `css-spec-${index % 100}`,
    source: `As in this example:\n.a${index} > b {\n  color: red;\n  margin: 0 auto;\n}\nThat is all.`,
  }));
  const slugs = [...new Set(examples.map(({ slug }) => slug))];
  const corpus = fileWith(
    JSON.stringify({
      fetchedAt: new Date(),
      selectedSlugs: slugs,
      downloadedSlugs: slugs,
      examples,
    }),
  );
  compare(
    "`verify-generator-coverage --require-selected-specs`",
    "`generate` of as many",
    timeInTurns(
      5,
      () =>
        time(program, [
          "verify-generator-coverage",
          "--require-selected-specs",
          "--spec-corpus",
          corpus,
        ]),
      () => time(program, ["generate", "--count=50000", "--spec-corpus", corpus]),
    ),
  );
}
