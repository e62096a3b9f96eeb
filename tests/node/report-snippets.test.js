import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { campaignOf, cause, HOSTILE } from "./support/campaign.js";
import { folder, readJson, root, rows } from "./support/cli.js";

function run({ language, snippet }, timeout = 60_000) {
  const [program, ...args] = language === "js" ? [process.execPath, "--input-type=module"] : ["sh"];
  return spawnSync(program, args, { input: snippet, cwd: root, timeout, encoding: "utf8" });
}

function assertShows(found, row) {
  const { stdout, stderr, status, error } = run(row, found.kind === "hang" ? 2500 : undefined);
  const context = `${row.issue}\nprinted:\n${stdout}${stderr.slice(-2000)}`;
  const says = (text) => assert.ok((stdout + stderr).includes(text), `${text}?\n${context}`);
  if (found.kind === "hang") return assert.equal(error?.code, "ETIMEDOUT", context);
  if (found.kind === "leniency") return assert.match(stdout, /^accepted\n$/m, context);
  if (found.check === "status") return says(found.message.split("\n")[0]);
  if (found.check === "outline") {
    assert.equal(status, 0, context);
    const parts = stdout.match(/".*/g)?.map((part) => JSON.parse(part).replace(/\s+/g, " ").trim());
    const { before, after } = found.evidence;
    const has = (text) => parts?.some((part) => part.includes(text.replaceAll("…", "").trim()));
    return assert.ok(after ? has(after) : !parts?.includes(before), context);
  }
  const outputs = [found.output, found.secondOutput].filter((text) => text !== undefined);
  if (found.check !== "reparse") return assert.equal(stdout, `${outputs.join("\n")}\n`, context);
  assert.ok(stdout.startsWith(found.output), context);
  says(found.message.replace("The tool cannot read its own output: ", ""));
}

/** Runs the Node snippet of one cause for each way that each tool fails. Returns those ways. */
async function assertSnippetsShow(args) {
  const out = folder();
  const campaign = ["fuzz", "--no-spec-corpus", "--per-cause", 1, "--no-browser", "--out", out];
  await rows([...campaign, "--oracles", "status,roundtrip,meaning", ...args], { cwd: root });
  const printed = await rows(["report", out]);
  const ways = new Set();
  for (const [index, found] of readJson(out, "causes.json").entries()) {
    const way = [found.tool, found.kind, found.check, found.operation].join(" ").trim();
    if (ways.has(way) || printed[index].language !== "js") continue;
    ways.add(way);
    assertShows(found, printed[index]);
  }
  return [...ways];
}

test("the snippets of a campaign show its bugs", async () => {
  const ways = await assertSnippetsShow(["--iterations", 400]);
  for (const tool of ["postcss", "prettier-css", "lightningcss"])
    assert.ok(
      ways.some((way) => way.startsWith(tool) && !way.endsWith("leniency")),
      `${ways}`,
    );
  assert.ok(
    ways.some((way) => way.includes("wrong-output")),
    `${ways}`,
  );
});

const wrote = (check, operation, source, output, members) =>
  cause(check, { kind: "wrong-output", check, operation, source, output, ...members });

async function assertAllShow(causes, parser) {
  const own = causes.map((each) => ({ ...each, tool: "mine" }));
  const environment = { parsers: [{ parser: "mine", ...parser }] };
  const printed = await rows(["report", campaignOf(own, { environment })]);
  for (const [index, found] of own.entries()) assertShows(found, printed[index]);
}

test("a module's snippets show each kind of bug", () => {
  const home = folder({
    "it's #1.mjs": `export default {
      parse(css) { while (css === "hang"); if (css.endsWith("!")) throw new SyntaxError("A bang"); },
      format: async (css, { tabWidth = 1 }) => css + " ".repeat(tabWidth),
      transform: (css) => ({ code: Buffer.from(css + "!") }),
    };`,
  });
  return assertAllShow(
    [
      cause("refusal", { check: "status", source: "!", message: "A bang" }),
      cause("hang", { kind: "hang", source: "hang" }),
      wrote("tree", "format", HOSTILE, `${HOSTILE}   `, { options: { tabWidth: 3 } }),
      wrote("stability", "format", "a", "a ", { secondOutput: "a  " }),
      wrote("browser", "transform", "a", "a!"),
      wrote("reparse", "transform", "a", "a!", { message: "A bang" }),
    ],
    { packageName: "postcss", location: `${home}/it's #1.mjs` },
  );
});

test("a sanitizer's snippet finds it in a default export", () => {
  const home = folder({ "a.mjs": "export default { sanitize: (html, { tags }) => html + tags };" });
  const members = { syntax: "html", options: { tags: ["b"] } };
  return assertAllShow([wrote("policy", "sanitize", "a", "ab", members)], {
    location: `${home}/a.mjs`,
  });
});

for (const [packageName, operation, output, source, message] of [
  ["css-tree", "format", "a{top:0}", "a{top}", "Colon is expected"],
  ["csso", "transform", "a{top:0}"],
  ["cssnano", "transform", "a{top:0}", "a{", "Unclosed block"],
  ["esbuild", "transform", "a{top:0}\n", "a{", 'Expected "}"'],
  ["@biomejs/wasm-nodejs", "format", "a {\n\ttop: 0;\n}\n", "a{", "expected `}`"],
]) {
  test(`the snippets for ${packageName} run`, () => {
    const refusals = source ? [cause("refusal", { check: "status", source, message })] : [];
    const causes = [wrote("valid-output", operation, "a { top: 0 }", output), ...refusals];
    return assertAllShow(causes, { packageName });
  });
}

test("a program's snippet sends it the requests", async () => {
  const environment = { parsers: [{ parser: "mine", packageName: "cat '-'" }] };
  const options = { minify: true };
  const found = wrote("reparse", "transform", HOSTILE, "b", { tool: "mine", options });
  const [row] = await rows(["report", campaignOf([found], { environment })]);
  assert.deepEqual(
    run(row)
      .stdout.trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
    [
      { operation: "transform", source: HOSTILE, options },
      { operation: "parse", source: "b" },
    ],
  );
});
