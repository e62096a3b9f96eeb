import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import * as api from "css-fuzzer";
import {
  descendants,
  folder,
  isRunning,
  read,
  readJson,
  root,
  rows,
  statuses,
  until,
} from "./support/cli.js";

const { close, fuzz, generate, reduce, replay } = api;
const quick = { noSpecCorpus: true, timeoutMs: 300 };
const endless = { ...quick, iterations: 1e9 };
const node = (args, options) =>
  promisify(execFile)(process.execPath, args, { cwd: root, ...options });

test("import and require give the same functions, one for each command", () => {
  const required = createRequire(import.meta.url)("css-fuzzer");
  const declared = read(root, "types/index.d.cts").matchAll(/^export function (\w+)/gm);
  assert.deepEqual(
    Object.keys(required).sort(),
    [...new Set([...declared].map((match) => match[1]))].sort(),
  );
  for (const name of Object.keys(required)) assert.equal(api[name], required[name]);
  for (const [, command] of read(root, "types/options.d.cts").matchAll(/^ {2}"([a-z-]+)"/gm)) {
    assert.ok(
      command.replaceAll(/-(.)/g, (_, letter) => letter.toUpperCase()) in required,
      command,
    );
  }
});

test("options are validated as on the command line, under their own names", async () => {
  assert.throws(
    () => fuzz({ iteratoins: 5 }),
    /TypeError: unknown option iteratoins; the options are iterations/,
  );
  assert.throws(() => fuzz({ "no-spec-corpus": true }), /unknown option/);
  assert.throws(() => fuzz({ onFinding() {} }), /unknown option onFinding/);
  assert.throws(() => fuzz({ timeoutMs: 1.5 }), /timeoutMs must be a positive integer/);
  assert.throws(() => fuzz({ minimize: "yes" }), /minimize must be true or false/);
  assert.throws(() => fuzz({ signal: new AbortController() }), /signal must be an AbortSignal/);
  assert.throws(() => fuzz({ onProgress: true }), /onProgress must be a function/);
  await assert.rejects(generate({ count: NaN }), /count must be a number/);
  await assert.rejects(generate(), /fetch-specs.*noSpecCorpus/);
  await assert.rejects(replay([1]), /expected a string/);
  await assert.rejects(reduce("a", { predicate: () => true, jobs: 2 }), /unknown option jobs/);
});

test("generate and a campaign give what the command line gives", async () => {
  assert.deepEqual(
    await generate({ noSpecCorpus: true, seed: 7n, count: 500 }),
    await rows(["generate", "--no-spec-corpus", "--seed=7", "--count=500"]),
  );
  const out = folder();
  const progress = [];
  const run = fuzz({
    ...quick,
    out,
    iterations: 3000,
    minimize: true,
    onProgress: ({ done }) => progress.push(done),
  });
  const found = [];
  for await (const { id, source, cssPath } of run) found.push([id, source, read(cssPath)]);
  const viaCli = await rows([
    "fuzz",
    "--no-spec-corpus",
    "--timeout-ms=300",
    "--iterations=3000",
    "--minimize",
    "--no-files",
  ]);
  assert.deepEqual(
    found,
    viaCli.slice(0, -1).map(({ id, source }) => [id, source, source]),
  );
  assert.deepEqual((await run).counts, viaCli.at(-1).counts);
  assert.ok(progress.length > 0);
});

test("replay takes one text or many, survives the tools, and stays warm", async () => {
  close();
  assert.equal((await replay("a{}")).interesting, false);
  const [keeper] = descendants(process.pid);
  const [crash, surrogate, bom] = await replay([
    "a{opacity:abs(1%)}",
    'a{b:"\ud800"}',
    "\uFEFF@charset 'a';",
  ]);
  assert.equal(statuses(crash.results).lightningcss, "crashed");
  assert.deepEqual([surrogate.interesting, bom.interesting], [false, false]);
  assert.deepEqual(await replay([]), []);
  assert.equal(descendants(process.pid)[0], keeper);

  const many = await Promise.all(
    Array.from({ length: 200 }, (_, index) => replay(index % 2 ? "a{" : "a{}")),
  );
  assert.deepEqual(
    many.map(({ interesting }) => interesting),
    many.map((_, index) => index % 2 === 1),
  );
  close();
  assert.deepEqual(descendants(process.pid), []);
});

test("reduce goes by the tools, or by a predicate", async () => {
  const css = "p { top: 0 }\n@media print { a::before::marker { color: red } }\n";
  assert.equal((await reduce(css)).source, "::before::marker{}\n");
  assert.equal((await reduce("a{}")).interesting, false);
  assert.equal((await reduce(css, (text) => text.includes("color:"))).source, "color:\n");
  assert.equal(
    (await reduce(css, { predicate: async (text) => text.includes("col"), byteMinimize: true }))
      .source,
    "col\n",
  );
  await assert.rejects(
    reduce(css, () => false),
    /false of the input/,
  );
  await assert.rejects(reduce(css, { predicate: () => true, signal: AbortSignal.abort() }), {
    name: "AbortError",
  });
});

test("a campaign stops on a signal or a break, and writes its summary", async () => {
  const [aborted, left] = [folder(), folder()];
  const controller = new AbortController();
  const run = fuzz({
    ...endless,
    out: aborted,
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  await assert.rejects(run, { name: "AbortError" });
  for await (const finding of fuzz({ ...endless, out: left })) if (finding) break;
  for (const out of [aborted, left])
    assert.equal(readJson(out, "campaign-summary.json").interrupted, true);
  await assert.rejects(fuzz({ ...quick, out: left }), /already exists/);
});

test("a gate that fails resolves", async () => {
  const gate = await api.verifyGeneratorCoverage({ noSpecCorpus: true, count: 1 });
  assert.equal(gate.passed, false);
  const trip = await api.verifyLightningRoundtrip({ ...quick, count: 3 });
  assert.deepEqual([trip.passed, trip.counts.generatedCases, trip.interrupted], [true, 3, false]);
});

test("a process ends by itself, or in the middle of a campaign, and its lanes with it", async () => {
  const children =
    'console.log(fs.readdirSync("/proc").filter((p) => { try { return fs.readFileSync(`/proc/${p}/stat`, "utf8").split(") ")[1].split(" ")[1] == process.pid } catch {} }).join())';
  for (const script of [
    `require("css-fuzzer").replay("a{}").then(() => { ${children} })`,
    `require("css-fuzzer").fuzz({ noSpecCorpus: true, noFiles: true, iterations: 1e9, onProgress() { ${children}; process.exit() } })`,
  ]) {
    const keepers = (await node(["-e", script])).stdout.trim().split(",");
    assert.match(keepers[0], /^\d+$/);
    await until(() => !keepers.some(isRunning));
  }
});

test("a worker thread can be terminated in the middle of a campaign", async () => {
  const worker = new Worker(
    `import("css-fuzzer").then(async ({ fuzz }) => { const { parentPort } = await import("node:worker_threads");
       fuzz({ noSpecCorpus: true, noFiles: true, iterations: 1e9, onProgress: () => parentPort.postMessage(0) }) })`.replace(
      "css-fuzzer",
      path.join(root, "js/index.cjs"),
    ),
    { eval: true },
  );
  await new Promise((resolve, reject) => worker.once("message", resolve).once("error", reject));
  await worker.terminate();
  assert.equal((await replay("a{")).interesting, true);
});

const entry = JSON.stringify(path.join(root, "js/index.cjs"));
/** Runs scripts in workers, one after another, in a process that does not load the addon itself. */
const inWorkers = (scripts, afterwards = "") =>
  node([
    "-e",
    `(async () => {
      for (const script of ${JSON.stringify(scripts)}) {
        const worker = new worker_threads.Worker(
          'const api = require(${entry}), { parentPort } = require("node:worker_threads");' + script,
          { eval: true },
        );
        await events.once(worker, "message");
        await worker.terminate();
      }
      ${afterwards}
    })()`,
  ]);

test("a worker thread can be terminated in a callback, or in any call of the addon", () =>
  inWorkers([
    "api.fuzz({ noSpecCorpus: true, noFiles: true, iterations: 1e9, jobs: 1, adapters: ['oxc-css-parser'], onProgress() { parentPort.postMessage(0); for (;;); } })",
    // The getter runs within the addon, which reads the list.
    "api.replay(Object.defineProperty([], 0, { get() { parentPort.postMessage(0); for (;;); } }))",
  ]));

test("worker threads share warm lanes, and strand none", async () => {
  const script =
    "api.replay('a{}', { adapters: ['oxc-css-parser'] }).then(() => parentPort.postMessage(0))";
  const { stdout } = await inWorkers(
    [script, script],
    `const { descendants } = await import("./tests/node/support/cli.js");
     const warm = descendants(process.pid).length;
     require(${entry}).close();
     console.log(warm > 0, descendants(process.pid).length);`,
  );
  assert.equal(stdout, "true 0\n");
});

test("the addon leaves `exit` nothing to destroy while a task's thread runs", async () => {
  const addon = path.join(root, `build/css-fuzzer-${process.arch}.node`);
  const { stdout } = await promisify(execFile)("readelf", ["--dyn-syms", "--wide", addon]);
  assert.match(stdout, /napi_create_threadsafe_function/);
  assert.doesNotMatch(stdout, /__cxa_atexit/);
});

test("the examples run", async () => {
  assert.equal((await node(["examples/campaign.mjs"])).stdout.split("→").length, 6);
  await node(["examples/regression.test.mjs"], { env: {} });
  const found = await rows(
    [
      "fuzz",
      "--no-spec-corpus",
      "--no-files",
      "--minimize",
      "--iterations=2000",
      "--adapter=braces=./examples/brace-counter.mjs",
      "--adapters=braces,postcss",
    ],
    { cwd: root },
  );
  assert.ok(found.some(({ source }) => source === "/*{*/\n"));
});

test("the tarball runs from elsewhere, with nothing of the build environment", async () => {
  const run = promisify(execFile);
  const project = folder({ "node_modules/css-fuzzer/.keep": "" });
  const installed = path.join(project, "node_modules/css-fuzzer");
  const packed = await run(
    "npm",
    ["pack", "--json", "--ignore-scripts", "--pack-destination", project],
    { cwd: root },
  );
  await run(
    "tar",
    ["-xzf", path.join(project, JSON.parse(packed.stdout)[0].filename), "--strip-components=1"],
    { cwd: installed },
  );
  for (const name of Object.keys(readJson(root, "package.json").dependencies)) {
    fs.symlinkSync(path.join(root, "node_modules", name), path.join(project, "node_modules", name));
  }
  const addon = path.join(installed, `build/css-fuzzer-${process.arch}.node`);
  assert.doesNotMatch(
    (await run("readelf", ["-d", addon])).stdout,
    /RPATH|RUNPATH|libnode|libstdc/,
  );

  const cli = path.join(installed, "js/cli.cjs");
  const embedded = path.join(root, ".toolchain/program/bin/node");
  for (const [index, program] of [process.execPath, embedded].filter(fs.existsSync).entries()) {
    const { stdout } = await run(
      program,
      [cli, "fuzz", "--no-spec-corpus", "--minimize", `--out=${index}`],
      { cwd: project, env: {} },
    );
    assert.match(stdout, /^\[interesting\] /);
  }
  const elsewhere = `data:text/javascript,Object.defineProperty(process, "platform", { value: "darwin" })`;
  await assert.rejects(node(["--import", elsewhere, cli]), {
    code: 2,
    stderr: /cannot run on this darwin-.*Linux x64/,
  });
});

test("lanes fork only on a Node that is known to survive it", async () => {
  const forksOn = async (version) => {
    const script = `Object.defineProperty(process.versions, "node", { value: "${version}" });
      require(${entry}).fuzz({ noSpecCorpus: true, noFiles: true, iterations: 1000, jobs: 1 })
        .then((result) => console.log(String(result.performance.forks)));`;
    return Number((await node(["--input-type=commonjs", "-e", script])).stdout);
  };
  assert.ok((await forksOn("24.0.0")) > 0);
  assert.equal(await forksOn("26.0.0"), 0);
});
