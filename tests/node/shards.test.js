import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { assertRefused, cli, folder, program, read, readJson, root, rows } from "./support/cli.js";

const exec = promisify(execFile);
const parallel = path.join(root, ".toolchain/parallel/bin");
const needsParallel = {
  skip: !fs.existsSync(parallel) && !process.env.CI && "`npm test` fetches GNU parallel",
};

const fuzz = (...args) => ["fuzz", "--no-spec-corpus", "--timeout-ms=300", ...args];
const fresh = () => path.join(folder(), "out");
const causes = (out) => readJson(out, "causes.json");
const ids = (out) =>
  causes(out)
    .filter(({ kind }) => kind !== "hang")
    .map(({ id }) => id)
    .toSorted();
const findings = (out) => fs.readdirSync(out).filter((name) => /^css-.*\.json$/.test(name));
const contents = (parent) =>
  fs
    .readdirSync(parent, { recursive: true })
    .filter((name) => fs.statSync(path.join(parent, name)).isFile())
    .map((name) => [name, read(parent, name)]);

async function merge(args, options) {
  const out = fresh();
  const { status, stderr } = await cli(["merge", ...args, "--out", out], options);
  assert.equal(status, 0, stderr);
  return { out, stderr, summary: readJson(out, "campaign-summary.json") };
}

async function unsharded(args) {
  const out = fresh();
  await rows([...args, "--out", out]);
  return out;
}

/** A folder that holds the shards 1 to `count`. */
async function sharded(args, count) {
  const parent = folder();
  for (let index = 1; index <= count; index++)
    await rows([...args, `--shard=${index}/${count}`, "--out", `${parent}/${index}`]);
  return parent;
}

test("shards under GNU parallel merge to the causes of one run", needsParallel, async () => {
  const args = fuzz("--iterations=3100", "--minimize", "--per-cause=1");
  const parent = folder();
  const command = [program, ...args, "--jobs=1", "--shard={}/3", "--out={}"];
  await exec("parallel", ["--quote", "--jobs=2", ...command, ":::", "1", "2", "3"], {
    cwd: parent,
    env: { PATH: `${parallel}:${process.env.PATH}`, HOME: folder() },
  });
  const before = contents(parent);
  const [whole, { out, summary }] = await Promise.all([unsharded(args), merge([parent])]);

  assert.deepEqual(ids(out), ids(whole));
  const union = new Set([1, 2, 3].flatMap((index) => ids(`${parent}/${index}`)));
  assert.notDeepEqual([...union].toSorted(), ids(whole), "a plain union would have done");
  assert.equal(summary.counts.iterations, 3100);
  assert.deepEqual(summary.coverage, readJson(whole, "campaign-summary.json").coverage);
  assert.deepEqual(summary.merge, { refiledShards: 3, missingShards: [], warnings: [] });
  assert.deepEqual(contents(parent), before);

  assert.equal(summary.findings.length, findings(out).length);
  const names = new Set(causes(out).flatMap(({ id, aliases }) => [id, ...aliases]));
  for (const name of findings(out)) {
    const { finding } = readJson(out, name);
    for (const { cause } of (finding.original ?? finding).problems) assert.ok(names.has(cause));
  }
  for (const id of causes(out).flatMap((cause) => cause.findings))
    assert.ok(fs.existsSync(`${out}/${id}.css`));
});

test("the Slurm script runs an array of shards, and then their merge", async () => {
  // Runs each task at once, with the variables that Slurm would set.
  const cwd = folder({
    sbatch: `#!/usr/bin/env bash
set -e
export SLURM_JOB_ID=41 SLURM_CPUS_PER_TASK=1
while [[ $1 == --* ]]; do
  echo "$1" >>options
  if [[ $1 == --array=1-* ]]; then tasks=\${1#*=1-}; fi
  shift
done
if [[ -z $tasks ]]; then exec bash "$@"; fi
for task in $(seq "$tasks"); do SLURM_ARRAY_TASK_ID=$task bash "$@" >/dev/null; done
echo "41;cluster"
`,
  });
  fs.chmodSync(`${cwd}/sbatch`, 0o755);
  const args = fuzz("--iterations=500", "--oracles=roundtrip,meaning", "--no-browser");
  const [whole] = await Promise.all([
    unsharded(args),
    exec("bash", [`${root}/examples/ci/slurm.sh`, "2", "my run", ...args], {
      cwd,
      env: { PATH: `${cwd}:${process.env.PATH}`, CSS_FUZZER: program },
    }),
  ]);
  assert.match(read(cwd, "options"), /^--dependency=afterany:41$/m);
  const merged = `${cwd}/my run/merged`;
  assert.equal(readJson(merged, "campaign-summary.json").merge.refiledShards, 2);
  assert.ok(causes(merged).some(({ kind }) => kind === "wrong-output"));
  assert.deepEqual(ids(merged), ids(whole));
});

test("a tool that only the shards name is not loaded", async () => {
  const tool = folder({
    "tool.mjs": `import fs from "node:fs";
      fs.writeFileSync(new URL("loaded", import.meta.url), "");
      export function parse(css) { if (css.includes("@media")) throw new SyntaxError("no"); }`,
  });
  const tools = [`--adapter=mine=${tool}/tool.mjs`, "--adapters=postcss,mine"];
  const parent = await sharded(fuzz("--iterations=300", ...tools), 2);
  fs.rmSync(`${tool}/loaded`);
  const without = await merge([parent]);
  assert.match(without.stderr, /united by id.*they ran mine/);
  assert.ok(!fs.existsSync(`${tool}/loaded`));
  assert.ok(causes(without.out).some((cause) => cause.tool === "mine"));
  assert.equal((await merge([parent, tools[0]])).summary.merge.refiledShards, 2);

  fs.writeFileSync(`${parent}/1/shard-cases.jsonl`, "");
  assert.match((await merge([parent, tools[0]])).stderr, /shard-cases.jsonl is incomplete/);
});

const cause = (id, more) => ({
  id,
  kind: "rejects-valid",
  tool: "postcss",
  message: "Unknown word",
  source: `a{${id}:0}`,
  hits: 2,
  ...more,
});

const hunt = (shard, list, { version = "1.0.0", ...more } = {}) =>
  folder({
    "causes.json": JSON.stringify(list),
    "campaign-summary.json": JSON.stringify({
      environment: { parsers: [{ parser: "postcss", version }] },
      run: { command: "hunt", shard, failOn: "postcss" },
      counts: { iterations: 10, newCauses: 1, knownCauses: 1 },
      ...more,
    }),
  });

test("hunts are united in any order, and keep their verdicts", async () => {
  const ignored = { status: "ignored", ignoredBecause: "by design" };
  const inputs = [
    hunt("1/4", [cause("top", { status: "new" })], { fixed: [{ id: "gone" }, { id: "left" }] }),
    hunt("3/4", [cause("top", ignored), cause("left", { status: "known" })], { version: "2.0.0" }),
    folder({ "causes.json": JSON.stringify([cause("right")]) }),
  ];
  const { out, stderr, summary } = await merge(inputs);
  assert.deepEqual(
    causes(out).map((each) => [each.id, each.hits, each.status, each.ignoredBecause]),
    [
      ["top", 4, "ignored", "by design"],
      ["left", 2, "known", undefined],
      ["right", 2, undefined, undefined],
    ],
  );
  assert.deepEqual(summary.fixed, [{ id: "gone" }]);
  assert.equal(summary.run.failOn, "postcss");
  assert.equal(summary.counts.iterations, 20);
  assert.deepEqual([summary.counts.newCauses, summary.counts.knownCauses], [0, 1]);
  assert.equal(summary.interrupted, true);
  assert.match(stderr, /Missing shards: 2\/4, 4\/4/);
  assert.match(stderr, /postcss is 1\.0\.0 or 2\.0\.0/);
  assert.match(stderr, /has no summary/);
  assert.deepEqual(causes((await merge(inputs.toReversed())).out), causes(out));
  await assertRefused(["merge", out, inputs[0], "--out", fresh()], /campaign is given twice/);
});

test("a killed hunt is known by its state", async () => {
  const run = { command: "hunt", shard: "2/2", failOn: "postcss" };
  const killed = folder({
    "causes.json": JSON.stringify([cause("top", { status: "new" })]),
    "hunt-state.json": JSON.stringify({ run, cases: 7 }),
  });
  const { summary } = await merge([killed, hunt("1/2", [])]);
  assert.deepEqual(summary.merge.missingShards, []);
  assert.deepEqual(summary.merge.warnings, [`${killed} was interrupted.`]);
  assert.equal(summary.counts.iterations, 17);
  assert.equal((await merge([killed])).summary.run.failOn, "postcss");
});

test("each finding is linked once, and a damaged one is left out", async () => {
  const report = (source) => JSON.stringify({ finding: { testCase: { source }, results: [] } });
  const campaign = (id, files) =>
    folder({
      "causes.json": JSON.stringify([cause(id, { findings: Object.keys(files) })]),
      ...Object.fromEntries(
        Object.entries(files).flatMap(([name, json]) => [
          [`${name}.css`, "a{}"],
          [`${name}.json`, json],
        ]),
      ),
    });
  const [a, b, c, d] = [..."abcd"].map((seed) => `css-${seed}-0123456789`);
  const { out, stderr } = await merge([
    campaign("top", { [a]: report("a{}"), [b]: report("b{}") }),
    campaign("left", { [a]: report("a{}"), [c]: report("b{}"), [d]: '{"find' }),
  ]);
  const kept = findings(out).map((name) => path.parse(name).name);
  assert.equal(kept.length, 2);
  assert.equal(fs.statSync(`${out}/${a}.json`).nlink, 2);
  for (const each of causes(out)) assert.deepEqual(each.findings, kept);
  assert.match(stderr, new RegExp(`Damaged findings .*: ${d}`));
});

test("refuses bad shards, repeats, and writing over evidence", async () => {
  await assertRefused(fuzz("--shard=0/2"), /numbered from 1 to 2/);
  await assertRefused(fuzz("--shard=2"), /--shard must be i\/n/);
  const one = hunt("1/2", [cause("top")]);
  const refused = (inputs, message, out = fresh()) =>
    assertRefused(["merge", ...inputs, "--out", out], message);
  await refused([one, hunt("1/2", [])], /shard 1\/2 is given twice/);
  await refused([one], /--out must be outside/, one);
  await refused([one], /--out must be outside/, `${one}/below/`);
  await refused([one], /evidence is never overwritten/, hunt("2/2", []));
  await refused([one, folder()], /holds no campaign/);
  await refused([`${one}/absent`], /does not exist/);
  await refused([folder({ "causes.json": "{}" })], /is not a list of causes/);
  await refused([folder({ "campaign-summary.json": '{"run":1}' })], /run is no object/);
  await refused([one, "--adapters=nothing"], /no adapter named nothing/);
  assert.deepEqual(fs.readdirSync(one), ["campaign-summary.json", "causes.json"]);
});
