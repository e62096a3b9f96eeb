import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  chattyNode,
  assertRefused,
  cli,
  folder,
  parseLines,
  read,
  readJson,
  root,
  rows,
} from "./support/cli.js";

const age = (program, ...args) =>
  execFileSync(path.join(root, ".toolchain/age/bin", program), args, {
    encoding: "utf8",
    stdio: "pipe",
  });
const identity = path.join(folder(), "key.txt");
age("age-keygen", "-o", identity);
const recipient = `--recipient=${age("age-keygen", "-y", identity).trim()}`;
const secret = "correct-horse-battery-staple";
const env = { CSS_FUZZER_SECRET: secret, ...chattyNode() };

// It lets everything through, and quotes its input when it throws.
const leaky = `export function sanitize(html) {
  if (html.includes("<svg")) throw new Error("cannot handle " + html);
  return html;
}`;
const picky = `export function parse(css) { if (/@layer|:has\\(/.test(css)) throw new SyntaxError("bad: " + css) }`;
const sanitizer = [
  "fuzz-sanitizer",
  "--adapter=mine=./leaky.mjs",
  "--no-browser",
  "--iterations=500",
];
const hunt = ["hunt", "--adapter=mine=./picky.mjs", "--adapters=mine", "--no-browser", "--time=3s"];
const project = () => folder({ "leaky.mjs": leaky, "picky.mjs": picky });

for (const command of [sanitizer, hunt]) {
  test(`a private ${command[0]} shows neither cases nor seed, and age opens its findings`, async () => {
    const cwd = project();
    const outputs = [];
    for (const [name, ...more] of [["text"], ["json", "--json"]]) {
      const args = [
        "--private",
        recipient,
        `--out=${name}`,
        `--junit=${name}.xml`,
        `--summary=${name}.md`,
      ];
      const { status, stdout, stderr } = await cli([...command, ...args, ...more], { cwd, env });
      assert.equal(status, 1, stderr);
      outputs.push(stdout, stderr);
    }
    const files = fs
      .readdirSync(cwd, { recursive: true, withFileTypes: true })
      .filter((each) => each.isFile() && !each.name.endsWith(".mjs"));
    // The page's own script and styles are the same in every report.
    const ours = fs
      .readdirSync(path.join(root, "js/report"))
      .map((name) => read(root, "js/report", name))
      .join("");
    const everything = [
      ...outputs,
      ...files.map((each) => read(each.parentPath ?? each.path, each.name)),
    ].join("\n");

    for (const name of ["text", "json"]) {
      const { run, causes } = JSON.parse(
        age("age", "-d", "-i", identity, path.join(cwd, name, "findings.json.age")),
      );
      const published = readJson(cwd, name, "causes.json");
      assert.ok(causes.length > 0 && /^\d{10,}$/.test(run.seed));
      assert.deepEqual(
        published.map(({ id }) => id),
        causes.map(({ aliases }) => aliases.at(-1)),
      );
      const secrets = [
        secret,
        run.seed,
        ...causes.flatMap(({ id, source, title, message }) => [id, source.trim(), title, message]),
      ];
      for (const each of secrets.filter((text) => text.length > 6 && !ours.includes(text))) {
        const spellings = [
          each,
          JSON.stringify(each).slice(1, -1),
          each.replaceAll("<", "&lt;"),
          each.replaceAll("<", "\\u003c"),
        ];
        for (const spelling of spellings) assert.ok(!everything.includes(spelling), spelling);
      }
    }
  });
}

test("hashes change with the key, and a published list serves as --known", async () => {
  const cwd = project();
  const run = async (out, variables, ...args) => {
    const { status, stdout } = await cli(
      [...sanitizer, "--private", recipient, `--out=${out}`, "--json", ...args],
      { cwd, env: variables },
    );
    return [
      status,
      parseLines(stdout)
        .at(-1)
        .causes.map(({ id }) => id),
    ];
  };
  const [, first] = await run("a", env);
  const [, rekeyed] = await run("b", { ...env, CSS_FUZZER_HASH_KEY: "another-key-of-some-length" });
  assert.deepEqual(
    [rekeyed.length, rekeyed.filter((id) => first.includes(id))],
    [first.length, []],
  );
  assert.deepEqual(await run("c", env, "--known=a/causes.json"), [0, first]);
});

test("a private run that could leak does not start", async () => {
  const cwd = project();
  const refuse = (args, message, variables = env) =>
    assertRefused([...sanitizer, ...args], message, { cwd, env: variables });
  await refuse(["--private"], /needs --recipient/);
  await refuse([recipient], /--recipient is for --private/);
  await refuse(["--private", recipient], /CSS_FUZZER_SECRET/, { CSS_FUZZER_SECRET: "1234" });
  await refuse(["--private", recipient, "--seed=1"], /takes no --seed/);
  await refuse(
    ["--private", "--recipient=AGE-SECRET-KEY-1OOPS"],
    /^(?!.*OOPS).*must be an age public key/,
  );
  assert.ok(!fs.existsSync(path.join(cwd, "findings")));
});

test("by default, markup goes to files that only the user can read", async () => {
  const cwd = project();
  const text = await cli([...sanitizer, "--out=text"], { cwd });
  const json = await cli([...sanitizer, "--out=json", "--json"], { cwd });
  const merged = await cli(["merge", "text", "json", "--out=all", "--json"], { cwd });
  assert.deepEqual([text.status, json.status, merged.status], [1, 1, 0]);
  for (const { stdout, stderr } of [text, json, merged]) assert.doesNotMatch(stdout + stderr, /</);
  for (const out of ["text", "all"]) {
    const names = fs.readdirSync(path.join(cwd, out));
    assert.ok(
      names.some((name) => /^html-.*\.html$/.test(name)),
      out,
    );
    for (const name of [".", ...names])
      assert.equal(fs.statSync(path.join(cwd, out, name)).mode & 0o077, 0, name);
  }
  assert.match((await cli([...sanitizer, "--show-markup"], { cwd })).stdout, /</);
});

test("a seed pass is the same on any lanes or shards, and a fix is listed", async () => {
  const cwd = project();
  const pass = async (out, ...args) => {
    const command = [
      "fuzz-sanitizer",
      "--adapter=mine=./leaky.mjs",
      "--no-browser",
      "--seed-pass",
      `--out=${out}`,
    ];
    const { status, stderr } = await cli([...command, ...args], { cwd });
    assert.ok(status <= 1, stderr);
    return readJson(cwd, out, "causes.json").map(({ id, source, hits }) => [id, source, hits]);
  };
  const one = await pass("one", "--jobs=1");
  assert.deepEqual(await pass("three", "--jobs=3"), one);
  await pass("shards/1", "--shard=1/2");
  await pass("shards/2", "--shard=2/2");
  await rows(["merge", "shards", "--out=all"], { cwd });
  assert.deepEqual(
    readJson(cwd, "all/causes.json")
      .map(({ id }) => id)
      .toSorted(),
    one.map(([id]) => id).toSorted(),
  );

  fs.writeFileSync(path.join(cwd, "leaky.mjs"), 'export const sanitize = () => ""');
  assert.deepEqual(await pass("fixed", "--known=one/causes.json"), []);
  assert.equal(readJson(cwd, "fixed/campaign-summary.json").fixed.length, one.length);
});

test("--policy is the policy of every case, and of every reduced one", async () => {
  const policy = { tags: ["b", "a"], attributes: { a: ["href"] }, schemes: ["https"] };
  const cwd = folder({
    "leaky.mjs": leaky,
    "policy.json": JSON.stringify(policy),
    "bad.json": '{"tag": []}',
  });
  await cli([...sanitizer, "--policy=policy.json", "--out=out"], { cwd });
  const causes = readJson(cwd, "out/causes.json");
  assert.ok(causes.length > 0);
  for (const { options } of causes)
    assert.deepEqual([options.tags.toSorted(), options.schemes], [["a", "b"], ["https"]]);
  await assertRefused([...sanitizer, "--policy=bad.json"], /bad\.json: .*tag/, { cwd });
});
