// The reducer beside Shrink Ray, on the same cases and under one predicate: that `replay` gives the
// case's fingerprint. Shrink Ray takes minutes, so its results are kept in build/shrink-ray.
//
//   node tests/bench/shrink-ray.js [--seed=N] [--cases=20] [--json=FILE]
import { isUtf8 } from "node:buffer";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";
import { text as consume } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { close, fuzz, generate, reduce, replay } from "css-fuzzer";
import postcss from "postcss";
import { provideShrinkRay } from "../../scripts/lib/toolchain.js";
import { descendants, folder, read, readJson, root, rows } from "../node/support/cli.js";
import { sum } from "./measure.js";

const CAP_CPU_MS = 60_000;
const BURIED_BYTES = 4000;
const FRAMEWORKS = ["bootstrap/dist/css/bootstrap.css", "bulma/css/bulma.css"];
const LANE = { jobs: 1, timeoutMs: 500 };
// Its reduction is the default one. All else that takes time is off.
const SHRINK_RAY_FLAGS = `--parallelism=1 --ui=basic --volume=quiet --formatter=none --no-history
  --no-llm --no-python-reducer --assume-deterministic --memory-limit=0 --input-type=arg
  --trivial-is-not-error --seed=0`.split(/\s+/);

/** The CPU time of this process and all below it, dead or alive, in milliseconds. */
function cpuSoFar() {
  const ticksOf = (pid) => {
    try {
      return sum(read(`/proc/${pid}/stat`).split(") ").pop().split(" ").slice(11, 15).map(Number));
    } catch {
      return 0; // It has just ended, and its parent has its time.
    }
  };
  return 10 * sum([process.pid, ...descendants(process.pid)].map(ticksOf));
}

async function timed(work) {
  const [cpu, wall] = [cpuSoFar(), performance.now()];
  const result = await work();
  const wallMs = Math.round(performance.now() - wall);
  return { ...result, bytes: Buffer.byteLength(result.source), wallMs, cpuMs: cpuSoFar() - cpu };
}

const fingerprintOf = async (source) => (await replay(source, LANE)).fingerprint;

/** `source` in the middle of a framework's rules, from a place that `number` picks. */
function bury(source, number) {
  const sheet = read(root, "node_modules", FRAMEWORKS[number % FRAMEWORKS.length]);
  const rules = postcss
    .parse(sheet)
    .nodes.filter((node) => node.nodes)
    .map(String)
    .filter((rule) => rule.length < BURIED_BYTES / 4);
  const around = [];
  for (let at = number * 97; around.join("\n").length < BURIED_BYTES; at++)
    around.push(rules[at % rules.length]);
  return around.toSpliced(around.length >> 1, 0, source).join("\n");
}

/**
 * Findings with distinct fingerprints. The combinations of statuses take turns, so that crashes and
 * every tool get their share, and each fifth case is buried. None ends in a newline, which we would
 * keep by design and Shrink Ray would not.
 */
async function chooseCases(seed, count) {
  const groups = new Map();
  const options = { seed, iterations: 5000, jobs: 1, noSpecCorpus: true, noBrowser: true };
  for await (const { source, results } of fuzz({ ...options, noFiles: true })) {
    const statuses = results.map(({ status }) => status).join();
    if (statuses.includes("timed_out")) continue;
    if (!groups.has(statuses)) groups.set(statuses, []);
    groups.get(statuses).push(source.trimEnd());
  }
  const inTurns = [...groups.values()]
    .flatMap((group) => group.map((source, turn) => ({ source, turn })))
    .sort((a, b) => a.turn - b.turn);
  const cases = [];
  for (const found of inTurns) {
    const { interesting, fingerprint } = await replay(found.source, LANE);
    if (!interesting || cases.some((each) => each.fingerprint === fingerprint)) continue;
    const source = cases.length % 5 === 4 ? bury(found.source, seed + cases.length) : found.source;
    if ((await fingerprintOf(source)) === fingerprint) cases.push({ source, fingerprint });
    if (cases.length === count) return cases;
  }
  throw new Error(`seed ${seed} gives only ${cases.length} cases`);
}

/** Runs `reducer` with the predicate, counts its queries, and checks its result. */
async function contest({ fingerprint }, reducer) {
  let queries = 0;
  const holds = async (text) => (queries++, (await fingerprintOf(text)) === fingerprint);
  const result = { ...(await timed(() => reducer(holds))), queries };
  if (!(await holds(result.source))) throw new Error(`not interesting: ${result.source}`);
  return result;
}

/** Answers a line that names a file with the exit status for it. */
async function serve(holds) {
  const server = net.createServer({ noDelay: true }, (socket) => {
    // Shrink Ray kills a test that is much slower than the others.
    socket.on("error", () => {});
    const lines = readline.createInterface(socket).on("error", () => {});
    lines.once("line", async (file) => {
      // The file is gone if Shrink Ray has given up on the test.
      const bytes = fs.existsSync(file) && fs.readFileSync(file);
      socket.end(bytes && isUtf8(bytes) && (await holds(bytes.toString())) ? "0\n" : "1\n");
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

async function runShrinkRay(program, source, holds) {
  // Its own order prefers a tidy layout to a short one, so it is credited with the smallest text
  // that passed, even if it ends on another.
  let smallest = source;
  const server = await serve(async (text) => {
    const passes = await holds(text);
    if (passes && Buffer.byteLength(text) < Buffer.byteLength(smallest)) smallest = text;
    return passes;
  });
  const test = `#!/bin/bash
exec 3<>/dev/tcp/127.0.0.1/${server.address().port}
echo "$1" >&3
read -r -u 3 status
exit "\${status:-1}"
`;
  // Named .css, the case would make it download a tree-sitter grammar.
  const cwd = folder({ case: source, test });
  fs.chmodSync(path.join(cwd, "test"), 0o755);
  const start = cpuSoFar();
  const child = spawn("nice", [program, ...SHRINK_RAY_FLAGS, "./test", "case"], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, TMPDIR: cwd, HF_HUB_OFFLINE: "1" },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const log = consume(child.stderr);
  const cap = setInterval(() => cpuSoFar() - start > CAP_CPU_MS && child.kill("SIGINT"), 2000);
  const [status] = await once(child, "exit");
  clearInterval(cap);
  server.close();
  if (status !== 0 && !child.killed) throw new Error(`Shrink Ray failed:\n${await log}`);
  return { source: smallest, endedOn: read(cwd, "case"), capped: child.killed };
}

async function shrinkRayOn(testCase, { program, version }) {
  const key = JSON.stringify([version, SHRINK_RAY_FLAGS, CAP_CPU_MS, testCase]);
  const file = path.join(root, "build/shrink-ray", createHash("sha256").update(key).digest("hex"));
  if (!fs.existsSync(file)) {
    const result = await contest(testCase, (holds) =>
      runShrinkRay(program, testCase.source, holds),
    );
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify(result));
  }
  return readJson(file);
}

const byPredicate = (testCase, options) =>
  contest(testCase, async (predicate) => ({
    source: (await reduce(testCase.source, { predicate, ...options })).source,
  }));

/** From a cold start. It also keeps the family and validity, and adds a final newline if it can. */
function byCommand({ source }, ...flags) {
  const file = path.join(folder({ "case.css": source }), "case.css");
  return timed(async () => {
    const [row] = await rows([
      "reduce",
      "--file",
      file,
      `--timeout-ms=${LANE.timeoutMs}`,
      ...flags,
    ]);
    return { source: row.source, queries: row.attempts };
  });
}

const totalOf = (results, name) =>
  Object.fromEntries(
    ["bytes", "queries", "wallMs", "cpuMs"].map((key) => [
      key,
      sum(results.map((result) => result[name][key])),
    ]),
  );

function printTable(results, names) {
  const line = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  const cell = ({ bytes, queries, wallMs, cpuMs, capped }) =>
    `${bytes}, ${queries}, ${wallMs}, ${cpuMs}${capped ? " (capped)" : ""}`;
  console.log("Each cell: bytes, queries, wall ms, CPU ms with the predicate and all children.");
  console.log(`Shrink Ray is stopped at ${CAP_CPU_MS / 1000} s of CPU.\n`);
  line("Case", "Bytes", ...names);
  line(...Array(names.length + 2).fill("---"));
  for (const [index, result] of results.entries())
    line(index + 1, result.bytes, ...names.map((name) => cell(result[name])));
  line(
    "All",
    sum(results.map(({ bytes }) => bytes)),
    ...names.map((name) => cell(totalOf(results, name))),
  );
  console.log();
}

function printVerdict(results, name) {
  const count = (sign) =>
    results.filter((each) => Math.sign(each[name].bytes - each.shrinkRay.bytes) === sign).length;
  const share = (some, key) =>
    `1/${(totalOf(some, "shrinkRay")[key] / totalOf(some, name)[key]).toFixed(0)}`;
  // The time of a capped case says more about the cap than about Shrink Ray.
  const finished = results.filter(({ shrinkRay }) => !shrinkRay.capped);
  console.log(
    `${name}: ${count(-1)} smaller, ${count(0)} as small, ${count(1)} larger, in ` +
      `${share(results, "cpuMs")} of the CPU time. On the ${finished.length} that Shrink Ray ` +
      `finished, ${share(finished, "cpuMs")}, and ${share(finished, "wallMs")} of the wall time.`,
  );
}

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "2" },
    cases: { type: "string", default: "20" },
    json: { type: "string" },
  },
});
const [seed, count] = [Number(values.seed), Number(values.cases)];
const shrinkRay = provideShrinkRay();
const contestants = {
  shrinkRay: (testCase) => shrinkRayOn(testCase, shrinkRay),
  api: (testCase) => byPredicate(testCase, {}),
  apiBytes: (testCase) => byPredicate(testCase, { byteMinimize: true }),
  command: (testCase) => byCommand(testCase),
  commandBytes: (testCase) => byCommand(testCase, "--byte-minimize"),
};

const cases = await chooseCases(seed, count);
// Neither side should pay for compiling the tools.
for (const { source } of await generate({ noSpecCorpus: true, count: 1000 }))
  await fingerprintOf(source);
const results = [];
for (const testCase of cases) {
  console.error(`Case ${results.length + 1} of ${count}`);
  const result = { ...testCase, bytes: Buffer.byteLength(testCase.source) };
  for (const [name, run] of Object.entries(contestants)) result[name] = await run(testCase);
  results.push(result);
}
close();
const names = Object.keys(contestants);
printTable(results, names);
for (const name of names.slice(1)) printVerdict(results, name);
if (values.json) {
  const report = { seed, shrinkRay: shrinkRay.version, capCpuMs: CAP_CPU_MS, results };
  fs.writeFileSync(values.json, `${JSON.stringify(report, null, 2)}\n`);
}
